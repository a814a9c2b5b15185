"""The kinds of array that this package passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Singles = NDArray[np.float32]
"""Single precision, which fits a layer in the processor's cache and doubles its speed."""
