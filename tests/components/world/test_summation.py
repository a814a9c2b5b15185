"""The leak of a temporal sum, against a closed form and a numerical integral of the trace."""

import numpy as np
import pytest

import sim
from tests.helpers import (
    EVERYTHING,
    SVM_WIRINGS,
    assert_same_events,
    events,
    rows_of,
    run,
    scenario,
)

DAY = [{"do": "imprint"}, {"do": "sleep", "for": "3s"}, {"do": "test", "rows": [0, 1]}]


def typed(wiring, **model):
    phases = [{"do": "present", "stimuli": [{"x": [1, 0.2]}]}]
    table = {"extends": "three-patterns", "wiring": wiring, "phase": phases, "trace": EVERYTHING}
    return run(table | {"model": model})


def test_the_integrator_forgets_what_came_first():
    # Apple (K = 1) shows for 60 ms and then pear (1.2) for 40; mould (0.2) inhibits throughout.
    def left(since, until):
        return 0.05 * (np.exp((until - 0.1) / 0.05) - np.exp((since - 0.1) / 0.05))

    area = left(0, 0.06) + 1.2 * left(0.06, 0.1) - 0.2 * left(0, 0.1)
    score = rows_of(typed("cqm", leak="50ms"), "predictions").score[0]
    assert score == pytest.approx(area / left(0, 0.1) * 0.25)


@pytest.mark.parametrize("wiring", ["thalamus", "thalamus-columns"])
def test_cl_is_a_leaky_integrator_of_what_it_is_shown(wiring):
    trace = events(typed(wiring, leak="30ms", coding="graded"))
    onset = trace.query("wire == 'D2' and text == 'burst'").time.iloc[0]
    shown, terms = trace.query("wire == 'D4' and key >= 0"), np.array([1, 1.2, -0.2])
    if wiring == "thalamus":
        window, ends = 91, shown.time.shift(-1)
    else:
        window, ends = 90, shown.time + shown.value * 3 * 10 * sim.MS
    times = onset + (np.arange(window * 1000) + 0.5) * 1000
    drive = sum(
        terms[key] * ((since <= times) & (times < until))
        for key, since, until in zip(shown.key, shown.time, ends, strict=True)
    )
    area = (drive * np.exp((times - onset - window * sim.MS) / (30 * sim.MS))).sum() * 1e-6
    assert trace.query("wire == 'M1'").value.item() == pytest.approx(area, rel=1e-3)


@pytest.mark.parametrize("wiring", SVM_WIRINGS)
def test_the_account_adds_up_and_the_detail_modes_agree(wiring, tmp_path):
    table = scenario(DAY, wiring=wiring, model={"leak": "40ms"}, trace=EVERYTHING)
    finished = sim.load(table).run(tmp_path / "leaky", report=False)
    assert_same_events(finished, run(table, detail="event"))
    why = finished.trace.why_decision()
    assert why.values["other"] == 0 and len(why.tables["memories"]) > 1
    assert all(0 < memory["kernel"] < 1 + 1e-9 for memory in why.tables["memories"])
