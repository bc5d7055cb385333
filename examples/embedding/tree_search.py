"""A search over a session's states: each step that a model might write is tried in a fork of the state before it."""

from collections import deque

import fathom

OPENING = "trail = [3]"
STEPS = [
    "trail.append(trail[-1] * 3)",
    "trail.append(trail[-1] - 1)",
    "trail.append(trail[-1] // 0)",
    "while True: pass",
]
GOAL = 24


def search(root: fathom.Session) -> tuple[list[int], int]:
    frontier, fork_count = deque([root]), 0
    while True:
        with frontier.popleft() as state:
            for step in STEPS:
                branch = state.fork()
                fork_count += 1
                result = branch.run(f"{step}\ntrail")
                if not result.ok:
                    branch.close()
                elif result.value[-1] == GOAL:
                    return result.value, fork_count
                else:
                    frontier.append(branch)


if __name__ == "__main__":
    with fathom.Pool(step_limit=100_000) as pool:
        session = pool.session()
        session.run(OPENING)
        trail, forks = search(session)
        print(f"{' -> '.join(map(str, trail))}, after {forks} forks")
