// An editor without a screen, under Node.
//
// Its view answers only what follows from the state of an editor that has no styles, decorations
// or view plugins: such an editor runs left to right and wraps no line. Any other question, and any
// such extension, raises `NeedsBrowser`.

/** @import { EditorState, EditorView, Extension, Host, Key, Packages } from "./types.js" */
/** @import { Facet, Transaction } from "@codemirror/state" */
/** @import { Modules } from "./modules.mjs" */

import { setImmediate } from "node:timers/promises";
import { NeedsBrowser, note } from "./faults.mjs";

/** The real view's methods that measure nothing, given the answers above. */
const BORROWED = ["bidiSpans", "moveByChar", "moveByGroup", "moveToLineBoundary", "visualLineSide"];

/** The facets of `EditorView` that only a real view acts on. Older versions lack some. */
// prettier-ignore
const VIEW_FACETS = [
  "blockWrappers", "contentAttributes", "decorations", "editorAttributes", "focusChangeEffect",
  "outerDecorations", "perLineTextDirection", "styleModule", "updateListener",
];

/**
 * @param {Modules} modules
 * @returns {Host}
 */
export function headless(modules) {
  // Newer versions of Node have one, from which CodeMirror would take the keys of macOS.
  Reflect.deleteProperty(globalThis, "navigator");
  process.on("unhandledRejection", note);
  /** @type {ReturnType<typeof defineView> | undefined} */
  let View;
  return {
    importShared: (url) => modules.importShared(url),
    importFresh: (urls) => modules.importFresh(urls),
    open(packages, state, official) {
      View ??= defineView(packages);
      return /** @type {any} */ (new View(state, official));
    },
    close() {},
    press: (view, key) => /** @type {any} */ (view).press(key),
    settle: () => setImmediate(),
    isPrompting: () => false,
  };
}

/** @param {string} what */
function lack(what) {
  throw note(new NeedsBrowser(what));
}

/** @param {Packages} packages */
function defineView(packages) {
  const { BlockType, Direction, EditorView, runScopeHandlers } = packages.view;
  const { Transaction } = packages.state;
  const needsScreen = screenDetector(packages);
  const measured = () => lack("layout");

  class HeadlessView {
    /** @type {unknown[]} Used by `bidiSpans`. */
    bidiCache = [];
    state;
    textDirection = Direction.LTR;
    lineWrapping = false;
    composing = false;
    compositionStarted = false;
    #official;
    #afterEscape = false;

    /**
     * @param {EditorState} state
     * @param {Extension[]} official
     */
    constructor(state, official) {
      this.state = state;
      this.#official = official;
      this.#checkExtensions();
    }

    dispatch = (/** @type {any[]} */ ...input) => {
      const [first] = input;
      if (first instanceof Transaction) this.update(input);
      else this.update(Array.isArray(first) ? first : [this.state.update(...input)]);
    };

    /** @param {Transaction[]} transactions */
    update(transactions) {
      for (const transaction of transactions) {
        if (transaction.startState !== this.state) {
          throw new RangeError("A transaction was dispatched that starts from an earlier state");
        }
        this.state = transaction.state;
        if (transaction.docChanged) this.bidiCache = [];
        if (transaction.reconfigured) this.#checkExtensions();
      }
    }

    focus() {}

    textDirectionAt() {
      return Direction.LTR;
    }

    /** @param {number} position */
    lineBlockAt(position) {
      const { doc } = this.state;
      const { from, to, length } = doc.lineAt(Math.max(0, Math.min(position, doc.length)));
      return Object.assign(Object.create(block), { from, to, length });
    }

    /** @param {Key} key */
    press(key) {
      const view = /** @type {EditorView} */ (/** @type {unknown} */ (this));
      if (key.key === "Tab" && this.#afterEscape) lack("Tab after Escape");
      this.#afterEscape = key.key === "Escape";
      const event = { ...key, preventDefault() {}, stopPropagation() {} };
      if (runScopeHandlers(view, /** @type {any} */ (event), "editor") || this.#afterEscape) return;
      if (!key.text) lack("a key that no binding took");
      const { state } = this;
      const { from, to } = state.selection.main;
      const insert = () =>
        state.update(state.replaceSelection(key.text), { userEvent: "input.type" });
      const handlers = state.facet(EditorView.inputHandler);
      if (!handlers.some((handle) => handle(view, from, to, key.text, insert))) {
        this.dispatch(insert());
      }
    }

    #checkExtensions() {
      if (needsScreen(this.state, this.#official)) lack("an extension of the view");
    }
  }

  const block = Object.create(new Proxy({}, { get: measured }), {
    type: { value: BlockType.Text },
    widget: { value: null },
    widgetLineBreaks: { value: 0 },
  });
  for (const name of BORROWED) {
    Reflect.set(HeadlessView.prototype, name, Reflect.get(EditorView.prototype, name));
  }
  // `instanceof EditorView` holds, but nothing is inherited. Promises look for a `then`.
  const rest = new Proxy(Object.create(EditorView.prototype), {
    get: (_, name) => (typeof name === "symbol" || name === "then" ? undefined : measured()),
  });
  Object.setPrototypeOf(HeadlessView.prototype, rest);
  return HeadlessView;
}

/**
 * Gives a test of whether a state has extensions of the view, other than the official ones that it
 * is told of, and those that come with any keymap or language.
 * @param {Packages} packages
 */
function screenDetector({ state: { EditorState }, view, language }) {
  // The facet of view plugins is not exported, but each plugin is a value of it.
  const plugin = [view.ViewPlugin.define(() => ({})).extension].flat(2);
  /** @type {Facet<unknown, unknown>[]} */
  const facets = [
    plugin.map((part) => Reflect.get(part, "facet")).find(Boolean),
    ...VIEW_FACETS.map((name) => Reflect.get(view.EditorView, name)).filter(Boolean),
  ];
  const valuesIn = (/** @type {EditorState} */ state) =>
    facets.flatMap((facet) => state.facet(facet)).map((it) => Object(it).plugin ?? it);
  const anyLanguage = language.StreamLanguage.define({ token: (line) => (line.next(), null) });
  /** @type {WeakMap<object, Set<unknown>>} By the last official extension. */
  const harmless = new WeakMap();
  /** @type {WeakSet<object>} The configurations that need none, which many states share. */
  const cleared = new WeakSet();
  return (/** @type {EditorState} */ state, /** @type {Extension[]} */ official) => {
    const configuration = Reflect.get(state, "config") ?? state;
    if (cleared.has(configuration)) return false;
    const [last, extensions] = [official[official.length - 1], [official, anyLanguage]];
    const allowed =
      harmless.get(last) ??
      new Set(valuesIn(EditorState.create({ extensions: [extensions, view.keymap.of([])] })));
    harmless.set(last, allowed);
    if (valuesIn(state).some((value) => !allowed.has(value) && !isLabel(value))) return true;
    cleared.add(configuration);
    return false;
  };
}

/**
 * Whether this is a set of attributes that only names the language, as every language adds.
 * @param {any} value
 */
function isLabel(value) {
  return value?.constructor === Object && Object.keys(value).every((it) => it === "data-language");
}
