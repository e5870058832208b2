// Runs one case in a new editor. Runs under Node and in the browser.

/**
 * @import { Case, EditorState, EditorView, Export, Exports, Extension } from "./types.js"
 * @import { Grammar, Host, Packages, Plan, Reply, Result, Step } from "./types.js"
 */

import { installClock, pass, resetClock } from "./clock.mjs";
import { compile } from "./code.mjs";
import { BadInput, NeedsBrowser, Prompt } from "./faults.mjs";
import { describe, interpret, note, takeWarnings, throwNoted, watchMessages } from "./faults.mjs";
import { parseKeys } from "./keys.mjs";
import { makeLanguage, syntaxOf } from "./languages.mjs";
import { argumentsFor } from "./parameters.mjs";
import { changesSince, selectionOf, separatorOf } from "./positions.mjs";

/** Longer than CodeMirror joins edits for, so that each step is undone by itself. */
const AFTER_STEP_MS = 1000;
const AFTER_KEY_MS = 20;

/**
 * What the user's modules and preludes have made, for one case.
 * @typedef {{ modules: Exports[], scope: Exports, extensions: Extension[] }} Loaded
 */

export class Runner {
  #host;
  #plan;
  #packages;
  #history;
  /** @type {Exports} The names that all code sees. */
  #names;
  /** @type {Loaded} */
  #nothingLoaded;
  #globals = new Set(Object.keys(globalThis));
  /** @type {Map<string, EditorState>} An empty editor for each line separator. */
  #blanks = new Map();
  /** @type {Host["settle"] | undefined} None while only standard commands run, which never wait. */
  #settle;

  /**
   * @param {Host} host
   * @param {Plan} plan
   * @param {Packages} packages
   */
  constructor(host, plan, packages) {
    this.#host = host;
    this.#plan = plan;
    this.#packages = packages;
    this.#history = packages.commands.history();
    this.#names = Object.assign(Object.create(null), ...Object.values(packages));
    this.#nothingLoaded = { modules: [], scope: this.#names, extensions: [] };
  }

  /**
   * @param {Host} host
   * @param {Plan} plan
   */
  static async create(host, plan) {
    installClock();
    watchMessages();
    /** @type {any} */
    const packages = {};
    for (const [name, url] of Object.entries(plan.packages)) {
      packages[name] = await host.importShared(url);
    }
    return new Runner(host, plan, packages);
  }

