"""The peer: Mesa's llvmpipe, given its best case.

The whole world is one indexed vertex buffer, already placed, drawn by one call with back faces culled.
Lighting is in the vertex shader, and the picture is not read back while the clock runs.
"""

import os

import moderngl
import numpy as np

from vrtools import Camera, World
from vrtools.scene.flatten import flatten

_VERTEX = """
#version 330
uniform mat4 matrix;
uniform vec3 sun;
uniform float ambient;
in vec3 position, normal, colour;
flat out vec3 lit;
void main() {
    gl_Position = matrix * vec4(position, 1);
    lit = colour * min(ambient + max(dot(normal, sun), 0), 1);
}
"""
_FRAGMENT = """
#version 330
flat in vec3 lit;
out vec4 pixel;
void main() { pixel = vec4(lit, 1); }
"""


class Llvmpipe:
    def __init__(self, width: int, height: int, threads: int) -> None:
        os.environ |= {
            "LP_NUM_THREADS": str(threads),
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "GALLIUM_DRIVER": "llvmpipe",
        }
        self.size = width, height
        self.context = moderngl.create_context(standalone=True, backend="egl")
        self.name = f"{self.context.info['GL_RENDERER']}, {self.context.info['GL_VERSION']}"
        if "llvmpipe" not in self.name:
            raise SystemExit(f"expected llvmpipe, found {self.name}")
        self.frame = self.context.simple_framebuffer(self.size)
        self.frame.use()
        self.context.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self.program = self.context.program(vertex_shader=_VERTEX, fragment_shader=_FRAGMENT)

    def load(self, world: World) -> None:
        mesh, surfaces = flatten(world)
        triangles, owners = mesh.triangulation
        triangles, vertices = triangles.copy(), mesh.vertices
        # A flat colour comes from a triangle's last vertex. Share that vertex wherever no other polygon
        # has claimed it, so that llvmpipe transforms as few as it can.
        claims, which = np.unique(triangles[:, 2].astype(np.int64) << 32 | owners, return_inverse=True)
        claimed, copied = claims >> 32, np.diff(claims >> 32, prepend=-1) == 0
        rows = np.where(copied, len(vertices) + np.cumsum(copied) - 1, claimed)
        triangles[:, 2] = rows[which]
        data = np.zeros((len(vertices) + copied.sum(), 9), np.float32)
        data[:, :3] = np.concatenate([vertices, vertices[claimed[copied]]])
        colours = np.array([surface.colour[:3] for surface in surfaces]) / 255
        data[rows, 3:] = np.hstack([mesh.face_normals, colours[mesh.slots]])[claims & 0xFFFFFFFF]

        layout = [(self.context.buffer(data), "3f 3f 3f", "position", "normal", "colour")]
        self.array = self.context.vertex_array(self.program, layout, self.context.buffer(triangles))
        (sun,) = world.lights
        self.program["sun"] = tuple(np.array(sun.position) / np.linalg.norm(sun.position) * sun.intensity)
        self.program["ambient"] = world.ambient
        self.sky = [value / 255 for value in world.palette.rgb(world.backdrop.sky)]

    def draw(self, camera: Camera) -> None:
        near, far = camera.hither, camera.yon
        projection = np.diag([camera.zoom, camera.zoom * self.size[0] / self.size[1], 0, 0])
        projection[2, 2:], projection[3, 2] = ((far + near) / (far - near), 2 * far * near / (near - far)), 1
        self.program["matrix"].write((projection @ np.linalg.inv(camera.pose)).T.astype("f4").tobytes())
        self.frame.clear(*self.sky)
        self.array.render()
        self.context.finish()

    def picture(self) -> np.ndarray:
        return np.frombuffer(self.frame.read(), np.uint8).reshape(self.size[1], -1, 3)[::-1]
