# stdin: !number = 41
# stdin: next
# stdin: next
# stdin: continue
import contextlib
import io


def count():
    number = 1
    breakpoint()
    number += 1
    return number


with contextlib.redirect_stdout(io.StringIO()) as transcript:
    result = count()
print(result)  # expect: 42
print([line for line in transcript.getvalue().splitlines() if line.startswith("->")])
# expect: ['-> breakpoint()', '-> number += 1', '-> return number']
