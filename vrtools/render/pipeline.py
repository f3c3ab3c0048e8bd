"""The pipeline, top to bottom. A picture or a stereo pair is two kernels, each shared between the threads.

draw_geometry   for each object: cull, choose the level of detail
                  for each cluster, and each eye: cull, transform, project, remove back faces, light,
                    clip and set up triangles; the second eye reuses y, w and the light
                bin the triangles by strip
draw_strips     for each strip of rows: depth sort, clear, rasterize

Before them, `occluders.py` may draw a map of what large faces hide, for draw_geometry to cull clusters by.
For a world with textures, highlights, shadows or fog, `shading/pipeline.py` takes the place of draw_strips.
"""

from vrtools.render.backdrop import start_strip
from vrtools.render.backface import remove_back_faces
from vrtools.render.binning import bin_by_strip, fetch_triangle, sort_strip
from vrtools.render.buffers import (
    CULLED,
    Array,
    Batch,
    Batches,
    Cluster,
    DrawCall,
    Frame,
    GeometryScratch,
    Instance,
    Matrix,
    Meshes,
    RasterPass,
    Record,
    Scene,
    StripScratch,
    Triangles,
)
from vrtools.render.cull import choose_level, cluster_looks_large, cluster_out_of_view, out_of_view
from vrtools.render.jit.compile import inline, int64, kernel, macro
from vrtools.render.light import choose_sides, light_corners, light_faces
from vrtools.render.lines import set_up_lines
from vrtools.render.occlusion import cluster_hidden
from vrtools.render.project import project_columns, project_rows
from vrtools.render.rasterize import rasterize
from vrtools.render.simd.memory import atomic_next, tail
from vrtools.render.simd.vector import LANES
from vrtools.render.sort_keys import find_outline_depths, object_key
from vrtools.render.transform import compose, matrix_of, transform_point, vector_of
from vrtools.render.triangle_setup import set_up_triangles


@kernel
def draw_geometry(
    counter: Array, scratch: GeometryScratch, frame: Frame, scene: Scene, meshes: Meshes, batches: Batches
) -> None:
    """Turn chunks of the world into batches of lit triangles on the screen, one batch for each eye."""
    eyes = len(frame.views)
    while True:
        chunk = atomic_next(counter)
        if chunk >= len(scene.chunks) - 1:
            return
        for eye in range(eyes):
            cursor = scratch.cursors[eye]
            cursor.batch = chunk * eyes + eye
            cursor.triangles = 0
            cursor.hidden_faces = 0
        for number in range(scene.chunks[chunk], scene.chunks[chunk + 1]):
            _draw_piece(scene.pieces[number], frame, scene, meshes, batches, scratch)
        for eye in range(eyes):
            bin_by_strip(batches, scratch.cursors[eye])


