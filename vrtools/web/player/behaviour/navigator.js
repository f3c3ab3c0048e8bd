/** Walking, flying and orbiting, as in `behaviour/navigation.py`. Speeds are per second. */

/** @import { Vector } from "../scene/vectors.js" */
/** @import { Avatar } from "./avatar.js" */
/** @import { ViewerData } from "./data.js" */

import { cameraPose } from "../scene/cameras.js";
import { apply, applyToDirection, axisOf, invertRigid, originOf, rigid } from "../scene/transforms.js";
import { addScaled, length, raised, subtract, times } from "../scene/vectors.js";

// REND386 moved a step a frame, times a speed setting. These keep its pace at a typical frame rate.
const STEPS_A_SECOND = 300;
const TURNS_A_SECOND = 30;
const CROSSING_SECONDS = 8; // For a world that names no step.
const NEAR_SECONDS = 3; // What is this far off, at the usual speed, is near.
const HURRIED_MOVE = 4;
const HURRIED_TURN = 2;
const STEEPEST_TILT = 89.9;
const SETTLING_RATE = 14; // How quickly, a second, the picture catches up with a step up or down.
const SETTLED = 5000; // It has caught up when the speed is this many times what is left.
const LONGEST_APPROACH = 9; // Seconds, in orbit, where each one divides the distance by e.
const FARTHEST_ORBIT = 1000; // Times the world's size.

/**
 * @typedef {object} Push How hard the user pushes each way, from -1 to 1. What is left out is 0.
 * @property {number} [right]
 * @property {number} [up]
 * @property {number} [forward]
 * @property {number} [turn] To the right.
 * @property {number} [tilt] Downward.
 * @property {boolean} [hurry]
 */

/** @type {(value: number, limit: number) => number} To within `limit` of zero. */
const clamp = (value, limit) => Math.min(Math.max(value, -limit), limit);

/** Steers the avatar. One who rides on a node moves in that node's frame. */
export class Navigator {
  #avatar;
  #worldCentre;
  #worldSize;
  #worldBottom;
  #turnSpeed;
  #stairLag = 0; // How far the picture's eye is above the avatar's, after a step.
  #orbitRadius = 0;
  /** Which way a tracked head is turned from the body. Forward is then that way. @type {Vector | null} */
  gaze = null;

  /** @param {Avatar} avatar @param {ViewerData} data */
  constructor(avatar, data) {
    this.#avatar = avatar;
    this.#worldCentre = data.centre;
    this.#worldSize = data.size;
    this.#worldBottom = data.bottom;
    this.#turnSpeed = data.angleStep * TURNS_A_SECOND;
    /** Units a second. */
    this.speed = data.step ? data.step * STEPS_A_SECOND : data.size / CROSSING_SECONDS;
    this.settle();
  }

  /** The camera to draw with, which takes stairs smoothly. */
  get view() {
    const { view } = this.#avatar;
    return this.#stairLag ? { ...view, position: raised(view.position, this.#stairLag) } : view;
  }

