"""Programs whose loops and recursions get hot, and then meet what compiled code has assumed away.

Each stands alone, and prints checksums of all that it computes. An error is reported, the globals are made anew, and
the loop goes on.
"""

import ast
import random
import re
from collections.abc import Collection, Iterator

from program_generator.grammar import Grammar, lay_out
from program_generator.hot.features import FEATURES
from program_generator.hot.language import CROSSINGS, RULES, SUPPORT, WIDTHS

SUBJECTS = (*FEATURES, "helpers", "recursion", "threads")
# For each loop, in characters of source that it runs. That is some ten milliseconds.
WORK = 7_000_000
EXPRESSIONS = ("int", "float", "test")

IN_LOOP = "int_variable: a ¦ b ¦ c\nfloat_variable: x ¦ y\nleave: continue"
IN_HELPER = "int_variable: a ¦ b\nfloat_variable: x\nleave: return $bounded"
VARIABLES = ["a", "b", "c", "x", "y", "v"]
FIRST_VALUES = "a, b, c, x, y, v = $constant, $small, turn, $real, 1.5, 0"
HEADERS = [
    "for turn in range(start, stop):«",
    "for turn in range(start, stop):«",
    "turn = start - 1⏎while turn < stop - 1:«turn += 1⏎",
    "turn = start - 1⏎while True:«turn += 1⏎if turn >= stop:«break»",
    "for turn in count_up(start, stop):«",
    "for turn in list(range(start, stop)):«",
    "for turn, c in enumerate(range(start * 3, stop * 3, 3), start):«",
    "for b, turn in zip(reversed(range(start, stop)), range(start, stop)):«",
]
OBSERVATIONS = [
    "trail.append($int_variable)",
    "trail.append((a, b, c, x, y, v))",
    "trail.append(v)⏎trail.append($float_variable)",
    "total = (total * 31 + a + b + c) % 1000000007",
    "total = (total * 31 + a + b + c) % 1000000007",
    "total += a - b + x",
]
# Each makes one call or two of itself. `n` is the depth that is left.
RECURSIONS = [
    "return (NAME(n - 1, $bounded, a) + $int) % $modulus",
    "return NAME(n - 1, b, $bounded)",
    "c = NAME(n - 1, $bounded, b)⏎$simple⏎return (c + $int) % $modulus",
    "return (NAME(n - 1, a, $bounded) + (NAME(n // 4 - 1, b, a) if n < 9 else 1)) % $modulus",
    "for c in range(1 + (n < 3)):«a = (a + NAME(n - 1, b, c)) % $modulus»return a",
    "try:«return NAME(n - 1, $bounded, a) + 1»except RecursionError:«return n»",
    "return sum(NAME(n - 1, m, a) for m in (b,)) + 1",
]


def names_bound_by(text: str) -> Iterator[str]:
    for statement in ast.parse(text).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.Assign):
            parts = ast.walk(statement.targets[0])
            yield from (part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))


