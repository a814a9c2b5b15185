import pandas as pd
import pytest

from sim.scenario.catalogue import Catalogue
from tests.claims import page, running
from tests.claims.__main__ import DOCS, main
from tests.claims.statements import CLAIMS, Claim, Criterion
from tests.claims.verdicts import Judgement, find

CLAIM = Claim(
    words="The error is small.",
    where="I",
    method="",
    printed=[{"says": "error", "metric": "error", "of": {"case": "printed"}, "at_most": 0.1}],
    repaired=[{"says": "error", "metric": "error", "of": {"case": "repaired"}, "at_most": 0.1}],
    control=[{"says": "error", "metric": "error", "of": {"case": "control"}, "at_least": 0.5}],
)


def rows(**errors):
    """For each case, its error under each seed."""
    listed = [(case, *each) for case, own in errors.items() for each in enumerate(own)]
    return pd.DataFrame(listed, columns=["case", "seed", "error"])


def test_claims_and_scenarios_match():
    bundled = {name for name in Catalogue.gather().scenarios if name.startswith("claims/")}
    assert bundled == {f"claims/{name}" for name in CLAIMS}


@pytest.mark.parametrize("name", CLAIMS)
def test_each_case_loads_and_the_scenario_expects_something(name):
    cases = {point.keys["case"]: point for point in reversed(running.points(name, seeds=1))}
    expected = [point.load().plan().parsed.settings.expect for point in cases.values()]
    assert len(cases) > 1
    assert any(expected)


@pytest.mark.parametrize(
    ("printed", "repaired", "control", "verdict"),
    [
        (0.05, 0.3, 0.9, "holds"),
        (0.3, 0.05, 0.9, "holds with a repair"),
        (0.3, 0.3, 0.9, "fails"),
        (0.05, 0.05, 0.05, "undecided"),
    ],
)
def test_the_verdict_follows_from_the_measurements(printed, repaired, control, verdict):
    judged = Judgement(CLAIM, rows(printed=[printed], repaired=[repaired], control=[control]))
    assert (judged.verdict(), judged.narrow) == (verdict, False)


def test_a_verdict_is_narrow_if_its_interval_holds_the_bound():
    judged = Judgement(CLAIM, rows(printed=[0.05, 0.13], repaired=[1, 1], control=[1, 1]))
    assert (judged.verdict(), judged.narrow) == ("holds", True)


@pytest.mark.parametrize(("by", "mean"), [("condition", 5), ("run", 6), ("best", 1), ("pool", 3)])
def test_a_criterion_is_decided_where_it_asks(by, mean):
    criterion = Criterion(says="", metric="error", by=by, at_most=0)
    assert find(criterion, rows(a=[0, 2], b=[4, 6])).spread.mean == mean


def test_differences_are_taken_seed_by_seed_and_a_missing_value_is_no_pass():
    criterion = Criterion(says="", metric="error", of={"case": "a"}, minus_of={"case": "b"})
    spread = find(criterion, rows(a=[3, 7], b=[1, 5])).spread
    assert (spread.mean, spread.sd) == (2, 0)
    with pytest.raises(ValueError, match="no value"):
        find(criterion, rows(a=[3, 7], b=[1]))


def test_the_pages_say_what_the_kept_results_do():
    for path, text in page.texts(page.judgements(DOCS)).items():
        assert (DOCS / path).read_text("utf-8") == text, "run: python -m tests.claims --page-only"


def test_the_command_writes_a_verdict_and_its_figure(tmp_path):
    assert main(["masking", "table-2", "--jobs", "1", "--out", str(tmp_path)]) == 0
    text = (tmp_path / "claims.md").read_text("utf-8")
    assert "| holds | 1 |" in text
    assert f"| not run | {len(CLAIMS) - 1} |" in text
    assert "second flashes recognised" in (tmp_path / "claims/masking.svg").read_text("utf-8")
