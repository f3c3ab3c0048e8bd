"""What moves a world, as the JSON that `player/behaviour/data.js` describes."""

from collections import defaultdict

import numpy as np

from vrtools.behaviour.clock import TICKS_A_SECOND
from vrtools.behaviour.triggers import triggers_of
from vrtools.io.errors import counted
from vrtools.scene.animation import CameraTarget, Clip, LightTarget, MeshTarget, SurfaceTarget, Target, Track
from vrtools.scene.bsp import EVERYWHERE, SplitTree
from vrtools.scene.measure import bounds
from vrtools.scene.node import Node
from vrtools.scene.rend386 import (
    Actions,
    Ambience,
    ColourCycle,
    Cue,
    Instruction,
    Machine,
    Placing,
    Spin,
    Viewpoint,
)
from vrtools.scene.surface import Surface
from vrtools.scene.triggers import Link, Trigger
from vrtools.web.packing import packed
from vrtools.web.replay import Replay
from vrtools.web.replay_data import replay_data
from vrtools.web.ride_data import ride_data
from vrtools.web.scene_data import Json, SceneData, without_nones

_SIZE_OF_NOTHING = 1000.0  # For a world with no extent.


class MotionData:
    """Call `json` before that of `scene`, to whose tables it adds. `warnings` say what the page will lack."""

    def __init__(self, replay: Replay) -> None:
        self.scene = SceneData(replay.world)
        self.warnings = list(replay.warnings)
        self._replay = replay
        self._world = replay.world
        self._triggers = {each: number for number, each in enumerate(dict.fromkeys(triggers_of(self._world)))}
        if count := sum(bool(link.file) for link in self._world.links):
            self.warnings.append(
                f"a page holds one world, so it does not follow {counted(count, 'link')} to others"
            )

    def json(self) -> Json:
        """A `MotionData`."""
        world = self._world
        replay = self._replay
        clips = [clip for clip in world.clips if clip.can_play]
        return {
            "machines": [self._machine(machine) for machine in world.animations if machine.states],
            "tasks": [self._task(task) for task in world.tasks],
            "recordings": [[self._cue(cue) for cue in recording.cues] for recording in world.recordings],
            "triggers": [self._trigger(trigger) for trigger in self._triggers],
            "clips": [self._clip(clip) for clip in clips],
            "tracks": self._tracks(clips),
            "links": [self._link(link) for link in world.links],
            "rides": ride_data(self.scene),
            "replay": replay_data(replay, self.scene) if replay.steps else None,
            "variables": list(replay.variables.items()),
            "said": replay.said._asdict(),
            "viewer": self._viewer(),
            "lowerCaseNames": world.format == "wld",
        }

    def _machine(self, machine: Machine) -> Json:
        numbers = {name: number for number, name in enumerate(machine.states)}
        return {
            "rate": machine.rate,
            "frame": self.scene.number(machine.frame),
            "states": [[self._line(line, numbers) for line in lines] for lines in machine.states.values()],
        }

    def _line(self, line: Instruction, states: dict[str, int]) -> Json:
        fields = {
            "command": line.command,
            "target": self.scene.number(line.target),
            "arguments": line.arguments,
            "tests": line.tests or None,
            "lists": [_actions(actions, states) for actions in line.lists],
            "text": line.text or None,
        }
        return without_nones(fields)

    def _task(self, task: Spin | ColourCycle) -> Json:
        entry = {"target": self.scene.nodes[task.target], "period": task.period}
        if isinstance(task, Spin):
            return {**entry, "angles": task.angles}
        return {**entry, "surfaces": [self.scene.surfaces[Surface.of(each)] for each in task.descriptors]}

    def _cue(self, cue: Cue) -> Json:
        match cue:
            case Placing(node, position, rotation):
                target = self.scene.nodes[node]
                return {"kind": "place", "target": target, "position": position, "rotation": rotation}
            case Viewpoint(key, camera):
                return {"kind": "camera", "key": str(key), "camera": self.scene.camera(camera)}
            case Ambience(level):
                return {"kind": "ambient", "level": level}
        ticks = None if cue.seconds is None else round(cue.seconds * TICKS_A_SECOND, 6)
        return {"kind": "wait", "ticks": ticks, "text": cue.text}

    def _trigger(self, trigger: Trigger) -> Json:
        return {"cause": trigger.cause, "node": self.scene.nodes[trigger.node]}

    def _clip(self, clip: Clip) -> Json:
        return {
            "duration": clip.duration,
            "loop": clip.loop,
            "autoplay": clip.autoplay,
            "startsOn": [self._triggers[trigger] for trigger in clip.starts_on],
            "stopsOn": [self._triggers[trigger] for trigger in clip.stops_on],
        }

    def _tracks(self, clips: list[Clip]) -> list[Json]:
        """In the order in which `Keyframes` has them act, which decides between two that set one value."""
        batches = defaultdict[object, list[Json]](list)
        for number, clip in enumerate(clips):
            for track in clip.tracks:
                kind = type(track.target), track.property, track.interpolation, track.values.shape[1]
                if target := self._target(track.target):
                    batches[kind].append({"clip": number, "target": target} | _keys(track))
        return [entry for batch in batches.values() for entry in batch]

    def _target(self, target: Target) -> Json | None:
        """None for one that the world lacks."""
        match target:
            case Node():
                return {"kind": "node", "number": self.scene.nodes[target]}
            case SurfaceTarget(node, slot) if slot < len(node.surfaces):
                return {"kind": "surface", "number": self.scene.nodes[node], "slot": slot}
            case CameraTarget(key) if key in self._world.cameras.data:
                return {"kind": "camera", "key": str(key)}
            case LightTarget(index) if index < len(self._world.lights):
                return {"kind": "light", "number": index}
            case MeshTarget(mesh):
                return {"kind": "mesh", "number": self.scene.meshes[mesh]}
        return None

    def _link(self, link: Link) -> Json:
        stays_here = link.file is None and link.camera in self._world.cameras
        return {
            "trigger": self._triggers[link.trigger],
            "camera": str(link.camera) if stays_here else None,
            "address": link.address or (link.file.name if link.file else ""),
            "description": link.description,
        }

    def _viewer(self) -> Json:
        world = self._world
        low, high = np.array(bounds(world))
        return {
            "mode": self._replay.mode,
            "key": str(self._replay.camera_key),
            "camera": self.scene.camera(self._replay.camera),
            "eyeHeight": world.viewing.eye_height,
            "regions": _regions(world.splits) if world.viewing.follow_floor else [],
            "step": world.viewing.step,
            "angleStep": world.viewing.angle_step,
            "centre": ((low + high) / 2).tolist(),
            "size": float(np.linalg.norm(high - low)) or _SIZE_OF_NOTHING,
            "bottom": float(low[1]),
        }


def _actions(actions: Actions, states: dict[str, int]) -> Json:
    fields = {
        "assignments": actions.assignments or None,
        "state": None if actions.state is None else states[actions.state],
        "exit": actions.exit or None,
    }
    return without_nones(fields)


def _keys(track: Track) -> Json:
    return {
        "property": track.property,
        "interpolation": track.interpolation,
        "times": packed(track.times),
        "values": packed(track.values),
        "tangents": None if track.tangents is None else packed(track.tangents),
    }


def _regions(splits: SplitTree) -> list[Json]:
    """Everywhere, and then the two sides of each split."""
    floors = {splits.region_at(area.point): area.floor for area in splits.areas.values()}
    entries = []
    for region in (EVERYWHERE, *((number, side) for number in range(len(splits)) for side in (0, 1))):
        number = splits.divider.get(region)
        if number is None:
            entries.append(without_nones({"floor": floors.get(region)}))
        else:
            plane = splits.planes[number]
            sides = 2 * number + 1, 2 * number + 2
            entries.append({"split": {"point": plane.point, "normal": plane.normal, "sides": sides}})
    return entries
