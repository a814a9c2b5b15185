"""`check` against what runs do, on wirings with doubled boxes and added wires."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sim
from tests.helpers import SVM_WIRINGS, rows_of, scenario

PHASES = [{"do": "imprint"}, {"do": "sleep", "cycles": 30}, {"do": "test"}]


@st.composite
def changed_wirings(draw):
    """A scenario in which the end of the critical path is doubled, and its added wires."""
    table = scenario(PHASES, 6, draw(st.sampled_from(SVM_WIRINGS)), trace={"first": "0s"})
    if table["wiring"].startswith("thalamus"):
        table["model"] = {"bursts": draw(st.integers(1, 3))}
    review = sim.check(table)
    circuit = sim.load(table).plan().resolved.circuit
    route = [circuit.wires[name].source for name in review.critical_path]
    onward = route[len(route) - route[::-1].index("HOBS") :]
    doubled = onward[draw(st.integers(0, len(onward))) :]
    doubled += draw(st.lists(st.sampled_from(["Kernel+", "FeedbackRelay"]), unique=True))
    doubled = [name for name in doubled if name in circuit.boxes]

    boxes, wires = circuit.table()["boxes"], {}
    table["boxes"] = {f"{name}2": boxes[name] for name in doubled}
    for name, wire in circuit.wires.items():
        inlet = circuit.boxes[wire.target].cls.inputs()[wire.input]
        converges = isinstance(inlet, sim.Inputs) and wire.input not in SINGLE
        wanted = converges and draw(st.integers(0, 3)) < (3 if wire.source in doubled else 1)
        if wire.target in doubled or wanted:
            source, target = (b + "2" * (b in doubled) for b in (wire.source, wire.target))
            delay = wire.settings.delay + draw(st.integers(-1, 6)) * sim.MS // 2
            delay += draw(st.sampled_from([0, 70 * sim.MS])) if wire.input == "evidence" else 0
            wires[f"{name}2"] = {
                "from": f"{source}.{wire.output}",
                "to": f"{target}.{wire.input}",
                "delay": f"{max(delay, 1)}ns",
            }
    return table | {"wires": wires}


SINGLE = {"positive", "negative", "cortex"}
"""Inputs that refuse a second wire."""
OCCASIONAL = ".mode", ".rhythm", ".cortex"
"""Inputs that matter only in sleep or with many classes, which the graph does not show."""


def results(table):
    finished = sim.load(table).run()
    return [rows_of(finished, name).to_csv() for name in ("predictions", "weights")]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(changed_wirings())
def test_measured_latency_is_what_check_says(table):
    latencies = rows_of(sim.load(table).run(), "predictions")["latency"]
    assert list(latencies) == pytest.approx([sim.check(table).latency] * 6, abs=1e-9)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(changed_wirings(), st.data())
def test_a_wire_is_without_effect_just_if_check_says_so(table, data):
    names = [name for name, w in table["wires"].items() if not w["to"].endswith(OCCASIONAL)]
    assume(names)
    name = data.draw(st.sampled_from(names))
    cut = table | {"wires": table["wires"] | {name: table["wires"][name] | {"loss": 1}}}
    named = sim.check(table).without_effect
    repeated = f"it only repeats {name}" in named.values()
    assert (results(cut) == results(table)) == (name in named or repeated)
