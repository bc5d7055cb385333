"""Dijkstra's algorithm on a grid where turning costs extra, with heapq and a generator of neighbours."""
import heapq

SIZE = 900
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
INF = float("inf")


def make_grid(size):
    seed = 290797
    grid = []
    for _ in range(size):
        row = []
        for _ in range(size):
            seed = seed * seed % 50515093
            row.append(seed % 9 + 1)
        grid.append(row)
    return grid


def neighbours(r, c, heading):
    for index, (dr, dc) in enumerate(DIRECTIONS):
        nr, nc = r + dr, c + dc
        if 0 <= nr < SIZE and 0 <= nc < SIZE and index != (heading + 2) % 4:
            yield nr, nc, index


def cheapest(grid):
    best = {(0, 0, 0): 0}
    heap = [(0, 0, 0, 0)]
    while heap:
        cost, r, c, heading = heapq.heappop(heap)
        if (r, c) == (SIZE - 1, SIZE - 1):
            return cost, len(best)
        if cost > best[r, c, heading]:
            continue
        for state in neighbours(r, c, heading):
            nr, nc, turned = state
            new_cost = cost + grid[nr][nc] + (3 if turned != heading else 0)
            if new_cost < best.get(state, INF):
                best[state] = new_cost
                heapq.heappush(heap, (new_cost, nr, nc, turned))
    return None


if __name__ == "__main__":
    print(cheapest(make_grid(SIZE)))
