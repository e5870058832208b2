// A real editor, in the browser. `browser.mjs` calls the functions that are exported here.

/** @import { Case, Host, Plan } from "./types.js" */

import { Runner } from "./case.mjs";
import { BadInput, note } from "./faults.mjs";

/** @type {Runner} */
let runner;
/** How often the user's modules have been evaluated. Under a new URL, each is a new module. */
let generation = 0;
let keyWasPressed = () => {};
let usedClipboard = false;

const channel = new MessageChannel();

/**
 * @param {string} url
 * @param {number} generation
 */
const importAs = (url, generation) => import(`/${generation}${new URL(url).pathname}`);

/**
 * @param {string[]} own The modules that are not shared between cases.
 * @returns {Host}
 */
const host = (own) => ({
  importShared: (url) => importAs(url, 0),
  async importFresh(urls) {
    generation++;
    const all = [];
    for (const url of urls) all.push(await importAs(url, own.includes(url) ? generation : 0));
    return all;
  },
  open({ view: { EditorView } }, state) {
    const view = new EditorView({ state, parent: document.body });
    view.focus();
    // Measures now, as the next frame would.
    view.lineBlockAtHeight(0);
    return view;
  },
  close(view) {
    view.destroy();
    document.body.replaceChildren();
    scrollTo(0, 0);
  },
  press: (_, key) =>
    new Promise((resolve) => {
      keyWasPressed = resolve;
      Reflect.get(globalThis, "caretcheckPress")(JSON.stringify(key));
    }),
  settle: () =>
    new Promise((resolve) => {
      channel.port1.onmessage = () => resolve();
      channel.port2.postMessage(null);
    }),
  isPrompting: () => document.activeElement?.matches("input, textarea, select") ?? false,
});

/**
 * @param {Plan} plan
 * @param {string[]} own
 */
export async function start(plan, own) {
  addEventListener("error", (event) => event.error && note(event.error));
  addEventListener("unhandledrejection", (event) => note(event.reason));
  for (const type of ["copy", "cut"]) addEventListener(type, () => (usedClipboard = true), true);
  for (const name of /** @type {const} */ (["write", "writeText"])) {
    const real = navigator.clipboard[name].bind(navigator.clipboard);
    navigator.clipboard[name] = (/** @type {any} */ data) => ((usedClipboard = true), real(data));
  }
  runner = await Runner.create(host(own), plan);
  return runner.exports().catch(rejection);
}

/** @param {Case} test */
export async function run(test) {
  if (usedClipboard) await navigator.clipboard.writeText("");
  usedClipboard = false;
  localStorage.clear();
  sessionStorage.clear();
  return runner.run(test).catch(rejection);
}

export function pressed() {
  keyWasPressed();
}

/** @param {unknown} error */
function rejection(error) {
  if (error instanceof BadInput) return { reject: error.message };
  throw error;
}
