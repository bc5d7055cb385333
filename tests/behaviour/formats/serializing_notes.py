# An error from json or pickle says where in the value it arose.
import io
import json
import pickle


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def notes(dump, value):
    try:
        dump(value)
    except Exception as error:
        return error.__notes__


class Holder:
    def __init__(self):
        self.items = (item for item in ())


print(notes(json.dumps, {"a": [1, 2j]}))  # expect: ['when serializing list item 1', "when serializing dict item 'a'"]
print(*notes(pickle.dumps, Holder()), sep="; ")
# expect: when serializing dict item 'items'; when serializing Holder state; when serializing Holder object
print(attempt(lambda: json.loads("[1, ]")))
# expect: JSONDecodeError: Illegal trailing comma before end of array: line 1 column 3 (char 2)
print(json.loads("[[1], []]", array_hook=tuple), json.dumps(frozendict(a=1)))  # expect: ((1,), ()) {"a": 1}

pickler = pickle.Pickler(file := io.BytesIO(), 0)
pickler.persistent_id = str
pickler.dump(7)
print(file.getvalue())  # expect: b'P7\n.'
print(attempt(lambda: pickle.loads(b"\x80\x04\x95\x03" + bytes(7) + b"C\x02ab.")))
# expect: UnpicklingError: pickle exhausted before end of frame
