"""Headless browsers, and ways to read a timeline off its canvas."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
FLAGS += ["--disable-background-networking", "--disable-component-update"]
PLACE = """(element, [box, name]) => {
    const { layout, window } = element.timeline;
    const { top, hits } = layout.rows.find(({ row }) => row.box === box && row.name === name);
    const canvas = element.querySelector("canvas"), { left, right } = layout;
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const line = copy.getImageData(left, top + 4, right - left, 1).data;
    const opacity = [...line.filter((_, place) => place % 4 === 3)];
    const tints = opacity.map((_, x) => [...line.slice(4 * x, 4 * x + 3)]);
    const inked = tints.map((rgb, x) => opacity[x] > 100 && Math.min(...rgb) < 205);
    return { left, right, top, window, inked, labels: hits.map((hit) => hit.label ?? "") };
}"""


@contextmanager
def chromium():
    """Playwright allows one at a time in a process, so a module holds it and no longer."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@contextmanager
def firefox(profile):
    """A function that sends a Marionette command. Playwright drives only its own Firefox."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no Firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()) and time.monotonic() < deadline:
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link:
                replies = link.makefile("rb")

                def reply():
                    return json.loads(
                        replies.read(int(b"".join(iter(lambda: replies.read(1), b":"))))
                    )

                def send(name, **parameters):
                    text = json.dumps([0, 0, f"WebDriver:{name}", parameters])
                    link.sendall(f"{len(text)}:{text}".encode())
                    *_, error, result = reply()
                    assert not error, error
                    return result.get("value")

                reply()
                send("NewSession")
                yield send
        finally:
            process.terminate()


class Row:
    """One row of a timeline as it is now drawn."""

    def __init__(self, timeline, box, name):
        self.canvas = timeline.locator("canvas")
        vars(self).update(timeline.evaluate(PLACE, [box, name]))

    @classmethod
    def of(cls, place):
        """From what `PLACE` gave in another browser."""
        vars(row := cls.__new__(cls)).update(place)
        return row

    def x(self, time):
        """In pixels from the start of the axis."""
        since, until = self.window
        return (time - since) / (until - since) * (self.right - self.left)

    def time(self, x):
        since, until = self.window
        return since + (until - since) * x / (self.right - self.left)

    def position(self, time, aside=0):
        return {"x": self.left + self.x(time) + aside, "y": self.top + 10}

    def runs(self):
        """The first and last pixel of each stretch of ink."""
        edges = [x for x, (a, b) in enumerate(zip([0, *self.inked], [*self.inked, 0])) if a != b]  # noqa: B905
        return list(zip(edges[::2], edges[1::2], strict=True))


def facts(card):
    terms, values = (card.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(terms, values, strict=True))
