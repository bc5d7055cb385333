"""An error passes 70 handlers that do not match it. On the 64-bit CLR the rethrows alone fill the stack."""


def look_up(level: int) -> str:
    try:
        if level == 70:
            raise PermissionError("no access")
        return look_up(level + 1)
    except KeyError:
        return "default"


try:
    look_up(1)
except PermissionError as error:
    print(error)
