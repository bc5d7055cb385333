"""A small project for pytest. Some tests fail, for the sake of their reports."""

import logging
import os
import warnings
from pathlib import Path

import pytest


def test_built_in_fixtures(
    tmp_path: Path, capfd: pytest.CaptureFixture[str], caplog: pytest.LogCaptureFixture, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GREETING", "hello")
    Path("file").write_text(os.environ["GREETING"])
    print((tmp_path / "file").read_text())
    logging.warning("careful")
    assert (capfd.readouterr().out, caplog.messages) == ("hello\n", ["careful"])


@pytest.mark.parametrize(("side", "area"), [(1, 1), (0.1, pytest.approx(0.01)), (3, 10)])
def test_squares(side: float, area: float) -> None:
    assert side * side == area


def test_difference_is_shown(basket: list[int]) -> None:
    print("captured")
    assert {"items": basket} == {"items": [1, len("abc")]}


def test_cause_is_shown(basket: list[int]) -> None:
    try:
        basket[5]
    except IndexError as error:
        raise ValueError("no such item") from error


class TestOutcomes:
    def test_raises(self) -> None:
        with pytest.raises(ValueError, match="invalid literal"), pytest.warns(UserWarning):
            warnings.warn("soon", stacklevel=1)
            int("x")

    @pytest.mark.xfail(reason="known")
    def test_expected_failure(self) -> None:
        assert not all(size < 2 for size in range(3))
        assert "spam" in "eggs"

    def test_skipped(self) -> None:
        pytest.importorskip("no_such_module")
