"""The pipeline, top to bottom. A picture is two kernel calls, each shared between the threads.

draw_geometry   for each object: cull, choose the level of detail
                  for each cluster: cull, transform, project, remove back faces
                    for each polygon left: light, clip, make the sort key
draw_strips     for each strip of rows: clear, depth sort, scan convert
"""

from vrtools.render.backface import corners_of, faces_eye, frontness, keep_covering, keep_facing, must_clip
from vrtools.render.clip import emit_clipped, put
from vrtools.render.colour import OPAQUE, tint
from vrtools.render.cull import choose_level, out_of_view
from vrtools.render.jit import inline, int64, kernel, routine, uint64
from vrtools.render.lanes import take
from vrtools.render.light import light_polygon, light_vertex
from vrtools.render.project import corner_of, emit, project_cluster
from vrtools.render.records import (
    BANDED,
    METAL,
    SMOOTH,
    STAMPED,
    TRANSLUCENT,
    YIELDS,
    Array,
    Batches,
    Matrix,
    Meshes,
    Placed,
    Record,
    Scene,
    SortSpace,
    View,
    Workspace,
)
from vrtools.render.scan import Strip, clear, fill
from vrtools.render.sort import (
    TRANSLUCENT_LAST,
    line_depth,
    list_by_strip,
    object_order,
    outline_depths,
    polygon_key,
    sort_strip,
    triangle_depths,
)
from vrtools.render.stamp import TOO_LARGE
from vrtools.render.stroke import emit_stroke
from vrtools.render.transform import compose, matrix_of, move, normal_matrix, vector_of, vertex_of
from vrtools.scene.node import BEHIND


