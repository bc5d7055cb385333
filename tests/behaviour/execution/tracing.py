import sys
import threading


def events_of(function, install=sys.settrace):
    events = []

    def listen(frame, event, argument):
        if frame.f_code.co_filename == __file__ and frame.f_code.co_name != "events_of":
            line = frame.f_lineno - function.__code__.co_firstlineno
            events.append(argument.__name__ if event == "c_call" else str(line) if event == "line" else event)
        return listen

    install(listen)
    try:
        function()
    finally:
        install(None)
    return " ".join(events)


def silent_lines():
    for number in range(3):
        try:
            if number == 0:
                continue
            if number == 1:
                pass
            else:
                break
        finally:
            pass


print(events_of(silent_lines))
# expect: call 1 2 3 4 10 1 2 3 5 6 10 1 2 3 5 8 10 return


def delegation():
    def inner():
        yield 1

    def outer():
        yield from inner()

    return [item for item in outer()]


print(events_of(delegation))
# expect: call 1 4 7 call 5 call 2 return return 7 call call return exception return return


def failure():
    try:
        len(1)
    except TypeError:
        [].append(1)


print(events_of(failure))  # expect: call 1 2 exception 3 4 return
print(events_of(failure, sys.setprofile))  # expect: call len c_exception append c_return return


def take_over():
    def double(frame, event, argument):
        frame.f_locals["number"] *= 2
        sys.settrace(None)

    sys._getframe(1).f_trace = double
    sys.settrace(lambda *arguments: None)


def already_running():
    number = 21
    take_over()
    return number


print(already_running())  # expect: 42

seen = []
threading.settrace(lambda frame, event, argument: seen.append(frame.f_code.co_name))
thread = threading.Thread(target=failure)
thread.start()
thread.join()
threading.settrace(None)
print("failure" in seen, sys.gettrace())  # expect: True None

monitoring = sys.monitoring
lines = []


def note_line(code, line):
    lines.append(line - code.co_firstlineno)
    return monitoring.DISABLE


monitoring.use_tool_id(3, "test")
monitoring.register_callback(3, monitoring.events.LINE, note_line)
monitoring.set_local_events(3, failure.__code__, monitoring.events.LINE)
failure()
failure()
monitoring.restart_events()
failure()
monitoring.free_tool_id(3)
failure()
print(lines)  # expect: [1, 2, 3, 4, 1, 2, 3, 4]
