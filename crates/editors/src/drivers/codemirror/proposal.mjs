// The settings that `init` writes: what the loaded commands need before they do anything.

/** @import { Case } from "./types.js" */
/** @import { Target } from "./target.mjs" */

import { Catalogue } from "./catalogue.mjs";

const LANGUAGES = ["javascript", "python", "markdown", "html"];

/** @type {Omit<Case, "steps">[]} */
const SAMPLES = [
  { text: "one two, three\n  four (five) one\n", caret: 5 },
  { text: "one two, three\n  four (five) one\n", caret: 3, anchor: 0 },
  { text: "if (a) {\n  f([b, c]);\n}", caret: 14 },
  { text: "# a\n\n- b\n- c", caret: 12 },
];

/** @param {Target} target */
export async function propose(target) {
  const names = new Catalogue(target).list([], true).map((command) => command.name);
  if (names.length === 0) {
    return {
      notes: ["no export looks like a command; see `Commands` in the manual's codemirror.md"],
    };
  }
  /** @type {string[]} */
  const prelude = [];
  /** @type {string[]} */
  const languages = [];
  let idle = await stillIdle(target, names, {});
  for (const code of await extensionsOf(target)) {
    const left = await stillIdle(target, idle, { setup: [...prelude, code] });
    if (left.length < idle.length || code.includes("keymap.of")) prelude.push(code);
    idle = left;
  }
  for (const language of LANGUAGES) {
    const left = await stillIdle(target, idle, { setup: prelude, language });
    if (left.length < idle.length) languages.push(language);
    idle = left;
  }
  const notes =
    idle.length > 0 ? [`these did nothing on a few sample texts: ${idle.join(", ")}`] : [];
  return { prelude, languages, notes };
}

/**
 * Those of the commands that change no sample.
 * @param {Target} target
 * @param {string[]} names
 * @param {Partial<Case>} settings
 */
async function stillIdle(target, names, settings) {
  const idle = new Set(names);
  for (const run of names) {
    for (const sample of SAMPLES) {
      const [result] =
        (await target.run({ ...sample, ...settings, steps: [{ run }] }, false)).steps ?? [];
      if (result?.caret !== undefined) {
        idle.delete(run);
        break;
      }
    }
  }
  return [...idle];
}

/**
 * For each export that is a keymap, an extension, or a function that makes one: code that adds it.
 * @param {Target} target
 */
async function extensionsOf(target) {
  /** @param {string} code */
  const holds = async (code) => {
    const reply = await target.run({ text: "", caret: 0, steps: [{ check: code }] }, false);
    const [result] = reply.steps ?? [];
    return result !== undefined && !result.signal && !result.crash && !result.blocked;
  };
  const found = [];
  const { loads } = target.project.plan;
  for (const { name } of target.exports.filter((it) => loads.includes(it.url))) {
    if (name === "default") continue;
    const isExtension = (/** @type {string} */ it) =>
      holds(`[${it}].flat(9).length > 0 && EditorState.create({ extensions: [${it}] })`);
    if (await holds(`${name}.length > 0 && ${name}.every((binding) => binding.run)`)) {
      found.push(`extend(keymap.of(${name}))`);
    } else if (await isExtension(name)) {
      found.push(`extend(${name})`);
    } else if (await isExtension(`${name}()`)) {
      found.push(`extend(${name}())`);
    }
  }
  return found;
}
