// What a command takes after the view. Runs under Node and in the browser.

import { BadInput } from "./faults.mjs";

/**
 * JavaScript would ignore an argument too many. A `count` that is left out is 1.
 * @param {{ run: string, args?: unknown[] }} step
 * @param {Function} command
 */
export function argumentsFor({ run, args = [] }, command) {
  if (args.length === 0 && command.length <= 1) return args;
  const names = parametersOf(String(command)).slice(1).map(nameOf);
  if (args.length > names.length && !names.at(-1)?.startsWith("...")) {
    const takes = names.length > 0 ? `only (${names.join(", ")})` : "no arguments";
    throw new BadInput(`\`${run}\` takes ${takes}`);
  }
  const count = names.indexOf("count");
  return count >= 0 && args.length < command.length - 1 ? args.toSpliced(count, 0, 1) : args;
}

/** @param {string} parameter As it is written, perhaps with a default. */
export function nameOf(parameter) {
  return parameter.split("=")[0].trim();
}

/**
 * The parameters of a function, as they are written.
 * @param {string} source
 */
export function parametersOf(source) {
  const [, lone] = /^(?:async\s+)?([\w$]+)\s*=>/.exec(source) ?? [];
  if (lone) return [lone];
  const parameters = [""];
  let depth = 0;
  for (const char of source.slice(source.indexOf("(") + 1).replace(/\/\*[^]*?\*\//g, "")) {
    if ("([{".includes(char)) depth++;
    else if (")]}".includes(char) && depth-- === 0) break;
    if (char === "," && depth === 0) parameters.push("");
    else parameters[parameters.length - 1] += char;
  }
  return parameters.map((parameter) => parameter.trim()).filter(Boolean);
}
