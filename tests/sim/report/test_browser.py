"""The page in headless Chromium."""

from contextlib import contextmanager

import numpy as np
import pytest

import sim
from tests.browsing import Row, chromium, facts
from tests.sweeps import write_study

DRAWN = "() => !document.querySelector('figure:not([data-drawn]) .chart')"
TEXTS = """(name) => {
    const whole = (text) => (Array.isArray(text) ? text.join(" ") : text);
    const walk = (item) => [whole(item.text) ?? [], (item.items ?? []).map(walk)];
    const view = document.getElementById(name).embedded.view;
    return walk(view.scenegraph().root).flat(Infinity);
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def opened(browser, path, width=1200, **options):
    """The page, drawn. It must stay silent and ask for nothing but itself."""
    page = browser.new_page(viewport={"width": width, "height": 1000}, **options)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function(DRAWN)
    yield page
    page.close()
    assert complaints == []
    assert requests == [path.as_uri()]


def test_a_night_is_drawn_as_traced_zoomed_and_followed(browser, night):
    with opened(browser, night.path / "report.html") as page:
        ids = page.locator("figure").evaluate_all("(all) => all.map((each) => each.id)")
        assert ids == list(night.figures)
        assert page.locator(".chart > .marks").count() == len(ids) - 2
        assert page.locator("#wiring svg").is_visible()

        timeline = page.locator(".timeline")
        ticks, bars = Row(timeline, "Clock", "tick"), Row(timeline, "Trap", "out")
        traced = night.trace.events(*ticks.window, wires=["tick-Trap", "trapped+"]).to_pandas()
        traced["sent"] = traced["time"] - sim.MS
        beats, dreams = (traced.query(f"wire == '{name}'") for name in ("tick-Trap", "trapped+"))
        assert np.allclose(np.mean(ticks.runs(), axis=1), ticks.x(beats["sent"]), atol=1)
        assert min(right - left for left, right in ticks.runs()) >= 2
        dreams = dreams.query("key >= 0")
        assert bars.runs()[0][0] == pytest.approx(bars.x(dreams["sent"].iloc[0]), abs=1)
        assert [label.split()[3] for label in bars.labels] == list(map(str, dreams["key"]))

        dream = dreams.iloc[0]
        bars.canvas.click(position=bars.position(dream["sent"], aside=30))
        page.mouse.move(0, 0)
        kept = facts(timeline.locator(".kept"))
        assert sim.parse_duration(kept["sent"]) == dream["sent"]
        assert (kept["lasts"], kept["→ Kernel+"]) == ("100 ms", "after 1 ms, on trapped+")

        bars.canvas.hover()
        scrolled = page.evaluate("scrollY")
        page.mouse.wheel(0, 60)
        page.wait_for_function(f"scrollY > {scrolled}")
        assert Row(timeline, "Trap", "out").window == bars.window
        page.keyboard.down("Control")
        page.mouse.wheel(0, -100)
        span = "(([a, b]) => b - a)(document.querySelector('.timeline').timeline.window)"
        page.wait_for_function(f"{span} === 250e6")

        page.get_by_role("button", name="imprint").click()
        assert page.evaluate(span) == 500e6
        assert Row(timeline, "Sensors", "out").labels[1].startswith("sensed · row 1")


def test_on_a_phone_a_tap_near_a_stroke_keeps_its_values_in_sight(browser, spiking):
    with opened(browser, spiking.report(), width=390, has_touch=True) as page:
        assert {"burst", "tonic"} <= set(page.evaluate(TEXTS, "spikes"))
        timeline = page.locator(".timeline")
        page.locator("#timeline").get_by_role("button", name="test").click()
        sums = Row(timeline, "CL", "out")
        first = spiking.trace.sendings(*sums.window, boxes=["CL"]).to_pandas()
        first = first.query("box == 'CL' and event == 'out'").iloc[0]
        sums.canvas.tap(position=sums.position(first["sent"], aside=-10))
        card = timeline.locator(".kept")
        assert sim.parse_duration(facts(card)["sent"]) == first["sent"]
        assert facts(card)["sum"].endswith("s")
        assert card.bounding_box()["x"] + card.bounding_box()["width"] <= 390
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert {"burst", "refractory"} <= set(timeline.locator(".legend span").all_inner_texts())


def test_labels_and_names_stay_text(browser, awkward, awkward_labels):
    with opened(browser, awkward.path / "report.html") as page:
        for figure, count in ("confusion", 4), ("boundary", 4), ("weights", 2):
            shown = {str(text).rstrip("\u200b") for text in page.evaluate(TEXTS, figure)}
            assert len(set(awkward_labels) & shown) == count
        assert page.locator("#confusion button").inner_text() == "<!--<script>"
        assert "<b>bold</b> {{ 1 + 1 }}" in page.locator("header").inner_text()
        assert page.locator("img, b").count() == 0
        assert page.evaluate("window.hit") is None


def test_every_kind_of_figure_of_a_sweep_is_drawn(browser, tmp_path):
    vary = {"model.nu": [0.15, 0.35], "model.gamma": [0.5, 1]}
    done = sim.sweep(write_study(tmp_path), vary=vary, seeds=2, out=tmp_path / "out", jobs=1)
    with opened(browser, done.path / "report.html") as page:
        assert page.locator("figure").count() == len(done.figures)
        assert {"0.15", "0.35"} <= set(page.evaluate(TEXTS, "accuracy-2"))
        assert "reaction time (ms)" in page.evaluate(TEXTS, "reaction-times")
