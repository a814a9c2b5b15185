import pytest

import sim
from tests.sweeps import column, write_study

SLOW = 'extends = "thalamus"\nwires.M4.delay = "14ms"'


@pytest.fixture
def study(tmp_path):
    (tmp_path / "slow.toml").write_text(SLOW)
    return write_study(tmp_path, "[sweep]\nseeds = 9\nvary.model.nu = [0.1, 0.2]")


def test_wirings_run_on_the_same_data_and_seeds(study):
    done = sim.compare(study, ["cqm", "olfactory"], jobs=1)
    assert column(done, "seed") == [4, 5, 6] * 2
    optimum = column(done, "exact_objective")
    assert optimum[:3] == pytest.approx(optimum[3:])
    assert len(set(optimum[:3])) == 3


def test_held_offsets_show_why_a_slower_wiring_needs_its_own(study):
    wirings = ["thalamus", study.parent / "slow.toml"]
    derived = sim.compare(study, wirings, seeds=1, jobs=1)
    held = sim.compare(study, wirings, seeds=1, keep_offsets=True, jobs=1)
    first, own = (derived.summary["offsets"][w]["OM.eligibility"] for w in ("thalamus", "slow"))
    assert sim.parse_duration(own["value"]) - sim.parse_duration(first["value"]) == 12 * sim.MS
    assert held.summary["offsets"]["slow"]["OM.eligibility"] == {
        "value": first["value"],
        "held": "thalamus",
    }
    assert column(derived, "miscredited") == [0, 0]
    assert column(held, "miscredited")[1] > 0.3
    assert column(held, "fingerprint")[0] == column(derived, "fingerprint")[0]


def test_only_offsets_that_the_other_wiring_has_are_held_also_in_a_bank(study):
    iris = {"data.train": "builtin:iris", "data.rows": 12}
    wirings = ["thalamus", "thalamus-higher-order", "cqm"]
    done = sim.compare(study, wirings, seeds=1, keep_offsets=True, set=iris, jobs=1)
    offsets = done.summary["offsets"]
    assert column(done, "status") == ["done"] * 3
    assert "held" in offsets["thalamus-higher-order"]["OM.eligibility"]
    assert "OM.eligibility" not in offsets["cqm"]
    assert "rule" in offsets["cqm"]["Integrator.offset"]


@pytest.mark.parametrize(
    ("wirings", "message"),
    [
        (["cqm"], "two or more"),
        ("thalamus", "two or more"),
        (["cqm", "cqm"], "given twice"),
        (["cqm", "talamus"], 'Did you mean "thalamus"'),
    ],
)
def test_wirings_that_cannot_be_compared_are_refused(study, wirings, message):
    with pytest.raises(sim.InputError, match=message):
        sim.compare(study, wirings)
