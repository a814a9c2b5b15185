import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from components.queuing.kernel import Kernel
from components.queuing.trap import Trap
from tests.helpers import gaussians
from tests.traced import NIGHT, assert_same_run, night, stopped

RECORDED = {"trace.from": "0s", "checkpoint": "1h"}


def eventful(wire):
    return [
        {"do": "imprint"},
        {"do": "sleep", "for": "730ms"},
        {"do": "set", "values": {"model.gamma": 0.5, f"wires.{wire}.delay": "5ms"}},
        {"do": "sleep", "for": "470ms"},
        {"do": "lesion", "wire": wire},
        {"do": "sleep", "for": "250ms"},
        {"do": "restore"},
        {"do": "sleep", "for": "400ms"},
        {"do": "test", "rows": [0, 1]},
    ]


@pytest.mark.parametrize("detail", ["train", "event"])
@pytest.mark.parametrize(
    ("wiring", "wire", "feedback"),
    [("cqm", "x+", "feedback-"), ("thalamus", "D4", "M4"), ("thalamus-cqm", "D4", "M4")],
)
def test_a_replay_gives_what_an_unbroken_run_recorded(wiring, wire, feedback, detail):
    keys = {"wiring": wiring, "phases": eventful(wire), "rows": 4, "detail": detail}
    keys |= {f"wires.{wire}.jitter": "3ms", f"wires.{feedback}.loss": 0.2}
    replayed = night(**keys, **{"trace.first": "0s", "checkpoint": "437ms"})
    recorded = night(**keys, **RECORDED).trace.stored()
    assert len(replayed.trace.stored()) < len(recorded) / 5
    assert replayed.trace.events().equals(recorded)


@pytest.fixture(scope="module")
def pair():
    return night(), night(**RECORDED).trace.stored().to_pandas()


@settings(max_examples=15)
@given(
    since=st.integers(0, 5 * sim.SECOND) | st.sampled_from([1500 * sim.MS, 3004 * sim.MS]),
    length=st.integers(1, 2 * sim.SECOND),
    boxes=st.sets(st.sampled_from(["Switch", "CQM+", "HOBS"])),
    wires=st.sets(st.sampled_from(["K-", "cf"])),
)
def test_any_window_and_selection(pair, since, length, boxes, wires):
    run, recorded = pair
    wanted = recorded[(recorded.time >= since) & (recorded.time < since + length)]
    if boxes or wires:
        wanted = wanted[
            wanted.box.isin(boxes) | wanted.target.isin(boxes) | wanted.wire.isin(wires)
        ]
    found = run.trace.events(since, since + length, boxes, wires).to_pandas()
    assert found.values.tolist() == wanted.values.tolist()


def test_a_phase_is_a_window(pair):
    run, recorded = pair
    for phase in "night", "morning":
        found = run.trace.events(phase=phase).to_pandas()
        assert found.values.tolist() == recorded[recorded.phase == phase].values.tolist()


def test_tracing_leaves_the_fingerprint_alone(pair):
    for changes in {"trace.from": "0s"}, {"trace.first": "0s", "trace.samples": 0}:
        assert night(**changes).summary["fingerprint"] == pair[0].summary["fingerprint"]
    assert night(seed=4).summary["fingerprint"] != pair[0].summary["fingerprint"]


def test_what_was_selected_is_read_and_not_replayed(monkeypatch):
    run = night(**{"trace.wires": ["K+"], "trace.from": "2s", "trace.to": "4s"})
    monkeypatch.delattr(Kernel, "react")
    assert set(run.trace.events("2s", "4s", wires=["K+"])["wire"].to_pylist()) == {"K+"}
    with pytest.raises(sim.InputError, match="differs from the run"):
        run.trace.events("2s", "4s", wires=["K-"])


def test_a_moved_folder_needs_no_data_file(tmp_path):
    x, y = gaussians(8)
    data = tmp_path / "cells.csv"
    np.savetxt(data, np.column_stack([x, y]), delimiter=",", header="a,b,c,d,y", comments="")
    table = {"wiring": "cqm", "data": {"train": str(data), "label": "y", "test": 0}, "phase": NIGHT}
    before = sim.load(table).run(tmp_path / "here", report=False).trace.events("3s", "4s")
    data.unlink()
    moved = sim.open_run(shutil.move(tmp_path / "here", tmp_path / "there"))
    assert len(before) > 0
    assert moved.trace.events("3s", "4s").equals(before)
    assert moved.trace.why_decision(row=1).values["row"] == 1


def test_a_changed_box_is_caught_though_no_state_depends_on_it(monkeypatch):
    """While imprinting nothing is decided, so the fingerprint does not see the Trap's value."""
    run = night(phases=NIGHT[:1], **{"trace.first": "0s"})

    def louder(self):
        held = self.pattern.holding
        self.out.forward(held and sim.Entry(held.key, held.value + (self.now < 10**8), held.tag))

    monkeypatch.setattr(Trap, "react", louder)
    with pytest.raises(sim.InputError, match=r"events of wire imprint\+ differ"):
        run.trace.events("600ms", "700ms")


