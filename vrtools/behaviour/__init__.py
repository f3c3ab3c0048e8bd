"""What makes a world move: the clock, state machines, scripts, collisions and figures."""
