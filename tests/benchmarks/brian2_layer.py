"""The auditory layer stated in Brian2, as an independent judge of its spikes and its speed.

Brian2 needs an older NumPy than this project, so this script runs in an environment of its own:

    python brian2_layer.py LAYER.npz

`brian2_speed.py` makes that environment and runs it.
The file holds a layer's constants (times in nanoseconds), `inputs` and `weights`, and one
utterance: `times`, `units`, `amplitudes`, `decays` and `until`. Printed as JSON are each neuron's
spike count and the least time that the compiled simulation took, without building or loading.
"""

import json
import sys
import tempfile

import numpy as np

EQUATIONS = """
dv/dt = (-v + I + s) / tau_m : 1 (unless refractory)
ds/dt = -s / tau_s : 1
I : 1
fade : 1 (constant)
"""


def simulate(given, folder):
    import brian2 as b

    def time(name):
        return given[name] * 1e-9 * b.second

    b.set_device("cpp_standalone", directory=folder)
    b.defaultclock.dt = time("step")
    constants = {"tau_m": time("tau_m"), "tau_s": time("tau_s")}
    units, size = given["inputs"].shape
    layer = b.NeuronGroup(
        size,
        EQUATIONS,
        threshold="v > 1",
        reset="v = 0",
        refractory=time("refractory"),
        method="exponential_euler",
    )
    by_unit = np.argsort(given["units"])
    source = given["inputs"].argmax(axis=0)
    # As an equation this would cost Brian2 an exponential for each neuron in each step.
    layer.fade = np.exp(-given["step"] / given["decays"][by_unit][source])
    layer.run_regularly("I *= fade", when="after_groups")

    events = b.SpikeGeneratorGroup(units, given["units"], time("times"), when="start")
    feed = b.Synapses(events, layer, "amplitude : 1", on_pre="I_post = amplitude")
    unit, fed = np.nonzero(given["inputs"])
    feed.connect(i=unit, j=fed)
    feed.amplitude = given["gain"] * given["amplitudes"][by_unit][unit]
    feed.pre.when = "before_groups"

    links = b.Synapses(layer, layer, "w : 1", on_pre="s_post += w", delay=time("delay"))
    senders, targets = np.nonzero(given["weights"])
    links.connect(i=senders, j=targets)
    kick = given["coupling"] * given["tau_m"] / given["tau_s"]
    links.w = kick * given["weights"][senders, targets]

    spikes = b.SpikeMonitor(layer)
    b.run(time("until"), namespace=constants)
    seconds = []
    for _ in range(10):
        b.device.run(with_output=False)
        seconds.append(b.device._last_run_time)
    return {"counts": spikes.count[:].tolist(), "seconds": min(seconds)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(simulate(np.load(sys.argv[1]), scratch)))
