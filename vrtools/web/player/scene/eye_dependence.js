/** How billboards turn, and what is drawn at the eye's distance, as in `scene/eye_dependence.py`. */

/** @import { Distances } from "./data.js" */
/** @import { SceneNode } from "./node.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Matrix } from "./transforms.js" */
/** @import { Vector } from "./vectors.js" */

import {
  apply,
  axisOf,
  determinant,
  fromColumns,
  IDENTITY,
  invert,
  invertRigid,
  multiply,
  originOf,
} from "./transforms.js";
import { addScaled, cross, dot, length, subtract, times, unit, ZERO } from "./vectors.js";

/** @typedef {Map<SceneNode, Matrix>} Turned The matrices of billboards, and of all that hangs on them. */

export class EyeDependence {
  /** @param {Scene} scene */
  constructor(scene) {
    const parentsFirst = scene.nodes.filter(({ parent }) => parent === null).flatMap((root) => root.walk());
    this.billboards = parentsFirst.filter(({ billboard }) => billboard);
    this.ranged = parentsFirst.filter(({ distances }) => distances);
  }

  /** @param {Matrix} eye Its pose. */
  turned(eye) {
    /** @type {Turned} */
    const turned = new Map();
    for (const top of this.billboards) {
      const toWorld = turned.get(top) ?? top.matrix;
      const toOwn = invert(toWorld) ?? IDENTITY;
      const turn = turnToward(multiply(toOwn, eye), unit(top.billboard ?? ZERO));
      const change = multiply(toWorld, multiply(turn, toOwn));
      for (const node of top.walk()) turned.set(node, multiply(change, turned.get(node) ?? node.matrix));
    }
    return turned;
  }

  /** The nodes that are not drawn at this eye's distance. @param {Turned} turned @param {Matrix} eye */
  outOfRange(turned, eye) {
    const hidden = this.ranged.filter((top) => {
      const { near, far, centre } = /** @type {Distances} */ (top.distances);
      const toOwn = invert(multiply(turned.get(top) ?? top.matrix, top.shape)) ?? IDENTITY;
      const distance = length(subtract(apply(toOwn, originOf(eye)), centre));
      return distance < near || distance >= (far ?? Infinity);
    });
    return new Set(hidden.flatMap((top) => top.walk()));
  }
}

/**
 * It brings -Z as near to the eye as turning about the axis can.
 * @type {(eye: Matrix, axis: Vector) => Matrix}
 */
function turnToward(eye, axis) {
  const away = times(originOf(eye), -1);
  let turn = frameOf(away, axisOf(eye, 1));
  if (length(axis) > 0) {
    const before = frameOf(across([0, 0, 1], axis), axis);
    const after = frameOf(across(away, axis), axis);
    turn = multiply(after, invertRigid(before));
  }
  const isOnAxis = determinant(turn) < 0.5;
  return isOnAxis ? IDENTITY : turn;
}

/** @type {(vector: Vector, axis: Vector) => Vector} */
const across = (vector, axis) => addScaled(vector, axis, -dot(vector, axis));

/** @type {(forward: Vector, up: Vector) => Matrix} */
export function frameOf(forward, up) {
  const z = unit(forward);
  const x = unit(cross(up, z));
  return fromColumns(x, cross(z, x), z, ZERO);
}
