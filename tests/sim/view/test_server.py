"""The server's guards, and its answers held against the Python interface."""

import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.view import questions
from sim.view.server import listen
from sim.view.session import Session
from tests.helpers import call, scenario
from tests.serving import Client, RefusedError, served

NOW = 15 * sim.SECOND + 50 * sim.MS


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_wants_the_token_and_its_own_host_and_origin(client):
    page, question = f"/?token={client.token}", f"/{client.token}/ask/outline"
    own = f"localhost:{client.port}"
    assert client.request(page)[0] == 200
    assert client.request(question, "{}", Host=own, Origin=f"http://{own}")[0] == 200
    for path in "/", "/?token=", "/?token=%C3%A9", f"{page}x", "/x/app.js", "/app.js":
        assert client.request(path)[0] == 403
    assert client.request("/x/ask/outline", "{}")[0] == 403
    assert client.request(page, Host=f"other.test:{client.port}")[0] == 403
    for origin in "http://other.test", "null", f"http://127.0.0.1:{client.port + 1}":
        assert client.request(question, "{}", Origin=origin)[0] == 403


def test_it_listens_on_loopback_and_serves_only_its_page(client):
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"
    assert client.request(f"/{client.token}/app.js")[0] == 200
    for name in "run.json", "../server.py", "..%2Fserver.py", "page.html":
        assert client.request(f"/{client.token}/{name}")[0] == 404


@pytest.mark.parametrize(
    ("name", "question", "message"),
    [
        ("moment", {"at": 0, "typed": "5"}, "has no unit"),
        ("moment", {"at": 0, "typed": "5h"}, "reaches only to"),
        ("moment", {"at": -1}, "at"),
        ("details", {"at": 0, "box": "Trapp"}, "Trap"),
        ("details", {"at": 0, "wire": "nerve"}, 'no wire "nerve"'),
        ("mark", {"box": "Trap", "row": "out", "sent": 1, "key": 0}, "no such entry"),
        ("shell", {}, "no such question"),
        *(
            ("outline", {"changes": [{"at": NOW, "do": "set", "key": key, "value": value}]}, text)
            for key, value, text in [
                ("wires.ch.delay", "4", "has no unit"),
                ("wires.ch.delay", " ", "no value"),
                ("data.train", "other.csv", "only settings can change"),
                ("model.rule", "os:getcwd", "rule"),
            ]
        ),
    ],
)
def test_bad_input_is_answered_with_its_cause(client, name, question, message):
    with pytest.raises(RefusedError, match=message):
        client.ask(name, **question)


def test_a_question_that_is_too_long_or_not_json_is_refused(client):
    for body in "{", "[" * 5_000, " " * 100_001 + "{}":
        assert client.request(f"/{client.token}/ask/outline", body)[0] == 400


def test_steps_go_through_the_simulators_instants_and_back_across_a_checkpoint(client, nap):
    replay, instants = nap.at("9.95s"), []
    while replay.now < 10.11 * sim.SECOND:
        replay.step()
        instants.append(replay.now)
    forward = [client.ask("moment", at=at, step=1)["now"] for at in instants[:-1]]
    back = [client.ask("moment", at=at, step=-1)["now"] for at in instants[1:]]
    assert (forward, back) == (instants[1:], instants[:-1])
    assert client.ask("moment", at=0, step=-1)["now"] == 0


def test_the_pictures_are_the_state_and_the_sum_that_was_sent(client, nap):
    queue, weights = client.ask("details", at=NOW, box="CQM+")["pictures"]
    alpha = nap.states(NOW + 1)["CQM+"]["store"].weights[0, 1].alpha
    assert weights["series"][0]["y"] == alpha.tolist()
    assert queue["series"][0]["widths"] == pytest.approx(
        100 * np.sort(alpha[alpha > 0])[::-1] / alpha.sum(), abs=1e-3
    )
    (ramp,) = client.ask("details", at=NOW, box="Integrator")["pictures"]
    sent = nap.trace.events(NOW, NOW + 100 * sim.MS, wires=["ch"])["value"].to_pylist()
    assert [ramp["series"][-1]["y"][-1] / 1000] == pytest.approx(sent)


