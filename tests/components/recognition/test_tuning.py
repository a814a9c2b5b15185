import numpy as np
import pytest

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


@pytest.mark.parametrize(("counts", "hours"), [([9] * 6, 8), ([40, 9], 8), ([40, *[9] * 5], 24)])
def test_many_uneven_classes_stretch_the_default_night(counts, hours):
    y = np.repeat(range(len(counts)), counts)
    x = np.random.default_rng(0).normal(size=(len(y), 2))
    plan = sim.load({"wiring": "cqm", "data": {"train": (x, y)}}).plan()
    assert plan.duration // (3600 * sim.SECOND) == hours
