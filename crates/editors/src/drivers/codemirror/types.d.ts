// The shapes that the driver's files share. Only the type check reads this.

import type { EditorState, Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

export type { EditorState, EditorView, Extension };

/** What a module exports. */
export type Exports = Record<string, any>;

/** The user's copy of the packages that every editor is made of. */
export interface Packages {
  state: typeof import("@codemirror/state");
  view: typeof import("@codemirror/view");
  language: typeof import("@codemirror/language");
  commands: typeof import("@codemirror/commands");
}

/** What Node and the browser each need to run cases. Modules are named by their file URLs. */
export interface Plan {
  packages: Record<keyof Packages, string>;
  loads: string[];
  preludes: string[];
}

/** Where cases run: `headless.mjs` or `page.mjs`. */
export interface Host {
  importShared(url: string): Promise<Exports>;
  /** Evaluates the user's modules anew. */
  importFresh(urls: string[]): Promise<Exports[]>;
  /** `official` is the history, and then the language if it is CodeMirror's own. */
  open(packages: Packages, state: EditorState, official: Extension[]): EditorView;
  close(view: EditorView): void;
  press(view: EditorView, key: Key): void | Promise<void>;
  /** Resolves once the promise callbacks that are due have run. */
  settle(): Promise<void>;
  /** Whether the focus is in a field other than the editor. */
  isPrompting(): boolean;
}

/** The fields of a `keydown` event, and the text that the key types. */
export interface Key {
  key: string;
  code: string;
  keyCode: number;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
  text: string;
}

/** The export that makes a language. Without `url`, it is one of a loaded module. */
export interface Grammar {
  /** None if a loaded module exports it. */
  url?: string;
  name: string;
  options?: object;
  /** Whether it is one of CodeMirror's own, whose view plugins do not affect commands. */
  isOfficial: boolean;
}

/** An export, as seen from outside its host. */
export interface Export {
  /** Of the module that was loaded. */
  url: string;
  name: string;
  /** Empty unless it is a function. */
  source: string;
}

// The rest is the protocol of docs/protocol.md.

export interface Range {
  caret: number;
  anchor?: number | null;
}

export interface State extends Range {
  text: string;
  others?: Range[];
}

export type Step =
  { run: string; args?: unknown[] } | { keys: string } | { eval: string } | { check: string };

export interface Case extends State {
  language?: string;
  /** Added by the driver, for `language`. */
  grammar?: Grammar;
  setup?: string[];
  steps: Step[];
}

export interface Result extends Partial<State> {
  signal?: string;
  crash?: string;
  blocked?: string;
}

export interface Reply {
  start?: Result;
  steps?: Result[];
  syntax?: object;
  warnings?: string[];
  unknown?: string;
  reject?: string;
  step?: number;
  skip?: boolean;
}
