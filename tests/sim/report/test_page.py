import html
import re

import numpy as np
import pytest

import sim
from sim.report import library
from sim.report.figure import Figures
from sim.report.page import write_page
from tests.helpers import scenario


def line(points):
    columns = {"x": np.arange(points), "y": np.random.default_rng(0).random(points)}
    return sim.Figure("Line", "Noise.", columns, lambda c: c.mark_line().encode(x="x:Q", y="y:Q"))


def figure_names(text):
    return re.findall(r'<figure id="([^"]*)"', text)


def test_a_run_with_a_folder_writes_a_report_unless_told_not_to(night, tmp_path):
    text = (night.path / "report.html").read_text("utf-8")
    assert figure_names(text) == [
        "timeline",
        "weights",
        "convergence",
        "ramp",
        "confusion",
        "reaction-times",
        "wiring",
    ]
    assert night.summary["fingerprint"] in text
    loaded = sim.load(scenario([{"do": "imprint"}]))
    for run in loaded.run(), loaded.run(tmp_path / "quiet", report=False):
        assert not (run.path / "report.html").exists()


def test_a_reopened_run_gives_the_same_report(night, tmp_path):
    again = sim.open_run(night.path).report(out=tmp_path / "again.html")
    assert again.read_bytes() == (night.path / "report.html").read_bytes()


def test_a_failing_figure_becomes_a_warning(tmp_path):
    figures = Figures({"bad": lambda: 1 / 0, "none": lambda: None, "good": lambda: line(3)})
    text = write_page(tmp_path / "page.html", "Title", figures=figures).read_text("utf-8")
    assert figure_names(text) == ["good"]
    assert 'The figure "bad" failed: ZeroDivisionError' in html.unescape(text)


def test_a_failing_report_loses_no_results(tmp_path, monkeypatch, caplog):
    def full(*_, **__):
        raise OSError("the disk is full")

    monkeypatch.setattr("sim.report.page.write_atomically", full)
    run = sim.load(scenario([{"do": "imprint"}])).run(tmp_path / "run")
    assert run.summary["stored"] == len(run.table("weights")) == 12
    assert "the disk is full" in caplog.text


def test_a_page_stays_under_ten_megabytes(tmp_path):
    table = sim.Overview("Long", ["a", "b"], [["x" * 1000, "y"]] * 50_000)
    figures = {"huge": line(400_000), "small": line(5)}
    path = write_page(tmp_path / "page.html", "Title", [table], ["w" * 10_000] * 5_000, figures)
    assert path.stat().st_size < 10_000_000
    assert figure_names(text := path.read_text("utf-8")) == ["small"]
    assert "too large for this page" in text


def test_a_page_has_the_licences_of_its_script(night):
    text = (night.path / "report.html").read_text("utf-8")
    assert "University of Washington Interactive Data Lab" in text
    assert text.index("Redistribution and use") < text.index("window.vegaEmbed=")


def test_a_converter_that_dies_costs_one_call():
    library.convert("get_vega_version")
    library._converter().kill()
    with pytest.raises(sim.NeurosvmError, match="ended without an answer"):
        library.convert("get_vega_version")
    assert re.fullmatch(r"[\d.]+", library.convert("get_vega_version"))


def test_a_sweep_keeps_its_results_when_its_report_fails(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("sim.report.sweep.write_page", lambda *_: 1 / 0)
    done = sim.sweep(scenario([{"do": "imprint"}]), out=tmp_path, jobs=1)
    assert (done.path / "summary.json").exists()
    assert len(caplog.messages) == 1


def test_a_notebook_shows_the_headline_and_holds_the_page(awkward):
    outside, inside = re.fullmatch(r'(?s)(.*)srcdoc="([^"]*)".*', awkward._repr_html_()).groups()
    assert "<td>accuracy</td>" in outside
    assert "<script" not in outside
    assert "timeline" in figure_names(html.unescape(inside))