  /**
   * Loads everything once, which also shows whether it can be.
   * @returns {Promise<Export[]>}
   */
  async exports() {
    this.#settle = this.#host.settle;
    const modules = [this.#packages.commands, ...(await this.#load()).modules];
    // What a shared package has set up by now must stay.
    this.#globals = new Set(Object.keys(globalThis));
    return [this.#plan.packages.commands, ...this.#plan.loads].flatMap((url, index) =>
      Object.entries(modules[index]).map(([name, value]) => {
        return { url, name, source: typeof value === "function" ? String(value) : "" };
      }),
    );
  }

  /**
   * Throws `BadInput` for a start that cannot be made, and `NeedsBrowser`.
   * @param {Case} test
   * @returns {Promise<Reply>}
   */
  async run(test) {
    const loads = this.#plan.loads.length > 0 || this.#plan.preludes.length > 0;
    const hasOwnCode = loads || test.setup || test.steps.some((step) => !("run" in step));
    this.#settle = hasOwnCode ? this.#host.settle : undefined;
    resetClock();
    takeWarnings();
    /** @type {EditorView | undefined} */
    let view;
    try {
      const loaded = loads ? await this.#load() : this.#nothingLoaded;
      const language = test.grammar && (await this.#language(test.grammar, loaded));
      const state = this.#stateOf(test, language, loaded.extensions);
      const official =
        language && test.grammar?.isOfficial ? [this.#history, language] : [this.#history];
      view = this.#host.open(this.#packages, state, official);
      const scope = hasOwnCode ? this.#scopeOf(view, loaded) : loaded.scope;
      /** @type {Reply} */
      const reply = hasOwnCode || language ? await this.#setUp(test, view, scope) : {};
      reply.steps = [];
      for (const step of test.steps) {
        const command = "run" in step ? this.#command(step.run, loaded) : undefined;
        if ("run" in step && !command) return { unknown: step.run };
        /** @type {Result} */
        let result;
        try {
          result = await this.#take(step, command, view, scope);
        } catch (error) {
          if (error instanceof BadInput) return { reject: error.message, step: reply.steps.length };
          if (error instanceof NeedsBrowser)
            throw Object.assign(error, { step: reply.steps.length });
          result =
            error instanceof Prompt ? { blocked: error.message } : { crash: describe(error) };
        }
        reply.steps.push(result);
        if (result.crash || result.blocked) break;
      }
      reply.warnings = takeWarnings();
      return reply;
    } finally {
      if (view) this.#host.close(view);
      if (hasOwnCode) this.#dropNewGlobals();
    }
  }

  /** @returns {Promise<Loaded>} */
  async #load() {
    const { loads, preludes } = this.#plan;
    const modules = await this.#prepare("loading", () => this.#host.importFresh(loads), true);
    /** @type {Extension[]} */
    const extensions = [];
    const extend = (/** @type {Extension[]} */ ...more) => void extensions.push(more);
    const scope = Object.assign(Object.create(this.#names), ...modules, { extend });
    for (const code of preludes) await this.#prepare("the prelude", () => compile(code)(scope));
    return { modules, scope, extensions };
  }

  /**
   * @param {Grammar} grammar
   * @param {Loaded} loaded
   */
  async #language(grammar, { scope }) {
    const exports = grammar.url ? await this.#host.importShared(grammar.url) : scope;
    return makeLanguage(grammar, exports, this.#packages);
  }

  /**
   * @param {Case} test
   * @param {Extension | undefined} language
   * @param {Extension[]} extensions
   */
  #stateOf(test, language, extensions) {
    const { EditorState, Text, Transaction } = this.#packages.state;
    const separator = separatorOf(test.text);
    const doc = Text.of(test.text.split(separator));
    const selection = selectionOf(test, separator, this.#packages.state);
    if (language || extensions.length > 0) {
      const all = [extensions, language ?? [], this.#standard(separator)];
      try {
        return EditorState.create({ doc, selection, extensions: all });
      } catch (error) {
        throw failureOf("making the editor", error);
      }
    }
    // Filling an empty editor is several times faster than configuring a new one.
    let blank = this.#blanks.get(separator);
    if (!blank) {
      blank = EditorState.create({ extensions: this.#standard(separator) });
      this.#blanks.set(separator, blank);
    }
    const annotations = Transaction.addToHistory.of(false);
    return blank.update({ changes: { from: 0, insert: doc }, selection, annotations }).state;
  }

  /**
   * What every editor has. The user's own extensions take precedence.
   * @param {string} separator
   */
  #standard(separator) {
    const { state, view, commands } = this.#packages;
    return state.Prec.lowest([
      state.EditorState.lineSeparator.of(separator),
      state.EditorState.allowMultipleSelections.of(true),
      view.EditorView.exceptionSink.of(note),
      this.#history,
      view.keymap.of([...commands.defaultKeymap, ...commands.historyKeymap]),
    ]);
  }

  /**
   * @param {EditorView} view
   * @param {Loaded} loaded
   */
  #scopeOf(view, { scope }) {
    const { appendConfig } = this.#packages.state.StateEffect;
    const extend = (/** @type {Extension[]} */ ...more) =>
      view.dispatch({ effects: appendConfig.of(more) });
    return Object.create(scope, {
      view: { value: view },
      state: { get: () => view.state },
      extend: { value: extend },
    });
  }

  /**
   * @param {Case} test
   * @param {EditorView} view
   * @param {Exports} scope
   * @returns {Promise<Reply>}
   */
  async #setUp(test, view, scope) {
    const { state } = view;
    const { forceParsing } = this.#packages.language;
    for (const code of test.setup ?? [])
      await this.#prepare("the setup", () => compile(code)(scope));
    // CodeMirror leaves the end of a long text for its idle time.
    await this.#prepare("the setup", () => forceParsing(view, view.state.doc.length, Infinity));
    const start = changesSince(state, view.state);
    if (start.crash) throw new BadInput(`the setup failed: ${start.crash}`);
    return { start, syntax: syntaxOf(view.state, this.#packages) };
  }

  /**
   * A loaded module's command hides a standard one, and a later module's an earlier one's.
   * @param {string} name
   * @param {Loaded} loaded
   * @returns {Function | undefined}
   */
  #command(name, { modules }) {
    /** @type {Exports} */
    const owner = modules.findLast((exports) => name in exports) ?? this.#packages.commands;
    return typeof owner[name] === "function" ? owner[name] : undefined;
  }

  /**
   * @param {Step} step
   * @param {Function | undefined} command
   * @param {EditorView} view
   * @param {Exports} scope
   * @returns {Promise<Result>}
   */
  async #take(step, command, view, scope) {
    const before = view.state;
    let signal;
    if ("check" in step) {
      const holds = await this.#perform(() => compile(step.check)(scope), 0);
      if (view.state !== before) throw new BadInput("a check must change nothing");
      return holds ? {} : { signal: "false" };
    } else if ("keys" in step) {
      for (const key of parseKeys(step.keys)) {
        await this.#perform(() => this.#host.press(view, key), AFTER_KEY_MS, true);
      }
      await this.#perform(() => {}, AFTER_STEP_MS);
    } else {
      const action =
        "run" in step
          ? () => command?.(view, ...argumentsFor(step, command))
          : () => compile(step.eval)(scope);
      if ((await this.#perform(action, AFTER_STEP_MS)) === false) signal = "it returned false";
    }
    if (this.#host.isPrompting()) return { blocked: "the focus is in a field outside the text" };
    const result = changesSince(before, view.state);
    if (signal) result.signal = signal;
    return result;
  }

  /**
   * Something that comes before the steps, and whose failure is therefore bad input.
   * @template T
   * @param {string} what
   * @param {() => T | Promise<T>} action
   * @param {boolean} [needsNoTimer]
   */
  async #prepare(what, action, needsNoTimer) {
    try {
      return await this.#perform(action, AFTER_STEP_MS, needsNoTimer);
    } catch (error) {
      throw failureOf(what, error);
    }
  }

  /**
   * Does `action`, lets time pass, and throws whatever went wrong meanwhile.
   * @template T
   * @param {() => T | Promise<T>} action
   * @param {number} ms
   * @param {boolean} [needsNoTimer] Whether its promise is kept while the clock stands still.
   * @returns {Promise<T>}
   */
  async #perform(action, ms, needsNoTimer = false) {
    /** @type {any} */
    let value;
    try {
      value = needsNoTimer ? await action() : action();
    } catch (error) {
      note(error);
    }
    let isPending = value instanceof Promise;
    if (isPending) {
      value
        .then((/** @type {T} */ kept) => (value = kept), note)
        .finally(() => (isPending = false));
      await this.#host.settle();
    }
    while (isPending) await pass(AFTER_KEY_MS, this.#host.settle);
    await pass(ms, this.#settle);
    throwNoted();
    return value;
  }

  #dropNewGlobals() {
    for (const name of Object.keys(globalThis)) {
      if (!this.#globals.has(name)) Reflect.deleteProperty(globalThis, name);
    }
  }
}

/**
 * @param {string} what
 * @param {unknown} error
 */
function failureOf(what, error) {
  const meant = interpret(error);
  if (meant instanceof NeedsBrowser) return meant;
  return new BadInput(
    `${what} failed: ${error instanceof BadInput ? error.message : describe(error)}`,
  );
}
