# argparse finds each next option, among positionals and words that it does not know.
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("first")
parser.add_argument("-v", action="count")
parser.add_argument("--size", type=int, nargs=2)
parser.add_argument("last")

print(parser.parse_args(["a", "-v", "--size", "1", "2", "b", "-vv"]))
# expect: Namespace(first='a', v=3, size=[1, 2], last='b')
print(parser.parse_known_args(["-v", "a", "b", "c", "d", "--other", "e", "-v", "--", "-v"]))
# expect: (Namespace(first='a', v=2, size=None, last='b'), ['c', 'd', '--other', 'e', '--', '-v'])
print(parser.parse_args(["a", *["-v"] * 50, "b"]).v)  # expect: 50
