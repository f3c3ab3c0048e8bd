"""Lines and points. Each becomes a thin parallelogram, so there is only one kind of scan conversion."""

from vrtools.render.clip import clip, projected
from vrtools.render.jit import inline, routine
from vrtools.render.project import emit, snap
from vrtools.render.records import Array, Corner, View

_LIFT = 1.002  # Toward the eye, so that the depth buffer shows a line that lies on a surface.


@inline
def _beside(end: Corner, dx: float, dy: float) -> Corner:
    return snap(end[0] + dx), snap(end[1] + dy), end[2] * _LIFT, end[3]


@routine
def emit_stroke(out: Array, count: int, view: View, ring: Array, key: int, style: int) -> int:
    """Clip the line in `ring`, and emit it one pen wide along whichever axis it crosses least."""
    if clip(view, ring, 2) < 2:
        return count
    a, b = projected(view, ring, 0), projected(view, ring, 1)
    dx, dy, half = b[0] - a[0], b[1] - a[1], view.pen / 2
    steps = max(abs(dx), abs(dy))
    # Half a pen past each end joins the lines of an outline, and makes a square of a point.
    along_x, along_y = (half * dx / steps, half * dy / steps) if steps > 0 else (half, 0.0)
    across_x, across_y = (0.0, half) if abs(dx) >= abs(dy) else (half, 0.0)
    start = _beside(a, -along_x - across_x, -along_y - across_y)
    end = _beside(b, along_x + across_x, along_y + across_y)
    count = emit(
        out, count, view, (start, _beside(a, across_x - along_x, across_y - along_y), end), key, style
    )
    return emit(
        out, count, view, (start, end, _beside(b, along_x - across_x, along_y - across_y)), key, style
    )
