/** A scene as buffers and tables on the graphics card, kept in step with it. */

/** @import { SceneNode } from "../scene/node.js" */
/** @import { Scene } from "../scene/scene.js" */
/** @import { Matrix } from "../scene/transforms.js" */
/** @import { Assets } from "./data.js" */
/** @import { DrawObject } from "./objects.js" */

import { morphed } from "../model/morph.js";
import { EyeDependence } from "../scene/eye_dependence.js";
import { axisOf, originOf, sameMatrix } from "../scene/transforms.js";
import { dot, subtract } from "../scene/vectors.js";
import { Batches } from "./batches.js";
import { NOT_SHOWN, objectsOf } from "./objects.js";
import { PaletteTexture } from "./palette.js";
import { UNITS } from "./programs.js";
import { OBJECT_TEXELS } from "./shaders/placing.js";
import { Surfaces } from "./surfaces.js";
import { Table } from "./table.js";

export class SceneBuffers {
  /** @type {Map<number, ArrayLike<number>>} `scene.morphed`, as it was last taken up. */
  #morphs = new Map();
  /** @type {Set<DrawObject>} */
  #altered;

  /** @param {WebGL2RenderingContext} gl @param {Scene} scene @param {Assets} assets */
  constructor(gl, scene, assets) {
    this.gl = gl;
    this.scene = scene;
    this.assets = assets;
    scene.takeChanges();
    this.byNode = objectsOf(scene, assets);
    this.objects = [...this.byNode.values()];
    this.objectTable = new Table(gl, UNITS.objects);
    this.surfaces = new Surfaces(gl, assets, this.objects);
    this.palette = new PaletteTexture(gl, assets.drawing);
    this.batches = new Batches(gl, this.objects, assets.textures);
    this.eyeDependence = new EyeDependence(scene);
    this.#altered = new Set(this.objects);
  }

  /** Take up what has changed in the scene, and say whether any of it could be seen. */
  followScene() {
    const { moved, changed } = this.scene.takeChanges();
    for (const node of moved) this.#place(node, node.matrix);
    for (const node of changed) {
      const object = this.byNode.get(node);
      if (!object) continue;
      this.surfaces.repaint(object);
      this.batches.follow(object);
      this.#altered.add(object);
    }
    for (const [number, vertices] of this.scene.morphed) this.#morph(number, vertices);
    return this.scene.palette !== this.palette.colours || this.#altered.size > 0;
  }

  /**
   * Make all ready for a frame, and bind the tables, in which places are measured from the eye.
   * @param {Matrix} eye Its pose.
   * @param {number} hither
   * @param {number} focalLength In pixels.
   * @returns The objects that have moved or changed since the last frame.
   */
  prepare(eye, hither, focalLength) {
    this.followScene();
    const turned = this.eyeDependence.turned(eye);
    for (const [node, matrix] of turned) this.#place(node, matrix);
    const outOfRange = this.eyeDependence.outOfRange(turned, eye);

    const origin = originOf(eye);
    const forward = axisOf(eye, 2);
    for (const object of this.objects) {
      const depth = dot(forward, subtract(object.centre, origin));
      object.level = outOfRange.has(object.node) ? NOT_SHOWN : object.levelAt(depth, hither, focalLength);
      this.objectTable.write(4 * OBJECT_TEXELS * object.number, object.tableRow(origin));
    }
    this.batches.refresh();
    this.batches.blended?.sort(eye);
    this.objectTable.bind();
    this.surfaces.bind();
    this.palette.bind(this.scene.palette);

    const altered = this.#altered;
    this.#altered = new Set();
    return altered;
  }

  dispose() {
    this.gl.deleteTexture(this.objectTable.texture);
    this.gl.deleteTexture(this.palette.texture);
    this.surfaces.dispose();
    this.batches.dispose();
  }

  /** @param {SceneNode} node @param {Matrix} matrix */
  #place(node, matrix) {
    const object = this.byNode.get(node);
    if (!object) return;
    const before = object.matrix;
    const wasMirrored = object.isMirrored;
    object.place(matrix);
    if (object.isMirrored !== wasMirrored) this.batches.follow(object);
    if (!sameMatrix(before, object.matrix)) this.#altered.add(object);
  }

  /** @param {number} number That of a mesh. @param {ArrayLike<number>} vertices */
  #morph(number, vertices) {
    if (this.#morphs.get(number) === vertices) return;
    this.#morphs.set(number, vertices);
    const mesh = morphed(this.assets.meshes[number], vertices);
    for (const object of this.objects) {
      const levels = object.node.allLevels;
      if (!levels.some((level) => level.mesh === number)) continue;
      object.meshes = levels.map((level, at) => (level.mesh === number ? mesh : object.meshes[at]));
      object.place(object.node.matrix);
      this.batches.follow(object);
      this.#altered.add(object);
    }
  }
}
