"""Puts the native shortcuts of `xml.etree.ElementTree` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    data = module["Element"], module["TreeBuilder"]
    parser = module["XMLParser"]
    module["SubElement"] = shortcut("ElementTree.SubElement", module["SubElement"], *data)
    parser._start = shortcut("ElementTree._start", parser._start, *data)
    parser._end = shortcut("ElementTree._end", parser._end, *data)
    module["_serialize_xml"] = shortcut("ElementTree._serialize_xml", module["_serialize_xml"], *data)
