"""Native classes tell `inspect` their parameters."""

print(object.__text_signature__)  # expect: ()
print(enumerate.__text_signature__)  # expect: (iterable, start=0)
print(type("Plain", (), {}).__text_signature__)  # expect: None
