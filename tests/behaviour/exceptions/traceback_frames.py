"""The frames of a traceback keep their variables and their callers after they have ended."""


def inner(number):
    half = number // 2
    try:
        return half / (number - seen[0])
    finally:
        half += 1


def outer():
    global seen
    seen = [8]
    word = "free"

    def middle():
        yield inner(len(word) * 2)

    return list(middle())


try:
    outer()
except ZeroDivisionError as error:
    entry = error.__traceback__
while entry.tb_next:
    caller, entry = entry.tb_frame, entry.tb_next
    print(entry.tb_frame.f_code.co_name, sorted(entry.tb_frame.f_locals))
# expect: outer ['middle', 'word']
# expect: middle ['word']
# expect: inner ['half', 'number']
print(entry.tb_frame.f_locals, entry.tb_frame.f_back is caller)  # expect: {'number': 8, 'half': 5} True
entry.tb_frame.clear()
print(entry.tb_frame.f_locals)  # expect: {}
