// The least that CodeMirror can do for a case: the baseline of the editors' benchmark.
// Prints the seconds that the cases in a file take, and their checksum. With `history` before the
// file's name, each editor has the undo history and keys that a test's has.

import { readFileSync } from "node:fs";
import { defaultKeymap, deleteGroupForward, history } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";

const [kind, file] = process.argv.slice(-2);
/** @type {[string, number][]} */
const cases = JSON.parse(readFileSync(file, "utf8"));
const extensions = kind === "history" ? [history(), keymap.of(defaultKeymap)] : [];

function loop() {
  let sum = 0;
  for (const [doc, anchor] of cases) {
    let state = EditorState.create({ doc, selection: { anchor }, extensions });
    deleteGroupForward({ state, dispatch: (transaction) => (state = transaction.state) });
    if (state.sliceDoc().length < doc.length) sum += state.selection.main.head;
  }
  return sum;
}

// caretcheck's process has had time to compile its code, too.
loop();
const start = performance.now();
const sum = loop();
process.stdout.write(`${(performance.now() - start) / 1000} ${sum}`);
