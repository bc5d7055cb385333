"""Exceptions and context managers: raising, catching, chaining and cleaning up."""
import contextlib
import traceback


class FormError(Exception):
    def __init__(self, field, reason):
        super().__init__(f"{field}: {reason}")
        self.field = field


class Transaction:
    def __init__(self, store):
        self.store = store

    def __enter__(self):
        self.saved = self.store.copy()
        return self.store

    def __exit__(self, kind, error, trace):
        if kind is not None:
            self.store.update(self.saved)
        return kind is ZeroDivisionError


@contextlib.contextmanager
def tally(counts, name):
    try:
        yield
    finally:
        counts[name] = counts.get(name, 0) + 1


def age_of(form):
    try:
        age = int(form["age"])
    except KeyError:
        raise FormError("age", "missing") from None
    except (TypeError, ValueError) as error:
        raise FormError("age", error) from error
    assert age < 120, "too old"
    return age


def nested(form, depth):
    if depth == 0:
        return age_of(form)
    try:
        return nested(form, depth - 1)
    except OSError:
        return 0
    except AssertionError:
        form["flagged"] = True
        raise


forms = [{"age": "31"}, {"age": "0"}, {}, {"age": "old"}, {"age": 44.0}, {"age": None}, {"age": "150"}, {"age": " 7 "}]
counts, store, size = {}, {"sum": 0}, 0
for n in range(110000):
    try:
        with tally(counts, "tried"), Transaction(store) as data:
            data["sum"] += 1000 // nested(forms[n % 8], n % 7)
    except FormError as error:
        size += len(str(error)) + (error.__cause__ is None)
        if n % 2000 == 2:
            size += bool(traceback.format_exc())
    except Exception as error:
        size += len(error.args)
    with contextlib.suppress(IndexError, AttributeError):
        size += forms[n % 10].size if n % 9 == 0 else len(forms[n % 9])
print(counts, store, size)
