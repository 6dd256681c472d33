"""Names for the kinds of value that the library passes around."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike as ArrayLike
from numpy.typing import NDArray
from scipy import sparse

if TYPE_CHECKING:
    from pandas import DataFrame

Array: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = float | Array  # one number or many, following the input
Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[np.intp]

# Tables, rows by features: as formulas take them, with their column names, and as users give them.
Matrix: TypeAlias = np.ndarray | sparse.csr_array
Frame: TypeAlias = "DataFrame"
Cells: TypeAlias = "Matrix | Frame"
TableLike: TypeAlias = "ArrayLike | sparse.sparray | Frame"

Label: TypeAlias = Any  # a whole number or a string, of one kind throughout
Distribution: TypeAlias = Any  # a frozen SciPy distribution, whose class is not public
Seed: TypeAlias = int | np.random.Generator | None
Size: TypeAlias = int | tuple[int, ...] | None
