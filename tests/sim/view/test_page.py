"""The live page in a browser, with what it draws held against the trace."""

from contextlib import contextmanager

import numpy as np
import pytest

import sim
from tests.browsing import PLACE, Row, chromium, facts, firefox
from tests.helpers import gaussians, scenario
from tests.serving import served

_DOT = """(dot) => {
    const path = document.querySelector(`.link[data-wire="${dot.dataset.wire}"] .line`);
    const [from, to] = [4, path.getTotalLength() - 6].map((at) => path.getPointAtLength(at));
    const away = ({ x, y }) => Math.hypot(x - dot.cx.baseVal.value, y - dot.cy.baseVal.value);
    return away(from) / (away(from) + away(to));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def settle(page):
    page.locator("body[aria-busy=false]").wait_for()


@contextmanager
def opened(browser, client, view="", width=1400):
    """The page must raise no error, and ask nothing of any other server."""
    page = browser.new_page(viewport={"width": width, "height": 1000})
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: "400" in said.text or errors.append(said.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{client.address}#{view}")
    settle(page)
    yield page
    page.close()
    assert errors == []
    assert all(url.startswith(f"http://127.0.0.1:{client.port}/") for url in requests)


def go(page, time):
    page.fill("#time", time if isinstance(time, str) else sim.format_duration(time))
    page.keyboard.press("Enter")
    settle(page)


def now(page):
    settle(page)
    return sim.parse_duration(page.input_value("#time"))


def assert_ticks_are_the_traces(ticks, run):
    sent = run.trace.events(*ticks.window, wires=["tick-Trap"])["time"].to_numpy() - sim.MS
    assert len(sent) == 5
    assert np.allclose(np.mean(ticks.runs(), axis=1), ticks.x(sent), atol=1)


def test_a_typed_time_shows_what_the_trace_has_there(browser, client, nap):
    (flying,) = nap.trace.sendings("25.1s", "25.2s", wires=["ch"]).to_pylist()
    time = flying["sent"] + 15 * sim.MS
    with opened(browser, client) as page:
        go(page, time)
        assert_ticks_are_the_traces(Row(page.locator(".timeline").first, "Clock", "tick"), nap)
        dream = nap.at(time).wire("trapped+").holding
        assert page.locator("[data-box=Trap] text").last.text_content().endswith(f"row {dream.key}")
        assert page.locator(".dots [data-wire=ch]").evaluate(_DOT) == pytest.approx(0.75, abs=0.03)

        replay = nap.at(time)
        for key, move in ("ArrowRight", replay.step), ("ArrowLeft", replay.back):
            for _ in range(3):
                page.keyboard.press(key)
                move()
            assert now(page) == replay.now
        page.keyboard.press("Space")
        page.locator("#phase").filter(has_not_text=sim.format_duration(replay.now)).wait_for()
        page.keyboard.press("Space")
        assert now(page) > replay.now

        strip = page.locator("#strip").bounding_box()
        page.mouse.click(strip["x"] + strip["width"] / 4, strip["y"] + 30)
        assert now(page) == pytest.approx(nap.trace.history.position.now / 4, rel=0.01)
        go(page, "soon")
        assert "is not a duration" in page.inner_text("#message")


def test_a_decision_shows_its_memories_and_outlasts_a_reload(browser, client, nap):
    why = nap.trace.why_decision()
    time, memories = why.values["time"], why.tables["memories"]
    with opened(browser, client) as page:
        go(page, time - 120 * sim.MS)
        notes = Row(page.locator("#original-lanes .timeline"), "HOBS", "decision")
        notes.canvas.click(position=notes.position(time))
        page.wait_for_url(lambda url: f"at={time}" in url and "selected" in url)
        page.reload()
        assert now(page) == time
        details = page.locator("#details")
        assert sim.parse_duration(facts(details)["at"]) == time
        assert details.locator("td").first.inner_text().startswith(f"row {memories[0]['row']} ")
        heights = details.locator(".bar").evaluate_all(
            "(all) => all.map((bar) => bar.height.baseVal.value)"
        )
        sizes = np.abs([memory["contribution"] for memory in memories])
        assert np.sort(heights) / max(heights) == pytest.approx(
            np.sort(sizes) / max(sizes), abs=1e-4
        )


def test_a_changed_delay_and_a_lesion_are_drawn_beside_the_original(browser, client, nap):
    with opened(browser, client, "at=39950000000") as page:
        page.click("[data-box=Clock]")
        page.get_by_role("button", name="tick-Trap").click()
        settle(page)
        page.select_option("#key", label="delay")
        for value, refused in ("30", True), ("30ms", False):
            page.fill("#value", value)
            page.click("#set")
            settle(page)
            assert page.locator("#message").is_visible() == refused
        page.get_by_role("button", name="Save as a run").wait_for()  # The branch has grown.
        settle(page)
        rows = [Row(timeline, "Trap", "out") for timeline in page.locator(".timeline").all()]
        ends = [[row.time(x) for x, _ in row.runs()] for row in rows]
        assert ends[0][1] == ends[1][1]
        assert ends[1][-1] - ends[0][-1] == pytest.approx(29 * sim.MS, abs=3 * sim.MS)

        page.click("#lesion")
        settle(page)
        page.get_by_role("button", name="Save as a run").wait_for()
        settle(page)
        assert "lost" in page.inner_text("#branch-lanes .legend")
        assert "lost" not in page.inner_text("#original-lanes .legend")
        assert page.locator(".link.silenced").get_attribute("data-wire") == "tick-Trap"
        assert "lesion wire tick-Trap" in page.text_content("#strip")
        page.get_by_role("button", name="Discard").click()
        page.locator("#branch-lanes").wait_for(state="hidden")


def test_on_a_phone_it_fits_and_labels_stay_text(browser):
    labels = ["</script><img src=x onerror=window.hit=1>", "__proto__"]
    data = {"train": (gaussians(8)[0], np.array(labels * 4)), "test": 0}
    phases = [{"do": "imprint", "name": "<b>"}, {"do": "sleep", "for": "1s"}]
    run = sim.load(scenario(phases, data=data, description="<b>bold</b>")).run()
    with served(run) as own, opened(browser, own, "at=1550000000", width=390) as page:
        page.click("[data-box='CQM+']")
        settle(page)
        page.get_by_text("The queue on show").wait_for()
        assert any(label in page.text_content("#details") for label in labels)
        assert page.locator("img, b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        for box in page.locator(".node").all():
            assert 0 <= box.bounding_box()["x"] <= 390 - box.bounding_box()["width"]


def test_firefox_draws_and_steps(client, nap, tmp_path):
    with firefox(tmp_path) as send:

        def settled(expression):
            script = f"""return (async () => {{
                const $ = (query) => document.querySelector(query);
                while ($("body").ariaBusy !== "false") await new Promise(requestAnimationFrame);
                return {expression};
            }})()"""
            return send("ExecuteScript", script=script, args=[], sandbox=None)

        send("Navigate", url=f"{client.address}#at=25050000000")
        place = settled(f"({PLACE})($('.timeline'), ['Clock', 'tick'])")
        assert_ticks_are_the_traces(Row.of(place), nap)
        settled("$('#forward').click()")
        (replay := nap.at("25.05s")).step()
        assert sim.parse_duration(settled("$('#time').value")) == replay.now
        settled("$('[data-box=Integrator]').dispatchEvent(new Event('click'))")
        assert "The running sum" in settled("$('#details').textContent")
        assert settled("$('#message').textContent") == ""