@kernel
def draw_geometry(
    counter: Array,
    space: Workspace,
    view: View,
    scene: Scene,
    meshes: Meshes,
    poses: Array,
    lights: Array,
    batches: Batches,
) -> None:
    """Turn chunks of the world into batches of lit triangles on the screen."""
    while True:
        chunk = take(counter)
        if chunk >= len(scene.chunks) - 1:
            return
        out, count = batches.triangles[chunk], int64(0)
        for number in range(scene.chunks[chunk], scene.chunks[chunk + 1]):
            piece = scene.pieces[number]
            item = scene.objects[piece.object]
            to_world = compose(matrix_of(poses[item.node]), matrix_of(item.shape))
            centre = move(view.to_camera, move(to_world, vector_of(item.centre)))
            chosen = (
                -1
                if out_of_view(view, centre, item.reach)
                else choose_level(view, scene.levels, item, centre[2])
            )
            if chosen < 0:
                continue
            placed, level = _place(view, scene, item, to_world, centre[2]), scene.levels[chosen]
            first, size = level.first_cluster, level.cluster_count
            for at in range(size * piece.part // piece.parts, size * (piece.part + 1) // piece.parts):
                cluster = meshes.clusters[first + at]
                middle = move(placed.to_camera, vector_of(cluster.centre))
                if size > 1 and out_of_view(view, middle, cluster.radius * item.stretch):
                    continue
                project_cluster(view, placed.to_camera, meshes, cluster, space)
                if cluster.strokes or view.wireframe:
                    count = _draw_strokes(out, count, view, scene, meshes, lights, placed, cluster, space)
                    continue
                kept = keep_covering(meshes, cluster, space)
                shown = 0.0 if item.two_sided else -1.0 if placed.mirrored else 1.0
                kept = keep_facing(meshes, cluster, space, kept, shown)
                count = _draw_faces(out, count, view, scene, meshes, lights, placed, cluster, space, kept)
        list_by_strip(batches, chunk, count)


@kernel
def draw_strips(
    counter: Array,
    space: SortSpace,
    view: View,
    bands: Array,
    batches: Batches,
    triangles: Array,
    pixels: Array,
) -> None:
    """Paint strips of the picture, each from far to near. `triangles` is the batches' own, end to end."""
    pitch = len(pixels) // view.height
    while True:
        number = take(counter)
        if number >= batches.starts.shape[1] - 1:
            return
        top = number << view.strip_shift
        strip = Strip(pixels, space.depths, pitch, top, min(top + (1 << view.strip_shift), view.height))
        row, count = sort_strip(batches, number, space)
        clear(view, strip, view.zbuffer and count > 0)
        order = space.numbers[row]
        for i in range(count):
            fill(view, bands, strip, triangles[order[i]])


@inline
def _place(view: View, scene: Scene, item: Record, to_world: Matrix, depth: float) -> Placed:
    return Placed(
        to_world,
        compose(view.to_camera, to_world),
        normal_matrix(to_world, item.mirrored),
        int64(item.first_slot),
        int64(item.depth_type),
        object_order(view, scene.splits, item, move(to_world, vector_of(item.centre)), depth),
        depth + item.reach,
        2 * item.reach,
        YIELDS if item.split >= 0 or item.depth_type & BEHIND else 0,
        item.mirrored,
    )


@inline
def _styled(view: View, style: int, key: int, colours: tuple[int, int, int]) -> tuple[int, int]:
    """A triangle's style and key, now that the colours of its corners are known."""
    a, b, c = colours
    if a != b or a != c:
        style |= SMOOTH
    if a & b & c & OPAQUE != OPAQUE:
        return style | TRANSLUCENT, key | TRANSLUCENT_LAST if view.zbuffer else key
    return style, key


@inline
def _draw_faces(
    out: Array,
    count: int,
    view: View,
    scene: Scene,
    meshes: Meshes,
    lights: Array,
    placed: Placed,
    cluster: Record,
    space: Workspace,
    kept: int,
) -> int:
    base, outlines = cluster.first_vertex, meshes.outlines[cluster.first_outline :]
    done, depth, nearest, colour, bands = -1, 0.0, 0.0, 0, 0
    for i in range(kept):
        face = meshes.faces[cluster.first_face + space.kept[i]]
        a, b, c = corners_of(meshes.corners, cluster.first_face + space.kept[i])
        surface = scene.surfaces[uint64(placed.first_slot + face.slot)]

        clipped = must_clip(space, a, b, c)
        if clipped:
            front = faces_eye(
                move(placed.to_camera, vertex_of(meshes, base + a)),
                move(placed.to_camera, vertex_of(meshes, base + b)),
                move(placed.to_camera, vertex_of(meshes, base + c)),
            )
        else:
            front = frontness(corner_of(space, a, 0), corner_of(space, b, 0), corner_of(space, c, 0)) > 0
        back = front == placed.mirrored
        if back and not surface.two_sided:
            continue

        # The triangles of one polygon come in a run, and share its depth and its light.
        if face.outline == 0 or 2 * face.outline + back != done:
            done, first = 2 * face.outline + back, a
            if face.outline == 0:
                depth, nearest = triangle_depths(placed, space.w[a], space.w[b], space.w[c])
            else:
                depth, nearest = outline_depths(placed, space.w, outlines, uint64(face.outline))
                first = outlines[face.outline + uint64(1)]
            colour, bands = light_polygon(
                view, scene, lights, placed, surface, face, vertex_of(meshes, base + first), back
            )
        if nearest * view.yon < 1:
            continue

        colours = colour, colour, colour
        if cluster.smooth and surface.kind < METAL:
            colours = (
                light_vertex(view, scene, meshes, lights, placed, surface, base + a, colour, back),
                light_vertex(view, scene, meshes, lights, placed, surface, base + b, colour, back),
                light_vertex(view, scene, meshes, lights, placed, surface, base + c, colour, back),
            )
        style = placed.style | (BANDED if surface.kind >= METAL else 0)
        style, key = _styled(view, style, polygon_key(placed, depth), colours)
        if clipped:
            for at, vertex in enumerate((a, b, c)):
                put(space.ring, at, move(placed.to_camera, vertex_of(meshes, base + vertex)), colours[at])
            count = emit_clipped(out, count, view, space.ring, front, bands, key, style)
        else:
            if not style & SMOOTH:
                colours = colours[0], bands, int64(space.stamps[i])
                style |= STAMPED if space.stamps[i] != TOO_LARGE else 0
            corners = (
                corner_of(space, a, colours[0]),
                corner_of(space, b, colours[1]),
                corner_of(space, c, colours[2]),
            )
            count = emit(out, count, view, corners, key, style)
    return count


@routine
def _draw_strokes(
    out: Array,
    count: int,
    view: View,
    scene: Scene,
    meshes: Meshes,
    lights: Array,
    placed: Placed,
    cluster: Record,
    space: Workspace,
) -> int:
    """Lines and points, which are never lit; or for a wireframe, the edges of the front faces."""
    base, outlines, done = cluster.first_vertex, meshes.outlines[cluster.first_outline :], 0
    for number in range(cluster.first_face, cluster.first_face + cluster.face_count):
        face, (a, b, c) = meshes.faces[number], corners_of(meshes.corners, number)
        surface = scene.surfaces[placed.first_slot + face.slot]
        colour, ends, edges = int64(surface.unlit), meshes.corners[3 * int64(number) :][:3], 1
        if not cluster.strokes:
            back = placed.mirrored == faces_eye(
                move(placed.to_camera, vertex_of(meshes, base + a)),
                move(placed.to_camera, vertex_of(meshes, base + b)),
                move(placed.to_camera, vertex_of(meshes, base + c)),
            )
            if (back and not surface.two_sided) or 0 < face.outline == done:
                continue
            if face.outline:
                done, ends = face.outline + 0, outlines[face.outline + 1 :][: outlines[face.outline]]
            first, edges = vertex_of(meshes, base + ends[0]), len(ends)
            colour = light_polygon(view, scene, lights, placed, surface, face, first, back)[0] | OPAQUE
        for edge in range(edges):
            start, end = ends[edge], ends[(edge + 1) % len(ends)]
            if max(space.w[start], space.w[end]) * view.yon < 1:
                continue
            tints = tint(colour, meshes.tints[base + start]), tint(colour, meshes.tints[base + end])
            put(space.ring, 0, move(placed.to_camera, vertex_of(meshes, base + start)), tints[0])
            put(space.ring, 1, move(placed.to_camera, vertex_of(meshes, base + end)), tints[1])
            depth = line_depth(placed, space.w[start], space.w[end])
            style, key = _styled(view, 0, polygon_key(placed, depth), (tints[0], tints[1], tints[1]))
            count = emit_stroke(out, count, view, space.ring, key, style)
    return count
