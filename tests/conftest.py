"""Fixtures for every test."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets beside the checkout. Tests that use it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return folder


@pytest.fixture
def plugin(tmp_path):
    """Writes a plugin, and gives the list that `plugins=` takes."""

    def write(text):
        (tmp_path / "own.py").write_text(text, encoding="utf-8")
        return [tmp_path / "own.py"]

    return write
