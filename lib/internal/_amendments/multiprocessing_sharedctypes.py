"""Only threads share these values, so they are plain objects, and need no block of shared memory."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    types = module["typecode_to_type"]

    def make_value(typecode_or_type: "Any", *args: object) -> object:
        return types.get(typecode_or_type, typecode_or_type)(*args)

    def make_array(typecode_or_type: "Any", size_or_initializer: "Any") -> object:
        item = types.get(typecode_or_type, typecode_or_type)
        if isinstance(size_or_initializer, int):
            return (item * size_or_initializer)()
        return (item * len(size_or_initializer))(*size_or_initializer)

    module.update(RawValue=make_value, RawArray=make_array)
