"""Tries: completion, search within an edit distance, and finding words in a grid."""
import random


class Node:
    def __init__(self):
        self.children = {}
        self.word = None


class Trie:
    def __init__(self):
        self.root = Node()

    def insert(self, word):
        node = self.root
        for letter in word:
            if letter not in node.children:
                node.children[letter] = Node()
            node = node.children[letter]
        node.word = word

    def complete(self, prefix):
        node = self.root
        for letter in prefix:
            node = node.children.get(letter)
            if node is None:
                return []
        words, stack = [], [node]
        while stack:
            node = stack.pop()
            if node.word:
                words.append(node.word)
            stack.extend(node.children.values())
        return sorted(words, key=lambda word: (len(word), word))[:5]

    def near(self, word, limit):
        def visit(node, letter, above):
            row = [above[0] + 1]
            for i in range(1, len(word) + 1):
                row.append(min(row[i - 1] + 1, above[i] + 1, above[i - 1] + (word[i - 1] != letter)))
            if row[-1] <= limit and node.word:
                found.append(node.word)
            if min(row) <= limit:
                for following, child in node.children.items():
                    visit(child, following, row)

        found = []
        for letter, child in self.root.children.items():
            visit(child, letter, list(range(len(word) + 1)))
        return found


def words_in(grid, trie):
    def walk(row, column, node):
        letter = grid[row][column]
        if letter not in node.children:
            return
        node = node.children[letter]
        if node.word:
            found.add(node.word)
        grid[row][column] = "#"
        for r, c in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]):
                walk(r, c, node)
        grid[row][column] = letter

    found = set()
    for row in range(len(grid)):
        for column in range(len(grid[0])):
            walk(row, column, trie.root)
    return found


rng = random.Random(5)
LETTERS = "eeettaaooinnsshrdlu"
words = ["".join(rng.choices(LETTERS, k=rng.randint(3, 9))) for _ in range(30000)]
trie = Trie()
for word in words:
    trie.insert(word)
print(sum(len(trie.complete(word[:3])) for word in words[:1200]))
print(sum(len(trie.near(word, 1)) for word in words[:40]))
print(len(words_in([rng.choices(LETTERS, k=30) for _ in range(30)], trie)))