def test_a_change_after_the_window_is_caught(pair, monkeypatch):
    original = Kernel.similarity

    def late(self, *arguments):
        return original(self, *arguments) * (1 + 1e-9 * (self.now > 3800 * sim.MS))

    monkeypatch.setattr(Kernel, "similarity", late)
    with pytest.raises(sim.InputError, match=r"from 3s to 4\.5s differs"):
        pair[0].trace.events("3s", "3.1s")


PLUGIN = """
from components.queuing.kernel import Kernel

class Scaled(Kernel):
    def similarity(self, programme, ids, x):
        return {} * super().similarity(programme, ids, x)
"""


def test_a_plugin_is_named_and_run_only_when_given(tmp_path):
    plugin = tmp_path / "scaled.py"
    plugin.write_text(PLUGIN.format(0.5))
    run = night(tmp_path / "run", plugins=[plugin], **{"boxes.Kernel+.type": "Scaled"})
    events = run.trace.events("2s", "3s")
    assert len(sim.open_run(run.path).trace.events("0s", "100ms")) > 0
    with pytest.raises(sim.InputError, match=r"--plugin scaled\.py"):
        sim.open_run(run.path).trace.events("2s", "3s")
    plugin.write_text(PLUGIN.format("1 / 2"))
    assert sim.open_run(run.path, plugins=[plugin]).trace.events("2s", "3s").equals(events)
    plugin.write_text(PLUGIN.format(0.25))
    with pytest.raises(sim.InputError, match=r"plugin scaled\.py has changed"):
        sim.open_run(run.path, plugins=[plugin]).trace.events("2s", "3s")


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"since": "5"}, "has no unit"),
        ({"since": -1}, "negative"),
        ({"since": "2s", "until": "1s"}, "must be later"),
        ({"since": "1h"}, "outside the run, which reaches from 0ms to 5"),
        ({"until": "100ms", "phase": "night"}, 'outside the phase "night"'),
        ({"phase": "nihgt"}, 'Did you mean "night"'),
        ({"boxes": ["trap"]}, 'Did you mean "Trap"'),
    ],
)
def test_bad_requests(pair, request_, message):
    with pytest.raises(sim.InputError, match=message):
        pair[0].trace.events(**request_)


GENERATOR = """
import sim

class Counting(sim.Box):
    heard = sim.Input(sim.ANY)

    def run(self):
        count = 0  # In no checkpoint.
        while True:
            yield self.heard.get()
            count += 1
            self.count = count + ({} if self.env.now > 2 * sim.SECOND else 0)
            self.note("counted", value=count)
"""


def test_a_run_with_a_generator_goes_on_from_its_start(tmp_path):
    plugin = tmp_path / "counting.py"
    plugin.write_text(GENERATOR.format(0))
    keys = {"plugins": [plugin], "boxes.Counter.type": "Counting"}
    keys |= {"wires.tap.from": "Trap.out", "wires.tap.to": "Counter.heard"}
    run, recorded = night(tmp_path / "run", **keys), night(**keys, **RECORDED).trace.stored()
    assert run.trace.events().equals(recorded)
    counts = [
        row["value"]
        for row in run.trace.events("3.2s", "4.7s").to_pylist()
        if row["event"] == "counted"
    ]
    assert counts[0] > 20
    assert run.states("3.2s")["Counter"]["count"] == counts[0] - 1
    assert run.trace.why_decision(row=1).values["row"] == 1
    replay = run.at("4.7s")
    assert replay.state("Counter")["count"] == counts[-1]
    replay.jump("3.2s")
    assert replay.state("Counter")["count"] == counts[0] - 1
    assert_same_run(run.branch("3.2s").finish(), run)
    folder = stopped(tmp_path / "stopped", "4.7s", **keys)
    assert_same_run(sim.resume(folder, plugins=[plugin], report=False), run)
    plugin.write_text(GENERATOR.format(10))
    with pytest.raises(sim.InputError, match=r"from 1\.5s to 3s differs.*Counter"):
        sim.open_run(run.path, plugins=[plugin]).trace.events("4s", "4.1s", boxes=["Counter"])


@pytest.mark.parametrize(
    ("key", "name", "cause"),
    [
        ("versions", "numpy", r"made with numpy other \(here \d"),
        ("versions", "neurosvm", "made with neurosvm other"),
        ("hardware", "BLAS", "may round otherwise: BLAS other"),
        ("hardware", "CPU", "may round otherwise: CPU other"),
        ("versions", "unused", "other code has changed"),
    ],
)
def test_a_replay_that_differs_names_what_has_changed(
    pair, tmp_path, monkeypatch, key, name, cause
):
    folder = shutil.copytree(pair[0].path, tmp_path / "run")
    manifest = json.loads((folder / "run.json").read_text())
    manifest[key][name] = "other"
    (folder / "run.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(Kernel, "similarity", lambda self, programme, ids, x: ids * 0.0)
    with pytest.raises(sim.InputError, match=cause):
        sim.open_run(folder).trace.events("2s", "3s")
