import re
import statistics
from itertools import product
from xml.etree import ElementTree

import altair as alt
import pytest

import sim
from components.recognition.model import Recognition
from sim.report.reaction_times import reaction_times, tally
from sim.report.sweep_figures import figures
from sim.scenario.model import Trial
from sim.sweeps.means import Spread
from sim.sweeps.metric import Metric
from tests.drawings import along, is_whole, marks, ticks

SHARE, TIME = Metric("score", ".1%"), Metric("wait", "time")


def drawn(axes, seeds=lambda n: [n - 0.1, n + 0.1] if n else None, metric=SHARE):
    """The figures of a grid whose n-th combination has these seeds. By default the first failed."""
    grid = [dict(zip(axes, labels, strict=True)) for labels in product(*axes.values())]
    cells = [(keys, seeds(n) and Spread.of(seeds(n))) for n, keys in enumerate(grid)]
    return list(figures(metric, axes, cells))


def means(figure, column):
    table = figure.table()
    return [v for v, seed in zip(table[column], table["seed"], strict=True) if seed is None]


@pytest.mark.parametrize(
    ("labels", "written"),
    [
        ([0.15, 0.25, 0.35], ["0.15", "0.25", "0.35"]),
        (["5ms", "20ms", "100ms"], ["5", "20", "100"]),
        (["0s", "30min", "8h"], ["0", "0.5", "8"]),
        (["10s", "1min", "10min"], ["10", "60", "600"]),
        ([0.003, 0.07, 0.25, 15], ["0.003", "0.07", "0.25", "15"]),
        ([1000001, 1000002], ["1000001", "1000002"]),
    ],
)
def test_the_ticks_are_the_values_and_each_mean_stands_over_its_own(labels, written):
    svg = drawn({"key": labels}, lambda n: [n / 10])[0].to_svg()
    found = ticks(svg, "x")
    assert list(found) == written
    assert [x for x, _ in marks(svg, "circle")] == pytest.approx(list(found.values()), abs=0.6)


def test_marks_stand_at_the_seeds_the_mean_and_the_deviation_cut_at_a_hundred_percent():
    seeds = [[0.7, 0.8, 0.85], [0.9, 1.0, 1.0]]
    (figure,) = drawn({"nu": [0.1, 0.2]}, seeds.__getitem__)
    svg, (one, two) = figure.to_svg(), map(statistics.mean, seeds)
    percent, (sd, other) = along(svg, "y"), map(statistics.stdev, seeds)

    def read(kind):
        return pytest.approx([percent(y) / 100 for _, y in marks(svg, kind)], abs=0.002)

    assert [*seeds[0], *seeds[1]] == read("point")
    assert [one, two] == read("circle")
    assert [one - sd, one + sd, two - other, 1] == read("rule mark")
    assert max(float(tick[:-1]) for tick in ticks(svg, "y")) == 100
    assert "3 seeds" in figure.caption and "cut to what is possible" in figure.caption


def test_an_axis_of_equal_values_states_them():
    svg = drawn({"nu": [1, 2]}, lambda n: [0.1065] * 2, TIME)[0].to_svg()
    assert along(svg, "y")(marks(svg, "circle")[0][1]) == pytest.approx(106.5, abs=0.1)
    assert "wait (ms)" in svg


def test_the_numbers_name_their_metric_key_and_units():
    (figure,) = drawn({"wiring": ["a", "<b>"], "delay": ["500us", "2ms", "0.01s"]}, metric=TIME)
    about = [set(figure.table()[name]) for name in ("metric", "unit", "key", "key_unit")]
    assert about == [{"wait"}, {"s"}, {"delay"}, {"ms"}]
    assert means(figure, "x") == [0.5, 2, 10] * 2
    assert means(figure, "series") == ["a"] * 3 + ["<b>"] * 3
    assert means(figure, "mean") == pytest.approx([None, 1, 2, 3, 4, 5])
    assert "1 of 6 have no result" in figure.caption


