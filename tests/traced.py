"""Short runs with many checkpoints, and ways to stop or question them."""

import pytest

import sim
from tests.helpers import scenario

NIGHT = [
    {"do": "imprint"},
    {"do": "sleep", "name": "night", "for": "4s"},
    {"do": "test", "name": "morning", "rows": [0, 1, 2]},
]


def night(out=None, wiring="cqm", phases=NIGHT, rows=8, plugins=(), progress=None, **changes):
    table = scenario(phases, rows, wiring, checkpoint="1500ms", seed=3)
    loaded = sim.load(table, set=changes, plugins=plugins)
    return loaded.run(out, report=False, progress=progress)


def stopped(out, at, error=KeyboardInterrupt, **keys):
    """A folder whose run met this error once it had reached this time."""

    def stop(phase, now, end):
        if now >= sim.parse_duration(at):
            raise error

    with pytest.raises(error):
        night(out, progress=stop, **keys)
    return out


def assert_same_run(one, other):
    assert one.summary["fingerprint"] == other.summary["fingerprint"]
    for name in other.summary["tables"]:
        files = [each.path / f"{name}.csv" for each in (one, other)]
        assert files[0].read_bytes() == files[1].read_bytes()
    assert one.trace.stored().equals(other.trace.stored())
