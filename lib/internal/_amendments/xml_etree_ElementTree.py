"""Puts the native shortcuts of `xml.etree.ElementTree` in place, and walks its trees without recursion."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def elements(self: "Any", tag: "Any" = None) -> "Iterator[Any]":
    if tag == "*":
        tag = None
    levels = [iter((self,))]
    while levels:
        for element in levels[-1]:
            if tag is None or element.tag == tag:
                yield element
            if element._children:
                levels.append(iter(element._children))
                break
        else:
            levels.pop()


def texts(self: "Any") -> "Iterator[Any]":
    # Each level has the element whose tail comes after it.
    levels: list[tuple[Any, Iterator[Any]]] = [(None, iter((self,)))]
    while levels:
        for element in levels[-1][1]:
            is_shown = element.tag is None or isinstance(element.tag, str)
            if is_shown and (text := element.text):
                yield text
            levels.append((element, iter(element._children if is_shown else ())))
            break
        else:
            finished = levels.pop()[0]
            if len(levels) > 1 and (tail := finished.tail):
                yield tail


def amend(module: "dict[str, Any]") -> None:
    data = module["Element"], module["TreeBuilder"]
    parser = module["XMLParser"]
    for name, walk in ("iter", elements), ("itertext", texts):
        original = getattr(module["Element"], name)
        for attribute in "__name__", "__qualname__", "__module__", "__doc__":
            setattr(walk, attribute, getattr(original, attribute))
        setattr(module["Element"], name, walk)
    module["SubElement"] = shortcut("ElementTree.SubElement", module["SubElement"], *data)
    parser._start = shortcut("ElementTree._start", parser._start, *data)
    parser._end = shortcut("ElementTree._end", parser._end, *data)
    module["_serialize_xml"] = shortcut("ElementTree._serialize_xml", module["_serialize_xml"], *data)
