from itertools import product

import pytest

from sim.report.metric import Metric
from sim.report.sweep_figures import figures
from sim.sweeps.means import Means, Spread

SCORE = Metric("score", ".1%")


def drawn(axes):
    """The figures of a grid in which the first combination failed and the n-th scored n."""
    grid = [dict(zip(axes, labels, strict=True)) for labels in product(*axes.values())]
    found = [{"score": Spread.of([n - 0.1, n + 0.1])} if n else {} for n in range(len(grid))]
    means = [Means(keys, 2, 0, None, own) for keys, own in zip(grid, found, strict=True)]
    return list(figures(SCORE, axes, means))


def marks(figure):
    spec = figure.spec()
    return [layer["mark"]["type"] for layer in spec.get("layer", [spec])]


def test_durations_run_along_x_with_a_band_for_each_wiring():
    (figure,) = drawn({"wiring": ["a", "<b>"], "delay": ["500us", "2ms", "0.01s"]})
    table = figure.table()
    assert marks(figure) == ["area", "line"]
    assert table["x"] == pytest.approx([0.5, 2, 10] * 2)
    assert table["series"] == ["a"] * 3 + ["<b>"] * 3
    assert table["mean"] == pytest.approx([None, 1, 2, 3, 4, 5])
    assert "delay (ms)" in figure.to_svg()


def test_two_numeric_keys_give_a_heat_map_for_each_of_the_rest():
    first, second, lines = drawn({"case": ["a", "b"], "x": [10, 2, 1], "y": [0.1, 0.2]})
    assert marks(first) == marks(second) == ["rect", "text"]
    assert second.title == "score over x and y: b"
    assert first.spec()["layer"][0]["encoding"]["x"]["scale"]["domain"] == ["1", "2", "10"]
    assert len(set(lines.table()["series"])) == 4
    assert "700.0%" in second.to_svg()


def test_names_get_intervals_side_by_side():
    (figure,) = drawn({"wiring": ["a", "b"], "kernel": ["rbf", "poly"], "nu": [0.5]})
    assert marks(figure) == ["rule", "circle"]
    assert figure.table()["name"][-1] == "b, kernel = poly"


def test_many_series_are_spread_over_figures():
    found = drawn({"x": [1, 2], "name": [f"n{number}" for number in range(23)]})
    assert [len(set(figure.table()["series"])) for figure in found] == [10, 10, 3]


@pytest.mark.parametrize(
    ("form", "values", "text"),
    [
        (".1%", [0.9, 0.95, 1.0], "95.0% ± 5.0%"),
        (".5g", [51, 52, 54], "52.3 ± 1.5"),
        ("time", [0.106, 0.106], "106 ms"),
    ],
)
def test_a_mean_is_written_with_its_spread(form, values, text):
    assert Metric("m", form).spread(Spread.of(values)) == text
