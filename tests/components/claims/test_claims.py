import json
from pathlib import Path

import pytest

import sim
from components.claims import running
from components.claims.statements import CLAIMS, Claim, Criterion
from components.claims.verdicts import Judgement, find
from sim.scenario.catalogue import Catalogue
from tests.helpers import call

PUBLISHED = Path(__file__).parents[3] / "docs" / "claims" / "evidence.md"
SCENARIOS = sorted({claim.scenario for claim in CLAIMS.values()})
CHEAP = ["integral", "masking", "refractory", "prediction-dreams", "synfire", "column-loss"]


def bounded(case, **bounds):
    return [{"says": "error", "metric": "error", "of": {"case": case}, **bounds}]


def judge(kind="tested", **errors):
    criteria = {role: bounded(role, at_most=0.1) for role in ("printed", "repaired")}
    criteria["control"] = bounded("control", at_least=0.5)
    return Judgement(Claim(words="", where="", method="", kind=kind, **criteria), rows(**errors))


def rows(**errors):
    """For each case, its error under each seed."""
    return [
        {"keys": {"case": case, "seed": seed}, "numbers": {"error": error}}
        for case, own in errors.items()
        for seed, error in enumerate(own)
    ]


def test_claims_and_scenarios_match():
    bundled = {name for name in Catalogue.gather().scenarios if name.startswith("claims/")}
    assert bundled == {f"claims/{name}" for name in SCENARIOS}


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_last_point_of_each_scenario_loads(name):
    _, changes = sim.sweep_points(f"claims/{name}")[-1]
    assert sim.load(f"claims/{name}", set=changes).plan().phases


@pytest.mark.parametrize(
    ("kind", "printed", "repaired", "control", "verdict"),
    [
        ("tested", 0.05, 0.3, 0.9, "holds as printed"),
        ("tested", 0.3, 0.05, 0.9, "needs a repair"),
        ("tested", 0.3, 0.3, 0.9, "fails"),
        ("tested", 0.05, 0.05, 0.05, "undecided"),
        ("built in", 0.05, 0.3, 0.9, "by construction"),
        ("built in", 0.3, 0.3, 0.9, "fails"),
        ("ours", 0.05, 0.3, 0.9, "ours, holds"),
        ("ours", 0.3, 0.05, 0.9, "ours, fails"),
    ],
)
def test_the_verdict_follows_from_the_measurements(kind, printed, repaired, control, verdict):
    judged = judge(kind, printed=[printed], repaired=[repaired], control=[control])
    assert (judged.verdict(), judged.narrow) == (verdict, False)


def test_a_verdict_is_narrow_if_its_interval_holds_the_bound():
    judged = judge(printed=[0.05, 0.13], repaired=[1, 1], control=[1, 1])
    assert (judged.verdict(), judged.narrow) == ("holds as printed", True)


@pytest.mark.parametrize(
    ("by", "mean"), [("condition", 9), ("run", 10), ("best", 1), ("median", 2), ("pool", 4)]
)
def test_a_criterion_is_decided_where_it_asks(by, mean):
    criterion = Criterion(says="", metric="error", by=by, at_most=0)
    assert find(criterion, rows(a=[0, 2], b=[8, 10], c=[2, 2])).spread.mean == mean


def test_reaching_counts_runs():
    criterion = Criterion(says="", metric="error", reaching=2)
    assert find(criterion, rows(a=[0, 2, 9, 9])).spread.mean == 0.75


def test_differences_are_taken_seed_by_seed_and_a_missing_value_is_no_pass():
    criterion = Criterion(says="", metric="error", of={"case": "a"}, minus_of={"case": "b"})
    spread = find(criterion, rows(a=[3, 7], b=[1, 5])).spread
    assert (spread.mean, spread.sd) == (2, 0)
    with pytest.raises(sim.InputError, match="has no error"):
        find(criterion, rows(a=[3, 7], b=[1, None]))


def test_cheap_claims_run_again_to_their_published_verdicts(capsys, tmp_path):
    options = "--jobs", 1, "--out", tmp_path, "--json"
    assert call(capsys, "claims", *CHEAP[1:], "table-2", *options)[0] == 0
    assert call(capsys, "claims", CHEAP[0], *options)[0] == 0
    told = json.loads(call(capsys, "claims", "--page-only", *options)[1])
    assert {name for name in told if told[name]["verdict"] != "not run"} == {*CHEAP}
    for name in CHEAP:
        line = f"{CLAIMS[name].words} **{told[name]['verdict'].capitalize()}.**"
        assert line in PUBLISHED.read_text("utf-8")
        assert line in (tmp_path / "claims" / "evidence.md").read_text("utf-8")
    assert "columns lesioned" in (tmp_path / "claims" / "column-loss.svg").read_text("utf-8")


def test_the_command_is_offered_and_lists_the_claims(capsys):
    assert "Test the papers' claims" in call(capsys, "--help")[1]
    listed = call(capsys, "claims", "--list")[1].splitlines()
    assert [line.split()[0] for line in listed] == [*CLAIMS]


@pytest.mark.parametrize(
    ("words", "file", "problem"),
    [
        (["maskin"], "notes.md", "masking"),
        (["table-2", "--speech", "nowhere"], "notes.md", "nowhere"),
        (["masking"], "claims.md", "not written by this command"),
        (["masking"], "claims/results.jsonl", "no results of"),
    ],
)
def test_bad_input_is_refused_before_any_run(capsys, tmp_path, monkeypatch, words, file, problem):
    monkeypatch.delattr(running.Point, "run")
    (tmp_path / "claims").mkdir()
    (tmp_path / file).write_text("My notes.")
    status, _, errors = call(capsys, "claims", *words, "--out", tmp_path)
    assert (status, (tmp_path / file).read_text()) == (2, "My notes.")
    assert problem in errors
