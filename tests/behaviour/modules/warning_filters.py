# Warnings are shown before `warnings` is imported, and follow its filters afterwards.
import io
import sys

sys.stderr = io.StringIO()
compile(r'"\d"', "<test>", "eval")
print(sys.stderr.getvalue()[:59])

import warnings  # noqa: E402


def old(**options):
    warnings.warn("old", DeprecationWarning, **options)


for action in "default", "always", "once", "ignore":
    with warnings.catch_warnings(record=True, action=action) as caught:
        for _ in range(2):
            old(stacklevel=2)
        old(stacklevel=2)
    print(action, [each.lineno for each in caught])

with warnings.catch_warnings(record=True, action="always") as caught:
    old(skip_file_prefixes=("elsewhere",))
    compile("def f():\n    try: pass\n    finally: return", "<test>", "exec", module="a.b")
print([(each.lineno, str(each.message), each.module) for each in caught])

with warnings.catch_warnings(action="error"):
    try:
        old()
    except DeprecationWarning as error:
        print(error.__traceback__.tb_next.tb_next)


# expect: <test>:1: SyntaxWarning: "\d" is an invalid escape sequence
# expect: default [19, 20]
# expect: always [19, 19, 20]
# expect: once [19]
# expect: ignore []
# expect: [(24, 'old', '__main__'), (3, "'return' in a 'finally' block", 'a.b')]
# expect: None
