"""attrs builds classes from generated source."""

import inspect
import pickle
from functools import cached_property

import attrs


@attrs.define(order=True)
class Point:
    x: int = attrs.field(converter=int, validator=attrs.validators.ge(0))
    tags: list[str] = attrs.Factory(list)

    @cached_property
    def double(self) -> int:
        return 2 * self.x


@attrs.frozen(cache_hash=True)
class Base:
    name: str

    def describe(self) -> str:
        return self.name


@attrs.frozen
class Derived(Base):
    size: "float" = 1.5

    def describe(self) -> str:
        return super().describe() * 2


point = Point(3)
print(point, point.double, point < Point(4), attrs.asdict(point), attrs.evolve(point, x=9), attrs.__version__)
print(Derived("a").describe(), pickle.loads(pickle.dumps(Derived("b"))), len({Base("a"), Base("a")}))
print(inspect.signature(Point), inspect.getsource(Point.__init__), attrs.fields(attrs.resolve_types(Derived)).size.type)
for target, name in (point, "x"), (point, "other"), (Base("a"), "name"):
    try:
        setattr(target, name, -1)
    except (ValueError, AttributeError) as error:
        print(repr(error))
