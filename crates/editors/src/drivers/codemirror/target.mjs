// Decides where a case runs: first without a screen, and in the browser if that was not enough.

/** @import { Case, Export, Reply } from "./types.js" */
/** @import { Timing } from "./browser.mjs" */

import { Browser } from "./browser.mjs";
import { Runner } from "./case.mjs";
import { BadInput, NeedsBrowser } from "./faults.mjs";
import { headless } from "./headless.mjs";
import { findGrammar } from "./languages.mjs";
import { Project } from "./project.mjs";

export class Target {
  /** @type {Export[]} Those of the standard commands' package, then of each load. */
  exports = [];

  /**
   * @param {Project} project
   * @param {Runner} runner
   * @param {Browser} browser
   */
  constructor(project, runner, browser) {
    this.name = `CodeMirror (commands ${project.version})`;
    this.project = project;
    this.runner = runner;
    this.browser = browser;
  }

  /**
   * @param {string} folder
   * @param {string[]} loads
   * @param {string[]} preludes
   * @param {Timing} timing
   */
  static async open(folder, loads, preludes, timing) {
    const project = await Project.open(folder, loads, preludes);
    const runner = await Runner.create(headless(project.modules), project.plan);
    const target = new Target(project, runner, new Browser(project, timing));
    try {
      target.exports = await runner.exports();
    } catch (error) {
      if (!(error instanceof NeedsBrowser)) throw error;
      const obstacle = await target.browser.start(false);
      if (obstacle)
        throw new BadInput(`loading needs a browser for ${error.message}, but ${obstacle}`);
      target.exports = await target.browser.exports();
    }
    return target;
  }

  /**
   * @param {Case} test
   * @param {boolean} [isAwaited] Whether caretcheck is timing this case.
   * @returns {Promise<Reply>}
   */
  async run(test, isAwaited = true) {
    try {
      if (test.language !== undefined) test.grammar = await findGrammar(test.language, this);
      return await this.runner.run(test);
    } catch (error) {
      if (error instanceof BadInput) return { reject: error.message };
      if (!(error instanceof NeedsBrowser)) throw error;
      const obstacle = await this.browser.start(isAwaited);
      if (!obstacle) return this.browser.run(test, isAwaited);
      const step = error.step === undefined ? undefined : test.steps[error.step];
      const who = !step ? "its setup" : "run" in step ? `\`${step.run}\`` : "a step";
      return { reject: `${who} needs a browser for ${error.message}, but ${obstacle}`, skip: true };
    }
  }
}
