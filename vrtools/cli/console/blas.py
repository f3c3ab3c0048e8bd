"""numpy's library of linear algebra, set for the small matrices that vrtools has."""

import os


def use_one_blas_thread() -> None:
    """Its other threads would only spin, from the import on. This must come before numpy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
