"""Bad input gets one message, which names the file, the key and a remedy."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.scenario.overrides import parse_override
from tests.helpers import scenario

CLEAN = 'description = "Jändel"\nwiring = "cqm"\n[data]\ntrain = "cells.csv"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{i % 7},{i % 5 * 0.3},{'MB'[i % 3 == 0]}" for i in range(30)]
    write("cells.csv", "\n".join(["a,b,y", *rows]))
    write("night.toml", CLEAN)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def refusal(source="night.toml", *changes, **keys):
    with pytest.raises(sim.InputError) as caught:
        sim.load(source, set=dict(map(parse_override, changes)), **keys)
    assert "\n" not in str(caught.value)
    return caught.value


BAD_KEYS = [
    ("model.nuu = 0.3", "model.nuu", 'Did you mean "nu"?'),
    ("model.nu = nan", "model.nu", "finite number"),
    ("model.nu = -0.1", "model.nu", "or equal to 0.000001"),
    ("model.nu = 0.99", "model.nu", "0.666 or less"),
    ('model.nu = "0.3"', "model.nu", "Leave out the quotes"),
    ("model.gamma = -1", "model.gamma", 'greater than 0, or be "scale" or "auto"'),
    ('model.gamma = "sclae"', "model.gamma", 'a number, or be "scale"'),
    ("model.bursts = 0", "model.bursts", 'equal to 1, or be "confident"'),
    ("model.bursts = 1e2", "model.bursts", "Write it as 100."),
    ('model.order = "tuor"', "model.order", '"random" or "tour"'),
    ("model.dwell = 4", "model.dwell", 'Write it as "4ms"'),
    ("nu = 0.3", "nu", "model.nu"),
    ("seed = -1", "seed", "equal to 0"),
    ("wires.cf.delay = 4", "wires.cf.delay", 'Write it as "4ms"'),
    ('wires.cf.delay = "0ms"', "wires.cf.delay", '"1ns" or more'),
    ('wires.cff.delay = "1ms"', "wires.cff", 'Did you mean "cf"?'),
    ('wires.cf.to = "HOBS.evidnce"', "wires.cf.to", 'Did you mean "evidence"?'),
    ('wires.cf.to = "HOBS.census"', "wires.cf.to", 'Wire it to "HOBS.evidence"'),
    ('wires.cf.output = "x"', "wires.cf.output", "`from` or `to`"),
    ("wires.selected.remove = true", "boxes.Trap.pattern", 'to = "Trap.pattern"'),
    ("boxes.Bias.remove = true", "boxes.HOBS.evidence", 'to = "HOBS.evidence"'),
    ('wires.a = {from = "Trap.out", to = "Trap.pattern"}', "boxes.Trap.pattern", "Remove one"),
    ('boxes.Trap.type = "Trapp"', "boxes.Trap.type", 'Did you mean "Trap"?'),
    ('boxes.Clock.lead.path = ["sened"]', "boxes.Clock.lead", 'Did you mean "sensed"?'),
    ("checks.latency.at_most = 4", "checks.latency.at_most", 'Write it as "4ms"'),
    ('phase = [{do = "slep"}]', "phase.1.do", 'Did you mean "sleep"?'),
    ('phase = [{do = "sleep", name = "nap", for = 8}]', "phase.nap.for", "no unit"),
    ('phase = {do = "test"}', "phase", "[[phase]]"),
    ('phase = [{do = "lesion", box = "Trapp"}, {do = "test"}]', "phase.1.box", '"Trap"?'),
    ('expect = [{metric = "acuracy", at_least = 1}]', "expect.1.metric", '"accuracy"?'),
    ('expect = [{metric = "accuracy", at_least = 1, at_most = 0}]', "expect.1", "Swap"),
]


@pytest.mark.parametrize(("line", "key", "remedy"), BAD_KEYS)
@pytest.mark.parametrize("place", ["scenario", "extended", "--set"])
def test_the_message_names_where_the_key_was_written(line, key, remedy, place):
    if place == "--set":
        error, file = refusal("night.toml", line), "night.toml (--set)"
    else:
        write("bad.toml", f'extends = "night.toml"\n{line}')
        write("top.toml", 'extends = "bad.toml"\nmodel.degree = 2\nwires.ch.delay = "2ms"')
        error, file = refusal("bad.toml" if place == "scenario" else "top.toml"), "bad.toml"
    assert (error.file, error.key) == (file, key)
    assert remedy in error.problem


@pytest.mark.parametrize(
    ("line", "key", "remedy"), [bad for bad in BAD_KEYS if bad[0].startswith(("wires", "boxes"))]
)
def test_a_wiring_file_is_named_for_its_own_keys(line, key, remedy):
    write("own/bad.toml", f'extends = "cqm"\n{line}')
    write("own/top.toml", 'extends = "bad.toml"\nwires.ch.delay = "2ms"')
    error = refusal("night.toml", "wires.x+.delay=2ms", wiring="own/top.toml")
    assert (Path(error.file), error.key) == (Path("own/bad.toml"), key)
    assert remedy in error.problem


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("label = “y”", "typographic"),
        ("label = y", "go in quotes"),
        ('test = "C:\\Users\\me\\test.csv"', "Write paths with /"),
        ("test = 0,3", "with a point"),
        ("test\u00a0= 0.3", "no-break"),
        ("[boxes.CQM+]", '[boxes."CQM+"]'),
        ("[data]", "comes twice"),
    ],
)
def test_a_slip_in_the_toml_is_named_with_its_line(line, cause):
    write("night.toml", f"{CLEAN}{line}\n")
    error = refusal()
    assert error.file == "night.toml"
    assert "line 5" in error.problem
    assert cause in error.problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_editors_save_them(encoding, newline):
    Path("saved.toml").write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    clean, saved = (sim.load(name).plan().parsed for name in ("night.toml", "saved.toml"))
    assert (saved.settings, saved.sections) == (clean.settings, clean.sections)


def test_another_encoding_is_refused_by_name():
    Path("night.toml").write_bytes(CLEAN.encode("latin-1"))
    assert "Save it as UTF-8" in refusal().problem


def test_scenarios_and_wirings_in_each_others_place():
    write("own.toml", 'model = "svm"')
    assert "--wiring" in refusal("own.toml").problem
    assert "this is a scenario" in refusal(wiring="night.toml").problem
    assert 'Did you mean "thalamus"?' in refusal(wiring="thalmus").problem


def test_a_path_is_relative_to_the_file_that_has_it():
    write("far/top.toml", 'extends = "../night.toml"\nwiring = "own.toml"')
    write("far/own.toml", 'extends = "olfactory"')
    assert sim.load("far/top.toml").wiring.name == "own"


def test_a_key_that_the_wiring_has_no_use_for_is_a_notice():
    notes = sim.load("night.toml", set={"model.bursts": 3}).plan().notes
    assert any("model.bursts has no effect" in note for note in notes)


def test_numpy_numbers_and_tuples_are_taken_from_python():
    changes = {"seed": np.int64(3), "model.nu": np.float32(0.5), "data.ignore": ("a",)}
    assert sim.load("night.toml", set=changes).plan().parsed.settings.seed == 3


KEYS = [
    "model",
    "boxes",
    "wires",
    "checks",
    "phase",
    "trace",
    "expect",
    "data",
    "wiring",
    "extends",
    "sweep",
    "seed",
]
INNER = [
    "nu",
    "Trap",
    "Clock",
    "cf",
    "latency",
    "do",
    "for",
    "type",
    "from",
    "to",
    "remove",
    "path",
    "time",
    "lead",
    "name",
    "phase",
    "1",
]
VALUES = st.recursive(
    st.sampled_from([0, -1, 1.5, True, None, "", "1ms", "cqm", "sleep", "repeat", "Trap.out"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(INNER), inner),
    max_leaves=4,
)
DOTTED = st.tuples(st.sampled_from(KEYS), st.lists(st.sampled_from(INNER), max_size=3))


@settings(max_examples=150)
@given(key=DOTTED, value=VALUES, outside=st.booleans())
def test_anything_anywhere_is_read_or_refused_with_a_file(key, value, outside):
    table, changes = scenario([{"do": "imprint"}], 4), {".".join([key[0], *key[1]]): value}
    if not outside:
        for step in reversed(key[1]):
            value = {step: value}
        table, changes = table | {key[0]: value}, {}
    try:
        assert sim.load(table, set=changes).plan().phases
    except sim.InputError as error:
        assert error.file
