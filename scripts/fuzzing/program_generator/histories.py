"""Histories of a session: runs that use tools, clocks, files and threads, that fail, and that are stopped at limits."""

import random
import re
from dataclasses import dataclass, field
from typing import Any

from program_generator import COMPARED, generate
from program_generator.hot import SUBJECTS, generate_hot

OPENING = """
import asyncio, collections, datetime, gc, gzip, os, random, re, signal, sqlite3, threading, time, uuid, weakref
from concurrent.futures import ThreadPoolExecutor
log, counts, spins = [], collections.Counter(), [0, 0, 0]
class Mortal:
    def __init__(self, name): self.name = name
    def __del__(self): log.append(('dead', self.name, spins[0]))
class Plain:
    def __init__(self, number): self.number = number
def numbers():
    number = 0
    while True:
        number += 1 + ((yield number) or 0)
def spin(place, turns):
    for turn in range(turns):
        spins[place] += 1
        if turn % 20011 == 0: log.append(tuple(spins))
def ring(number, frame):
    log.append(('alarm', spins[0]))
def give_up(number, frame):
    raise TimeoutError
stream = numbers()
next(stream)
notes = open('notes', 'w+')
database = sqlite3.connect('data.db', check_same_thread=False)
database.execute('create table t(a)')
mortals = {}
"""

# What these do depends on clocks, entropy, steps or the host's timing. N is a small number, and T a count of turns.
UNREPEATABLE = [
    "log.append((time.time(), time.monotonic(), time.process_time(), datetime.datetime.now()))",
    "log.append((random.random(), os.urandom(N), uuid.uuid4().hex, random.Random().random(), noise()))",
    "end = time.monotonic() + 0.000N\nwhile time.monotonic() < end: spins[0] += 1",
    "time.sleep(0.00N); log.append(os.stat('notes').st_mtime_ns)",
    "threads = [threading.Thread(target=spin, args=(n, T)) for n in range(3)]\n"
    "for each in threads: each.start()\nfor each in threads: each.join()",
    "threading.Thread(target=lambda: (spin(1, T), log.append(noise()))).start(); spin(0, T); time.sleep(0.02)\n"
    "for each in threading.enumerate()[1:]: each.join()",
    "with ThreadPoolExecutor(3) as pool: list(pool.map(lambda n: log.append(slowly(n)), range(N)))",
    "with ThreadPoolExecutor(2) as pool:\n"
    "    list(pool.map(lambda n: log.append(len(str(sorted(range(T), key=str)))), range(3)))",
    "async def note(n): log.append(await fetch(n))\nawait asyncio.gather(*map(note, range(N)))",
    "try: log.append(await asyncio.wait_for(fetch(N), 0.001))\nexcept TimeoutError: log.append('late')",
    "signal.signal(signal.SIGALRM, ring); signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.000N); spin(0, 4 * T)",
    "signal.signal(signal.SIGALRM, give_up); signal.setitimer(signal.ITIMER_REAL, 0.00N)\n"
    "try: re.match('(a+)+b', 'a' * 60)\nexcept TimeoutError: log.append('gave up')",
    "for n in range(T // 10):\n    spins[0] += 1\n    if n % 97 == 0: mortals[n % 7] = Mortal(n)\n    [n] * 50",
    "for n in range(3000):\n    each = Mortal(n); each.cycle = each; [n] * 2000\ndel log[-2900:]",
    "log.append([each.number for each in {Plain(n) for n in range(N * 5)}]); log.append(repr(Plain(1)))",
    "log.append(sorted(os.listdir(folder))); log.append(open(folder + '/given').read())",
    "with open(folder + '/written', 'a') as file: file.write('N')",
]
# Each is stopped at a limit.
ENDLESS = [
    "while True: spins[0] += 1",
    "while True: counts[random.randrange(9)] += 1; log[-1:] = [next(stream)]",
    "def sink(n): spins[2] += 1; return n and sink(n - 1) + sink(n - 1)\nsink(90)",
    "log.append('before'); total = sum(range(10**15)); log.append('after')",
    "log.append(1); time.sleep(100) if 'time' in limits else spin(0, 10**12)",
    "for n in range(2): threading.Thread(target=spin, args=(n + 1, 10**12)).start()\nspin(0, 10**12)",
    "while True: spins[1] += echo(1)",
    "with threading.Lock(), open('partial', 'w') as file:\n    while True: file.write('x'); spins[2] += 1",
    "async def tick():\n    while True: spins[1] += 1; await asyncio.sleep(0)\nawait asyncio.gather(tick(), tick())",
]
REPEATABLE = [
    "log.append(stream.send(N))",
    "counts.update(echo(['a', 'b', N])); log.append(counts.most_common(2))",
    "notes.write('N' * N); notes.seek(0); log.append(notes.read())",
    "packed = gzip.open('packed', 'at'); packed.write('N'); packed = None; log.append(gzip.open('packed').read())",
    "database.execute('insert into t values (?)', [N]); log += database.execute('select sum(a) from t')",
    "log.append(random.random() if random.getstate() else 0)",
    "log.append(N); [][N]",
    "try: fail(N)\nexcept Refused as error: log.append(error.code)",
    "log.append(N); raise SystemExit(N)",
    "try: finish(N)\nfinally: log.append('unwound')",
    "log.append(await fetch(N))",
    "log.append(echo(datetime.date(2020, N, N)))",
    "log.append(len(open('/mnt/data/sent', 'rb').read()))",
    "mortals['one'] = Mortal(N); mortals.pop('one'); log.append('dropped')",
    "def broken(:",
]
PAUSING = [
    "log.append(approve(N))",
    "def ask():\n    local = [N]\n    yield approve(local), local\nlog.append(list(ask()))",
    "log.append(await asyncio.gather(fetch(N), approve_later(N), approve_later(0)))",
    "with ThreadPoolExecutor(2) as pool: log.append(list(pool.map(approve, range(2))))",
]
# Late finalizers are still to come in each copy, and may follow from its steps.
READING = "repr([log, counts, spins, next(stream, 0), random.random(), sorted(os.listdir()), open('notes').read()])"
SETTLING = "mortals.clear(); each = None; gc.collect(); None"


