"""Facts about CPython's stack bytecode, for the library's `opcode` and `dis`. Fathom does not run that code."""

from _opcode_metadata import HAVE_ARGUMENT, opmap

ENABLE_SPECIALIZATION = 0

# An instrumented instruction is described under its plain name.
_NAMES = {number: name.removeprefix("INSTRUMENTED_") for name, number in opmap.items()}

_NAMES_BY_EFFECT = {
    -4: "STORE_SLICE",
    -3: "CALL_FUNCTION_EX STORE_SUBSCR",
    -2: (
        "BINARY_SLICE DELETE_SUBSCR END_ASYNC_FOR END_SEND MAP_ADD MATCH_CLASS POP_ITER STORE_ATTR "
        "STORE_FAST_STORE_FAST"
    ),
    -1: (
        "BINARY_OP BUILD_TEMPLATE CALL_INTRINSIC_2 CLEANUP_THROW COMPARE_OP CONTAINS_OP DELETE_ATTR DICT_MERGE "
        "DICT_UPDATE END_FOR EXIT_INIT_CHECK FORMAT_WITH_SPEC IMPORT_NAME INTERPRETER_EXIT IS_OP LIST_APPEND "
        "LIST_EXTEND POP_EXCEPT POP_JUMP_IF_FALSE POP_JUMP_IF_NONE POP_JUMP_IF_NOT_NONE POP_JUMP_IF_TRUE POP_TOP "
        "RERAISE SET_ADD SET_FUNCTION_ATTRIBUTE SET_UPDATE STORE_DEREF STORE_FAST STORE_FAST_MAYBE_NULL STORE_GLOBAL "
        "STORE_NAME"
    ),
    1: (
        "COPY FOR_ITER GET_ANEXT GET_ITER GET_LEN IMPORT_FROM LOAD_BUILD_CLASS LOAD_CLOSURE LOAD_COMMON_CONSTANT "
        "LOAD_CONST LOAD_DEREF LOAD_FAST LOAD_FAST_AND_CLEAR LOAD_FAST_BORROW LOAD_FAST_CHECK LOAD_LOCALS LOAD_NAME "
        "LOAD_SMALL_INT LOAD_SPECIAL MATCH_KEYS MATCH_MAPPING MATCH_SEQUENCE PUSH_EXC_INFO PUSH_NULL RETURN_GENERATOR "
        "WITH_EXCEPT_START"
    ),
    2: "LOAD_FAST_BORROW_LOAD_FAST_BORROW LOAD_FAST_LOAD_FAST",
}

_BINARY_OPERATORS = (
    "ADD + AND & FLOOR_DIVIDE // LSHIFT << MATRIX_MULTIPLY @ MULTIPLY * REMAINDER % OR | POWER ** RSHIFT >> SUBTRACT - "
    "TRUE_DIVIDE / XOR ^"
)


def _effects_by_name(argument: int, jump: bool | None) -> dict[str, int]:
    effects = {name: effect for effect, names in _NAMES_BY_EFFECT.items() for name in names.split()}
    for kind in ("TUPLE", "LIST", "SET", "SLICE", "STRING"):
        effects[f"BUILD_{kind}"] = 1 - argument
    jumps = jump is not False
    return effects | {
        "BUILD_INTERPOLATION": -1 - (argument & 1),
        "BUILD_MAP": 1 - 2 * argument,
        "CALL": -1 - argument,
        "CALL_KW": -2 - argument,
        "LOAD_ATTR": argument & 1,
        "LOAD_GLOBAL": 1 + (argument & 1),
        "LOAD_SUPER_ATTR": (argument & 1) - 2,
        "RAISE_VARARGS": -argument,
        "SETUP_CLEANUP": 2 * jumps,
        "SETUP_FINALLY": int(jumps),
        "SETUP_WITH": int(jumps),
        "UNPACK_EX": (argument & 255) + (argument >> 8),
        "UNPACK_SEQUENCE": argument - 1,
    }


def stack_effect(opcode: int, oparg: int | None = None, /, *, jump: bool | None = None) -> int:
    """How many values the instruction adds to the stack."""
    if jump is not None and not isinstance(jump, bool):
        raise ValueError("stack_effect: jump must be False, True or None")
    if opcode not in _NAMES:
        raise ValueError("invalid opcode or oparg")
    return _effects_by_name(oparg or 0, jump).get(_NAMES[opcode], 0)


def is_valid(opcode: int) -> bool:
    return opcode in _NAMES


def has_arg(opcode: int) -> bool:
    name = _NAMES.get(opcode)
    return opmap.get(name or "", 0) > HAVE_ARGUMENT and name not in ("ANNOTATIONS_PLACEHOLDER", "POP_BLOCK")


def has_const(opcode: int) -> bool:
    return _NAMES.get(opcode) == "LOAD_CONST"


def has_name(opcode: int) -> bool:
    name = _NAMES.get(opcode, "")
    return name == "IMPORT_FROM" or name.endswith(("_ATTR", "_GLOBAL", "_GLOBALS", "_NAME"))


def has_jump(opcode: int) -> bool:
    name = _NAMES.get(opcode, "")
    return name in ("END_ASYNC_FOR", "FOR_ITER", "SEND") or ("JUMP" in name and opmap[name] == opcode)


def has_free(opcode: int) -> bool:
    return _NAMES.get(opcode) in ("DELETE_DEREF", "LOAD_FROM_DICT_OR_DEREF", "MAKE_CELL", "STORE_DEREF")


def has_local(opcode: int) -> bool:
    name = _NAMES.get(opcode, "")
    return "_FAST" in name or name in ("LOAD_CLOSURE", "LOAD_DEREF")


def has_exc(opcode: int) -> bool:
    return _NAMES.get(opcode) in ("SETUP_CLEANUP", "SETUP_FINALLY", "SETUP_WITH")


def get_intrinsic1_descs() -> list[str]:
    names = (
        "1_INVALID PRINT IMPORT_STAR STOPITERATION_ERROR ASYNC_GEN_WRAP UNARY_POSITIVE LIST_TO_TUPLE TYPEVAR PARAMSPEC "
        "TYPEVARTUPLE SUBSCRIPT_GENERIC TYPEALIAS"
    )
    return [f"INTRINSIC_{name}" for name in names.split()]


def get_intrinsic2_descs() -> list[str]:
    names = (
        "2_INVALID PREP_RERAISE_STAR TYPEVAR_WITH_BOUND TYPEVAR_WITH_CONSTRAINTS SET_FUNCTION_TYPE_PARAMS "
        "SET_TYPEPARAM_DEFAULT"
    )
    return [f"INTRINSIC_{name}" for name in names.split()]


def get_special_method_names() -> list[str]:
    return ["__enter__", "__exit__", "__aenter__", "__aexit__"]


def get_nb_ops() -> list[tuple[str, str]]:
    words = _BINARY_OPERATORS.split()
    pairs = list(zip(words[::2], words[1::2], strict=True))
    plain = [(f"NB_{name}", symbol) for name, symbol in pairs]
    in_place = [(f"NB_INPLACE_{name}", f"{symbol}=") for name, symbol in pairs]
    return [*plain, *in_place, ("NB_SUBSCR", "[]")]


def get_executor(code: object, offset: int) -> None:
    """Raises, as on a CPython that was built without its optimizer."""
    raise RuntimeError("Executors not available in this build")


def get_specialization_stats() -> None:
    """None, as on a CPython that was built without statistics."""
