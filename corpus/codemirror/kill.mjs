// Commands for the suites here. Those that keep something in a variable show whether a case leaks.

/** @import { StateCommand } from "@codemirror/state" */

import { EditorView } from "@codemirror/view";

let killed = "";

/**
 * Delete the selection, and keep it for [`yank`](#yank).
 * @type {StateCommand}
 */
export const kill = ({ state, dispatch }) => {
  const { from, to } = state.selection.main;
  if (from === to) return false;
  killed = state.sliceDoc(from, to);
  dispatch(state.update({ changes: { from, to } }));
  return true;
};

/**
 * Insert what was killed last, COUNT times.
 * @param {EditorView} view
 * @param {number} count 1..=3
 * @returns {boolean} Whether there was any.
 * @ensures after.len > before.len || before.has_selection
 */
export function yank(view, count = 1) {
  if (killed) view.dispatch(view.state.replaceSelection(killed.repeat(count)));
  return killed !== "";
}

/** Move forward by one UTF-16 unit, whatever is there. @param {EditorView} view */
export function careless(view) {
  view.dispatch({ selection: { anchor: view.state.selection.main.head + 1 } });
  return true;
}

/** Insert the width of a character in pixels, or 0 if it cannot be had. @param {EditorView} view */
export function insertWidth(view) {
  let width;
  try {
    width = view.defaultCharacterWidth;
  } catch {
    width = 0;
  }
  view.dispatch(view.state.replaceSelection(String(width)));
  return true;
}

export const killKeymap = [{ key: "Ctrl-x k", run: kill }];

/** Follows each edit with a full stop, as only a real view can. */
export const stops = EditorView.updateListener.of(({ docChanged, state, view }) => {
  const { length } = state.doc;
  if (docChanged && state.sliceDoc(length - 1) !== ".") {
    view.dispatch({ changes: { from: length, insert: "." } });
  }
});
