// A case's language: which export makes it, and its comments and quotes.
// Runs under Node and in the browser.

/** @import { EditorState, Exports, Extension, Grammar, Packages } from "./types.js" */
/** @import { Target } from "./target.mjs" */

import { BadInput, describe } from "./faults.mjs";

/** @type {Record<string, [name: string, options?: object]>} */
const ALIASES = {
  js: ["javascript"],
  jsx: ["javascript", { jsx: true }],
  ts: ["javascript", { typescript: true }],
  typescript: ["javascript", { typescript: true }],
  tsx: ["javascript", { typescript: true, jsx: true }],
  c: ["cpp"],
  "c++": ["cpp"],
  py: ["python"],
  md: ["markdown"],
  sh: ["shell"],
  bash: ["shell"],
};

const OFFICIAL_FOLDER = "/node_modules/@codemirror/";

/** @type {Map<string, Grammar>} */
const found = new Map();
/** @type {WeakMap<object, Map<string, Extension>>} By what makes them, and its options. */
const made = new WeakMap();

/**
 * A loaded module's function of that name, an official package, or one of the legacy modes.
 * @param {string} written
 * @param {Target} target
 * @returns {Promise<Grammar>}
 */
export async function findGrammar(written, { project: { modules, plan }, exports }) {
  const known = found.get(written);
  if (known) return known;
  const [name, options] = Object.hasOwn(ALIASES, written) ? ALIASES[written] : [written];
  const loaded = exports.findLast((it) => it.name === name && plan.loads.includes(it.url));
  if (loaded) return { name, options, isOfficial: loaded.url.includes(OFFICIAL_FOLDER) };
  for (const source of [`@codemirror/lang-${name}`, `@codemirror/legacy-modes/mode/${name}`]) {
    const url = modules.find(source);
    if (url && name in (await modules.importShared(url))) {
      const grammar = { url, name, options, isOfficial: true };
      found.set(written, grammar);
      return grammar;
    }
  }
  throw new BadInput(
    `CodeMirror has no language \`${written}\` here; install @codemirror/lang-${name} if there ` +
      `is such a package, or load a module that exports \`${name}()\``,
  );
}

/**
 * @param {Grammar} grammar
 * @param {Exports} exports
 * @param {Packages} packages
 * @returns {Extension}
 */
export function makeLanguage({ name, options }, exports, packages) {
  const [maker, key] = [exports[name], JSON.stringify(options ?? {})];
  const variants = made.get(maker) ?? new Map();
  made.set(maker, variants);
  try {
    if (!variants.has(key)) {
      const { StreamLanguage } = packages.language;
      variants.set(
        key,
        typeof maker === "function" ? maker(options) : StreamLanguage.define(maker),
      );
    }
  } catch (error) {
    throw new BadInput(`making the language \`${name}\` failed: ${describe(error)}`);
  }
  return variants.get(key);
}

/**
 * As in the protocol. None for plain text.
 * @param {EditorState} state
 * @param {Packages} packages
 */
export function syntaxOf(state, packages) {
  const language = state.facet(packages.language.language);
  if (!language) return undefined;
  const data = (/** @type {string} */ name) =>
    state.facet(language.data).find((it) => it[name])?.[name] ?? {};
  const { line, block } = data("commentTokens");
  const comments = [line && [line, "\n"], block && [block.open, block.close]].filter(Boolean);
  /** @type {string[]} */
  const closed = data("closeBrackets").brackets ?? ['"'];
  const quotes = closed.filter((it) => /^["'`]$/.test(it)).join("");
  return { comments, quotes, language: language.name || undefined };
}
