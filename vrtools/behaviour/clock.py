"""Simulated time, which is counted in whole ticks so that every run repeats exactly."""

TICKS_A_SECOND = 180  # REND386's timer.
STEP_TICKS = 3  # Scripts, figures and the walking viewer move once a step.
STEP_SECONDS = STEP_TICKS / TICKS_A_SECOND


def ticks_in(seconds: float) -> int:
    """The nearest whole number of ticks."""
    return int(seconds * TICKS_A_SECOND + 0.5 + 1e-6)
