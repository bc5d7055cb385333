# A list keeps its contents while its window slides, grows and shrinks at either end.
queue = []
for number in range(600):
    queue.append(number)
    if number % 3:
        queue.pop(0)
assert queue == list(range(400, 600))
for number in range(399, -1, -1):
    queue.insert(0, number)
assert queue == list(range(600))
while len(queue) > 4:
    del queue[0]
    queue.pop()
print(queue)  # expect: [298, 299, 300, 301]
