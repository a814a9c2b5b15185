import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.scenario.overrides import parse_override, parse_value, split_key
from tests.helpers import scenario

STIMULI = [
    {"name": "target", "row": 0, "for": "20ms"},
    {"name": "mask", "row": 1, "at": "60ms", "for": "50ms"},
]
NIGHT = {"do": "sleep", "name": "night", "cycles": 2}
PHASES = [
    {"do": "imprint"},
    {"do": "repeat", "times": 2, "phase": [NIGHT]},
    {"do": "present", "name": "look", "stimuli": STIMULI},
]


def phases(*changes, listed=PHASES):
    plan = sim.load(scenario(listed, 4), set=dict(map(parse_override, changes))).plan()
    return {phase.name: phase.settings.table() for phase in plan.schedule}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.3", 0.3),
        (".3", 0.3),
        ("true", True),
        ("8h", "8h"),
        ('"1"', "1"),
        ("“4ms”", "4ms"),
        ("[1, 2]", [1, 2]),
        ('["a", "b"]', ["a", "b"]),
        ("0,3", "0,3"),
        ("1#2", "1#2"),
        ("2009-01-01", "2009-01-01"),
        (r"C:\new\table.csv", r"C:\new\table.csv"),
        (r'"C:\new\table.csv"', r"C:\new\table.csv"),
        ("", None),
    ],
)
def test_values_as_people_type_them(text, value):
    assert parse_value(text) == value
    assert type(parse_value(text)) is type(value)


@pytest.mark.parametrize(
    "start", ["phase.night", "phases.night", "night", "sleep", "phase.2.phase.1", 'phase."night"']
)
def test_a_phase_by_name_kind_or_place(start):
    found = phases(f"{start}.for=1s")
    assert found["night"]["for"] == found["night-2"]["for"] == "1s"
    assert "cycles" not in found["night"]


@pytest.mark.parametrize(
    "start", ["phase.look.stimuli.mask", "look.stimuli.2", "stimuli.mask", "stimuli.2", "mask"]
)
def test_a_stimulus_by_name_or_place(start):
    assert [each["at"] for each in phases(f"{start}.at=40ms")["look"]["stimuli"]] == ["0ms", "40ms"]


def test_default_phases_can_be_set():
    assert phases("sleep.for=1min", listed=[])["sleep"]["for"] == "1min"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("stimuli.msk.at=1ms", 'Did you mean "mask"?'),
        ("phase.nigt.for=1s", 'Did you mean "night"?'),
        ("mask.at=1", "phase.look.stimuli.mask.at"),
        ("night.for=1", "phase.2.phase.night.for"),
        ("cf.delay=1ms", "wires.cf"),
        ("model..nu=1", "joined by dots"),
        ("wiring.model=x", "boxes.NAME.KEY"),
    ],
)
def test_a_bad_override_is_blamed_on_set(change, cause):
    with pytest.raises(sim.InputError, match=r"\(--set\)") as caught:
        phases(change)
    assert cause in str(caught.value)


def test_an_ambiguous_stimulus_is_refused():
    with pytest.raises(sim.InputError, match=r"2 phases .* phase\.look\.stimuli\.mask\.at"):
        phases("mask.at=1ms", listed=[*PHASES, PHASES[2] | {"name": "again"}])


def test_the_callers_table_is_left_alone():
    phases("night.cycles=5")
    assert NIGHT["cycles"] == 2


@given(st.lists(st.text("ab+-. [0]", min_size=1), min_size=1, max_size=5))
def test_quoted_parts_of_a_key_come_back(steps):
    assert split_key(".".join(f'"{step}"' for step in steps)) == steps


@given(st.text("a.=\"'[]{},1\\\n#") | st.text())
def test_any_text_is_an_override_or_refused(text):
    try:
        key, _ = parse_override(text)
        assert all(split_key(key))
    except sim.InputError as error:
        assert error.problem
