"""What released versions stored opens whole. The samples in `released/` are never made again."""

import json
import pickle
import shutil
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_iris

import sim
from components.queuing.kernel import Kernel
from components.queuing.trap import Trap
from components.recognition.model import Recognition
from sim.engine.plain import decode
from sim.running.manifest import machine

RELEASED = Path(__file__).parent / "released" / "0.1.0"
UNSTORED = {
    "queuing": ("124s", "124.3s"),
    "bursts": ("362s", "365.5s"),
    "life": ("471s", "471.3s"),
    "synfire": ("100ms", "400ms"),
    "bank": ("3.5s", "4.5s"),
}
"""For each run, a window to replay."""

each_run = pytest.mark.parametrize("name", UNSTORED)
same_rounding = pytest.mark.skipif(
    machine() != json.loads((RELEASED / "machine.json").read_text()),
    reason="this machine may round otherwise than the one that made the samples",
)


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)


def stored_table(name, table):
    return pd.read_csv(RELEASED / name / f"{table}.csv")


def assert_same_tables(run, name):
    """A table may have gained columns."""
    for table in json.loads((RELEASED / name / "summary.json").read_text())["tables"]:
        before, now = stored_table(name, table), pd.read_csv(run.path / f"{table}.csv")
        own = [column for column in before if "exact" not in column]  # The judge may improve.
        pd.testing.assert_frame_equal(now[own], before[own], atol=1e-9)


def replayed(attempt):
    """On a machine that rounds otherwise, a refusal that says so is the right answer."""
    try:
        return attempt()
    except sim.InputError as error:
        if same_rounding.args[0] and "differs from the run" in str(error):
            pytest.skip(same_rounding.kwargs["reason"])
        raise


@each_run
def test_summary_tables_trace_and_report(name, copy):
    run = sim.open_run(copy(name))
    assert run.summary["fingerprint"] in (run.path / "summary.json").read_text()
    assert run.passed
    for table in run.summary["tables"]:
        assert run.table(table).shape == stored_table(name, table).shape
    before = pd.read_parquet(run.path / "trace")
    assert run.trace.stored().to_pandas()[list(before)].values.tolist() == before.values.tolist()
    assert len(run.states()) > 2
    page = replayed(run.report).read_text(encoding="utf-8")
    assert all(f'id="{figure}"' in page for figure in run.figures)
    assert len(list(run.figures)) > 2


@each_run
def test_a_moment_that_was_not_stored_is_replayed(name, copy):
    run = sim.open_run(copy(name))
    stored = run.trace.stored()
    shutil.rmtree(run.path / "trace")
    since, until = map(sim.parse_duration, UNSTORED[name])
    assert len(replayed(lambda: run.trace.events(since, until))) > 10
    before = stored.to_pandas().query("time < 200_000_000")
    again = replayed(lambda: run.trace.events(0, "200ms")).to_pandas()
    assert again[list(before)].values.tolist() == before.values.tolist()


@each_run
def test_every_stretch_holds_and_the_scenario_runs_again(name, copy):
    folder = copy(name)
    again = sim.load(folder / "scenario.toml").run()
    assert again.summary["simulated_seconds"] == sim.open_run(folder).summary["simulated_seconds"]
    assert_same_tables(again, name)
    trace = sim.open_run(folder).trace
    shutil.rmtree(folder / "trace")
    for stretch in trace.history.stretches(0, trace.history.stop):
        replayed(lambda start=stretch.start: trace.events(start, start + 1))


