"""Small runs that the tests of this folder share."""

import numpy as np
import pytest

import sim
from tests.helpers import gaussians, scenario

NIGHT = [{"do": "imprint"}, {"do": "sleep", "for": "20s"}, {"do": "test", "on": "train"}]


@pytest.fixture(scope="session")
def night(tmp_path_factory):
    return sim.load(scenario(NIGHT, rows=20)).run(tmp_path_factory.mktemp("night") / "run")


@pytest.fixture(scope="session")
def spiking():
    return sim.load(scenario(NIGHT, wiring="thalamus", model={"spikes": True})).run()


@pytest.fixture(scope="session")
def awkward_labels():
    return ["</script><img src=x onerror=window.hit=1>", "'\"\\ datum.x]", "__proto__", "=1+1"]


@pytest.fixture(scope="session")
def awkward(tmp_path_factory, awkward_labels):
    """Labels and names that HTML, Vega, JavaScript or a spreadsheet could take for code."""
    x, _ = gaussians(24, features=2)
    data = {"train": (x, np.array(awkward_labels * 6)), "test": 0}
    phases = [*NIGHT[:2], NIGHT[2] | {"name": "<!--<script>"}]
    table = scenario(phases, data=data, description="<b>bold</b> {{ 1 + 1 }}")
    return sim.load(table).run(tmp_path_factory.mktemp("awkward") / "run")
