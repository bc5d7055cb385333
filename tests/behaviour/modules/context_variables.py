# A copy of a context keeps its own values.
import contextvars

variable = contextvars.ContextVar("variable", default=0)


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


token = variable.set(1)
context = contextvars.copy_context()
context.run(variable.set, 2)
print(variable.get(), context[variable], token.old_value, list(context.values()))  # expect: 1 2 <Token.MISSING> [2]
variable.reset(token)
print(variable.get(), variable.get(5), context.get(variable))  # expect: 0 5 2
attempt(lambda: context[1])  # expect: TypeError a ContextVar key was expected, got 1
