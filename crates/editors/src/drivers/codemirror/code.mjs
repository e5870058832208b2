// The JavaScript that tests hold: `prelude`, `setup`, `eval` and `check`.
// Runs under Node and in the browser.

import { BadInput } from "./faults.mjs";

const AsyncFunction = /** @type {FunctionConstructor} */ (async function () {}.constructor);

/** @type {Map<string, (scope: object) => Promise<unknown>>} */
const compiled = new Map();

/**
 * An expression, or else statements that may `return`. The fields of `scope` are its variables.
 * @param {string} code
 */
export function compile(code) {
  let action = compiled.get(code);
  if (!action) {
    // Strict mode makes an error of a misspelt variable, but has no `with`.
    const within = (/** @type {string} */ body) =>
      /** @type {any} */ (
        new AsyncFunction("scope", `with (scope) return (async () => { "use strict"; ${body}\n})()`)
      );
    try {
      action = within(`return (${code.replace(/;\s*$/, "")}\n)`);
    } catch {
      try {
        action = within(code);
      } catch (error) {
        throw new BadInput(`this is no JavaScript: ${error}`);
      }
    }
    compiled.set(code, /** @type {any} */ (action));
  }
  return /** @type {(scope: object) => Promise<unknown>} */ (action);
}
