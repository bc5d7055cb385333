"""The interface to the Expat XML parser: the constants, around the native parsers."""

import sys

_native = __import__("_fathom_expat")
ParserCreate = _native.ParserCreate
ErrorString = _native.ErrorString
XMLParserType = _native.XMLParserType
ExpatError = error = _native.ExpatError
EXPAT_VERSION = _native.EXPAT_VERSION
features = _native.features
version_info = tuple(map(int, EXPAT_VERSION.removeprefix("expat_").split(".")))
native_encoding = "UTF-8"

XML_PARAM_ENTITY_PARSING_NEVER, XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE, XML_PARAM_ENTITY_PARSING_ALWAYS = range(3)

# In the order of their codes, from 1.
_ERRORS = """
    NO_MEMORY SYNTAX NO_ELEMENTS INVALID_TOKEN UNCLOSED_TOKEN PARTIAL_CHAR TAG_MISMATCH DUPLICATE_ATTRIBUTE
    JUNK_AFTER_DOC_ELEMENT PARAM_ENTITY_REF UNDEFINED_ENTITY RECURSIVE_ENTITY_REF ASYNC_ENTITY BAD_CHAR_REF
    BINARY_ENTITY_REF ATTRIBUTE_EXTERNAL_ENTITY_REF MISPLACED_XML_PI UNKNOWN_ENCODING INCORRECT_ENCODING
    UNCLOSED_CDATA_SECTION EXTERNAL_ENTITY_HANDLING NOT_STANDALONE UNEXPECTED_STATE ENTITY_DECLARED_IN_PE
    FEATURE_REQUIRES_XML_DTD CANT_CHANGE_FEATURE_ONCE_PARSING UNBOUND_PREFIX UNDECLARING_PREFIX INCOMPLETE_PE XML_DECL
    TEXT_DECL PUBLICID SUSPENDED NOT_SUSPENDED ABORTED FINISHED SUSPEND_PE RESERVED_PREFIX_XML RESERVED_PREFIX_XMLNS
    RESERVED_NAMESPACE_URI INVALID_ARGUMENT NO_BUFFER AMPLIFICATION_LIMIT_BREACH
"""


def _submodule(name: str, constants: dict[str, object]) -> object:
    module = sys.modules[f"pyexpat.{name}"] = type(sys)(f"pyexpat.{name}")
    vars(module).update(constants)
    return module


_messages = {code: ErrorString(code) for code, _ in enumerate(_ERRORS.split(), 1)}
errors = _submodule(
    "errors",
    {f"XML_ERROR_{name}": _messages[code] for code, name in enumerate(_ERRORS.split(), 1)}
    | {"messages": _messages, "codes": {message: code for code, message in _messages.items()}},
)
model = _submodule(
    "model",
    {f"XML_CTYPE_{name}": code for code, name in enumerate(["EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ"], 1)}
    | {f"XML_CQUANT_{name}": code for code, name in enumerate(["NONE", "OPT", "REP", "PLUS"])},
)
