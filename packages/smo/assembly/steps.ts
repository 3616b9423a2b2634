// The solver's steps. A run stops where it lacks a kernel row, and goes on from there once the caller has cached it.
import { findRow } from "./cache";
import { advance, choosePartner, FLAT, furthest, lastGap } from "./passes";
import { at, highestGradient, Variables } from "./variables";

/** What `run` returns if no step gains enough, and if it has taken as many as it may. */
export const SOLVED = -1;
export const PAUSED = -2;

let steps = 0;
let firstOrigin: f64 = 0;
let secondOrigin: f64 = 0;
// The next step: its group and that group's gap, and its two variables as far as they are chosen.
let start = 0;
let end = 0;
let gap: f64 = 0;
let riser = -1;
let partner = -1;

export function stepsTaken(): i32 {
  return steps;
}

function setWeight(v: Variables, i: i32, weight: f64): void {
  store<f64>(v.weights + i * 8, weight);
  store<f32>(v.riseBarriers + i * 4, weight < at(v.upper, i) ? 0 : Infinity);
  store<f32>(v.fallBarriers + i * 4, weight > at(v.lower, i) ? 0 : Infinity);
}

/** Applies a step to one group's gradients, and takes its riser if its gap is the largest yet. Returns its next origin. */
function advanceGroup(
  v: Variables,
  from: i32,
  to: i32,
  rising: usize,
  falling: usize,
  step: f64,
  origin: f64,
): f64 {
  const top = advance(
    v.gradients,
    v.offsets,
    v.riseBarriers,
    v.fallBarriers,
    from,
    to,
    rising,
    falling,
    step,
    origin,
  );
  if (top < 0) return origin;
  if (lastGap() > gap) {
    gap = lastGap();
    start = from;
    end = to;
    riser = top;
  }
  return at(v.gradients, top);
}

function advanceAll(v: Variables, rising: usize, falling: usize, step: f64, tolerance: f64): void {
  riser = partner = -1;
  gap = tolerance;
  firstOrigin = advanceGroup(v, 0, v.split, rising, falling, step, firstOrigin);
  if (v.split < v.length)
    secondOrigin = advanceGroup(v, v.split, v.length, rising, falling, step, secondOrigin);
}

function originOf(address: usize, from: i32, to: i32): f64 {
  const highest = highestGradient(address, from, to);
  return highest === -Infinity ? 0 : highest;
}

/** Prepares for runs on these variables. */
export function begin(address: usize): void {
  const v = changetype<Variables>(address);
  for (let i = 0; i < v.length; i++) setWeight(v, i, at(v.weights, i));
  firstOrigin = originOf(address, 0, v.split);
  secondOrigin = originOf(address, v.split, v.length);
  steps = 0;
  // This pass only chooses, so any finite rows will do.
  advanceAll(v, v.diagonal, v.diagonal, 0, 0);
}

function rowOf(v: Variables, cache: usize, i: i32): usize {
  store<f32>(v.guessed + i * 4, Infinity);
  return findRow(cache, load<i32>(v.examples + i * 4));
}

function difference(a: usize, b: usize, i: i32): f64 {
  return <f64>load<f32>(a + i * 4) - <f64>load<f32>(b + i * 4);
}

/** Steps until the gap seems within `tolerance`, or `limit` steps are taken since `begin`. Or returns a variable whose row it lacks. */
export function run(address: usize, cache: usize, limit: i32, tolerance: f64): i32 {
  const v = changetype<Variables>(address);
  for (; riser >= 0; steps++) {
    if (steps >= limit) return PAUSED;
    const i = riser;
    const rising = rowOf(v, cache, i);
    if (!rising) return i;
    if (partner < 0) partner = choosePartner(v.offsets, v.fallBarriers, v.diagonal, start, end, i, rising);
    const j = partner;
    if (j < 0) break;
    const falling = rowOf(v, cache, j);
    if (!falling) return j;

    const curvature = difference(rising, falling, i) - difference(rising, falling, j);
    const headroom = at(v.upper, i) - at(v.weights, i);
    const footroom = at(v.weights, j) - at(v.lower, j);
    const free = (at(v.gradients, i) - at(v.gradients, j)) / (curvature > 0 ? curvature : FLAT);
    const step = min(free, min(headroom, footroom));
    setWeight(v, i, step === headroom ? at(v.upper, i) : at(v.weights, i) + step);
    setWeight(v, j, step === footroom ? at(v.lower, j) : at(v.weights, j) - step);
    advanceAll(v, rising, falling, step, tolerance);
  }
  return SOLVED;
}

/** After a run that lacked a row: another variable whose row later steps will likely need, or −1. */
export function guessNext(address: usize): i32 {
  const v = changetype<Variables>(address);
  const level = load<f32>(v.offsets + riser * 4) - <f32>gap / 2;
  const i = furthest(v.offsets, v.riseBarriers, v.fallBarriers, v.guessed, start, end, level);
  if (i >= 0) store<f32>(v.guessed + i * 4, Infinity);
  return i;
}
