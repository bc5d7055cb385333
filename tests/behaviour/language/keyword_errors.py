"""Which mistake is reported when keyword arguments do not fit."""


class Twice:
    def keys(self):
        return ["a", "a"]

    def __getitem__(self, key):
        return 1


for attempt in (lambda: dict(**Twice()), lambda: round(digits=1), lambda: round(1, 2, number=3), lambda: round(1, digits=1)):
    try:
        attempt()
    except TypeError as error:
        print(error)
# expect: dict() got multiple values for keyword argument 'a'
# expect: round() missing required argument 'number' (pos 1)
# expect: round() takes at most 2 arguments (3 given)
# expect: round() got an unexpected keyword argument 'digits'. Did you mean 'ndigits'?
