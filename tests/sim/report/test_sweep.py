"""What a sweep shows, against its table and against runs made alone."""

from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.report.sweep_warnings import warnings
from sim.sweeps.point import Outcome
from tests.drawings import is_whole
from tests.sweeps import column, write_study

NIGHTS = """
[[phase]]
do = "sleep"
for = "3s"
[[phase]]
do = "test"
name = "later"
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), NIGHTS)


@pytest.fixture(scope="module")
def done(study):
    asked = {"vary": {"model.nu": [0.15, 0.35]}, "seeds": 3, "jobs": 1, "report": False}
    return sim.sweep(study, out=study.parent / "out", **asked)


def rows(figure, **where):
    table = figure.table()
    every = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    return [row for row in every if where.items() <= row.items()]


def test_any_phase_s_metric_is_tabled_and_drawn_with_one_spread(done):
    shown = sim.open_sweep(done.path, metrics=["night.objective_gap", "*.accuracy"])
    (table,) = shown.report.overviews()
    assert table.columns[1:] == ["night.objective_gap", "morning.accuracy", "later.accuracy"]
    gaps = column(done, "night.objective_gap")[:3]
    assert table.rows[0][1] == f"{np.mean(gaps):.2%} ± {np.std(gaps, ddof=1):.2%}"
    mean, *seeds = rows(shown.figures["night.objective_gap"], x=0.15)
    assert mean["bar_to"] - mean["mean"] == pytest.approx(np.std(gaps, ddof=1))
    assert [(row["seed"], row["value"]) for row in seeds] == list(zip([4, 5, 6], gaps, strict=True))
    assert set(shown.figures["*.accuracy"].table()["series"]) == {"morning", "later"}


@pytest.mark.parametrize(
    ("metric", "message"),
    [("acuracy", '"accuracy"'), ("mornin.accuracy", '"morning"'), ("stimuli.a.accuracy", '"a"')],
)
def test_a_mistyped_metric_is_refused_before_anything_runs(study, tmp_path, metric, message):
    with pytest.raises(sim.InputError, match=message):
        sim.sweep(study, metrics=[metric], out=tmp_path / "out", jobs=1)
    assert not (tmp_path / "out").exists()
    with pytest.raises(sim.InputError, match=message):
        sim.load(study, set={"expect": [{"metric": metric, "at_least": 0}]})


def test_curves_through_sleep_end_at_the_table_s_numbers(done):
    def seeds(name, x):
        return [row["value"] for row in rows(done.figures[name], x=x) if row["seed"]]

    assert seeds("tests", 2) == column(done, "morning.accuracy")
    assert seeds("tests", 5) == column(done, "later.accuracy")
    assert seeds("convergence", 3) == pytest.approx(column(done, "sleep.objective_gap"))


def test_curves_over_days_are_those_of_the_runs(study):
    life = {"phase": [{"do": "live", "days": 3, "sleep": "1s"}]}
    figure = sim.sweep(study, set=life, seeds=2, jobs=1).figures["learning"]
    alone = sim.load(study, set=life, seed=5).run().table("days")["morning_accuracy"]
    assert [row["value"] for row in rows(figure, seed=5)] == alone.to_pylist()


def test_reaction_times_count_as_many_right_as_the_accuracy_does(done):
    found = rows(done.figures["reaction-times"], view="model.nu = 0.15, later")
    right = sum(row["count"] for row in found if row["answer"] == "right")
    share = right / sum(row["count"] for row in found)
    assert share == pytest.approx(done.mean("later.accuracy", {"model.nu": 0.15}).mean)


def test_each_named_stimulus_has_its_psychometric_curve_and_can_be_expected_of(study):
    target = {"name": "target", "row": "each", "for": "20ms"}
    mask = {"name": "mask", "row": "random", "at": "50ms", "for": "20ms"}
    flash = {"do": "present", "name": "flash", "stimuli": [target, mask]}
    keys = {"phase": [{"do": "imprint"}, flash], "model.order": "tour"}
    keys["expect"] = [{"metric": "flash.stimuli.mask.undecided", "at_most": 0}]
    vary = {"phase.flash.stimuli.mask.at": ["50ms", "500ms"]}
    done = sim.sweep(study, wiring="thalamus", set=keys, vary=vary, jobs=1)
    assert column(done, "expect.flash.stimuli.mask.undecided") == [False, True]
    assert "stimuli.mask.accuracy" in done.report.overviews()[0].columns
    for name in "target", "mask":
        drawn = rows(done.figures["psychometric"], series=name, seed=None)
        assert [row["mean"] for row in drawn] == column(done, f"stimuli.{name}.accuracy")
    assert [row["x"] for row in drawn] == [50, 500]
    assert drawn[0]["mean"] == 0 < drawn[1]["mean"]


def test_nothing_is_cut_from_any_figure(done):
    for name, figure in done.figures.items():
        assert is_whole(figure.to_svg(368)), name


def test_an_interrupted_sweep_claims_only_the_seeds_that_ran(done):
    stopped = sim.open_sweep(done.path)
    stopped.outcomes = {number: done.outcomes[number] for number in (1, 2)}
    (table,) = stopped.report.overviews()
    assert table.title.endswith("over 2 seeds")
    assert [row[-1] for row in table.rows] == ["2 of 3", "0 of 3"]
    assert "4 of 6 points have not run" in stopped.summary["warnings"][0]
    assert "Means of 2 seeds" in stopped.figures["accuracy"].caption


def test_a_merged_warning_is_true_of_all_its_points(done):
    texts = [f"D4 is {late}ms late, 3 times." for late in (9, 1.5, 12)]
    texts += ["D5 is 1ms late, 3 times.", 'Class "1" is empty.', 'Class "2" is empty.']
    outcomes = {n: Outcome(n, {"warnings": [text]}) for n, text in enumerate(texts, 1)}
    first, *others = warnings(done.folder.design, outcomes)
    assert first == "Points 1-3 (model.nu = 0.15): D4 is [1.5 to 12]ms late, 3 times."
    assert [line.partition(": ")[2] for line in others] == texts[3:]


def test_a_comparison_has_the_same_rows_in_any_order(study):
    done = sim.compare(study, ["cqm", "thalamus"], seeds=1, jobs=1)
    design = done.folder.design

    def names(wirings):
        folder = replace(done.folder, design=replace(design, wirings=wirings))
        tables = sim.Sweep(folder, done.catalogue).report.overviews()
        return [[row[0] for row in table.rows] for table in tables]

    mixed = [design.wirings[0], design.wirings[1] | {"model": "auditory"}]
    assert names(mixed) == names(mixed[::-1])
    assert "samples per decision" in names(mixed)[1]
