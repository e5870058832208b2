// Which exported functions are commands, and what their documentation says.

/** @import { Export } from "./types.js" */
/** @import { Declaration } from "./docs.mjs" */
/** @import { Target } from "./target.mjs" */

import { existsSync, readFileSync } from "node:fs";
import { declarationsIn, docstringOf } from "./docs.mjs";
import { packageOf } from "./modules.mjs";
import { nameOf, parametersOf } from "./parameters.mjs";

/** In a `.d.ts` file or a JSDoc comment. */
const COMMAND_TYPE = /^:\s*(?:[\w$]+\.|import\([^)]*\)\.)?(?:State)?Command$|@type \{.*Command\}/;
/** In a `.d.ts` file: a function from a view, or from a state and a `dispatch`, to a boolean. */
const COMMAND_SIGNATURE = /^:?\s*\([^:]*:\s*(?:[\w$.]*EditorView|\{[^}]*dispatch)[^]*boolean$/;
/** The first parameter of a function that has no declared type. */
const VIEW_PARAMETER = /^(?:view|editor|editorView|target|\{[^]*\b(?:state|dispatch)\b[^]*\})$/;
/** The TypeScript compiler leaves each declaration in the `.d.ts` file of its own module. */
const REEXPORT = /^export [^;"']*from ["'](\.\.?\/[^"']+)["']/gm;

const exists = (/** @type {string} */ url) => existsSync(new URL(url));

export class Catalogue {
  #target;
  /** @type {Map<string, Map<string, Declaration>>} By URL. */
  #declarations = new Map();

  /** @param {Target} target */
  constructor(target) {
    this.#target = target;
  }

  /**
   * The protocol's description of each command.
   * @param {string[]} named A function with one of these names counts as a command.
   * @param {boolean} [onlyLoaded]
   */
  list(named, onlyLoaded) {
    const { exports, project } = this.#target;
    const byName = new Map(exports.filter((it) => it.source).map((it) => [it.name, it]));
    return [...byName.values()]
      .filter((it) => !onlyLoaded || project.plan.loads.includes(it.url))
      .filter((it) => named.includes(it.name) || this.#isCommand(it))
      .map((it) => {
        const doc = this.#docOf(it);
        const related = [...new Set(doc.match(/(?<=`)[\w$]+(?=`)/g))].flatMap((title) => {
          const other = byName.get(title);
          return other && other !== it ? [{ title, text: this.#docOf(other) }] : [];
        });
        const isWanted = (/** @type {string} */ parameter) =>
          /^[\w$]+$/.test(parameter) || doc.includes(`@param ${nameOf(parameter)} `);
        const parameters = parametersOf(it.source).slice(1);
        const wanted = parameters.slice(0, parameters.findLastIndex(isWanted) + 1);
        const params = wanted.map(nameOf);
        return { name: it.name, doc, params, source: it.source.toWellFormed(), related };
      });
  }

  /** @param {Export} exported */
  #isCommand({ url, name, source }) {
    if (name === "default" || source.startsWith("class")) return false;
    const typed = this.#find(this.#typeFiles(url), name);
    if (typed) return [COMMAND_TYPE, COMMAND_SIGNATURE].some((it) => it.test(typed.rest.trim()));
    const comment = this.#find(this.#sourceFiles(url), name)?.comment ?? "";
    return (
      COMMAND_TYPE.test(comment) ||
      /@param \{.*EditorView\}/.test(comment) ||
      VIEW_PARAMETER.test(parametersOf(source)[0] ?? "")
    );
  }

  /** @param {Export} exported */
  #docOf({ url, name }) {
    const files = [this.#sourceFiles(url), this.#typeFiles(url)];
    const comments = files.map((urls) => this.#find(urls, name)?.comment);
    return docstringOf(comments.find(Boolean) ?? "");
  }

  /**
   * A module may export what another declares.
   * @param {string} url
   */
  #sourceFiles(url) {
    return [...this.#target.project.modules.reachedFrom([url])].filter((it) => /^file:/.test(it));
  }

  /** @param {string} url */
  #typeFiles(url) {
    const { manifest, home } = packageOf(url) ?? {};
    const named = [manifest?.types, manifest?.typings].filter((it) => typeof it === "string");
    // A package's types are those of its main module, and may be older than its source.
    const isBuilt = url.includes("/node_modules/") || /\/(dist|lib|build)\//.test(url);
    const beside = [url.replace(/\.(m?)js$/, ".d.$1ts"), url.replace(/\.mjs$/, ".d.ts")];
    const ofPackage = isBuilt ? named.map((file) => new URL(file, home).href) : [];
    const found = new Set([...beside, ...ofPackage].filter((it) => it !== url && exists(it)));
    // The loop also visits what it adds.
    for (const file of found) {
      for (const [, path] of readFileSync(new URL(file), "utf8").matchAll(REEXPORT)) {
        const stem = new URL(path, file).href.replace(/\.m?js$/, "");
        const other = [".d.ts", ".d.mts", "/index.d.ts"].map((end) => stem + end).find(exists);
        if (other) found.add(other);
      }
    }
    return [...found];
  }

  /**
   * @param {string[]} urls
   * @param {string} name
   */
  #find(urls, name) {
    for (const url of urls) {
      if (!this.#declarations.has(url)) {
        this.#declarations.set(url, declarationsIn(readFileSync(new URL(url), "utf8")));
      }
      const declaration = this.#declarations.get(url)?.get(name);
      if (declaration) return declaration;
    }
    return undefined;
  }
}
