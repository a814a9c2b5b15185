import numpy as np
import pytest

import sim
from components.svm.rules import Printed
from components.svm.weights import CREDIT, Weights
from tests.helpers import rows_of, run, scenario
from tests.traced import night

PLUGIN = """
import numpy as np
from components.svm.rules import Rule

class Papers(Rule):
    def change(self, lesson):
        return -lesson.rate * (lesson.credit - lesson.credit.mean())

class Momentum(Rule):
    traces = 1

    def change(self, lesson):
        velocity = lesson.traces[0]
        velocity += 0.2 * (super().change(lesson) - velocity)
        return velocity

class Scalar(Rule):
    def change(self, lesson):
        return 0.0

class Forgetful(Rule):
    def change(self, lesson):
        self.last = lesson.credit
"""
MACHINES = pytest.mark.parametrize("wiring", ["cqm", "thalamus", "thalamus-columns"])


@pytest.fixture
def plugins(plugin):
    return plugin(PLUGIN)


def sleep(length, rows, wiring, **model):
    return scenario([{"do": "imprint"}, {"do": "sleep", "for": length}], rows, wiring, model=model)


def test_a_printed_step_is_equations_24_and_25():
    weights, rule = Weights(np.zeros((6, 3))), Printed()
    weights.assign(np.array([0.1, 0.05, 0.1]), 0.5, 6)
    rule.begin(weights, 0.5, 0.25, 6)
    weights.table[CREDIT] = 0.9, 0.3, 0.0
    rule.learn(weights, 0.01)
    assert weights.alpha == pytest.approx([0.1 - 0.009 + 0.004, 0.05 - 0.003 + 0.004, 0.1 + 0.004])


@MACHINES
def test_the_printed_rule_learns_on_the_wires(wiring):
    found = run(sleep("15min", 16, wiring, rule="printed")).summary
    assert 0 <= found["objective_gap"] < 0.15 < run(sleep("1s", 16, wiring)).summary["worst_gap"]


@MACHINES
@pytest.mark.parametrize("probes", [True, False])
def test_only_probes_show_a_pattern_of_no_weight(wiring, probes):
    table = sleep("30s", 12, wiring, probes=probes, rate=2.0, averaging=False)
    shown = run(table).trace.events("25s", "30s", wires=["x+" if wiring == "cqm" else "D4"])
    assert (0 in shown.to_pandas().query("key >= 0").value.tolist()) == probes


@MACHINES
def test_each_repair_is_a_switch(wiring):
    def alpha(**model):
        return tuple(rows_of(run(sleep("20s", 12, wiring, rate=2.0, **model)), "weights").alpha)

    off = dict.fromkeys(["probes", "unbounded", "averaging"], False)
    assert len({alpha(), *(alpha(**{key: False}) for key in off)}) == 4
    assert alpha(**off) == alpha(rule="printed")
    assert alpha(rule="printed", **dict.fromkeys(off, True)) == alpha()


@MACHINES
def test_a_plugin_with_the_papers_rule_learns_the_same(wiring, plugins):
    own = night(wiring=wiring, plugins=plugins, **{"model.rule": "Papers"})
    assert np.allclose(*(rows_of(r, "weights").alpha for r in (own, night(wiring=wiring))))
    again = sim.load(own.path / "scenario.toml", plugins=plugins).run()
    assert again.summary["fingerprint"] == own.summary["fingerprint"]


@MACHINES
@pytest.mark.parametrize("rule", ["Momentum", "printed"])
def test_any_rule_is_replayed_and_explained(wiring, rule, plugins):
    done = night(wiring=wiring, plugins=plugins, **{"model.rule": rule, "model.rate": 3.0})
    stretch, box = (
        done.trace.history.stretch_at(3 * sim.SECOND),
        "CQM+" if wiring == "cqm" else "OM",
    )
    stores = [end.states()[box]["store"] for end in (stretch.first, stretch.last)]
    before, after = (s.weights[0, 1].table[1, s.patterns.slot(4)] for s in stores)
    (weight,) = done.trace.why_weight(4, "3s", "4.5s").tables["alpha"]
    assert weight["push"] != 0
    assert weight["push"] + weight["other"] == pytest.approx(after - before, abs=1e-12)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("Scalar", "one finite number for each pattern"),
        ("Forgetful", r"Keep it in `lesson.traces`"),
        ("printd", 'model.rule: there is no rule "printd". Did you mean "printed"'),
    ],
)
def test_a_faulty_rule_is_named(rule, message, plugins):
    with pytest.raises(sim.NeurosvmError, match=message):
        night(plugins=plugins, **{"model.rule": rule})
