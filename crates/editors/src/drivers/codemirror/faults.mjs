// What can go wrong in a case, however it comes to light: thrown, logged, or in a callback.
// Runs under Node and in the browser.

/** The user asked for something that cannot be done. */
export class BadInput extends Error {}

/** The case reached for a screen. The message completes "it needs a browser for". */
export class NeedsBrowser extends Error {
  /** @type {number | undefined} The index of the step that did. */
  step;
}

/** The case asked a question that a test cannot answer. */
export class Prompt extends Error {}

/** Names that Node lacks and a browser has. Those of classes are too many to list. */
const BROWSER_GLOBAL =
  /^(window|self|document|navigator|location|(local|session)Storage|getComputedStyle|getSelection|matchMedia|inner(Width|Height)|devicePixelRatio|requestIdleCallback|customElements|[A-Z][A-Za-z]*[a-z]\w*) is not defined$/;
const MOST_CALLERS = 4;

/** @type {{ error: unknown } | undefined} */
let fault;
/** @type {string[]} */
const warnings = [];

/**
 * Keeps the first fault. One that the user's code catches has been noted before it is thrown.
 * @template T
 * @param {T} error
 */
export function note(error) {
  fault ??= { error: interpret(error) };
  return error;
}

/**
 * Under Node, a name that only browsers have is no bug.
 * @param {unknown} error
 */
export function interpret(error) {
  const isNode = typeof document === "undefined";
  const missing = isNode && error instanceof ReferenceError && BROWSER_GLOBAL.exec(error.message);
  return missing ? new NeedsBrowser(`\`${missing[1]}\``) : error;
}

/** Throws the fault that was noted since the last call, if any. */
export function throwNoted() {
  const noted = fault;
  fault = undefined;
  if (noted) throw noted.error;
}

/** What was shown to the user since the last call. Also forgets a fault that nobody asked about. */
export function takeWarnings() {
  fault = undefined;
  return warnings.length > 0 ? warnings.splice(0) : undefined;
}

/** Takes over the ways in which code speaks to its user. */
export function watchMessages() {
  const warn = (/** @type {unknown[]} */ ...parts) => {
    warnings.push(parts.map(String).join(" ").toWellFormed());
  };
  const ask = (/** @type {unknown} */ question) => {
    throw note(new Prompt(`it asks ${JSON.stringify(String(question ?? ""))}`));
  };
  Object.assign(console, { warn, error: warn, log() {}, info() {}, debug() {} });
  Object.assign(globalThis, { alert: warn, prompt: ask, confirm: ask });
}

/**
 * `TypeError: …, at src/tidy.js:31`, and the calls that led there.
 * @param {unknown} error
 */
export function describe(error) {
  if (!(error instanceof Error)) return `it threw ${String(error)}`.toWellFormed();
  const driver = shortName(new URL(".", import.meta.url).href);
  const frames = [...(error.stack ?? "").matchAll(/^ +at .*?((?:file|https):\S+):(\d+):\d+\)?$/gm)];
  const places = frames
    .map(([, url, line]) => `${shortName(url)}:${line}`)
    .filter((place) => !place.startsWith(driver));
  // These packages throw for their caller's mistakes, so the caller tells two of those apart.
  const first = places.findIndex((place) => !/^@codemirror\/(state|view)\//.test(place));
  const [place, ...callers] = first < 0 ? [] : places.slice(first, first + 1 + MOST_CALLERS);
  const from = callers.map((caller) => `\n  from ${caller}`).join("");
  return `${error}${place ? `, at ${place}` : ""}${from}`.toWellFormed();
}

/**
 * A file's name that is the same on every machine: from its package, or with its last folder.
 * @param {string} url
 */
export function shortName(url) {
  const path = decodeURIComponent(new URL(url).pathname);
  const [, installed] = /.*\/node_modules\/(.*)/.exec(path) ?? [];
  return installed ?? path.split("/").slice(-2).join("/");
}
