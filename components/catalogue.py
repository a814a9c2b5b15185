"""What this package hands the simulator: its boxes, its models and its bundled files.

They are named rather than imported, so that a command loads only the family that it needs.
"""

from pathlib import Path

import sim

_BOXES = """
    world.sensors:Sensors  world.electrode:Electrode
    queuing.clock:Clock  queuing.switch:Switch  queuing.trap:Trap  queuing.cqm:CQM
    queuing.kernel:Kernel  queuing.integrator:Integrator  queuing.bias:Bias
    queuing.hobs:ClockedHOBS
    thalamus.rm:RM  thalamus.om:OM  thalamus.cl:CL  thalamus.relay:Relay  thalamus.rhythm:Rhythm
    thalamus.hobs:BurstingHOBS  thalamus.columns:Columns  thalamus.sheet_cl:SheetCL
    thalamus.relay_cells:RelayCells  thalamus.population:ReticularCells
    thalamus.modulator:Modulator  thalamus.slow_synapses:SlowSynapses
    claims.unlatched:UnlatchedCells
    preference.boxes.ear:Speaker  preference.boxes.ear:Cochlea  preference.boxes.ear:InputLayer
    preference.boxes.pulsed:PulsedLayer  preference.boxes.analysis:PreferenceAnalysis
    preference.boxes.matcher:Matcher  preference.boxes.tutor:Tutor
    preference.boxes.stimulator:Stimulator
    preference.boxes.assemblies:AssemblyNetwork  preference.boxes.assemblies:AssemblyReader
    preference.boxes.chains:ChainNetwork  preference.boxes.chains:ChainReader
    preference.boxes.language:Speller  preference.boxes.language:RecurrentNetwork
    preference.boxes.hobs:TrialHOBS
"""
_MODELS = {
    "svm": "recognition.model:Recognition",
    "auditory": "preference.models.auditory:Auditory",
    "auditory-svm": "preference.models.auditory_svm:AuditorySVM",
    "cell-assembly": "preference.models.cued:CellAssembly",
    "synfire": "preference.models.cued:Synfire",
    "language": "preference.models.language:RegularLanguage",
}
_PATHS = [f"components.{box}" for box in _BOXES.split()]
sim.trust(_PATHS)  # The tests run a copy of each on sealed messages.
PACKAGE = sim.Package(
    {path.partition(":")[2]: path for path in _PATHS},
    {name: f"components.{model}" for name, model in _MODELS.items()},
    Path(__file__).parents[1] / "scenarios",
)
