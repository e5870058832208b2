// A clock that moves only when the driver says so. CodeMirror groups undo steps and cuts parsing
// short by the time, so the real one would make results depend on how busy the machine is.
// Runs under Node and in the browser.

import { note } from "./faults.mjs";

const START = Date.UTC(2024, 0, 1);
const FRAME_MS = 16;
/** Each reading takes this long, so that a loop which waits for the clock ends. */
const READING_MS = 1 / 4096;

/** @type {Map<number, { due: number, action: () => void, every?: number }>} */
const timers = new Map();
let now = START;
let lastId = 0;

export function installClock() {
  /** @param {boolean} repeats */
  const starter =
    (repeats) =>
    (
      /** @type {Function} */ action,
      /** @type {unknown} */ ms,
      /** @type {unknown[]} */ ...args
    ) => {
      const delay = Math.max(1, Number(ms) || 0);
      const every = repeats ? delay : undefined;
      timers.set(++lastId, { due: now + delay, action: () => action(...args), every });
      return lastId;
    };
  const once = starter(false);
  const stop = (/** @type {number} */ id) => void timers.delete(id);
  Date.now = () => Math.floor((now += READING_MS));
  Object.assign(globalThis, {
    setTimeout: once,
    setInterval: starter(true),
    requestAnimationFrame: (/** @type {Function} */ action) => once(action, FRAME_MS, now - START),
    clearTimeout: stop,
    clearInterval: stop,
    cancelAnimationFrame: stop,
  });
}

export function resetClock() {
  if (timers.size > 0) timers.clear();
  now = START;
}

/**
 * Lets time pass, and runs the timers that go off in it.
 * @param {number} ms
 * @param {(() => Promise<void>) | undefined} settle Waits for promise callbacks.
 */
export async function pass(ms, settle) {
  const end = now + ms;
  if (settle) await settle();
  for (let next; (next = earliest()) && next[1].due <= end;) {
    const [id, timer] = next;
    now = Math.max(now, timer.due);
    if (timer.every) timer.due = now + timer.every;
    else timers.delete(id);
    try {
      timer.action();
    } catch (error) {
      note(error);
    }
    if (settle) await settle();
  }
  now = Math.max(now, end);
}

function earliest() {
  let first;
  for (const entry of timers) if (!first || entry[1].due < first[1].due) first = entry;
  return first;
}
