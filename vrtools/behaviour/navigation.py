"""Moving the camera: walking, flying and orbiting. Speeds are per second, so frame rate does not matter."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from vrtools.behaviour.avatar import Avatar
from vrtools.behaviour.movement_keys import MoveInput
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, triple
from vrtools.scene.camera import Camera
from vrtools.scene.measure import bounds
from vrtools.scene.world import World

MODES = ("walk", "fly", "orbit")
# REND386 moved a step a frame, times a speed setting. These keep its pace at a typical frame rate.
_STEPS_A_SECOND = 300
_TURNS_A_SECOND = 30
_CROSSING_SECONDS = 8  # For a world that names no step.
_NEAR_SECONDS = 3  # What is this far off, at the usual speed, is near.
_HURRIED_MOVE = 4
_HURRIED_TURN = 2
_STEEPEST_TILT = 89.9
_SETTLING_RATE = 14  # How quickly, a second, the picture catches up with a step up or down.
_SETTLED = 5000  # It has caught up when the speed is this many times what is left.
_LONGEST_APPROACH = 9  # Seconds, in orbit, where each one divides the distance by e.
_FARTHEST_ORBIT = 1000  # Times the world's size.


class Navigator:
    """Steers the avatar. One who rides on a node moves in that node's frame."""

    def __init__(self, world: World, avatar: Avatar) -> None:
        self.avatar = avatar
        low, high = np.array(bounds(world))
        self._world_centre = (low + high) / 2
        self._world_bottom = float(low[1])
        self._world_size = float(np.linalg.norm(high - low)) or 1000.0
        self._step = world.viewing.step
        self.speed = self._step * _STEPS_A_SECOND if self._step else self._world_size / _CROSSING_SECONDS
        self._turn_speed = world.viewing.angle_step * _TURNS_A_SECOND
        self._stair_lag = 0.0  # How far the picture's eye is above the avatar's, after a step.
        self._find_orbit_target()

    def carried_to(self, world: World, avatar: Avatar, home: Camera, scale: float) -> "Navigator":
        """One for another world, with the same view, pace and settings. `home` has that world's clipping."""
        camera = self.camera
        mount = world.get(camera.parent.name) if camera.parent and home.parent else None
        if camera.parent and not (mount and mount is home.parent):  # Only the world's own ride goes on.
            mount = None
            pose = camera.pose
            camera = replace(camera, position=triple(pose[:3, 3]), rotation=transforms.angles_of(pose))
        position = triple(np.multiply(camera.position, scale))
        camera = replace(camera, position=position, hither=home.hither, yon=home.yon, parent=mount)
        avatar.jump(camera, self.avatar.key)
        avatar.mode = self.avatar.mode
        avatar.solid = self.avatar.solid
        avatar.follow_floor = self.avatar.follow_floor

        carried = Navigator(world, avatar)
        carried._orbit_radius = self._orbit_radius * scale
        if carried._step == self._step:
            carried.speed = self.speed * scale
        return carried

    @property
    def camera(self) -> Camera:
        """Where the avatar is."""
        return self.avatar.camera

    @property
    def view(self) -> Camera:
        """The camera to draw with, which takes stairs smoothly."""
        view = self.avatar.view
        x, y, z = view.position
        return replace(view, position=(x, y + self._stair_lag, z)) if self._stair_lag else view

    @property
    def mode(self) -> str:
        """One of MODES."""
        return self.avatar.mode

    @mode.setter
    def mode(self, mode: str) -> None:
        self.avatar.mode = mode
        self._find_orbit_target()

    def jump(self, camera: Camera, key: int | str) -> None:
        """Take up a stored camera."""
        self.avatar.jump(camera, key)
        self._find_orbit_target()

    def face(self, target: ArrayLike, distance: float) -> None:
        """Look, the same way as now, at a point from this far off. Orbiting is then about that point."""
        pose = self.camera.pose
        position = triple(np.subtract(target, pose[:3, 2] * distance))
        rotation = transforms.angles_of(pose)
        self.avatar.jump(replace(self.camera, position=position, rotation=rotation, parent=None))
        self._orbit_radius = distance
        self._stair_lag = 0

    def orbit_about(self, target: ArrayLike) -> None:
        """Take a point that is straight ahead as the one to go round."""
        distance = float(np.linalg.norm(np.subtract(target, self.avatar.eye)))
        self._orbit_radius = max(distance, self.camera.hither)

    def _find_orbit_target(self) -> None:
        """Orbit about the point straight ahead that is as deep as the world's centre, or on its bottom."""
        self._orbit_radius = min(self._depth_of_centre(), self._depth_of_bottom())
        self._stair_lag = 0

    def _depth_of_bottom(self) -> float:
        """How far ahead the line of sight comes down to the world's lowest level, if it does."""
        pose = self.camera.pose
        height = float(pose[1, 3]) - self._world_bottom
        descent = -float(pose[1, 2])
        return height / descent if descent > 0 and height > self.camera.hither else math.inf

    def _depth_of_centre(self) -> float:
        to_camera = transforms.invert_rigid(self.camera.pose)
        depth = float(transforms.apply(to_camera, self._world_centre)[2])
        return depth if depth > self.camera.hither else self.speed * _NEAR_SECONDS

    @property
    def working_depth(self) -> float:
        """How far ahead the user's attention is likely to be."""
        if self.mode == "orbit":
            return self._orbit_radius
        return min(self._depth_of_centre(), self.speed * _NEAR_SECONDS)

    def advance(self, push: MoveInput, seconds: float, hurry: bool = False) -> None:
        """Keep up a push for a time."""
        if abs(self._stair_lag) > self.speed / _SETTLED:
            self._stair_lag *= math.exp(-_SETTLING_RATE * seconds)
        else:
            self._stair_lag = 0
        if push == MoveInput():
            return
        angle = self._turn_speed * seconds * (_HURRIED_TURN if hurry else 1)
        travel_seconds = seconds * (_HURRIED_MOVE if hurry else 1)
        if self.mode == "orbit":
            self.look((-push.turn - push.right) * angle, (push.up - push.tilt) * angle)
            self.approach(push.forward * travel_seconds)
            return
        direction = np.array([push.right, push.up, push.forward])
        direction = direction / max(float(np.linalg.norm(direction)), 1)  # A diagonal is no faster.
        # Half the turn on each side of the move follows the arc, however long the frame is.
        self.look(push.turn * angle / 2, push.tilt * angle / 2)
        self._move(direction * self.speed * travel_seconds)
        self.look(push.turn * angle / 2, push.tilt * angle / 2)

    def look(self, turn: float, tilt: float) -> None:
        """Turn right and tilt down, by degrees. In orbit, the camera swings round its target."""
        old_tilt, pan, roll = self.camera.rotation
        old_tilt = math.remainder(old_tilt, 360)
        rotation = _clamp(old_tilt + tilt, max(_STEEPEST_TILT, abs(old_tilt))), pan + turn, roll
        if rotation == self.camera.rotation:
            return
        position = np.array(self.camera.position)
        if self.mode == "orbit":
            swing = transforms.rotation(self.camera.rotation) - transforms.rotation(rotation)
            position += swing[:, 2] * self._orbit_radius
        self.avatar.camera = replace(self.camera, position=triple(position), rotation=rotation)

    def approach(self, seconds: float) -> None:
        """Go forward by that many seconds' travel. In orbit, never as far as the target."""
        if self.mode != "orbit":
            self._move(np.array([0, 0, self.speed * seconds]))
            return
        radius = self._orbit_radius * math.exp(-_clamp(seconds, _LONGEST_APPROACH))
        radius = min(max(radius, self.camera.hither), self._world_size * _FARTHEST_ORBIT)
        self._move(np.array([0, 0, self._orbit_radius - radius]))
        self._orbit_radius = radius

    def slide(self, right: float, up: float) -> None:
        """Move across the view, by fractions of the picture's width."""
        width = 2 * self._orbit_radius / self.camera.zoom if self.mode == "orbit" else 4 * self.speed
        self._move(np.array([right, up, 0]) * width)

    def _move(self, offset: Floats) -> None:
        """Go right, up and forward. A walker's forward is level."""
        before = self.camera
        _, pan, _ = before.rotation
        heading = (0, pan, 0) if self.mode == "walk" else before.rotation
        self.avatar.move(transforms.rotation(heading) @ offset)
        if self.mode == "walk" and not offset[1] and before.parent is None:
            lag = self._stair_lag + before.position[1] - self.camera.position[1]
            self._stair_lag = _clamp(lag, self.avatar.step_height)


def _clamp(value: float, limit: float) -> float:
    """To within `limit` of zero."""
    return min(max(value, -limit), limit)
