import pytest

import sim
from tests.helpers import scenario
from tests.serving import served

PHASES = [{"do": "imprint"}, {"do": "sleep", "for": "40s"}, {"do": "test", "on": "train"}]


@pytest.fixture(scope="session")
def nap(tmp_path_factory):
    """Sleep lasts from 1.4 s to 41.4 s, over several checkpoints, and one wire is slow."""
    table = scenario(PHASES, checkpoint="10s")
    loaded = sim.load(table, set={"wires.ch.delay": "20ms"})
    return loaded.run(tmp_path_factory.mktemp("runs") / "nap", report=False)


@pytest.fixture(scope="module")
def client(nap):
    with served(nap) as found:
        yield found
