from collections.abc import Iterator

import pytest


@pytest.fixture
def basket() -> Iterator[list[int]]:
    items = [1, 2]
    yield items
    items.clear()
