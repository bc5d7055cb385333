"""`json` leaves indenting to its encoder in Python, which is many times slower than the native one."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    encoder = module["encoder"]
    make_in_python = encoder._make_iterencode

    def make(*arguments: "Any") -> "Any":
        markers, default, quote, indent, name_number, *style, is_one_shot = arguments
        if isinstance(indent, int):
            indent = " " * indent
        if not is_one_shot or encoder.c_make_encoder is None or not isinstance(indent, str):
            return make_in_python(*arguments)
        return encoder.c_make_encoder(markers, default, quote, indent, *style, name_number)

    encoder._make_iterencode = make
