"""deepcopy and enum: breadth-first search of a sliding-robot puzzle, which copies its state for each move."""
import copy
from collections import deque
from enum import Enum, Flag, auto


class Direction(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)


class Cell(Enum):
    EMPTY = "."
    WALL = "#"
    GEM = "*"


class Status(Flag):
    MOVED = auto()
    RICH = auto()


class Game:
    def __init__(self, rows):
        self.board = [[Cell(letter) for letter in row] for row in rows]
        self.robots = {"red": [0, 0], "blue": [4, 5]}
        self.status = Status(0)
        self.history = []

    def is_free(self, row, column):
        inside = 0 <= row < len(self.board) and 0 <= column < len(self.board[0])
        return inside and self.board[row][column] is not Cell.WALL and [row, column] not in self.robots.values()

    def after(self, name, direction):
        game = copy.deepcopy(self)
        place = game.robots[name]
        down, right = direction.value
        while game.is_free(place[0] + down, place[1] + right):
            place[0] += down
            place[1] += right
            game.status |= Status.MOVED
        if game.board[place[0]][place[1]] == Cell.GEM:
            game.board[place[0]][place[1]] = Cell.EMPTY
            game.status |= Status.RICH
        game.history.append((name, direction.name))
        return game

    def key(self):
        return tuple(map(tuple, self.robots.values())), tuple(tuple(row) for row in self.board)


start = Game(["..#..*", "......", ".#*.#.", "*.....", "..#*.."])
seen, queue, rich = {start.key()}, deque([start]), 0
while queue and len(seen) < 1500:
    game = queue.popleft()
    rich += Status.RICH in game.status
    for name in game.robots:
        for direction in Direction:
            following = game.after(name, direction)
            if (key := following.key()) not in seen:
                seen.add(key)
                queue.append(following)
print(len(seen), rich, game.history)