@pytest.mark.parametrize(("name", "last"), [("bank", 2), ("bursts", 3), ("synfire", 1)])
def test_an_unfinished_run_is_resumed(name, last, copy):
    folder = copy(name)
    for path in [*sorted(folder.glob("checkpoints/*.zip"))[last + 1 :], *folder.glob("*.csv")]:
        path.unlink()
    (folder / "summary.json").unlink()
    run = replayed(lambda: sim.resume(folder, report=False))
    assert_same_tables(run, name)
    shutil.rmtree(folder / "trace")
    start = run.trace.history.stretch(last).start
    assert len(run.trace.events(start - sim.SECOND // 4, start + sim.SECOND // 4)) > 0


def test_later_phases_of_an_old_run_credit_by_time_alone(copy):
    """A branch or a resumed run takes their circuits from the scenario, not from a checkpoint."""
    phases = sim.open_run(copy("bursts")).plan().phases
    assert {phase.circuit.boxes["OM"].settings.tolerance for phase in phases} == {0}


def test_it_is_branched(copy):
    run = sim.open_run(copy("bank"))
    assert_same_tables(replayed(lambda: run.branch("6s")).finish(), "bank")
    branch = run.branch("6s")
    branch.lesion(box="Trap")
    changed = branch.finish()
    assert changed.trace.diff(run.trace).values.time >= 6 * sim.SECOND
    again = sim.load(changed.path / "scenario.toml").run().table("weights")
    assert changed.table("weights").equals(again)


@pytest.mark.parametrize("name", ["queuing", "bursts", "life", "bank"])
def test_a_new_run_starts_from_its_memories(name, copy):
    folder = copy(name)
    old = sim.open_run(folder)
    table = {"wiring": old.summary["wiring"], "memory": {"from": str(folder)}}
    new = sim.load(table | {"phase": [{"do": "test"}]}).run()
    before, now = (run.table("weights").to_pandas() for run in (old, new))
    assert now["alpha"].tolist() == pytest.approx(before["alpha"].tolist())
    assert new.table("predictions")["predicted"].null_count == 0


def test_a_decision_is_explained(copy):
    decision = replayed(sim.open_run(copy("bank")).trace.why_decision)
    terms = sum(memory["contribution"] for memory in decision.tables["memories"])
    assert terms + decision.values["bias"] == pytest.approx(decision.values["score"])


def test_the_sweep(copy):
    folder = copy("sweep")
    before = pd.read_csv(folder / "sweep.csv")
    assert sim.open_sweep(folder).table()["accuracy"].to_pylist() == pytest.approx(
        [*before.accuracy]
    )
    sweep = sim.resume_sweep(folder)
    for nu, rows in before.groupby("model.nu"):
        assert sweep.mean("accuracy", {"model.nu": nu}).mean == pytest.approx(rows.accuracy.mean())
    assert (folder / "report.html").exists()
    number, outcome = next(iter(sweep.outcomes.items()))
    assert sweep.point(number).run().summary["accuracy"] == outcome.summary["accuracy"]


def test_the_pickled_estimator():
    estimator = pickle.loads((RELEASED / "iris.pickle").read_bytes())
    x, y = load_iris(return_X_y=True)
    assert estimator.score(x, y) == pytest.approx(0.94)
    assert pickle.loads(pickle.dumps(estimator)).score(x, y) == pytest.approx(0.94)
    assert estimator.partial_fit(x[1::30], y[1::30]).score(x, y) > 0.85


# The means of migration.


@same_rounding
def test_an_old_replay_is_still_verified(copy, monkeypatch):
    """The change comes after the opening whose events are hashed, and before any decision."""
    original = Kernel.similarity

    def late(self, *arguments):
        return original(self, *arguments) * (1 + 1e-9 * (self.now > 5 * sim.SECOND))

    monkeypatch.setattr(Kernel, "similarity", late)
    with pytest.raises(sim.InputError, match=r"ends in another state.*neurosvm 0\.1\.0"):
        sim.open_run(copy("bank")).trace.events("6s", "7s")


@same_rounding
@pytest.mark.parametrize(("error", "holds"), [(1e-13, True), (1e-5, False)])
def test_a_model_may_round_otherwise_than_it_did(error, holds, copy, monkeypatch):
    original = Kernel.similarity
    monkeypatch.setattr(Recognition, "rounding", 1e-9)
    monkeypatch.setattr(Kernel, "similarity", lambda *given: original(*given) * (1 + error))
    with nullcontext() if holds else pytest.raises(sim.InputError, match="Replay it with"):
        assert len(sim.open_run(copy("queuing")).trace.events("124s", "125s"))


def test_a_box_may_gain_an_attribute(copy, monkeypatch):
    start, react = Trap.start, Trap.react

    def counting(self):
        self.reactions += 1
        react(self)

    monkeypatch.setattr(Trap, "start", lambda self: (start(self), setattr(self, "reactions", 0)))
    monkeypatch.setattr(Trap, "react", counting)
    run = sim.open_run(copy("bank"))
    assert run.states()["Trap"]["reactions"] == 0
    assert len(replayed(lambda: run.trace.events("6s", "7s"))) > 0


@sim.plain
@dataclass
class Moved:
    old: int
    new: int = 7


def test_a_class_may_move_and_gain_a_field():
    assert decode({"class": ["elsewhere.Moved", {"old": 1}]}, None) == Moved(1, 7)


def test_a_model_migrates_the_rest(copy, monkeypatch):
    migrate = Recognition.migrate

    def further(self, stored):
        migrate(self, stored)
        stored.wiring["wires"]["cf"]["kind"] = "training"
        for state in stored.states.values():
            state["mark"] = len(list(stored.objects("Store")))

    monkeypatch.setattr(Recognition, "migrate", further)
    run = sim.open_run(copy("bank"))
    assert run.states()["Trap"]["mark"] == 3
    for circuit in run.trace.history.circuit(), run.plan().resolved.circuit:
        assert circuit.wires["cf"].settings.kind == "training"
