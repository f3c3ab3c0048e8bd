"""Having the C library keep the memory of temporary arrays for the next ones."""

from functools import cache

import numpy as np

_LARGEST_KEPT = 8 << 20  # Bytes. The arrays of a batch are smaller.


@cache
def keep_scratch_memory() -> None:
    """Spare work that is done in batches a page fault for each 4 KB of each temporary array.

    glibc gives freed blocks back to the system, unless it has seen a larger one freed. This one is never
    touched, so it costs nothing.
    """
    np.empty(_LARGEST_KEPT, np.uint8)
