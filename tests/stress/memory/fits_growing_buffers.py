# expect: ok
import array
import collections
import io
def fill_two(first, second, add):
    for number in range(100):
        add(first, number)
        add(second, number + 1)
    return first, second
def check_bytes():
    first, second = fill_two(bytearray(), bytearray(), lambda to, byte: to.extend(bytes([byte]) * 1_000_000))
    assert first[::1_000_000] == bytes(range(100)) and second[999_999::1_000_000] == bytes(range(1, 101))
def check_arrays():
    first, second = fill_two(array.array("q"), array.array("q"), lambda to, item: to.extend([item] * 125_000))
    assert sum(first) == 4950 * 125_000 and sum(second) == 5050 * 125_000
def check_deques():
    def add(to, item):
        to.extend([item] * 62_500)
        to.extendleft([-item] * 62_500)
    first, second = fill_two(collections.deque(), collections.deque(), add)
    assert all(item == index // 62_500 - 99 - (index >= 6_250_000) for index, item in enumerate(first))
def check_streams():
    first, second = fill_two(io.BytesIO(), io.BytesIO(), lambda to, byte: to.write(bytes([byte]) * 1_000_000))
    assert first.getvalue()[::1_000_000] == bytes(range(100))
def check_text():
    text = ""
    for number in range(200):
        text += chr(32 + number % 90) * 1_000_000
    assert text[::1_000_000] == "".join(chr(32 + number % 90) for number in range(200))
for check in check_bytes, check_arrays, check_deques, check_streams, check_text:
    check()
