"""What one subject adds to a program."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    rules: str
    setup: str = ""  # makes its globals, at the start and again after an error
    aliases: str = ""  # gives some of them a second name, which is local in a function
    state: str = ""  # the globals that go into the checksum
