"""Classes: inheritance, properties, class and static methods, operators and containers."""
from abc import ABC, abstractmethod
from functools import cached_property, total_ordering


@total_ordering
class Purse:
    def __init__(self, gold, silver=0):
        self.gold, self.silver = gold + silver // 20, silver % 20

    def __add__(self, other):
        if not isinstance(other, Purse):
            return NotImplemented
        return Purse(self.gold + other.gold, self.silver + other.silver)

    def __rmul__(self, factor):
        return Purse(self.gold * factor, self.silver * factor)

    def __eq__(self, other):
        return (self.gold, self.silver) == (other.gold, other.silver)

    def __lt__(self, other):
        return (self.gold, self.silver) < (other.gold, other.silver)

    def __hash__(self):
        return hash((self.gold, self.silver))

    def __bool__(self):
        return self.gold > 0

    def __repr__(self):
        return f"{type(self).__name__}({self.gold}, {self.silver})"


class Creature(ABC):
    born = 0
    armour = 1

    def __init__(self, name, health):
        self.name = name
        self._health = health
        self.purse = Purse(1, health)

    @property
    def health(self):
        return self._health

    @health.setter
    def health(self, value):
        self._health = self.clamp(value)

    @staticmethod
    def clamp(value):
        return value if value > 0 else 100

    @classmethod
    def spawn(cls, number):
        return cls(cls.__name__.lower() + str(number), health=50 + number % 50)

    @cached_property
    def title(self):
        return self.name.capitalize()

    @abstractmethod
    def damage(self): ...

    def attack(self, other):
        other.health -= self.damage() // other.armour


class Troll(Creature):
    armour = 3

    def damage(self):
        return 9


class Archer(Creature):
    def __init__(self, name, **details):
        super().__init__(name, **details)
        self.arrows = 5

    def damage(self):
        self.arrows = (self.arrows + 4) % 5
        return self.arrows * 2


class Ranger(Archer):
    def damage(self):
        return super().damage() + len(self.title)


class Party:
    def __init__(self, members):
        self.members = list(members)

    def __len__(self):
        return len(self.members)

    def __getitem__(self, index):
        return self.members[index % len(self.members)]

    def __setitem__(self, index, member):
        self.members[index % len(self)] = member

    def __iter__(self):
        return iter(self.members)

    def __contains__(self, member):
        return member.health > 20

    def __call__(self, turn):
        self[turn].attack(self[turn * 7 + 1])


party = Party((Troll, Archer, Ranger)[n % 3].spawn(n) for n in range(300))
richest = set()
for turn in range(250000):
    party(turn)
    member = party[turn]
    if isinstance(member, Archer) and member in party and hasattr(member, "arrows"):
        member.purse += Purse(0, getattr(member, "bonus", 3))
    if turn % 50 == 0 and member.purse:
        party[turn] = type(member).spawn(turn)
        richest.add(2 * member.purse)
        Creature.born += turn % 5000 == 0
print(Creature.born, max(richest), sorted(member.purse for member in party)[150], vars(party[0]))
