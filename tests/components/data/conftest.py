"""Ways to load a `[data]` table in one line."""

import pytest

import sim
from components.data import Data, load


@pytest.fixture
def loaded(tmp_path):
    """Load from these settings, unscaled unless they say otherwise."""

    def run(train, *, seed=1, tested=False, **settings):
        data = Data.parse({"train": train, "scale": "none", **settings}, "data")
        return load(data, tmp_path, seed, tested=tested)

    return run


@pytest.fixture
def read(tmp_path, loaded):
    """Load a file with this content, and perhaps a test file with the content `against`."""

    def run(content, *, against=None, **settings):
        for name, text in (("cells.csv", content), ("test.csv", against)):
            if text is not None:
                (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        if against is not None:
            settings["test"] = "test.csv"
        return loaded("cells.csv", **settings)

    return run


@pytest.fixture
def refusal(read):
    """The message with which a file of this content is refused."""

    def run(content, **settings):
        with pytest.raises(sim.InputError) as caught:
            read(content, **settings)
        return str(caught.value)

    return run
