// Loads ES modules under Node, and remembers what each one imports so that a browser can be given
// the same files.
//
// Node's own `import` evaluates a module once. Here the user's modules are evaluated anew for each
// case, which empties their variables. The packages that they depend on are shared by all cases.

/** @import { Exports } from "./types.js" */

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { BadInput, shortName } from "./faults.mjs";

/**
 * @typedef {object} File
 * @property {string | undefined} source None unless it is an ES module.
 * @property {Map<string, string>} imports The URL of each specifier.
 */

export class Modules {
  /** @type {Map<string, File>} By URL. */
  files = new Map();
  /** @type {Set<string>} Those that each case evaluates anew. */
  own = new Set();
  /** @type {Map<string, vm.Module>} */
  #shared = new Map();
  /** @type {Map<string, string>} */
  #pinned = new Map();

  /** @param {string} home A URL in the project, from which packages are looked for last. */
  constructor(home) {
    this.home = home;
  }

  /**
   * Gives everyone who imports this package the copy that `parent` has.
   * @param {string} name
   * @param {string} parent
   */
  pin(name, parent) {
    const url = this.#resolve(name, parent);
    this.#pinned.set(name, url);
    return url;
  }

  /** @param {string} name */
  find(name) {
    return this.findFrom(name, this.home);
  }

  /**
   * Finds a module as Node does, and then as bundlers do.
   * @param {string} specifier
   * @param {string} parent
   * @returns {string | undefined}
   */
  findFrom(specifier, parent) {
    let url = "";
    try {
      url = import.meta.resolve(specifier, parent);
    } catch {
      return undefined;
    }
    if (!url.startsWith("file:")) return url;
    const path = ["", ".js", ".mjs", "/index.js"]
      .map((ending) => fileURLToPath(url) + ending)
      .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
    if (!path) return undefined;
    url = pathToFileURL(realpathSync(path)).href;
    if (specifier.startsWith(".") || this.read(url).source !== undefined) return url;
    const { manifest, home } = packageOf(url) ?? {};
    const hasModule = home && manifest.name === specifier && manifest.module;
    return (hasModule && this.findFrom(`./${manifest.module}`, home)) || url;
  }

  /** @param {string} url */
  read(url) {
    let file = this.files.get(url);
    if (!file) {
      const text = /^file:.*\.m?js$/.test(url) ? readFileSync(new URL(url), "utf8") : undefined;
      const isModule = text !== undefined && (url.endsWith(".mjs") || !isCommonJs(text));
      file = { source: isModule ? text : undefined, imports: new Map() };
      this.files.set(url, file);
    }
    return file;
  }

  /**
   * Makes the user's own of these modules, and of the files of their packages that they import.
   * @param {string[]} urls
   */
  async adopt(urls) {
    for (const url of urls) {
      if (this.read(url).source === undefined) {
        throw new BadInput(
          `${shortName(url)} is no ES module; load a .js or .mjs file with \`export\`s, ` +
            "such as your build makes of TypeScript",
        );
      }
      await this.#link(url, new Map(), (other) => !this.#shared.has(other));
    }
    const installedIn = (/** @type {string} */ url) =>
      /.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(url)?.[0];
    const packages = new Set([undefined, ...urls.map(installedIn)]);
    const all = [...this.reachedFrom(urls)];
    const isDependency = (/** @type {string} */ url) =>
      this.#shared.has(url) || !packages.has(installedIn(url)) || !this.read(url).source;
    const shared = this.reachedFrom(all.filter(isDependency));
    this.own = new Set(all.filter((url) => !shared.has(url)));
  }

  /**
   * These modules and all that they import, the nearest first.
   * @param {string[]} urls
   */
  reachedFrom(urls) {
    const reached = new Set(urls);
    for (const url of reached) this.read(url).imports.forEach((other) => reached.add(other));
    return reached;
  }

  /** @param {string} url */
  async importShared(url) {
    return (await this.importFresh([url]))[0];
  }

  /**
   * @param {string[]} urls
   * @returns {Promise<Exports[]>}
   */
  async importFresh(urls) {
    const fresh = new Map();
    const all = [];
    for (const url of urls) {
      const module = await this.#link(url, fresh, (other) => this.own.has(other));
      await module.evaluate();
      all.push(module.namespace);
    }
    return all;
  }

  /**
   * @param {string} url
   * @param {Map<string, vm.Module>} fresh
   * @param {(url: string) => boolean} isFresh
   */
  async #link(url, fresh, isFresh) {
    const get = async (/** @type {string} */ url) => {
      const known = isFresh(url) ? fresh : this.#shared;
      const { source } = this.read(url);
      const exports = source === undefined && !known.has(url) ? await importOther(url) : {};
      const module = known.get(url) ?? this.#compile(url, exports);
      known.set(url, module);
      return module;
    };
    const module = await get(url);
    if (module.status !== "unlinked") return module;
    try {
      await module.link((specifier, parent) => get(this.#resolve(specifier, parent.identifier)));
    } catch (error) {
      if (error instanceof BadInput) throw error;
      throw new BadInput(`cannot load ${shortName(url)}: ${error}`);
    }
    return module;
  }

  /**
   * @param {string} url
   * @param {Exports} exports Those of a file that is no ES module.
   * @returns {vm.Module}
   */
  #compile(url, exports) {
    const { source } = this.read(url);
    if (source === undefined) {
      const names = Object.keys(exports);
      const fill = () => names.forEach((name) => module.setExport(name, exports[name]));
      const module = new vm.SyntheticModule(names, fill, { identifier: url });
      return module;
    }
    try {
      return new vm.SourceTextModule(source, {
        identifier: url,
        initializeImportMeta: (meta) => void (meta.url = url),
        importModuleDynamically: () => {
          throw new BadInput(`${shortName(url)} calls \`import()\`, which is not supported`);
        },
      });
    } catch (error) {
      throw new BadInput(`cannot load ${shortName(url)}: ${error}`);
    }
  }

  /**
   * @param {string} specifier
   * @param {string} parent
   */
  #resolve(specifier, parent) {
    const { imports } = this.read(parent);
    const url =
      imports.get(specifier) ??
      this.#pinned.get(specifier) ??
      this.findFrom(specifier, parent) ??
      (specifier.startsWith(".") ? undefined : this.find(specifier));
    if (!url)
      throw new BadInput(`cannot find \`${specifier}\`, which ${shortName(parent)} imports`);
    imports.set(specifier, url);
    return url;
  }
}

/**
 * The nearest package.json at or above a file, with its URL.
 * @param {string} url
 * @returns {{ manifest: any, home: string } | undefined}
 */
export function packageOf(url) {
  const home = new URL("package.json", url);
  if (!existsSync(home)) {
    const above = new URL("../package.json", url);
    return above.href === home.href ? undefined : packageOf(above.href);
  }
  try {
    return { manifest: JSON.parse(readFileSync(home, "utf8")), home: home.href };
  } catch (error) {
    throw new BadInput(`cannot read ${fileURLToPath(home)}: ${error}`);
  }
}

/**
 * Only a module may hold `import` and `export`.
 * @param {string} source
 */
function isCommonJs(source) {
  try {
    vm.compileFunction(source);
    return true;
  } catch {
    return false;
  }
}

/**
 * A CommonJS file, JSON, or a part of Node.
 * @param {string} url
 * @returns {Promise<Exports>}
 */
function importOther(url) {
  return url.endsWith(".json") ? import(url, { with: { type: "json" } }) : import(url);
}
