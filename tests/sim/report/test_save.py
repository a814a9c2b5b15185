import csv
import re
import struct
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import sim
from sim.report.save import parse_width

FIGURE = sim.Figure(
    "Scores",
    "Two views.",
    sim.stack(
        [
            {"view": "one", "name": ["=1+1", "a\x01<b>"], "score": np.array([0.5, np.nan])},
            {"view": "two", "name": "constructor", "score": 2.0},
        ]
    ),
    lambda chart: chart.mark_point(invalid="show").encode(x="name:N", y="score:Q"),
    views="view",
)


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_each_format_has_the_width_that_was_asked_for(tmp_path):
    pdf, svg, png = (
        FIGURE.save(tmp_path / f"f.{form}", "2in")[0].read_bytes() for form in ("pdf", "svg", "png")
    )
    assert float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1]) == pytest.approx(144)
    assert ElementTree.fromstring(svg).get("width") == "50.8mm"
    assert struct.unpack(">I", png[16:20]) == (600,)


def test_the_plotted_view_is_beside_it_as_text(tmp_path):
    _, numbers = FIGURE.save(tmp_path / "f.svg")
    assert read(numbers) == [
        ["view", "name", "score"],
        ["one", "'=1+1", "0.5"],
        ["one", "a\x01<b>", ""],
    ]
    drawing, numbers = FIGURE.view("two").save(tmp_path / "f.svg")
    assert read(numbers)[1:] == [["two", "constructor", "2.0"]]
    assert "constructor\u200b" in ElementTree.parse(drawing).getroot().itertext()


def test_text_that_xml_forbids_is_drawn_as_its_picture():
    names = ["a\x00\x08", "a\x1b", "\uffff", r"\b\u0001"]
    figure = replace(FIGURE, columns={"name": names, "score": [1] * 4}, views=None)
    drawn = set(ElementTree.fromstring(figure.to_svg()).itertext())
    assert {"a␀␈", "a␛", "\ufffd", r"\b\u0001"} <= drawn


def test_another_table_of_the_same_name_is_kept(tmp_path):
    (tmp_path / "weights.csv").write_text("row,label,alpha\n")
    _, numbers = FIGURE.save(tmp_path / "weights.svg")
    assert numbers.name == "weights.svg.csv"
    assert read(tmp_path / "weights.csv") == [["row", "label", "alpha"]]


def test_no_table_is_replaced_but_the_drawing_s_own(tmp_path):
    one, two = FIGURE.view("one"), FIGURE.view("two")
    assert one.save(tmp_path / "f.svg")[1] == one.save(tmp_path / "f.png")[1] == tmp_path / "f.csv"
    kept = read(tmp_path / "f.csv")
    assert two.save(tmp_path / "f.pdf")[1].name == "f.pdf.csv"
    assert two.save(tmp_path / "f.svg")[1].name == "f.svg.csv"
    assert read(tmp_path / "f.csv") == kept

    (tmp_path / "f.csv").rename(tmp_path / "days.csv")  # As a run's table with the same columns.
    for figure in one, two, one:
        assert read(figure.save(tmp_path / "days.svg")[1])[1][0] == figure.view_names()[0]
        assert read(tmp_path / "days.csv") == kept


def test_every_figure_of_a_run_can_be_saved(awkward, tmp_path):
    assert len(awkward.figures) >= 6
    for name, figure in awkward.figures.items():
        drawing, numbers = figure.save(tmp_path / f"{name}.svg")
        assert len(list(ElementTree.parse(drawing).iter())) > 30
        assert len(read(numbers)) > 2


def test_tables_give_labels_back_as_they_were(awkward, awkward_labels):
    assert set(awkward.table("weights")["label"].to_pylist()) == set(awkward_labels)


@pytest.mark.parametrize("text", ["85", "wide", "0mm", "9999cm", "-3in"])
def test_a_bad_width_is_refused(text):
    with pytest.raises(sim.InputError, match="--width"):
        parse_width(text)
