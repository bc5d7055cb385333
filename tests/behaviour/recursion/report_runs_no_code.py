# Showing the arguments runs none of the program's code.
# fathom-only: the recursion report is Fathom's
# ending: exception RecursionError
# stderr: Arguments: not changing: spin(item=<Loud>, text='aaaaaaaaaaaaaaaaaaaa'... (30 characters)).
class Loud:
    def __repr__(self):
        print("repr")

    def __eq__(self, other):
        print("eq")

    def __len__(self):
        print("len")


def spin(item, text):
    spin(item, text)


spin(Loud(), "a" * 30)
