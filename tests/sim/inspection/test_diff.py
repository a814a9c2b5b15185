import pytest

import sim
from sim.running.replay import Replay
from tests.traced import NIGHT, night


@pytest.fixture(scope="module")
def plain():
    return night().trace


def test_equal_runs_are_told_from_their_checkpoints(plain, monkeypatch):
    other = night(**{"trace.first": "0s"}).trace
    monkeypatch.delattr(Replay, "verify")
    assert plain.diff(other).same


@pytest.mark.parametrize("changes", [{"detail": "event"}, {"checkpoint": "700ms"}])
def test_runs_that_differ_only_in_their_bookkeeping(plain, changes):
    found = plain.diff(night(**changes).trace)
    assert found.same
    assert found.until == found.ends[0]


def test_a_delay_changes_timing_but_no_value(plain):
    found = plain.diff(night(**{"wires.census+.delay": "3ms"}).trace)
    assert found.timing.source == "wire census+"
    assert found.timing.b["time"] - found.timing.a["time"] == 2 * sim.MS
    assert found.values is None


def split(*between):
    half = {"do": "sleep", "for": "2s"}
    return night(phases=[NIGHT[0], half, *between, half]).trace


def test_a_late_change_is_found_where_the_full_traces_part():
    a, b = split(), split({"do": "set", "values": {"boxes.Kernel-.gamma": 0.01}})
    found = a.diff(b)
    one, other = (trace.events().to_pandas().query("kind != 'sample'") for trace in (a, b))
    pairs = zip(one.itertuples(index=False), other.itertuples(index=False), strict=False)
    first = next(x for x, y in pairs if x != y)
    assert (found.values.time, found.values.source) == (first.time, f"wire {first.wire}")
    assert a.history.phase("sleep-2")[0] < found.values.time < found.timing.time


def test_an_event_that_one_run_lacks():
    found = split().diff(split({"do": "lesion", "wire": "ch"}))
    assert (found.timing.source, found.timing.b) == ("wire ch", None)


def test_wirings_are_compared_on_what_they_share(plain):
    found = plain.diff(night(wiring="thalamus").trace)
    assert "box Trap" in found.only_a
    assert "wire D1" in found.only_b
    assert (found.timing.source, found.values.source) == ("wire scene", "box HOBS")
