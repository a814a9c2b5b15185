"""Files that extend one another."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.wiring.document import extended, read


@given(st.lists(st.none() | st.integers(0, 4), min_size=5, max_size=5))
def test_any_web_of_extends_ends_or_is_refused_as_a_circle(parents):
    chain = [0]
    while chain[-1] is not None and len(chain) < 7:
        chain.append(parents[chain[-1]])
    with tempfile.TemporaryDirectory() as folder:
        for own, parent in enumerate(parents):
            extends = "" if parent is None else f'extends = "./{parent}.toml"'
            Path(folder, f"{own}.toml").write_text(f"{extends}\nlast = {own}\nseen.k{own} = 1")
        if chain[-1] is not None:
            with pytest.raises(sim.InputError, match="circle"):
                extended(read(Path(folder, "0.toml")), {}, "wiring")
        else:
            table = extended(read(Path(folder, "0.toml")), {}, "wiring").table
            assert table == {"last": 0, "seen": {f"k{own}": 1 for own in chain[:-1]}}


def test_a_box_defined_again_after_its_removal_inherits_nothing(tmp_path):
    (tmp_path / "top.toml").write_text('extends = "thalamus-cqm"\nboxes.CL.type = "Relay"')
    assert sim.load_wiring(tmp_path / "top.toml").nodes["CL"] == {"type": "Relay"}


def test_a_removal_can_be_taken_back():
    wiring = sim.load_wiring({"extends": "thalamus-cqm", "boxes": {"CL": {"remove": False}}})
    assert wiring.nodes["CL"] == sim.load_wiring("thalamus").nodes["CL"]


def test_tables_nested_without_end_are_refused(tmp_path):
    (tmp_path / "deep.toml").write_text(".".join("a" * 500) + " = 1")
    with pytest.raises(sim.InputError, match=r"deep\.toml: tables are nested"):
        sim.load(tmp_path / "deep.toml")