@dataclass
class Run:
    code: str
    options: dict[str, Any] = field(default_factory=dict)
    sent_file: bytes | None = None


@dataclass
class History:
    past: list[Run]  # the last may pause
    future: list[Run]  # these must give the same in every copy


def fill(generator: random.Random, template: str) -> str:
    small, turns = str(generator.randint(1, 9)), str(generator.randint(5_000, 60_000))
    return re.sub(r"(?<![A-Za-z_])[NT](?![A-Za-z_])", lambda found: small if found[0] == "N" else turns, template)


def choose_limit(generator: random.Random) -> dict[str, Any]:
    name, limit = generator.choice(
        [
            ("step_limit", generator.randint(10, 400_000)),
            ("time_limit", generator.uniform(0.001, 0.01)),
            ("wall_limit", generator.uniform(0.001, 0.01)),
        ]
    )
    return {name: limit, "inputs": {"limits": "steps" if name == "step_limit" else "time"}}


def run_apart(program: str) -> str:
    return f"exec({program!r}, program_names := {{'__name__': '__main__'}})"


def choose_run(generator: random.Random, prelude: str) -> Run:
    seed = generator.randrange(10**6)
    kind = generator.choices(["unrepeatable", "endless", "repeatable", "program", "hot"], [10, 4, 6, 2, 1])[0]
    if kind == "endless":
        return Run(generator.choice(ENDLESS), choose_limit(generator))
    if kind == "program":
        return Run(run_apart(prelude + generate(generator.choice(sorted(COMPARED)), seed)))
    if kind == "hot":
        return Run(run_apart(generate_hot(seed, set(SUBJECTS))), {"step_limit": generator.randint(10**5, 10**6)})
    code = fill(generator, generator.choice(UNREPEATABLE if kind == "unrepeatable" else REPEATABLE))
    return Run(code, choose_limit(generator) if generator.random() < 0.1 else {}, generator.randbytes(seed % 50))


def generate_history(seed: int, prelude: str) -> History:
    generator = random.Random(f"history {seed}")
    past = [Run(OPENING, sent_file=b"first"), *(choose_run(generator, prelude) for _ in range(generator.randint(1, 8)))]
    past.append(Run(SETTLING))
    if generator.random() < 0.5:
        past.append(Run(fill(generator, generator.choice(PAUSING))))
    future = [Run(fill(generator, generator.choice(REPEATABLE))) for _ in range(generator.randint(0, 3))]
    return History(past, [*future, Run(READING)])
