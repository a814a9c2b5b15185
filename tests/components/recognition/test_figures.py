import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.svm import NuSVC

import sim
from tests.helpers import SVM_WIRINGS, gaussians, rows_of, run, scenario

NIGHT = [{"do": "imprint"}, {"do": "sleep", "for": "30s"}, {"do": "test", "on": "train"}]
IRIS = {"train": "builtin:iris", "rows": 18, "test": 0}


def plotted(finished, name, view=None):
    return pd.DataFrame(finished.figures[name].view(view).table())


@pytest.fixture(scope="module", params=[(w, n) for w in SVM_WIRINGS for n in (2, 3)], ids=str)
def night(request):
    wiring, classes = request.param
    return run(scenario(NIGHT, wiring=wiring, **({"data": IRIS} if classes == 3 else {})))


def test_convergence_ends_at_the_gap_of_the_summary(night):
    curve = plotted(night, "convergence")
    assert curve["seconds"].iloc[[0, -1]].tolist() == [0, 30]
    assert curve["gap"].iloc[-1] == pytest.approx(night.summary["objective_gap"], rel=1e-6)


def test_weights_end_as_in_the_table(night):
    table, last = rows_of(night, "weights"), plotted(night, "weights").query("seconds == 30")
    if "against" in table:
        pair = set(last["class"])
        table = table[table["label"].isin(pair) & table["against"].isin(pair)]
    assert last["row"].tolist() == table["row"].tolist()
    assert last["alpha"].tolist() == table["alpha"].tolist()


def test_the_ramp_ends_at_what_was_sent(night):
    ends = plotted(night, "ramp", "test").groupby("series")["h"].last()
    assert ends["sum"] == pytest.approx(ends["sent"], rel=1e-4)
    assert ends["sum"] == pytest.approx(ends["excitation"] + ends["inhibition"])


def test_the_confusion_matrix_is_scikit_learns(night):
    answers, classes = rows_of(night, "predictions"), night.summary["classes"]
    cells = plotted(night, "confusion").pivot(index="class", columns="predicted", values="count")
    cells = cells.reindex(index=classes, columns=classes).fillna(0)
    expected = confusion_matrix(answers["label"], answers["predicted"], labels=classes)
    assert cells.to_numpy().tolist() == expected.tolist()


def test_the_ramp_of_three_patterns_is_the_one_worked_by_hand():
    finished = sim.load("three-patterns").run()
    assert "sent: 88 ms, so h = 0.22" in finished.figures["ramp"].to_svg()
    ramp = plotted(finished, "ramp").query("series == 'sum'")
    assert ramp["time"].tolist() == [0, 60, 100]
    assert ramp["h"].tolist() == pytest.approx([0, 0.15 - 0.25 * 0.2 * 0.6, 0.22])


def test_the_boundary_parts_the_machines_answers_and_follows_libsvm():
    x, y = gaussians(30, features=2)
    x = x * [10, 1] + [100, 0]
    finished = run(
        scenario(NIGHT, data={"train": (x, y), "test": 0}, model={"gamma": 0.5, "nu": 0.5})
    )
    drawn, answers = plotted(finished, "boundary"), rows_of(finished, "predictions")
    regions = drawn[drawn["mark"] == "region"]
    clear = answers[answers["score"].abs() > answers["score"].abs().median() / 5]
    for row, predicted in zip(clear["row"], clear["predicted"], strict=True):
        across, up = x[row]
        inside = regions.query(f"x <= {across} < x2 and y <= {up} < y2")
        assert inside["class"].tolist() == [predicted]

    def scaled(points):
        return (points - x.mean(axis=0)) / x.std(axis=0)

    exact = NuSVC(nu=0.5, gamma=0.5, tol=1e-6).fit(scaled(x), y)
    line = drawn[drawn["mark"] == "exact"][["x", "y"]].to_numpy()
    assert len(line) > 100
    assert np.abs(exact.decision_function(scaled(line))).max() < 0.1


def test_days_count_on_through_two_lives():
    life = {"do": "live", "days": 2, "sleep": "1s"}
    finished = run(scenario([life, life]))
    days = rows_of(finished, "days")
    stored = plotted(finished, "memories").query("series == 'stored after the night'")
    assert stored["day"].tolist() == [1, 2, 3, 4]
    assert stored["patterns"].tolist() == days["stored"].tolist()
    by_day = plotted(finished, "days").query("series == 'through the day'")
    assert by_day["accuracy"].tolist() == days["day_accuracy"].tolist()


def test_accuracy_is_drawn_against_bursts_where_they_differ():
    more = [{"do": "set", "values": {"model.bursts": 3}}, NIGHT[2]]
    more += [{"do": "set", "values": {"model.order": "tour"}}, NIGHT[2]]
    finished = run(scenario([NIGHT[0], NIGHT[2], *more], wiring="thalamus"))
    points = plotted(finished, "bursts").query("series == 'accuracy'")
    assert points["bursts"].tolist() == [1, 3, 3]
    assert points["curve"].tolist() == [0, 0, 1]
    assert points["share"].iloc[-1] == finished.summary["accuracy"]


def test_stimuli_without_a_decision_have_a_column():
    finished = run(scenario([NIGHT[0], {"do": "lesion", "box": "Integrator"}, NIGHT[2]]))
    assert list(finished.figures) == ["timeline", "confusion", "wiring"]
    cells = plotted(finished, "confusion")
    assert (set(cells["predicted"]), cells["count"].sum()) == ({"(no decision)"}, 12)


@pytest.mark.parametrize(
    ("phases", "keys", "names"),
    [
        (NIGHT[:1], {}, ["timeline", "wiring"]),
        (NIGHT[1:2], {}, ["timeline", "wiring"]),
        (NIGHT[:2], {"trace": {"first": "0s", "samples": 0}}, ["timeline", "ramp", "wiring"]),
    ],
)
def test_a_run_has_only_the_figures_that_it_can_fill(phases, keys, names):
    assert list(run(scenario(phases, **keys)).figures) == names


def test_a_life_says_what_it_forgot_and_which_days_are_shown():
    life = {"do": "live", "days": 20, "sleep": "20s", "quiz": 0}
    model = {"forget": True, "surprise": "margin", "replay": "queued", "nu": 0.2}
    finished = run(scenario([life], rows=80, model=model))
    days, gone = rows_of(finished, "days"), rows_of(finished, "forgotten")
    drawn = plotted(finished, "memories").query("series == 'forgotten in the night'")
    assert drawn["patterns"].tolist() == [(gone.day == day).sum() for day in days.day]
    assert (days.surprises - days.forgotten).cumsum().tolist() == days.stored.tolist()
    assert len(gone) > 0
    assert not set(gone.row) & set(rows_of(finished, "weights").row)
    table = finished.summary["overviews"][0]
    assert f"{len(table['rows'])} of 20 rows" in table["title"]


def test_the_overview_and_the_confusion_matrix_name_their_test():
    tests = [{"do": "test", "name": f"t{n}", "rows": [0, 1]} for n in range(9)]
    finished = run(scenario([NIGHT[0], *tests, NIGHT[1]]))
    assert finished.summary["overviews"][-1]["columns"][0] == "answers in t8, memory after sleep"
    figure, right = finished.figures["confusion"], round(2 * finished.summary["accuracy"])
    assert "last 8 of 9 tests" in figure.caption
    assert f"t8: {right} of 2 right" in figure.to_svg()