  /** How far ahead the user's attention is likely to be: in orbit, the point that it goes round. */
  get workingDepth() {
    if (this.#avatar.mode === "orbit") return this.#orbitRadius;
    return Math.min(this.#depthOfCentre(), this.speed * NEAR_SECONDS);
  }

  /**
   * After a jump. Orbiting is then about the point straight ahead that is as deep as the world's centre, or
   * on its bottom.
   */
  settle() {
    this.#orbitRadius = Math.min(this.#depthOfCentre(), this.#depthOfBottom());
    this.#stairLag = 0;
  }

  /** How far ahead the line of sight comes down to the world's lowest level, if it does. */
  #depthOfBottom() {
    const { camera } = this.#avatar;
    const pose = cameraPose(camera);
    const height = originOf(pose)[1] - this.#worldBottom;
    const descent = -axisOf(pose, 2)[1];
    return descent > 0 && height > camera.hither ? height / descent : Infinity;
  }

  #depthOfCentre() {
    const { camera } = this.#avatar;
    const [, , depth] = apply(invertRigid(cameraPose(camera)), this.#worldCentre);
    return depth > camera.hither ? depth : this.speed * NEAR_SECONDS;
  }

  /** Keep up a push for a time. @param {Push} push @param {number} seconds */
  advance({ right = 0, up = 0, forward = 0, turn = 0, tilt = 0, hurry = false }, seconds) {
    const isSettled = Math.abs(this.#stairLag) <= this.speed / SETTLED;
    this.#stairLag = isSettled ? 0 : this.#stairLag * Math.exp(-SETTLING_RATE * seconds);
    if (!(right || up || forward || turn || tilt)) return;
    const angle = this.#turnSpeed * seconds * (hurry ? HURRIED_TURN : 1);
    const travelSeconds = seconds * (hurry ? HURRIED_MOVE : 1);
    if (this.#avatar.mode === "orbit") {
      this.look((-turn - right) * angle, (up - tilt) * angle);
      this.approach(forward * travelSeconds);
      return;
    }
    /** @type {Vector} */
    const direction = [right, up, forward];
    const pace = this.speed / Math.max(length(direction), 1); // A diagonal is no faster.
    // Half the turn on each side of the move follows the arc, however long the frame is.
    this.look((turn * angle) / 2, (tilt * angle) / 2);
    this.#move(times(direction, pace * travelSeconds));
    this.look((turn * angle) / 2, (tilt * angle) / 2);
  }

  /** Turn right and tilt down, by degrees. In orbit, it swings round its target. @param {number} turn @param {number} tilt */
  look(turn, tilt) {
    const { camera, mode } = this.#avatar;
    const [givenTilt, pan, roll] = camera.rotation;
    const oldTilt = givenTilt - 360 * Math.round(givenTilt / 360);
    /** @type {Vector} */
    const rotation = [clamp(oldTilt + tilt, Math.max(STEEPEST_TILT, Math.abs(oldTilt))), pan + turn, roll];
    let { position } = camera;
    if (mode === "orbit") {
      const swing = subtract(axisOf(rigid(camera.rotation), 2), axisOf(rigid(rotation), 2));
      position = addScaled(position, swing, this.#orbitRadius);
    }
    this.#avatar.camera = { ...camera, position, rotation };
  }

  /** Go forward by that many seconds' travel. In orbit, never as far as the target. @param {number} seconds */
  approach(seconds) {
    if (this.#avatar.mode !== "orbit") {
      this.#move([0, 0, this.speed * seconds]);
      return;
    }
    const wanted = this.#orbitRadius * Math.exp(-clamp(seconds, LONGEST_APPROACH));
    const radius = Math.min(Math.max(wanted, this.#avatar.camera.hither), this.#worldSize * FARTHEST_ORBIT);
    this.#move([0, 0, this.#orbitRadius - radius]);
    this.#orbitRadius = radius;
  }

  /** Move across the view, by fractions of the picture's width. @param {number} right @param {number} up */
  slide(right, up) {
    const { camera, mode } = this.#avatar;
    const width = mode === "orbit" ? (2 * this.#orbitRadius) / camera.zoom : 4 * this.speed;
    this.#move([right * width, up * width, 0]);
  }

  /** Go right, up and forward. A walker's forward is level. @param {Vector} offset */
  #move(offset) {
    const avatar = this.#avatar;
    const before = avatar.camera;
    const [tilt, pan, roll] = before.rotation;
    const [gazeTilt, gazePan] = this.gaze ?? [0, 0];
    const isWalking = avatar.mode === "walk";
    const heading = rigid(isWalking ? [0, pan + gazePan, 0] : [tilt + gazeTilt, pan + gazePan, roll]);
    avatar.move(applyToDirection(heading, offset));
    if (isWalking && !offset[1] && before.parent === null) {
      const lag = this.#stairLag + before.position[1] - avatar.camera.position[1];
      this.#stairLag = clamp(lag, avatar.stepHeight);
    }
  }
}
