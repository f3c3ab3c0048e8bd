/** The JSON that `motion_data.py` writes. Nodes, meshes and surfaces are the scene's, by number. */

/** @import { CameraData } from "../scene/data.js" */
/** @import { Vector } from "../scene/vectors.js" */
/** @import { RideData } from "./rides.js" */

/** @typedef {[name: string, value: number]} Assignment */

/**
 * @typedef {object} ActionsData One bracketed list of an instruction.
 * @property {Assignment[]} [assignments]
 * @property {number} [state] The next state, which ends the run.
 * @property {boolean} [exit]
 */

/**
 * @typedef {object} InstructionData A `do` or `if` line.
 * @property {string} command
 * @property {number} [target]
 * @property {(number | null)[]} arguments Null stands for `x`.
 * @property {Assignment[]} [tests]
 * @property {[ActionsData, ActionsData]} lists
 * @property {string} [text]
 */

/** @typedef {{rate: number, frame: number | null, states: InstructionData[][]}} MachineData */

/** @typedef {{target: number, period: number, angles: Vector}} SpinData */

/** @typedef {{target: number, period: number, surfaces: number[]}} ColourCycleData */

/**
 * @typedef {{kind: "place", target: number, position: Vector | null, rotation: Vector | null}
 *   | {kind: "camera", key: string, camera: CameraData}
 *   | {kind: "ambient", level: number}
 *   | {kind: "wait", ticks: number | null, text: string}} Cue A wait with no ticks lasts until a key.
 */

/** @typedef {{bytes: 4 | 8, base64: string}} PackedNumbers Floating point, with the low byte first. */

/**
 * @typedef {{kind: "node" | "light" | "mesh", number: number}
 *   | {kind: "surface", number: number, slot: number}
 *   | {kind: "camera", key: string}} Target
 */

/**
 * @typedef {object} TrackData As in `scene/animation.py`.
 * @property {Target} target
 * @property {string} property
 * @property {"step" | "linear" | "spherical" | "cubic"} interpolation
 * @property {PackedNumbers} times
 * @property {PackedNumbers} values
 * @property {PackedNumbers | null} tangents
 */

/** @typedef {{cause: "click" | "enter" | "leave", node: number}} Trigger */

/**
 * @typedef {object} ClipData Triggers are given by number.
 * @property {number} duration
 * @property {boolean} loop
 * @property {boolean} autoplay
 * @property {number[]} startsOn
 * @property {number[]} stopsOn
 */

/** @typedef {{trigger: number, camera: string | null, address: string, description: string}} LinkData */

/**
 * @typedef {object} ChannelData The changes that Python made to one value.
 * @property {string} property
 * @property {number | string | null} target A node, a light, a palette entry or a variable's name.
 * @property {number[]} runs The steps at which it was set: the first and the count of each run of them.
 * @property {any[]} [values] One for each of those steps. A vector has instead
 * @property {Vector} [first] its value at step 0,
 * @property {PackedNumbers} [offsets] and its offset from that at each.
 */

/** @typedef {{steps: number, channels: ChannelData[], limbs: number[]}} ReplayData */

/**
 * @typedef {object} Region One side of a split, or everywhere. It is divided, or else may have a floor.
 * @property {{point: Vector, normal: Vector, sides: [number, number]}} [split]
 * @property {Vector} [floor] a, b, c in: height = a * x + b * z + c
 */

/**
 * @typedef {object} ViewerData
 * @property {"walk" | "fly" | "orbit"} mode
 * @property {string} key Of the stored camera in use,
 * @property {CameraData} camera and the view to start with.
 * @property {number | null} eyeHeight
 * @property {Region[]} regions The first is everywhere. There are none unless the viewer follows their floors.
 * @property {number | null} step WLD's `stepsize`. Null suits the speed to the world's size.
 * @property {number} angleStep
 * @property {Vector} centre Of the world,
 * @property {number} size the diagonal of its box,
 * @property {number} bottom and the height of its lowest point.
 */

/**
 * @typedef {object} MotionData
 * @property {MachineData[]} machines
 * @property {(SpinData | ColourCycleData)[]} tasks
 * @property {Cue[][]} recordings
 * @property {Trigger[]} triggers
 * @property {ClipData[]} clips
 * @property {(TrackData & {clip: number})[]} tracks In the order in which they act.
 * @property {LinkData[]} links
 * @property {RideData[]} rides
 * @property {ReplayData | null} replay
 * @property {Assignment[]} variables
 * @property {{text: string, seconds: number}} said
 * @property {ViewerData} viewer
 * @property {boolean} lowerCaseNames Whether `run --json` gives names so.
 */

/** @param {PackedNumbers} packed */
export function unpack({ bytes, base64 }) {
  const text = atob(base64);
  const data = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) data[at] = text.charCodeAt(at);
  return bytes === 4 ? new Float32Array(data.buffer) : new Float64Array(data.buffer);
}
