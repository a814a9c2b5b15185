"""The `[data]` section of a scenario: tables as people save them, made ready for learning."""

from components.data.dataset import Dataset, load
from components.data.settings import Data

__all__ = ["Data", "Dataset", "load"]
