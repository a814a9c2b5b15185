import pytest

import sim
from tests.helpers import SVM_WIRINGS
from tests.traced import night


def everything(cause):
    yield cause.event
    for each in cause.causes:
        assert each.event.time <= cause.event.time
        assert cause.event.box in (each.event.target, each.event.box)
        yield from everything(each)


def test_the_chain_of_one_cycle_worked_by_hand():
    trace = sim.load("three-patterns").run(report=False).trace
    cause, chain = trace.why_event("110ms", box="HOBS", key=3).causes, []
    while cause.causes:
        cause = cause.causes[0]
        chain.append((cause.event.wire, cause.event.time / sim.MS))
    assert chain == [
        *[("cf", 107), ("ch", 106), ("K+", 65), ("trapped+", 4)],
        *[("selected", 3), ("sensed", 2), ("scene", 1)],
    ]


@pytest.mark.parametrize(
    ("wiring", "detail"), [*((wiring, "train") for wiring in SVM_WIRINGS), ("cqm", "event")]
)
def test_a_decision_leads_to_its_own_stimulus_through_real_events(wiring, detail):
    trace = night(wiring=wiring, detail=detail, checkpoint="330ms").trace
    causes = list(everything(trace.why_decision(row=1).causes))
    assert {event.key for event in causes if event.box == "Sensors"} == {1}
    real = trace.events().select(["time", "wire", "key", "value"]).to_pandas()
    assert {(e.time, e.wire, e.key, e.value) for e in causes} <= set(real.itertuples(index=False))


def test_feedback_leads_to_the_lock_on_its_dream():
    found = night().trace.why_event("3.05s", wire="feedback+").causes
    (lock,) = {event for event in everything(found) if event.event == "lock"}
    assert lock.key == found.event.tag.percept.stimulus
    assert lock.time == found.event.tag.percept.onset


def test_a_quiet_wire_has_nothing_to_explain():
    with pytest.raises(sim.InputError, match="cf has no event"):
        night().trace.why_event("3s", wire="cf")
