/** Asking a world what lies in the way, as `collision/collider.py` does. */

/** @import { Mesh } from "../../model/meshes.js" */
/** @import { SceneNode } from "../../scene/node.js" */
/** @import { Scene } from "../../scene/scene.js" */
/** @import { Vector } from "../../scene/vectors.js" */
/** @import { Box, MovingBox } from "./boxes.js" */

import { EyeDependence } from "../../scene/eye_dependence.js";
import { IDENTITY, withOrigin } from "../../scene/transforms.js";
import { add, dot, length, subtract, times, unit, ZERO } from "../../scene/vectors.js";
import { centreOf, cube, EMPTY, halfSizeOf, higher, meets, union } from "./boxes.js";
import { Bvh } from "./bvh.js";
import { Instance, Shape } from "./shapes.js";
import { Soup } from "./soup.js";

/** @typedef {(node: SceneNode) => boolean} NodeFilter */

/** @type {NodeFilter} */
const NOTHING = () => false;

/**
 * Each visible face is solid from both sides; lines and points are not. A ghost can only be picked, and a
 * barrier can be anything but picked. What never moves or changes is in a tree, and the rest in a list.
 */
export class Collider {
  #shapes;
  /** @type {Map<SceneNode, Instance>} */
  #instances = new Map();
  #loose;
  #fixed;
  #fixedTree;
  #fixedBox;
  #eyeDependence;
  /** @type {Set<SceneNode>} Those of figures in motion, which are no floor to stand on. */
  limbs = new Set();

  /** @param {Scene} scene @param {Mesh[]} meshes */
  constructor(scene, meshes) {
    this.#shapes = meshes.map((mesh) => new Shape(mesh));
    this.#eyeDependence = new EyeDependence(scene);
    const shown = scene.nodes.filter((node) => node.allLevels.length > 0);
    this.#loose = shown.filter((node) => node.canMove || node.canChange);
    this.#fixed = this.#instancesOf(shown.filter((node) => !(node.canMove || node.canChange)));
    const boxes = this.#fixed.map((instance) => instance.box);
    this.#fixedBox = boxes.reduce(union, EMPTY);
    this.#fixedTree = new Bvh({
      lows: new Float64Array(boxes.flatMap((box) => box.low)),
      highs: new Float64Array(boxes.flatMap((box) => box.high)),
    });
  }

  /** Of those that now have faces. @param {SceneNode[]} nodes */
  #instancesOf(nodes) {
    const instances = [];
    for (const node of nodes) {
      const [finest] = node.levelsAs("barrier");
      const shape = finest && this.#shapes[finest.mesh];
      if (!shape?.triangleCount) continue;
      let instance = this.#instances.get(node);
      if (instance?.shape !== shape) {
        instance = new Instance(node, shape);
        this.#instances.set(node, instance);
      }
      instances.push(instance);
    }
    return instances;
  }

  /** A box round all the faces, if there are any. */
  bounds() {
    const box = this.#instancesOf(this.#loose).reduce((all, each) => union(all, each.box), this.#fixedBox);
    return box.low[0] <= box.high[0] ? box : null;
  }

  /** The same for one node's. @param {SceneNode} node @returns {Box | null} */
  boundsOf(node) {
    return this.#instancesOf([node]).at(0)?.box ?? null;
  }

  /** The faces that a moving box may meet. @param {MovingBox} box @param {NodeFilter} isPassed */
  #broadPhase({ start, travel, halfSize }, isPassed) {
    const moving = { start, travel, halfSize: add(halfSize, cube(1e-9 * (1 + length(start)))) };
    const fixed = this.#fixedTree.sweep(moving).map((number) => this.#fixed[number]);
    const loose = this.#instancesOf(this.#loose).filter(({ box }) => meets(moving, box.low, box.high));
    return [...fixed, ...loose]
      .filter(({ node }) => !isPassed(node))
      .sort((a, b) => a.node.number - b.node.number)
      .flatMap((instance) => instance.facesAlong(moving));
  }

  /** @param {MovingBox} moving @param {NodeFilter} isIgnored */
  #solidFaces(moving, isIgnored) {
    return new Soup(this.#broadPhase(moving, (node) => node.role === "ghost" || isIgnored(node)));
  }

  /** The triangles in and about a box. @param {Box} box */
  within(box, isIgnored = NOTHING) {
    return this.#solidFaces({ start: centreOf(box), travel: ZERO, halfSize: halfSizeOf(box) }, isIgnored);
  }

  /**
   * What a sphere meets first on a straight journey, however long.
   * @param {Vector} start @param {Vector} end @param {number} radius
   */
  sweep(start, end, radius, isIgnored = NOTHING) {
    const travel = subtract(end, start);
    return this.#solidFaces({ start, travel, halfSize: cube(radius) }, isIgnored).sweep(
      [start],
      travel,
      radius,
    );
  }

  /** A journey that ends beyond everything. @param {Vector} origin @param {Vector} direction */
  #pastEverything(origin, direction) {
    const box = this.bounds();
    const reach = box ? length(higher(subtract(origin, box.low), subtract(box.high, origin))) : 0;
    return times(unit(direction), reach * 1.01 + 1);
  }

  /** What a ray meets first. @param {Vector} origin @param {Vector} direction */
  ray(origin, direction, isIgnored = NOTHING) {
    return this.sweep(origin, add(origin, this.#pastEverything(origin, direction)), 0, isIgnored);
  }

  /** What is seen along a ray: the backs of one-sided faces are not. @param {Vector} origin @param {Vector} direction */
  pick(origin, direction) {
    // Twice as far, since a billboard may have turned out of its box.
    const travel = times(this.#pastEverything(origin, direction), 2);
    const ray = { start: origin, travel, halfSize: cube(1e-9 * (1 + length(origin))) };
    const turned = this.#eyeDependence.turned(withOrigin(IDENTITY, origin));
    const billboards = this.#instancesOf([...turned.keys()].filter((node) => node.role !== "barrier"));
    const faces = [
      ...this.#broadPhase(ray, (node) => node.role === "barrier" || turned.has(node)),
      ...billboards.flatMap((instance) => instance.facesAlong(ray, turned.get(instance.node))),
    ];
    const seen = faces.filter(
      ({ node, slot, normal }) => node.surfaces[slot].twoSided || dot(normal, travel) > 0,
    );
    return new Soup(seen).sweep([origin], travel, 0);
  }
}
