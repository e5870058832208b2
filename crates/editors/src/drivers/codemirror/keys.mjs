// Reads keys as CodeMirror's keymaps write them, for a US keyboard on Linux.
// Runs under Node and in the browser.

/** @import { Key } from "./types.js" */

import { BadInput } from "./faults.mjs";

/** @type {Record<string, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">} */
const MODIFIERS = {
  Alt: "altKey",
  Cmd: "metaKey",
  Control: "ctrlKey",
  Ctrl: "ctrlKey",
  Meta: "metaKey",
  Mod: "ctrlKey",
  Shift: "shiftKey",
};

// prettier-ignore
const NAMED = new Map([
  ["Backspace", 8], ["Tab", 9], ["Enter", 13], ["Escape", 27], ["PageUp", 33], ["PageDown", 34],
  ["End", 35], ["Home", 36], ["ArrowLeft", 37], ["ArrowUp", 38], ["ArrowRight", 39],
  ["ArrowDown", 40], ["Insert", 45], ["Delete", 46],
]);
for (let number = 1; number <= 12; number++) NAMED.set(`F${number}`, 111 + number);

/** @type {[plainAndShifted: string, code: string, keyCode: number][]} */
// prettier-ignore
const PRINTING = [
  ["  ", "Space", 32], [";:", "Semicolon", 186], ["=+", "Equal", 187], [",<", "Comma", 188],
  ["-_", "Minus", 189], [".>", "Period", 190], ["/?", "Slash", 191], ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219], ["\\|", "Backslash", 220], ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
[...")!@#$%^&*("].forEach((sign, digit) => {
  PRINTING.push([`${digit}${sign}`, `Digit${digit}`, 48 + digit]);
});
for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
  PRINTING.push([letter.toLowerCase() + letter, `Key${letter}`, letter.charCodeAt(0)]);
}

/**
 * `Mod-a hello Space Enter`. A word that names no key is typed letter by letter.
 * @param {string} written
 * @returns {Key[]}
 */
export function parseKeys(written) {
  return written.split(" ").flatMap((word) => {
    const held = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
    let name = word;
    for (let parts; (parts = /^([A-Z][a-z]+)-(.+)$/.exec(name)) && parts[1] in MODIFIERS;) {
      held[MODIFIERS[parts[1]]] = true;
      name = parts[2];
    }
    if (name === "Space") return [printing(" ", held)];
    const keyCode = NAMED.get(name);
    if (keyCode) return [{ key: name, code: name, keyCode, ...held, text: "" }];
    if (/\p{Cc}/u.test(name)) {
      throw new BadInput("write a control character as its key, such as `Enter` or `Tab`");
    }
    if (name !== word && [...name].length > 1) {
      throw new BadInput(`there is no key \`${name}\`; the named ones are Space, ${names()}`);
    }
    return [...name].map((char) => printing(char, held));
  });
}

function names() {
  return [...NAMED.keys()].join(", ");
}

/**
 * @param {string} char
 * @param {Pick<Key, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">} held
 * @returns {Key}
 */
function printing(char, held) {
  const [chars, code, keyCode] = PRINTING.find(([chars]) => chars.includes(char)) ?? ["", "", 0];
  const shiftKey = held.shiftKey || chars.indexOf(char) === 1;
  const key = (shiftKey && chars[1]) || char;
  const types = !held.altKey && !held.ctrlKey && !held.metaKey;
  return { key, code, keyCode, ...held, shiftKey, text: types ? key : "" };
}
