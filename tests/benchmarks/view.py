"""The live page over an 8 h night at 200 patterns: jumps, steps and the server's memory.

Chromium types each time and presses each key. The clock stops when the page has drawn every answer.
"""

import subprocess
from pathlib import Path

import numpy as np

import sim
from tests.benchmarks.tools import NEUROSVM, heading, row, scenario, write_table
from tests.browsing import chromium

_TIMED = """async ([id, value]) => {
    const began = performance.now(), element = document.getElementById(id);
    element.value = value;
    if (value) element.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    else element.click();
    const wait = (done) => new MutationObserver(() => document.body.ariaBusy === "false" && done());
    await new Promise((done) => wait(done).observe(document.body, { attributes: true }));
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""


def _megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) // 1024


def main(folder, night="8h", jumps=100):
    phases = [{"do": "imprint"}, {"do": "sleep", "for": night}]
    run = sim.load(scenario(write_table(folder, 200), phases)).run(folder / "night", report=False)
    times = np.random.default_rng(0).integers(30 * sim.SECOND, sim.parse_duration(night), jumps)
    command = [NEUROSVM, "view", run.path, "--no-browser"]
    with chromium() as browser, subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(server.stdout.readline().decode().strip())
            page.click("[data-box='CQM+']")
            page.locator("body[aria-busy=false]").wait_for()
            taken, memory = {"jump": [], "forward": [], "back": []}, []
            for time in times.tolist():
                taken["jump"].append(page.evaluate(_TIMED, ["time", sim.format_duration(time)]))
                for way in "forward", "back", "back":
                    taken[way].append(page.evaluate(_TIMED, [way, ""]))
                memory.append(_megabytes(server))
            page.evaluate(_TIMED, ["time", "4min59.99s"])
            page.wait_for_timeout(1500)
            taken["over a checkpoint"] = [
                page.evaluate(_TIMED, [way, ""]) for way in ["forward"] * 10 + ["back"] * 10
            ]
        finally:
            server.terminate()
    heading("with a CQM selected", "times", "median", "longest", "limit")
    for name, each in taken.items():
        limit = 1000 if name == "jump" else 100
        row(name, len(each), f"{np.median(each):.0f} ms", f"{max(each):.0f} ms", f"{limit} ms")
    heading("jumps", "the server's memory")
    for count in jumps // 10, jumps // 2, jumps:
        row(count, f"{memory[count - 1]} MB")
