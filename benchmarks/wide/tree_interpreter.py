"""A tokenizer, a precedence parser, and an interpreter of its trees that uses match statements."""
import operator
from dataclasses import dataclass

SOURCE = """
let fib = fn (n) if n < 2 then n else fib(n - 1) + fib(n - 2) in
let gcd = fn (a, b) if b == 0 then a else gcd(b, a % b) in
let total = fn (n, f) if n == 0 then 0 else f(n) + total(n - 1, f) in
fib(19) + total(60, fn (i) total(40, fn (j) gcd(i * 91, j * 35)))
"""
OPERATORS = {"==": (1, operator.eq), "<": (1, operator.lt), "+": (2, operator.add), "-": (2, operator.sub),
             "*": (3, operator.mul), "%": (3, operator.mod)}


@dataclass
class Binary:
    symbol: str
    left: object
    right: object


@dataclass
class Function:
    parameters: list
    body: object


@dataclass
class Call:
    function: object
    arguments: list


def tokenize(text):
    position = 0
    while position < len(text):
        end = position + 1
        if text[position].isalnum():
            while end < len(text) and text[end].isalnum():
                end += 1
        elif text.startswith("==", position):
            end += 1
        token, position = text[position:end], end
        if not token.isspace():
            yield int(token) if token.isdigit() else token


class Parser:
    def __init__(self, text):
        self.tokens = [*tokenize(text), None][::-1]

    def accept(self, token):
        return self.tokens[-1] == token and self.tokens.pop()

    def before(self, token):
        tree = self.expression()
        if not self.accept(token):
            raise SyntaxError(f"expected {token}")
        return tree

    def items(self):
        items = [self.expression()]
        while self.accept(","):
            items.append(self.expression())
        self.accept(")")
        return items

    def atom(self):
        match self.tokens.pop():
            case "let":
                return "let", self.before("="), self.before("in"), self.expression()
            case "if":
                return "if", self.before("then"), self.before("else"), self.expression()
            case "fn":
                self.accept("(")
                return Function(self.items(), self.expression())
            case token:
                return Call(token, self.items()) if self.accept("(") else token

    def expression(self, floor=0):
        left = self.atom()
        while self.tokens[-1] in OPERATORS and OPERATORS[self.tokens[-1]][0] > floor:
            symbol = self.tokens.pop()
            left = Binary(symbol, left, self.expression(OPERATORS[symbol][0]))
        return left


def evaluate(tree, scope):
    match tree:
        case int():
            return tree
        case str(name):
            while name not in scope:
                scope = scope[".."]
            return scope[name]
        case Binary(symbol, left, right):
            return OPERATORS[symbol][1](evaluate(left, scope), evaluate(right, scope))
        case ("if", condition, yes, no):
            return evaluate(yes if evaluate(condition, scope) else no, scope)
        case ("let", name, value, body):
            inner = {"..": scope}
            inner[name] = evaluate(value, inner)
            return evaluate(body, inner)
        case Function():
            return {"function": tree, "scope": scope}
        case Call(function=callee, arguments=arguments):
            match evaluate(callee, scope):
                case {"function": Function(parameters, body), "scope": outer}:
                    inner = dict(zip(parameters, [evaluate(argument, scope) for argument in arguments]))
                    inner[".."] = outer
                    return evaluate(body, inner)
    raise TypeError(f"cannot evaluate {tree!r}")


trees = [Parser(SOURCE).expression() for _ in range(800)]
print(trees[0] == trees[-1], evaluate(trees[0], {}))
