"""The boxes and models of the preference machines."""

import sim

from .boxes.analysis import PreferenceAnalysis
from .boxes.assemblies import AssemblyNetwork, AssemblyReader
from .boxes.chains import ChainNetwork, ChainReader
from .boxes.cued import Stimulator
from .boxes.ear import Cochlea, InputLayer, Speaker
from .boxes.hobs import TrialHOBS
from .boxes.language import RecurrentNetwork, Speller
from .boxes.matcher import Matcher
from .boxes.pulsed import PulsedLayer
from .boxes.tutor import Tutor
from .models.auditory import Auditory
from .models.auditory_svm import AuditorySVM
from .models.cued import CellAssembly, Synfire
from .models.language import RegularLanguage

BOXES: list[type[sim.Box]] = [
    *(Speaker, Cochlea, InputLayer, PulsedLayer, PreferenceAnalysis, Matcher, Tutor),
    *(Stimulator, AssemblyNetwork, AssemblyReader, ChainNetwork, ChainReader),
    *(Speller, RecurrentNetwork, TrialHOBS),
]
MODELS: list[sim.Model] = [Auditory(), AuditorySVM(), CellAssembly(), Synfire(), RegularLanguage()]
