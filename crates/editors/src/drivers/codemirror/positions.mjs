// States into and out of CodeMirror. It counts UTF-16 units, and any line break as one; caretcheck
// counts Unicode scalar values. Runs under Node and in the browser.

/** @import { EditorState, Packages, Range, Result, State } from "./types.js" */

import { BadInput } from "./faults.mjs";

const SURROGATE = /[\ud800-\udfff]/;

/**
 * CodeMirror has one line separator at a time. Any other `\r` is an ordinary character.
 * @param {string} text
 */
export function separatorOf(text) {
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
}

/**
 * @param {State} start
 * @param {string} separator
 * @param {Packages["state"]} state
 */
export function selectionOf(start, separator, { EditorSelection }) {
  const isPlain = separator === "\n" && !SURROGATE.test(start.text);
  const chars = isPlain ? undefined : [...start.text];
  /** @param {number} index */
  const position = (index) => {
    if (!chars) return index;
    if (separator === "\r\n" && chars[index] === "\n") {
      throw new BadInput("CodeMirror cannot hold a marker inside a CRLF");
    }
    return chars.slice(0, index).join("").replaceAll(separator, "\n").length;
  };
  const range = (/** @type {Range} */ { caret, anchor }) =>
    EditorSelection.range(position(anchor ?? caret), position(caret));
  const ranges = [range(start), ...(start.others?.map(range) ?? [])];
  const selection = EditorSelection.create(ranges);
  if (selection.ranges.length < ranges.length) {
    throw new BadInput("CodeMirror cannot hold a caret that touches another selection");
  }
  return selection;
}

/**
 * What differs from `before`. A state that no text can stand for is the command's crash.
 * @param {EditorState} before
 * @param {EditorState} state
 * @returns {Result}
 */
export function changesSince(before, state) {
  const { doc, selection, lineBreak } = state;
  const isSameText = doc === before.doc && lineBreak === before.lineBreak;
  if (isSameText && selection === before.selection) return {};
  if (!selection.main) return { crash: "the main selection is not among the ranges" };
  const text = state.sliceDoc();
  const hasPairs = SURROGATE.test(text);
  if (hasPairs && !text.isWellFormed()) return { crash: "the text has half a surrogate pair" };
  /** @type {string | undefined} */
  let crash;
  /** @param {number} position */
  const index = (position) => {
    if (!Number.isInteger(position) || position < 0 || position > doc.length) {
      crash = `position ${position} is outside the text`;
      return 0;
    }
    if (!hasPairs && lineBreak.length === 1) return position;
    const passed = state.sliceDoc(0, position);
    if (!passed.isWellFormed()) crash = "a selection ends inside a surrogate pair";
    return [...passed].length;
  };
  const others = selection.ranges.map(({ anchor, head }) => ({
    caret: index(head),
    anchor: anchor === head ? null : index(anchor),
  }));
  const [{ caret, anchor }] = others.splice(selection.mainIndex, 1);
  if (crash) return { crash };
  /** @type {Result} */
  const result = { caret };
  if (!isSameText) result.text = text;
  if (anchor !== null || !before.selection.main.empty) result.anchor = anchor;
  if (others.length > 0 || before.selection.ranges.length > 1) result.others = others;
  return result;
}
