"""The loop of relay and reticular cells stated in Brian2, as an independent judge.

    python brian2_cells.py LOOP.npz

`brian2_thalamus.py` writes that file and runs this script in an environment that has Brian2. The
file holds each population's constants (times in nanoseconds) and steady currents, and the drive
of each dream in turn. Brian2 finds its own volleys, and takes the next dream at each. Printed as
JSON are each cell's spike count and the least time that the compiled simulation took.
"""

import json
import sys
import tempfile

import numpy as np

CELL = """
opened = g_t * h * int(v > -60) : 1
dv/dt = (steady + drive - 0.035 * (v + 65) - opened * (v - 120)
         - g_e * v - g_i * (v + 85)) / (2 * ms) : 1
dh/dt = int(v <= -60) * (1 - h) / (100 * ms) - int(v > -60) * h / (20 * ms) : 1
steady : 1 (constant)
drive : 1
g_e : 1 (linked)
g_i : 1 (linked)
"""
# One copy of the two conductances serves a whole population, as it does in neurosvm.
SYNAPSES = """
g_e : 1
g_i : 1
"""
LATCH = """
dream += int(t - last >= 29.95 * ms)
last = t
"""


def simulate(given, folder):
    import brian2 as b

    b.set_device("cpp_standalone", directory=folder)
    b.defaultclock.dt = step = given["step"] * 1e-9 * b.second
    network, cells, synapses, counts = b.Network(), {}, {}, {}
    for name in "RM", "Rhythm":
        own = {key: given[f"{name}.{key}"] for key in ("g_t", "tau_e", "tau_i", "v", "steady")}
        keeps = {f"keeps_{kind}": np.exp(-given["step"] / own[f"tau_{kind}"]) for kind in "ei"}
        synapses[name] = b.NeuronGroup(1, SYNAPSES, namespace=keeps)
        synapses[name].run_regularly("g_e *= keeps_e; g_i *= keeps_i", when="after_groups")
        cells[name] = group = b.NeuronGroup(
            len(own["v"]),
            CELL,
            threshold="v > -35",
            reset="v = -50",
            method="euler",
            namespace={"g_t": float(own["g_t"])},
        )
        group.v, group.h, group.steady = own["v"], own["v"] <= -60, own["steady"]
        group.g_e, group.g_i = (b.linked_var(synapses[name], key) for key in ("g_e", "g_i"))
        counts[name] = b.SpikeMonitor(group)
        network.add(synapses[name], group, counts[name])

    # What Brian2 delivers at the end of a step acts from the next, when our spike is stamped.
    delay = given["delay"] * 1e-9 * b.second
    for source, target, kind in (
        ("RM", "Rhythm", "e"),
        ("Rhythm", "RM", "i"),
        ("Rhythm",) * 2 + ("i",),
    ):
        weight = given[f"{target}.g_{kind}"] / len(cells[source])
        on_pre = f"g_{kind}_post += {weight}"
        link = b.Synapses(cells[source], synapses[target], on_pre=on_pre, delay=delay)
        link.connect()
        network.add(link)

    state = "dream : integer\nshown : integer\nlast : second"
    latch = b.NeuronGroup(1, state, threshold="dream != shown", reset="shown = dream")
    latch.last = -1 * b.second
    volleys = b.Synapses(cells["Rhythm"], latch, on_pre=LATCH, delay=delay - step)
    volleys.connect()
    dreams = b.TimedArray(given["dreams"], dt=b.second)
    on_pre = "drive_post = dreams((dream_pre - 0.5) * second, j)"
    cortex = b.Synapses(latch, cells["RM"], on_pre=on_pre, namespace={"dreams": dreams})
    cortex.connect()
    network.add(latch, volleys, cortex)

    network.run(given["until"] * 1e-9 * b.second, namespace={})
    seconds = []
    for _ in range(5):
        b.device.run(with_output=False)
        seconds.append(b.device._last_run_time)
    return {name: each.count[:].tolist() for name, each in counts.items()} | {
        "seconds": min(seconds)
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(simulate(np.load(sys.argv[1]), scratch)))
