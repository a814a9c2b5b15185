"""What this package hands the simulator: its boxes, its models and its bundled files."""

from pathlib import Path

import sim
from components.preference import catalogue as preference
from components.queuing.bias import Bias
from components.queuing.clock import Clock
from components.queuing.cqm import CQM
from components.queuing.hobs import ClockedHOBS
from components.queuing.integrator import Integrator
from components.queuing.kernel import Kernel
from components.queuing.switch import Switch
from components.queuing.trap import Trap
from components.recognition.model import Recognition
from components.thalamus.cl import CL
from components.thalamus.hobs import BurstingHOBS
from components.thalamus.om import OM
from components.thalamus.relay import Relay
from components.thalamus.rhythm import Rhythm
from components.thalamus.rm import RM
from components.world.electrode import Electrode
from components.world.sensors import Sensors

BOXES: list[type[sim.Box]] = [
    *(Sensors, Electrode),
    *(Clock, Switch, Trap, CQM, Kernel, Integrator, Bias, ClockedHOBS),
    *(RM, OM, CL, Relay, Rhythm, BurstingHOBS),
    *preference.BOXES,
]
MODELS: list[sim.Model] = [
    Recognition(),
    *preference.MODELS,
]
PACKAGE = sim.Package(
    {box.__name__: box for box in BOXES}, MODELS, Path(__file__).parents[1] / "scenarios"
)
