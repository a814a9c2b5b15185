import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.svm import SVC

import sim

IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}


def scenario(*phases, model=None, **more):
    """Two classes that overlap, and a third that is rare and far away."""
    random = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [60, 60, 10])
    x = random.normal(size=(len(y), 2)) + np.array([0, 0.8, 8])[y, None]
    model = {"replay": "queued"} | (model or {})
    table = {"wiring": "cqm", "data": {"train": (x, y)}, "model": model, "phase": list(phases)}
    return sim.load(table | more)


def nus(run):
    return [pairing["nu"] for pairing in run.summary["pairings"]]


def test_each_pairing_gets_a_nu_of_its_own_which_later_runs_keep(tmp_path):
    run = scenario(IMPRINT, {"do": "sleep", "cycles": 300}, TEST).run(tmp_path / "first")
    overlapping, *rare = nus(run)
    assert overlapping > 0.55
    assert max(rare) < 2 * 10 / 70
    again = sim.load(run.path / "scenario.toml").run(tmp_path / "again")
    assert again.summary["fingerprint"] == run.summary["fingerprint"]
    night = [{"do": "sleep", "cycles": 10}]
    heir = sim.load({"wiring": "cqm", "memory": {"from": str(run.path)}, "phase": night})
    assert nus(heir.run(tmp_path / "heir")) == nus(run)


@pytest.mark.parametrize(("nu", "used"), [(0.1, [0.1] * 3), ([0.9, 0.2, 0.1], [0.9, 0.2, 0.1])])
def test_a_set_phase_replaces_the_chosen_nu(nu, used):
    change = {"do": "set", "values": {"model.nu": nu}}
    assert nus(scenario(IMPRINT, change, {"do": "sleep", "cycles": 10}).run()) == used


@pytest.mark.parametrize(
    ("nu", "message"),
    [
        (1e-12, "model.nu: 1e-12 will not do"),
        ([0.2, 0.2], "need 3"),
        ([0.2, 0.9, 0.2], "infeasible"),
    ],
)
def test_a_nu_that_cannot_work_is_refused(nu, message):
    with pytest.raises(sim.InputError, match=message):
        scenario(IMPRINT, model={"nu": nu}).run()


@pytest.mark.parametrize(("classes", "hours"), [(2, 8), (12, 8), (13, 16), (19, 24)])
def test_many_classes_lengthen_the_default_night(classes, hours):
    y = np.repeat(range(classes), 5)
    x = np.random.default_rng(0).normal(size=(len(y), 2))
    plan = sim.load({"wiring": "cqm", "data": {"train": (x, y)}}).plan()
    assert plan.duration // (3600 * sim.SECOND) == hours


@pytest.mark.parametrize(
    ("changes", "replay"),
    [({}, "queued"), ({"model": {"replay": "random"}}, "random"), ({"phase": [IMPRINT]}, "random")],
)
def test_only_a_scenario_without_phases_queues_its_dreams_unasked(changes, replay):
    plan = sim.load({"wiring": "cqm", "data": {"train": "builtin:moons"}} | changes).plan()
    assert plan.resolved.circuit.boxes["Switch"].settings.replay == replay


def test_uneven_classes_with_correlated_features_are_learnt_as_well_as_by_svc():
    """Eight features share one wide factor, as the responses of gas sensors do."""
    random, y = np.random.default_rng(0), np.tile([0, 1, 1, 1, 1, 1], 70)
    x = random.normal(y, 1)[:, None] + random.normal(0, 0.1, (len(y), 8))
    x += np.outer(y, [0.15, -0.15] * 4)
    train, test = (x[:120], y[:120]), (x[120:], y[120:])
    night = [IMPRINT, {"do": "sleep", "for": "10min", "tuned": True}, TEST]
    table = {"wiring": "cqm", "data": {"train": train, "test": test}, "phase": night}
    found = sim.load(table | {"model": {"kernel": "linear"}}).run().summary["accuracy"]
    assert found >= SVC(kernel="linear").fit(*train).score(*test) - 0.03


@pytest.mark.parametrize(("scale", "said"), [("none", True), ("standard", False)])
def test_unscaled_features_under_a_linear_kernel_are_named(scale, said):
    data = {"train": load_wine(return_X_y=True), "scale": scale}
    night = IMPRINT, {"do": "sleep", "cycles": 300}
    warnings = scenario(*night, model={"kernel": "linear"}, data=data).run().summary["warnings"]
    assert any('set scale = "standard"' in warning for warning in warnings) == said
