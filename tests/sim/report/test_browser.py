"""The page in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest

import sim
from tests.sweeps import write_study

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
FLAGS += ["--disable-background-networking", "--disable-component-update"]
DRAWN = "() => !document.querySelector('figure:not([data-drawn]) .chart')"
VIEW = "document.querySelector('#timeline').embedded.view"
TEXTS = """(name) => {
    const whole = (text) => (Array.isArray(text) ? text.join(" ") : text);
    const walk = (item) => [whole(item.text) ?? [], (item.items ?? []).map(walk)];
    const view = document.getElementById(name).embedded.view;
    return walk(view.scenegraph().root).flat(Infinity);
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@contextmanager
def opened(browser, path):
    """The page, drawn. It must stay silent and ask for nothing but itself."""
    page, complaints, requests = browser.new_page(viewport={"width": 1200, "height": 1000}), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function(DRAWN)
    yield page
    page.close()
    assert complaints == []
    assert requests == [path.as_uri()]


def point_at(page, time, row, rows):
    """Move the mouse to a time in a row of the timeline."""
    page.locator("#timeline").scroll_into_view_if_needed()
    corner = page.locator("#timeline .chart > .marks").bounding_box()
    x, y = page.evaluate(
        f"((v) => [v.origin()[0] + v.padding().left + v.scale('x')({time}), "
        f"v.origin()[1] + v.padding().top + v.height() * {(row + 0.5) / rows}])({VIEW})"
    )
    page.mouse.move(corner["x"] + x, corner["y"] + y)


def test_a_night_is_drawn_zoomed_and_followed(browser, night):
    with opened(browser, night.path / "report.html") as page:
        ids = page.locator("figure").evaluate_all("(all) => all.map((each) => each.id)")
        assert ids == list(night.figures)
        assert page.locator(".chart > .marks").count() == len(ids) - 1
        assert page.locator("#wiring svg").is_visible()
        assert any(text.startswith("dream") for text in map(str, page.evaluate(TEXTS, "timeline")))

        table = night.figures["timeline"].view().table()
        row = table["row"][table["box"].index("Trap")]
        point_at(page, 350, row, max(table["row"]) + 1)
        page.wait_for_function(f"() => ({TEXTS})('timeline').includes('trapped+ → Kernel+')")

        span = f"((d) => d[1] - d[0])({VIEW}.scale('x').domain())"
        assert page.evaluate(span) >= 500
        page.mouse.wheel(0, -1000)
        page.wait_for_function(f"() => {span} < 300")

        page.get_by_role("button", name="imprint").click()
        page.wait_for_function(f"() => ({TEXTS})('timeline').includes('sensed 1')")
        assert page.evaluate(span) >= 500


def test_spikes_and_bursts_are_drawn(browser, spiking):
    with opened(browser, spiking.report()) as page:
        assert {"burst", "tonic"} <= set(page.evaluate(TEXTS, "spikes"))
        assert {"burst: dream", "refractory"} <= set(page.evaluate(TEXTS, "timeline"))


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
