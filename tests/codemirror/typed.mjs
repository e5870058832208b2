// Types random keys into CodeMirror in Chromium, and prints what happened as a `.caret` suite.
// It shares no code with the driver. The arguments are the browser's path and the number of cases.

import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const TEXTS = [
  ["", "one two_Three  (four)\n\n  é 😀e\u0301 字字.\nlast"],
  ["", "abc אבג 12 דה def\n\tשלום"],
  ["", "one two\r\n  three\r\n"],
  ["javascript", "if (a) {\nf([b, 'c']); // d\n}"],
  ["python", "def f(a):\n  return [a,\n    2]"],
];

/** As caretcheck writes them. Those of the last row need layout. */
const KEYS = `ArrowLeft ArrowRight Shift-ArrowLeft Shift-ArrowRight Mod-ArrowLeft Mod-ArrowRight
  Shift-Mod-ArrowLeft Shift-Mod-ArrowRight Alt-ArrowLeft Alt-ArrowRight Shift-Alt-ArrowRight Home End
  Shift-Home Shift-End Mod-Home Mod-End Enter Mod-Enter Backspace Delete Mod-Backspace Mod-Delete
  Alt-ArrowUp Shift-Alt-ArrowDown Alt-l Mod-i Mod-[ Mod-] Mod-/ Shift-Alt-a Shift-Mod-\\ Escape Mod-z
  Mod-y Mod-u a B Space ( ) ' é
  ArrowUp ArrowDown Shift-ArrowDown PageDown Mod-Alt-ArrowDown Shift-Mod-k`.split(/\s+/);
const KEYS_IN_A_CASE = 5;

const PAGE = `
  import { EditorSelection, EditorState } from "@codemirror/state";
  import { EditorView, keymap } from "@codemirror/view";
  import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
  import { closeBrackets } from "@codemirror/autocomplete";
  import { javascript } from "@codemirror/lang-javascript";
  import { python } from "@codemirror/lang-python";
  import { forceParsing } from "@codemirror/language";
  let view;
  const marked = () => {
    const { ranges, main } = view.state.selection;
    let [text, at] = ["", 0];
    for (const range of ranges) {
      const [caret, inside] = [range === main ? "|" : "¦", view.state.sliceDoc(range.from, range.to)];
      const ends = range.head < range.anchor ? caret + inside : inside + caret;
      text += view.state.sliceDoc(at, range.from) + (range.empty ? caret : "«" + ends + "»");
      at = range.to;
    }
    return text + view.state.sliceDoc(at);
  };
  window.marked = marked;
  window.parse = () => forceParsing(view, view.state.doc.length, 1e9);
  window.begin = ({ language, doc, shares }) => {
    view?.destroy();
    const state = EditorState.create({ doc, extensions: [
      { javascript, python }[language]?.() ?? [],
      language ? closeBrackets() : [],
      doc.includes("\\r") ? EditorState.lineSeparator.of("\\r\\n") : [],
      EditorState.allowMultipleSelections.of(true),
      history({ newGroupDelay: 1e9 }),
      keymap.of([...defaultKeymap, ...historyKeymap]),
    ] });
    const places = [...new Intl.Segmenter().segment(state.doc.toString())].map((it) => it.index);
    const ranges = shares.map((ends) => ends.map((it) => places[Math.floor(it * places.length)]));
    const selection = EditorSelection.create(ranges.map((it) => EditorSelection.range(...it)));
    const config = { doc: state.doc, selection, extensions: state.config.base };
    view = new EditorView({ state: EditorState.create(config), parent: document.body });
    view.focus();
    return marked();
  };`;

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** An anchor and a head, as shares of the text. */
function range() {
  const head = random();
  return [random() < 0.3 ? random() : head, head];
}

/**
 * Playwright shifts a key only when it is given by its code.
 * @param {string} key
 */
function forPlaywright(key) {
  const coded = key.replace(/-([a-z])$/, (_, letter) => `-Key${letter.toUpperCase()}`);
  return coded.replace("\\", "Backslash").replace("Mod", "Control").replaceAll("-", "+");
}

const [executablePath, cases] = process.argv.slice(2);
const stdin = { contents: PAGE, resolveDir: import.meta.dirname };
const [script] = buildSync({ stdin, bundle: true, write: false }).outputFiles;
const args = ["--host-resolver-rules=MAP * ~NOTFOUND"];
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
await page.setContent("<!doctype html><body></body>");
await page.addScriptTag({ content: script.text });
console.log("target codemirror\nload node_modules/@codemirror/autocomplete");
for (let index = 0; index < Number(cases); index++) {
  const [language, doc] = TEXTS[index % TEXTS.length];
  const shares = random() < 0.3 ? [range(), range()] : [range()];
  const start = await page.evaluate(`begin(${JSON.stringify({ language, doc, shares })})`);
  const keys = Array.from(
    { length: KEYS_IN_A_CASE },
    () => KEYS[Math.floor(random() * KEYS.length)],
  );
  for (const key of keys) {
    // On a busy machine the parser would lag behind the keys.
    if (language) await page.evaluate("parse()");
    await (key === "é" ? page.keyboard.type(key) : page.keyboard.press(forPlaywright(key)));
  }
  console.log(`\ntest case ${index}`);
  if (language) console.log(`language ${language}\nsetup extend(closeBrackets())`);
  console.log(`${JSON.stringify(start)}\nkeys ${JSON.stringify(keys.join(" "))}`);
  console.log(JSON.stringify(await page.evaluate("marked()")));
}
await browser.close();
