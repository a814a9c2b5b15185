import pytest

import sim
from tests.helpers import rows_of, scenario


def test_a_plan_simulated_in_memory_decides_as_its_run_does():
    loaded = sim.load(scenario([{"do": "imprint"}, {"do": "sleep", "for": "3s"}, {"do": "test"}]))
    plan = loaded.plan()
    circuit = sim.circuit_of(plan.wiring, plan.build.parameters)
    outcome = sim.simulate(circuit, plan.build.initial_states, plan.build.scripts)
    expected = rows_of(loaded.run(), "predictions").score.tolist()
    assert [row["score"] for row in outcome.records["decisions"]] == pytest.approx(expected)
    assert len(outcome.states["CQM+"]["store"]) == 6
    assert len(plan.build.initial_states["CQM+"]["store"]) == 0
