"""Facts about CPython 3.11's stack bytecode, for the library's `opcode` and `dis`. Fathom does not run that code."""

_NAMES_BY_EFFECT = {
    -3: "STORE_SUBSCR",
    -2: "STORE_ATTR DELETE_SUBSCR MAP_ADD END_ASYNC_FOR MATCH_CLASS",
    -1: (
        "POP_TOP SET_ADD LIST_APPEND BINARY_SUBSCR BINARY_OP PRINT_EXPR RETURN_VALUE IMPORT_STAR POP_EXCEPT STORE_NAME "
        "DELETE_ATTR STORE_GLOBAL COMPARE_OP IS_OP CONTAINS_OP IMPORT_NAME PREP_RERAISE_STAR RERAISE STORE_FAST CALL "
        "STORE_DEREF LIST_EXTEND SET_UPDATE DICT_MERGE DICT_UPDATE"
    ),
    0: (
        "CACHE NOP EXTENDED_ARG RESUME SWAP UNARY_POSITIVE UNARY_NEGATIVE UNARY_NOT UNARY_INVERT GET_ITER YIELD_VALUE "
        "SETUP_ANNOTATIONS DELETE_NAME DELETE_GLOBAL LOAD_ATTR CHECK_EXC_MATCH CHECK_EG_MATCH JUMP_FORWARD KW_NAMES "
        "JUMP_BACKWARD JUMP_BACKWARD_NO_INTERRUPT DELETE_FAST RETURN_GENERATOR MAKE_CELL COPY_FREE_VARS DELETE_DEREF "
        "GET_AWAITABLE GET_AITER GET_YIELD_FROM_ITER LIST_TO_TUPLE ASYNC_GEN_WRAP"
    ),
    1: (
        "LOAD_BUILD_CLASS LOAD_CONST LOAD_NAME IMPORT_FROM PUSH_EXC_INFO WITH_EXCEPT_START LOAD_FAST LOAD_CLOSURE COPY "
        "LOAD_DEREF LOAD_CLASSDEREF BEFORE_ASYNC_WITH BEFORE_WITH GET_ANEXT LOAD_METHOD LOAD_ASSERTION_ERROR GET_LEN "
        "MATCH_MAPPING MATCH_SEQUENCE MATCH_KEYS PUSH_NULL"
    ),
}


def _effects_by_name(argument: int, jump: bool | None) -> dict[str, int]:
    effects = {name: effect for effect, names in _NAMES_BY_EFFECT.items() for name in names.split()}
    for kind in ("TUPLE", "LIST", "SET", "STRING"):
        effects[f"BUILD_{kind}"] = 1 - argument
    keeps_tested_value = 0 if jump is not False else -1
    return effects | {
        "BUILD_MAP": 1 - 2 * argument,
        "BUILD_CONST_KEY_MAP": -argument,
        "BUILD_SLICE": -2 if argument == 3 else -1,
        "CALL_FUNCTION_EX": -2 - (argument & 1),
        "FOR_ITER": -1 if jump else 1,
        "FORMAT_VALUE": -1 if argument & 4 else 0,
        "JUMP_IF_FALSE_OR_POP": keeps_tested_value,
        "JUMP_IF_TRUE_OR_POP": keeps_tested_value,
        "LOAD_GLOBAL": 1 + (argument & 1),
        "MAKE_FUNCTION": -(argument & 15).bit_count(),
        "PRECALL": -argument,
        "RAISE_VARARGS": -argument,
        "SEND": -1 if jump else 0,
        "UNPACK_EX": (argument & 255) + (argument >> 8),
        "UNPACK_SEQUENCE": argument - 1,
    }


def stack_effect(opcode: int, oparg: int | None = None, /, *, jump: bool | None = None) -> int:
    """How many values the instruction adds to the stack."""
    from opcode import HAVE_ARGUMENT, opname  # that module imports this one

    if opcode >= HAVE_ARGUMENT and oparg is None:
        raise ValueError("stack_effect: opcode requires oparg but oparg was not specified")
    if opcode < HAVE_ARGUMENT and oparg is not None:
        raise ValueError("stack_effect: opcode does not permit oparg but oparg was specified")
    if jump is not None and not isinstance(jump, bool):
        raise ValueError("stack_effect: jump must be False, True or None")
    name = opname[opcode] if 0 <= opcode < len(opname) else ""
    effect = -1 if name.startswith("POP_JUMP_") else _effects_by_name(oparg or 0, jump).get(name)
    if effect is None:
        raise ValueError("invalid opcode or oparg")
    return effect


def get_specialization_stats() -> None:
    """None, as on a CPython that was built without statistics."""
