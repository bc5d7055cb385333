# The errors for assigning or deleting an item of an object that has no method for it.
class Plain:
    pass


class OnlyDeletes:
    def __delitem__(self, key):
        pass


class Index:
    def __index__(self):
        print("index")
        return 0


for statement in ("del Plain()[0]", "del Plain()['a']", "OnlyDeletes()[0] = 1", "Plain()[Index()] = 1"):
    try:
        exec(statement)
    except Exception as error:
        print(repr(error))
# expect: TypeError("'Plain' object doesn't support item deletion")
# expect: TypeError("'Plain' object does not support item deletion")
# expect: AttributeError('__setitem__')
# expect: index
# expect: TypeError("'Plain' object does not support item assignment")
