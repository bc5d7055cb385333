"""Random expansion of a grammar that is written as text.

A rule is `name: choice ¦ choice`, and goes on over indented lines. `$name` or `${name}` in a choice is expanded in
turn, and `∅` is empty. Once the depth is used up, only the choices before `‖` are taken.
"""

import random
import re

SYMBOL = re.compile(r"\$([a-z_]+)|\$\{([a-z_]+)\}")


class Grammar:
    def __init__(self, *texts: str) -> None:
        self.leaves: dict[str, list[str]] = {}
        self.choices: dict[str, list[str]] = {}
        for name, body in re.findall(r"^(\w+):(.*(?:\n .*)*)", "\n".join(texts), re.MULTILINE):
            leaves, _, rest = body.partition("‖")
            self.leaves[name] = self.split(leaves)
            self.choices[name] = self.split(leaves) + self.split(rest)

    def replace(self, other: "Grammar") -> None:
        """Takes the other's rules in place of any of the same names."""
        self.leaves |= other.leaves
        self.choices |= other.choices

    @staticmethod
    def split(body: str) -> list[str]:
        return [choice.strip().replace("∅", "") for choice in re.split("[¦\n]", body) if choice.strip()]

    def expand(self, source: random.Random, text: str, depth: int) -> str:
        def replace(match: re.Match[str]) -> str:
            rules = self.choices if source.random() < depth * 0.7 else self.leaves
            return self.expand(source, source.choice(rules[match[1] or match[2]]), depth - 1)

        return SYMBOL.sub(replace, text)


def lay_out(text: str) -> str:
    """Turns ⏎ into a new line, and «...» into an indented block."""
    lines = []
    depth = 0
    for piece in re.split("([«»⏎])", text):
        depth += {"«": 1, "»": -1}.get(piece, 0)
        if piece.strip(" «»⏎"):
            lines.append("    " * depth + piece.strip())
    return "\n".join(lines)
