"""A run names what it measured, and advises only what could help."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import NuSVC

import sim
from tests.helpers import gaussians, rows_of, run, scenario

PLUGIN = """
import numpy as np
import sim
from components.queuing.kernel import Kernel
from components.queuing.trap import Trap
from components.svm.rules import Rule
from components.world.signals import SUM, TERMS, TICK, MODE, Result

class Laplace(Kernel):
    def similarity(self, programme, ids, x):
        stored = programme.patterns.x[programme.patterns.slots[ids]]
        return np.exp(-self.settings.gamma * np.abs(stored - x).sum(axis=1))

class Hoarder(Trap):
    def start(self):
        self.store, self.dreams, self.classes, self.seen = [1], {2: 3}, 4, 5

class Peek(sim.Box):
    tick = sim.Input(TICK)
    mode = sim.Input(MODE, wakes="never")
    excitation = sim.Input(TERMS)
    inhibition = sim.Input(TERMS, wakes="never")
    out = sim.Output(SUM)

    class Settings(sim.Settings):
        offset: sim.Duration = 0

    def react(self):
        if seen := self.excitation.holding:
            self.out.put(0, seen.value, Result(seen.tag.percept, (0, 1), 1.0))

class Idle(Rule):
    def change(self, lesson):
        return 0 * lesson.credit
"""


def phases(night):
    return [{"do": "imprint"}, {"do": "sleep", "for": night}, {"do": "test"}]


def said(table, **changes):
    return " ".join(run(table, **changes).summary["warnings"])


@pytest.fixture
def plugged(plugin):
    return lambda table, **keys: sim.load(table, set=keys, plugins=plugin(PLUGIN)).run(report=False)


@pytest.mark.parametrize("replay", ["random", "queued"])
def test_a_falling_gap_asks_for_more_sleep(replay):
    text = said(scenario(phases("10s"), 60, model={"replay": replay}))
    assert "still falling" in text and "Sleep longer" in text
    assert ('replay = "queued"' in text) == (replay == "random")


def test_a_gap_that_stands_still_has_no_known_cause(plugged):
    text = " ".join(plugged(scenario(phases("20s")), **{"model.rule": "Idle"}).summary["warnings"])
    assert "cause is unknown" in text and "longer" not in text


def test_unequal_kernels_are_named():
    text = said(scenario(phases("20s"), 30), **{"boxes.Kernel-.gamma": 2.0, "model.gamma": 0.2})
    assert "kernels of Kernel+ and Kernel- are unequal (gamma 0.2 and 2)" in text
    assert "longer" not in text


def test_memories_that_meet_their_own_dreams():
    table = scenario(phases("5min"), 20, "thalamus", model={"order": "tour", "bursts": 5})
    slow = {"wires.D4.delay": "50ms"}
    assert "skew between D4 and D5 is 40ms" in sim.check(table, set=slow).warnings[0]
    text = said(table, **slow, **{"checks.skew between D4 and D5.remove": True})
    assert "met their own dreams" in text and "longer" not in text and "tour" not in text
    assert "own dream" not in said(table, **slow, **{"wires.D5.delay": "50ms"})


def test_one_burst_is_blamed_on_its_sample():
    summary = run(scenario(phases("10min"), 40, "thalamus")).summary
    assert 5 < summary["samples"] < 15
    assert "came from the sum, not the weights: each was a sample" in summary["warnings"][-1]
    assert 'order = "tour"' in summary["warnings"][-1]


def test_a_missing_bias_is_blamed():
    x, y = gaussians(60, features=2, apart=1.0)
    table = scenario(phases("3min"), model={"kernel": "linear", "replay": "queued", "bias": "none"})
    assert "came from the bias" in said(table, **{"data.train": (x + 1, y)})


@pytest.mark.parametrize("seed", range(6))
def test_low_agreement_is_always_said(seed):
    changes = {"seed": seed, "model.noise": 0.3 * (seed % 2), "model.step": "50ms"}
    summary = run(scenario(phases(f"{1 + 4 * seed}s"), 40), **changes).summary
    assert any("agreement with" in w for w in summary["warnings"]) == (summary["agreement"] < 0.97)


def test_a_collapsed_margin_is_named_with_a_larger_nu():
    table = scenario(phases("1min"), model={"nu": 0.1, "replay": "queued"})
    text = said(table, **{"data.train": gaussians(150, features=2, apart=0.4)})
    assert "margin has collapsed" in text and "larger ν, such as nu = 0." in text
    assert "longer" not in text


def test_an_indefinite_kernel_is_named():
    x, y = gaussians(40, apart=2)
    table = scenario(phases("10s"), model={"kernel": "sigmoid"})
    assert "not positive definite" in said(table, **{"data.train": (x + 3, y)})


def test_an_easy_pairing_hides_no_hard_one():
    x, y = np.random.default_rng(0).normal(size=(45, 2)), np.arange(45) % 3
    x[y == 2] += 30
    summary = run(scenario(phases("30s"), model={"kernel": "linear"}), **{"data.train": (x, y)})
    gaps = [each["gap"] for each in summary.summary["pairings"]]
    assert summary.summary["objective_gap"] == pytest.approx(np.mean(gaps))
    assert max(gaps) > 10 * min(gaps)


def test_a_kernel_of_ones_own_is_judged_by_itself(plugged):
    types = {f"boxes.Kernel{side}.type": "Laplace" for side in "+-"}
    model = {"gamma": 0.3, "nu": 0.5, "replay": "queued"}
    done = plugged(scenario(phases("2min"), 20, model=model), **types)
    x, y = gaussians(20)
    gram = laplacian_kernel(x, gamma=0.3)
    exact = NuSVC(kernel="precomputed", tol=1e-8).fit(gram, y)
    signed = exact.dual_coef_[0] / np.abs(exact.dual_coef_).sum() / 2
    best = signed @ gram[np.ix_(exact.support_, exact.support_)] @ signed
    assert done.summary["exact_objective"] == pytest.approx(best, rel=1e-4)
    assert (done.summary["kernel"], done.summary["warnings"]) == ("Laplace", [])


def test_the_attributes_of_a_box_without_a_role_mean_nothing(plugged):
    table = scenario(phases("2s"))
    own = plugged(table, **{"boxes.Trap.type": "Hoarder"})
    assert rows_of(own, "predictions").equals(rows_of(run(table), "predictions"))


def test_a_sum_without_an_account_is_not_put_down_to_no_memories(plugged):
    done = plugged({"extends": "three-patterns"}, **{"boxes.Integrator.type": "Peek"})
    text = " ".join(done.trace.why_decision().text)
    assert "Integrator gave no account" in text and "0 memories" not in text


def test_nu_is_not_to_be_left_out_of_a_file_that_inherits_it():
    x = np.random.default_rng(0).normal(size=(60, 2))
    data = {"train": (x, np.arange(60) % 3), "test": 0}
    night = [{"do": "sleep", "for": "1min"}]
    table = {"wiring": "cqm", "data": data, "model": {"nu": 0.05}}
    first = run(table | {"phase": [{"do": "imprint"}, *night]})
    assert "Leave `nu` out" in first.summary["warnings"][0]
    later = said({"wiring": "cqm", "memory": {"from": str(first.path)}, "phase": night})
    assert "margin has collapsed" in later and "Leave `nu` out" not in later
