// Finds CodeMirror in the user's project, and the module that each load stands for.

/** @import { Plan } from "./types.js" */

import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BadInput } from "./faults.mjs";
import { Modules, packageOf } from "./modules.mjs";

export class Project {
  /**
   * @param {Modules} modules
   * @param {Plan} plan
   */
  constructor(modules, plan) {
    this.modules = modules;
    this.plan = plan;
    this.version = packageOf(plan.packages.commands)?.manifest.version ?? "of unknown version";
  }

  /**
   * @param {string} folder
   * @param {string[]} paths
   * @param {string[]} preludes
   */
  static async open(folder, paths, preludes) {
    const modules = new Modules(pathToFileURL(join(folder, "package.json")).href);
    const commands = modules.find("@codemirror/commands");
    if (!commands) {
      throw new BadInput(
        `@codemirror/commands is not installed in ${folder} or above it; run ` +
          "`npm install @codemirror/commands`, or name a project with the target `codemirror:FOLDER`",
      );
    }
    // Two copies of these do not work together, so every module gets the ones that `commands` has.
    const pin = (/** @type {string} */ name) => modules.pin(`@codemirror/${name}`, commands);
    modules.pin("@codemirror/commands", modules.home);
    const packages = {
      state: pin("state"),
      view: pin("view"),
      language: pin("language"),
      commands,
    };
    for (const url of Object.values(packages)) await modules.importShared(url);
    const loads = paths.map((path) => entryOf(path, modules));
    await modules.adopt(loads);
    return new Project(modules, { packages, loads, preludes });
  }
}

/**
 * The file itself, or the main module of a package's folder.
 * @param {string} path
 * @param {Modules} modules
 */
function entryOf(path, modules) {
  const real = realpathSync(path);
  if (!statSync(real).isDirectory()) return pathToFileURL(real).href;
  const manifestPath = join(real, "package.json");
  const home = pathToFileURL(manifestPath).href;
  const manifest = existsSync(manifestPath) ? packageOf(home)?.manifest : undefined;
  const files = [manifest?.module, manifest?.main, "index.js", "index.mjs"].filter(Boolean);
  const exported = manifest?.exports && manifest.name ? [manifest.name] : [];
  for (const specifier of [...exported, ...files.map((file) => `./${file}`)]) {
    const url = modules.findFrom(specifier, home);
    if (url) return url;
  }
  throw new BadInput(
    `${path} has no index.js, nor the file that a package.json names; build it, or load a module`,
  );
}