def test_a_dream_shows_the_pushes_that_its_memory_accounts_for(client, nap):
    traced = nap.trace.sendings(NOW, NOW + 100 * sim.MS, wires=["trapped+"]).to_pylist()[0]
    found = client.ask("mark", box="Trap", row="out", sent=traced["sent"], key=traced["key"])
    assert found["causes"][0]["box"] == "Switch"
    largest = found["tables"]["The largest"][0]
    row = int(largest["memory"].split()[1])
    why = nap.trace.why_weight(row, traced["sent"] + 50 * sim.MS, traced["sent"] + 250 * sim.MS)
    (dream,) = (each for each in why.tables["dreams"] if each["row"] == traced["key"])
    assert (dream["times"], dream["push"]) == (1, pytest.approx(largest["push"]))
    assert why.tables["alpha"][0]["before"] == largest["α before"]


def test_a_long_window_has_every_decision(client, nap):
    lanes = client.ask("window", since=0, until=nap.trace.history.position.now)
    rows = {row["name"]: row for box in lanes["boxes"] for row in box["rows"]}
    made = nap.trace.past().records("decisions", 0, nap.trace.history.stop)
    assert lanes["coarse"]
    assert rows["decisions"]["marks"]["sent"] == [each["time"] for each in made]


def test_a_branch_is_saved_as_python_makes_it_and_the_run_is_left_alone(client, nap):
    before = contents(nap.path)
    changes = [
        {"at": 30 * sim.SECOND, "do": "lesion", "key": "wire", "value": "feedback+"},
        {"at": NOW, "do": "set", "key": "wires.K-.delay", "value": "3ms"},
    ]
    outline = client.finished(changes=changes)
    assert [time for time, _ in outline["changes"]] == [NOW, 30 * sim.SECOND]
    for name in "nap", "../nap", "nap/inside", ".", " ":
        with pytest.raises(RefusedError):
            client.ask("save", changes=changes, name=name)
    saved = sim.open_run(client.ask("save", changes=changes, name=outline["saveAs"]))
    by_hand = nap.branch(NOW)
    by_hand.set({"wires.K-.delay": "3ms"})
    by_hand.advance(to="30s")
    by_hand.lesion(wire="feedback+")
    assert saved.summary["fingerprint"] == by_hand.finish().summary["fingerprint"]
    assert saved.summary["fingerprint"] != nap.summary["fingerprint"]
    assert saved.path == nap.path.with_name("nap-branch")
    assert (saved.path / "report.html").exists()
    assert contents(nap.path) == before


def test_a_scenario_that_is_started_ends_as_its_run_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with served(sim.load("three-patterns")) as own:
        saved = sim.open_run(own.ask("save", name=own.finished()["saveAs"]))
    assert saved.path == Path("runs/three-patterns")
    assert saved.summary["fingerprint"] == sim.load("three-patterns").run().summary["fingerprint"]


@pytest.mark.parametrize("wiring", ["thalamus", "thalamus-columns", "thalamus-cqm"])
def test_every_box_and_row_of_a_bank_can_be_asked_about(wiring):
    phases = [{"do": "imprint"}, {"do": "sleep", "for": "3s"}, {"do": "test", "on": "train"}]
    data = {"train": "builtin:wine", "rows": 9, "test": 0}
    run = sim.load(scenario(phases, wiring=wiring, data=data)).run()
    now = run.trace.history.phase("sleep")[0] + 550 * sim.MS
    with closing(Session(run, sim.Run)) as session:
        nodes = questions.answer(session, "about", {})["wiring"]["nodes"]
        assert sorted(box for node in nodes for box in node["boxes"]) == sorted(run.plan().wiring)
        assert len({(node["column"], node["row"]) for node in nodes}) == len(nodes)
        asked = [{"at": now, "box": node["boxes"][0]} for node in nodes]
        pictures = [p for q in asked for p in questions.answer(session, "details", q)["pictures"]]
        assert any(picture.title.startswith("Weights") for picture in pictures)


def test_the_command_prints_its_address_and_leaves_nothing_behind(nap, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [Path(sys.executable).with_name("neurosvm"), "view", nap.path, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert Client(process.stdout.readline().strip()).ask("about")["name"] == "nap"
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
    assert not list(tmp_path.iterdir())


def test_the_command_names_what_is_wrong(capsys, nap, client, tmp_path):
    for words, message in [
        ([nap.path, "--port", client.port], "cannot be used"),
        ([nap.path, "--seed", 1], "are for a scenario"),
        ([tmp_path], "not a run folder"),
        (["nihgt"], "night"),
    ]:
        status, _, error = call(capsys, "view", *words, "--no-browser")
        assert (status, message in error) == (2, True)
