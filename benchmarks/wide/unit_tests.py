"""unittest, mock and typing: a suite of many small tests of a generic class."""
import io
import unittest
import uuid
from typing import Generic, Protocol, TypeVar, runtime_checkable
from unittest import mock

T = TypeVar("T")


@runtime_checkable
class Notifier(Protocol):
    def send(self, message: str) -> None: ...


class Repository(Generic[T]):
    def __init__(self, notifier: Notifier) -> None:
        if not isinstance(notifier, Notifier):
            raise TypeError(f"{notifier!r} cannot send")
        self.notifier = notifier
        self.items: dict[uuid.UUID, T] = {}

    def add(self, name: str, item: T) -> uuid.UUID:
        key = uuid.uuid5(uuid.NAMESPACE_OID, name)
        if key in self.items:
            raise KeyError(f"{name} is taken")
        self.items[key] = item
        self.notifier.send(f"added {key}")
        return key


class RepositoryTest(unittest.TestCase):
    def setUp(self):
        self.notifier = mock.Mock(spec=["send"])
        self.notifier.send = mock.Mock(return_value=None)
        self.repository = Repository[list](self.notifier)

    def test_adds(self):
        keys = [self.repository.add(str(n), [n]) for n in range(10)]
        self.assertCountEqual(keys, self.repository.items)
        self.assertEqual(self.repository.items[keys[3]], [3])
        self.assertEqual(self.notifier.send.call_count, 10)
        self.notifier.send.assert_called_with(f"added {keys[-1]}")

    def test_refuses_a_second(self):
        self.repository.add("a", [])
        with self.assertRaisesRegex(KeyError, "is taken"):
            self.repository.add("a", [])

    def test_needs_a_notifier(self):
        for value in (None, 1, "text"):
            with self.subTest(value=value), self.assertRaises(TypeError):
                Repository(value)

    def test_patched_keys(self):
        with mock.patch.object(uuid, "uuid5", return_value=uuid.UUID(int=1)):
            self.assertEqual(self.repository.add("a", []).int, 1)


suite = unittest.TestSuite(unittest.defaultTestLoader.loadTestsFromTestCase(RepositoryTest) for _ in range(130))
result = unittest.TextTestRunner(io.StringIO(), verbosity=2).run(suite)
print(result.testsRun, result.wasSuccessful())
