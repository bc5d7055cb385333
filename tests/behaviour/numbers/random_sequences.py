# A seed gives CPython's sequence, and a saved state resumes it.
import _random

generator = _random.Random(42)
print(generator.random(), generator.getrandbits(5), generator.getrandbits(40), generator.getrandbits(100))
# expect: 0.6394267984578837 0 303832645883 882565121070403957190206503824
print(_random.Random(0).random(), _random.Random(-(2**70)).random(), _random.Random(1.5).random())
# expect: 0.8444218515250481 0.2327882718301838 0.551763726942059
state = generator.getstate()
first = generator.getrandbits(30000)
generator.setstate(state)
print(generator.getrandbits(30000) == first, first % 1000003)  # expect: True 947289
print(_random.Random().getrandbits(64) != _random.Random().getrandbits(64))  # expect: True