def test_two_numeric_keys_give_a_heat_map_for_each_of_the_rest():
    first, second, lines = drawn({"case": ["a", "b"], "x": [10, 2, 1], "y": [0.15, 0.25]})
    assert second.title == "score over x and y: b"
    assert list(ticks(first.to_svg(), "x")) == ["1", "2", "10"]
    assert set(ticks(first.to_svg(), "y")) == {"0.15", "0.25"}
    assert len(set(lines.table()["series"])) == 4
    assert ">700.0%<" in second.to_svg()


def test_many_series_are_spread_over_figures():
    found = drawn({"x": [1, 2], "name": [f"n{number}" for number in range(23)]})
    assert [len(set(figure.table()["series"])) for figure in found] == [10, 10, 3]


@pytest.mark.parametrize("more", [{}, {"x": [1, 2]}])
def test_no_name_is_cut_in_a_narrow_figure(more):
    names = ["the memory is slowed " * 4 + "much", "wires.D4.delay_" * 6, *"abc", "thalamus-cqm"]
    svg = drawn({"case": names} | more)[0].to_svg(368)
    text = re.sub(r"\s", "", "".join(ElementTree.fromstring(svg).itertext()))
    assert all(name.replace(" ", "") in text for name in names)
    assert is_whole(svg)


def test_no_name_along_x_and_no_title_is_cut():
    names, title = ["pyramidal cell of layer five, thick-tufted", "basket"], "a long title " * 9

    def chart(base):
        x = alt.X("name:N", title=title).axis(labelLimit=90)
        return base.mark_point().encode(x=x, y=alt.Y("n:Q", title=title))

    svg = sim.Figure("", "", {"name": names, "n": [1, 2]}, chart).to_svg(368)
    assert "…" not in svg
    assert is_whole(svg)


def test_reaction_times_are_apart_for_right_and_wrong_answers():
    given = [(True, 0.1), (True, 0.1), (True, 0.3), (False, 0.5), (False, None)]
    rows = tally(Trial("test", *each) for each in given)
    figure = reaction_times([("", rows), ("", rows)])
    table = figure.table()
    assert table["answer"] == ["right", "right", "wrong"]
    assert (table["time"], table["count"]) == ([100, 300, 500], [4, 2, 2])
    assert table["cumulative_share"] == pytest.approx([2 / 3, 1, 1])
    assert "6 right, 2 wrong, 2 unanswered" in figure.to_svg()


@pytest.mark.parametrize(
    ("form", "values", "text"),
    [
        (".1%", [0.9, 0.95, 1.0], "95.0% ± 5.0%"),
        (".5g", [51, 52, 54], "52.3 ± 1.5"),
        ("time", [0.106, 0.106], "106 ms"),
        ("time", [2.0, 2.1, 2.2], "2.10 ± 0.10 s"),
    ],
)
def test_a_mean_is_written_with_its_spread(form, values, text):
    found = Spread.of(values)
    assert Metric("m", form).text(found.mean, found.sd) == text


def test_each_view_of_reaction_times_has_an_axis_to_suit_it():
    given = [("quick", True, 0.1), ("quick", True, 0.3), ("slow", True, 20.0)]
    figure = reaction_times([("", tally(Trial(*each) for each in given))])
    assert max(map(float, ticks(figure.view("quick").to_svg(368), "x"))) == 0.3


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("d_prime", "d′"),
        ("night.objective_gap", "night: objective gap"),
        ("stimuli.*.d_prime", "d′"),
        ("late.stimuli.mask.d_prime", "late, mask: d′"),
    ],
)
def test_an_axis_has_the_metric_s_title_and_the_table_its_name(name, title):
    (figure,) = drawn({"nu": [1, 2]}, metric=Metric.of(name, [Recognition]))
    assert f">{title}<" in figure.to_svg()
    assert set(figure.table()["metric"]) == {name}
