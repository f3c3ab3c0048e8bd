/**
 * The scene as the main light sees it: x, y and nearness, in the world's units. For a point light all three
 * are divided by depth over the scene's own greatest depth, which is a perspective view.
 */

/** @import { Light } from "../scene/lights.js" */
/** @import { Vector } from "../scene/vectors.js" */
/** @import { DrawObject } from "./objects.js" */

import { frameOf } from "../scene/eye_dependence.js";
import { applyToDirection, axisOf } from "../scene/transforms.js";
import { add, dot, length, subtract, times, UP, vectorAt } from "../scene/vectors.js";

/** @typedef {readonly number[]} Row Four numbers, which take a point and 1. */
/** @typedef {readonly Row[]} Rows For x, y, nearness and their divisor. */
/** @typedef {{low: Vector, high: Vector}} Box */

const FLAT = 1e-3; // A floor's height over its width.

/** @type {(row: Row, point: Vector) => number} */
export const valueAt = (row, point) => dot(vectorAt(row), point) + row[3];

/** @type {(a: Row, factorA: number, b: Row, factorB: number) => Row} */
export const mixRows = (a, factorA, b, factorB) => a.map((value, at) => value * factorA + b[at] * factorB);

/** @type {(rows: Rows, origin: Vector) => Rows} The same, for points that are measured from an origin. */
export const rowsFrom = (rows, origin) => rows.map((row) => [...vectorAt(row), valueAt(row, origin)]);

/** @type {(a: Vector, b: Vector, choose: (a: number, b: number) => number) => Vector} */
const eachAxis = (a, b, choose) => [choose(a[0], b[0]), choose(a[1], b[1]), choose(a[2], b[2])];

/** @type {(box: Box, point: Vector) => Vector} */
export const nearestIn = (box, point) => eachAxis(eachAxis(point, box.low, Math.max), box.high, Math.min);

/** @type {(box: Box) => Vector[]} */
export function cornersOf({ low, high }) {
  const ends = [low, high];
  return ends.flatMap(([x]) => ends.flatMap(([, y]) => ends.map(([, , z]) => vectorAt([x, y, z]))));
}

/** @type {(object: DrawObject) => Box} */
export function boxOf({ matrix, centre, meshes }) {
  const halfSize = applyToDirection(matrix.map(Math.abs), meshes[0].halfSize);
  return { low: subtract(centre, halfSize), high: add(centre, halfSize) };
}

/** @type {(boxes: Box[]) => Box} Floors are left out: they may be vast, and have no shadow to cast. */
export function boxRound(boxes) {
  const lowest = boxes.reduce((least, { low }) => Math.min(least, low[1]), Infinity);
  const standing = boxes.filter(({ low, high }) => {
    const size = subtract(high, low);
    const tolerance = (FLAT * Math.max(...size)) / 2;
    return size[1] / 2 > tolerance || high[1] > Math.max(lowest, 0) + tolerance;
  });
  return (standing.length > 0 ? standing : boxes).reduce((a, b) => ({
    low: eachAxis(a.low, b.low, Math.min),
    high: eachAxis(a.high, b.high, Math.max),
  }));
}

/** @type {(light: Light, box: Box) => Rows} */
export function lightSpace(light, box) {
  const one = [0, 0, 0, 1];
  const origin = light.directional ? times(add(box.low, box.high), 0.5) : light.position;
  const forward = forwardOf(light, box);
  const isUpright = forward[0] === 0 && forward[2] === 0;
  const frame = frameOf(forward, isUpright ? [0, 0, -Math.sign(forward[1])] : UP);
  const [x, y, depth] = [0, 1, 2].map((axis) => [...axisOf(frame, axis), -dot(axisOf(frame, axis), origin)]);
  if (light.directional) return [x, y, mixRows(one, 0, depth, -1), one];

  const depths = cornersOf(box).map((corner) => valueAt(depth, corner));
  const greatest = Math.max(...depths, FLAT * length(subtract(box.high, box.low))) || 1;
  return [x, y, mixRows(one, greatest, depth, -1), mixRows(one, 0, depth, 1 / greatest)];
}

/**
 * All of the box is in front of a light that faces its nearest point. One inside it looks down.
 * @type {(light: Light, box: Box) => Vector}
 */
function forwardOf({ position, directional, spot }, box) {
  if (directional) return times(position, -1);
  const toBox = subtract(nearestIn(box, position), position);
  return length(toBox) > 0 ? toBox : (spot?.direction ?? times(UP, -1));
}