@macro
def _draw_piece(
    piece: Record, frame: Frame, scene: Scene, meshes: Meshes, batches: Batches, scratch: GeometryScratch
) -> None:
    """An object, or one part of a large one."""
    obj = scene.objects[piece.object]
    to_world = compose(matrix_of(frame.poses[obj.node]), matrix_of(obj.geometry_matrix))
    instance = Instance(obj, to_world, tail(scene.surfaces, obj.first_slot))
    object_views = scratch.object_views
    for eye in range(len(frame.views)):
        scratch.cursors[eye].object = piece.object
        _view_object(DrawCall(frame.views[eye], obj, object_views[eye]), to_world, scene.levels, scene.splits)
    for eye in range(len(frame.views)):
        level = object_views[eye].level
        if level == CULLED or (eye > 0 and level == object_views[0].level):  # Drawn along with the first eye.
            continue
        first = scene.levels[level].first_cluster
        count = scene.levels[level].cluster_count
        for at in range(count * piece.part // piece.parts, count * (piece.part + 1) // piece.parts):
            header = meshes.headers[first + at]
            if frame.views[eye].occluder_size:
                wanted = cluster_looks_large(DrawCall(frame.views[eye], obj, object_views[eye]), header)
            else:
                wanted = not (len(frame.occlusion) and _cull_hidden(header, level, obj, frame, scratch))
            if wanted:
                _draw_cluster(_cluster_of(meshes, header), level, instance, frame, batches, scratch)


@macro
def _cull_hidden(header: Record, level: int, obj: Record, frame: Frame, scratch: GeometryScratch) -> bool:
    """Whether no eye sees a cluster. The eyes share their work, so it is culled for both or for neither."""
    hidden_faces = 0
    for eye in range(len(frame.views)):
        call = DrawCall(frame.views[eye], obj, scratch.object_views[eye])
        to_camera = matrix_of(call.object_view.to_camera)
        if call.object_view.level != level or cluster_out_of_view(call, to_camera, header):
            continue
        if not cluster_hidden(call, header, frame.occlusion[eye]):
            return False
        hidden_faces += header.face_count
    cursor = scratch.cursors[0]
    cursor.hidden_faces += hidden_faces
    return True


@inline
def _view_object(call: DrawCall, to_world: Matrix, levels: Array, splits: Array) -> None:
    """Cull an object and choose its level of detail. If the eye sees it, fill in the rest of its view."""
    view, obj, object_view = call
    world_to_camera = matrix_of(view.to_camera)
    centre_in_world = transform_point(to_world, vector_of(obj.centre))
    centre = transform_point(world_to_camera, centre_in_world)
    _, _, depth = centre
    culled = out_of_view(view, centre, obj.radius)
    object_view.level = CULLED if culled else choose_level(view, levels, obj, depth)
    if object_view.level == CULLED:
        return
    object_view.key = object_key(view, splits, obj, centre_in_world, depth)
    object_view.far = depth + obj.radius
    rows = compose(world_to_camera, to_world)
    stored = object_view.to_camera
    for i in range(3):
        stored[i, 0], stored[i, 1], stored[i, 2], stored[i, 3] = rows[i]


@macro
def _draw_cluster(
    cluster: Cluster, level: int, instance: Instance, frame: Frame, batches: Batches, scratch: GeometryScratch
) -> None:
    """Take a cluster through the geometry stages, for each eye that sees this level of detail."""
    for group in range(cluster.face_count // LANES + 1):
        scratch.faces.group_lit[group] = False
    have_rows = False
    for eye in range(len(frame.views)):
        view = frame.views[eye]
        call = DrawCall(view, instance.obj, scratch.object_views[eye])
        to_camera = matrix_of(call.object_view.to_camera)
        if call.object_view.level != level or cluster_out_of_view(call, to_camera, cluster.header):
            continue

        if not (have_rows and view.parallel):
            project_rows(view, to_camera, cluster, scratch.vertices)
            have_rows = view.parallel
        project_columns(view, to_camera, cluster, scratch.vertices)

        visible_count = int64(0)
        if not cluster.lines:
            visible_count = remove_back_faces(call, to_camera, cluster, scratch)
            light_faces(frame.lighting, instance, cluster, scratch.faces)
            choose_sides(call.obj, scratch.faces, scratch.visible, visible_count)

        batch = _batch_of(batches, scratch.cursors[eye])
        batch.cursor.first_vertex = cluster.header.first_vertex
        batch.cursor.first_face = cluster.header.first_face
        if cluster.lines or view.wireframe:
            set_up_lines(batch, call, instance.surfaces, cluster, scratch, visible_count)
            continue
        if cluster.smooth:
            light_corners(frame.lighting, instance, cluster, scratch.faces, scratch.visible, visible_count)
        if cluster.outlined:
            find_outline_depths(call, cluster, scratch.vertices.projected, scratch.visible, visible_count)
        set_up_triangles(batch, call, cluster, scratch, visible_count)


@kernel
def draw_strips(counter: Array, scratch: StripScratch, job: RasterPass, batches: Batches) -> None:
    """Fill strips of one eye's picture, each from far to near."""
    view = job.views[job.eye]
    triangles = batches.triangles
    while True:
        number = atomic_next(counter)
        if number >= batches.bin_starts.shape[1] - 1:
            return
        order = sort_strip(batches, job.eye, len(job.views), number, scratch)
        strip = start_strip(job, number, scratch.depths, None, len(order) == 0)
        for i in range(len(order)):
            rasterize(view, job.bands, strip, triangles, fetch_triangle(triangles, order, i, view.zbuffer))


# These two must be macros: numba cannot return a tuple that holds a record.
@macro
def _cluster_of(meshes: Meshes, header: Record) -> Cluster:
    vertex = header.first_vertex
    face = header.first_face
    return Cluster(
        header=header,
        x=tail(meshes.x, vertex),
        y=tail(meshes.y, vertex),
        z=tail(meshes.z, vertex),
        vertex_attributes=tail(meshes.vertex_attributes, vertex),
        faces=tail(meshes.faces, face),
        face_attributes=tail(meshes.face_attributes, face),
        outlines=tail(meshes.outlines, header.first_outline),
        vertex_count=int64(header.vertex_count),
        face_count=int64(header.face_count),
        smooth=header.smooth,
        outlined=header.outlined,
        lines=header.lines,
    )


@macro
def _batch_of(batches: Batches, cursor: Record) -> Batch:
    every = batches.triangles
    start = cursor.batch * batches.capacity
    triangles = Triangles(
        tail(every.entries, start),
        tail(every.coverage, start),
        tail(every.stamp_depths, start),
        tail(every.corners, start),
        tail(every.sources, start),
    )
    return Batch(triangles, cursor, batches.capacity)