class Composer:
    def __init__(self, source: random.Random, subjects: Collection[str]) -> None:
        self.source = source
        self.subjects = subjects
        self.features = [feature for name, feature in FEATURES.items() if name in subjects]
        self.grammar = Grammar(RULES, CROSSINGS, source.choice(WIDTHS), IN_LOOP, "period: 7 ¦ 64 ¦ 97 ¦ 301")
        # The loops' length is known only once their cost is, so these are filled in last.
        self.grammar.replace(Grammar("turns: TURNS\nmoment: MOMENT"))
        self.aliases = "⏎".join(feature.aliases for feature in self.features)
        self.costs: dict[str, int] = {}
        self.definitions: list[str] = []
        self.events: list[str] = []
        for name in (*EXPRESSIONS, "simple"):
            leaves = self.grammar.leaves[name] if name in EXPRESSIONS else []
            self.grammar.choices[name] = leaves + self.some_of(self.grammar.choices[name][len(leaves) :])
        for feature in self.features:
            self.add_rules(feature.rules)

    def some_of(self, choices: list[str]) -> list[str]:
        """A program that has few kinds of operation combines them in more ways."""
        return self.source.sample(choices, self.source.randint(min(2, len(choices)), len(choices)))

    def add_rules(self, rules: str) -> None:
        for name, choices in Grammar(rules).choices.items():
            if name not in self.grammar.choices:
                self.grammar.choices[name] = self.grammar.leaves[name] = choices
            else:
                chosen = self.some_of(choices)
                # However few they are, they should come up often.
                self.grammar.choices[name] = self.grammar.choices[name] + chosen * (1 + 6 // len(chosen))

    def expand(self, text: str, depth: int = 3) -> str:
        return self.grammar.expand(self.source, text, depth)

    def statements(self, most: int) -> list[str]:
        return [self.expand("$statement", self.source.choice([4, 4, 5])) for _ in range(self.source.randint(1, most))]

    def cost_of(self, text: str) -> int:
        calls = sum(text.count(f"{name}(") * cost for name, cost in self.costs.items())
        return (len(text) + calls) * (1 + min(len(re.findall(r"\b(for|while|try)\b", text)), 4))

    def add_helper(self, name: str) -> None:
        self.grammar.replace(Grammar(IN_HELPER))
        body = "⏎".join([*self.statements(2)[self.source.randrange(2) :], self.expand("return $bounded")])
        other = self.expand("lambda a, b=1, x=0.5, v=0: $int", 2)
        self.definitions.append(self.expand(f"def {name}(a, b=$small, x=$real, v=0):«global G, F⏎") + body + "»")
        self.costs[name] = self.cost_of(body)
        self.add_rules(f"""
int: {name}($int, $int) ¦ {name}($int) ¦ {name}($int, x=$float)
change: {name}.__defaults__ = ($odd, $real, 0) ¦ {name}.__defaults__ = ($constant, $odd_float, None)
  {name}.__code__ = ({other}).__code__ ¦ {name} = {other} ¦ {name}.__defaults__ = None
""")

    def add_recursion(self, name: str) -> None:
        self.grammar.replace(Grammar(IN_HELPER))
        ending = self.expand("if n <= 0:«return $int»", 2)
        body = "⏎".join(self.statements(1)[self.source.randrange(2) :])
        call = self.expand(self.source.choice(RECURSIONS).replace("NAME", name))
        self.definitions.append(f"def {name}(n, a, b, x=0.5, v=0):«global G, F⏎{ending}{body}⏎{call}»")
        self.costs[name] = 8 * self.cost_of(ending + body + call)
        self.add_rules(f"""
int: {name}(turn & 7, $int, $int) ¦ {name}(4, $int, 1) ¦ {name}(2000 if turn == $moment else 3, $int, turn)
  {name}(turn * 16 // $turns, 1, $int)
change: sys.setrecursionlimit(18) ¦ sys.setrecursionlimit(60) ¦ trail.append({name}(700, 1, 2))
  trail.append({name}(5000, 1, 2)) ¦ {name} = lambda n, a, b, inner={name}: inner(n - 1, b, a)
""")

    def make_event(self) -> str:
        name = f"event{len(self.events)}"
        self.events.append(f"def {name}():«GLOBALS⏎{self.expand('$change')}»")
        return name

    def disturbance(self) -> str:
        """A branch that has never been taken only leaves compiled code, so most of these come by another way."""
        match self.source.randrange(9):
            case 0:
                return self.expand("if turn == $moment:«$local_change»")
            case 1:
                return self.expand("if turn % $period == 5 and turn > $moment // 2:«$local_change»")
            case 2:
                variable = self.expand(self.source.choice(["$int_variable", "$float_variable"]))
                name = f"surprises{len(self.events)}"
                self.events.append(self.expand(f"{name} = {{$moment: $odd, $moment: $edge, $moment: $odd_float}}"))
                return f"{variable} = {name}.get(turn, {variable})"
            case 3:
                return f"if turn == MOMENT:«{self.make_event()}()»"
            case 4:
                return f"if turn % (TURNS // 5) == 3:«{self.make_event()}()»"
            case 5 | 6:
                event = self.make_event()
                self.events.append(f"def before_{event}(turn):«if turn == MOMENT:«{event}()»return 1»")
                return self.expand(f"$int_variable = ($int + before_{event}(turn) + $int) % $modulus")
            case _:
                first, second = self.make_event(), self.make_event()
                self.events.append(f"plan_{first} = {{MOMENT: {first}, MOMENT: {second}}}")
                return f"plan_{first}.get(turn, nothing)()"

    def loop(self, name: str) -> str:
        """Defines what it needs, and runs it."""
        source = self.source
        self.grammar.replace(Grammar(IN_LOOP))
        self.events = []
        form = source.choice(["module", "module", "function", "function", "function", "generator", "calls", "closure"])
        if "threads" in self.subjects:
            form = "function"
        parts = self.statements(source.choice([2, 4, 7]))
        for _ in range(source.randint(1, 3)):
            parts.insert(source.randint(0, len(parts)), self.disturbance())
        body = "⏎".join([*parts, self.expand(source.choice(OBSERVATIONS))])
        turns = max(300, min(40_000, WORK // self.cost_of(body)))
        first_values = self.expand(f"{FIRST_VALUES}⏎total = 0⏎{self.aliases}", 0)
        results = ", ".join(["total", *source.sample(VARIABLES, source.randint(2, 6))])
        global_names = ["G", "F", *source.sample(VARIABLES, source.choice([0, 0, 0, 2]))]
        if form != "calls" and source.random() < 0.2:
            global_names.append("turn")  # which helpers then see change
        shared = ", ".join(global_names)
        header = source.choice(HEADERS)
        if form == "calls":
            body = re.sub(r"\bcontinue\b", "return 0", body)
        elif source.random() < 0.5:
            body = f"try:«{body}»except Exception as error:«if recover(error):«break»{first_values}»"

        start = f"def {name}(start, stop):«global {shared}⏎turn = start⏎{first_values}⏎"
        run = f"report({name}(start, stop))"
        if form == "module":
            definition, run = "", f"turn = start⏎{first_values}⏎{header}{body}»report({results})"
        elif form == "function":
            definition = f"{start}{header}{body}»return {results}»"
        elif form == "generator":
            definition = f"{start}{header}{body}⏎yield {self.expand('$int')}»yield {results}»"
            run = source.choice(
                [f"report(trail.extend({name}(start, stop)))", f"for got in {name}(start, stop):«trail.append(got)»"]
            )
        elif form == "closure":
            variables = ["total", *VARIABLES, *re.findall(r"(\w+) = ", self.aliases)]
            cells = ", ".join(variable for variable in variables if variable not in global_names)
            inner = f"def inner():«global {shared}⏎nonlocal {cells}⏎{header}{body}»»"
            definition = f"{start}{inner}inner()⏎return {results}»"
        else:
            definition = f"def {name}(turn):«global {shared}⏎{first_values}⏎{body}⏎return {results}»"
            run = source.choice(
                [
                    f"trail.extend(map({name}, range(start, stop)))",
                    f"for turn in range(start, stop):«trail.append({name}(turn))»",
                ]
            )

        share = turns // source.choice([1, 3, 8, 20]) + 1
        between = f"if start <= MOMENT < stop:«{self.make_event()}()»" if source.random() < 0.3 else ""
        driver = (
            f"for start in range(0, TURNS, {share}):«stop = sorted([start + {share}, TURNS])[0]⏎"
            f"try:«{between}{run}»except Exception as error:«recover(error)»»"
        )
        if "threads" in self.subjects:
            driver = (
                f"def drive():«{driver}»import threading⏎thread = threading.Thread(target=drive)⏎"
                "thread.start()⏎drive()⏎thread.join()"
            )
        return self.fill_in("⏎".join([*self.events, definition, driver, "report()⏎reset()"]), turns)

    def fill_in(self, text: str, turns: int) -> str:
        text = re.sub("MOMENT", lambda _: str(self.source.randrange(turns // 4, turns)), text)
        return text.replace("TURNS", str(turns))

    def program(self) -> str:
        setups = [self.expand(feature.setup, 0) for feature in self.features]
        for number in range(self.source.randint(1, 3) if "helpers" in self.subjects else 0):
            self.add_helper(f"helper{number}")
        if "recursion" in self.subjects:
            self.add_recursion("descend")
        values = self.expand(f"G, H, F, M = $constant, $small, $real, 1000000007⏎{FIRST_VALUES}", 0)
        setup = "⏎".join(["sys.setrecursionlimit(1000)", *setups, values, self.aliases, *self.definitions])
        setup = self.fill_in(setup, 2000).replace("\n", "⏎")
        names = sorted({"shared", *names_bound_by(lay_out(setup))})
        state = " ".join(["G H F M", *(feature.state for feature in self.features)]).split()
        loops = [self.loop(f"loop{number}") for number in range(self.source.randint(1, 3))]

        def declare(event: re.Match[str]) -> str:
            used = [name for name in names if re.search(rf"\b{name}\b", event[1])]
            return f"global {', '.join(used)}{event[1]}" if used else event[1]

        parts = [
            SUPPORT,
            "BUILT_INS, MATH = dict(vars(builtins)), dict(vars(math))",
            f"def state():«values = [globals().get(name) for name in {state}]",
            "return [sorted(map(repr, value)) if type(value) in (set, frozenset) else value for value in values]»",
            f"def reset():«global {', '.join(names)}⏎{setup}»reset()",
            *(re.sub("GLOBALS([^»]*)", declare, loop) for loop in loops),
            "print('end')",
        ]
        return lay_out("⏎".join(parts).replace("\n", "⏎")) + "\n"


def generate_hot(seed: int, allowed: Collection[str] = SUBJECTS) -> str:
    source = random.Random(f"hot {seed}")
    subjects = set(source.sample(list(FEATURES), source.choice([0, 1, 1, 2, 2, 3, 5])))
    shares = {"lists": 0.2, "helpers": 0.45, "recursion": 0.2, "threads": 0.05}
    subjects |= {name for name, share in shares.items() if source.random() < share}
    return Composer(source, subjects & set(allowed)).program()
