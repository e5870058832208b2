// Reads the comment and the declared type of an export, from a module or its `.d.ts` file.

/**
 * @typedef {object} Declaration
 * @property {string} comment Without its markers.
 * @property {string} rest What follows the name, to the end of the statement or of its first line.
 */

const DECLARATION =
  /(?:^|(?<=\*\/))[ \t]*(?:(?:export|declare|default|async) )*(?:function|const|let|var) ([\w$]+)/gm;
const OWN_TAGS = /^@(requires|ensures|law|check|keeps)\b/;
/** As caretcheck writes it: a name, then its values. JSDoc has a type or prose there. */
const OWN_PARAM =
  /^@param (?:\{[^}]*\} )?([\w$]+) (?:- )?((?:count|size|position|bool|char|word|text)$|-?\d+\.\..*|\[.*)/;

/**
 * By the names that they are declared and exported under.
 * @param {string} source
 */
export function declarationsIn(source) {
  /** @type {Map<string, Declaration>} */
  const found = new Map();
  for (const { 0: head, 1: name, index } of source.matchAll(DECLARATION)) {
    // An indented one is local to a function, unless it is exported.
    const isLocal = /^\s/.test(head) && source[index - 1] !== "/" && !/^\s*export /.test(head);
    if (isLocal || found.has(name)) continue;
    const after = source.slice(index + head.length, index + head.length + 400);
    const [rest] = /^(?:\{[^{}]*\}|[^;{])*/.exec(after) ?? [""];
    found.set(name, { comment: commentBefore(source, index), rest });
  }
  for (const [, list] of source.matchAll(/\bexport\s*\{([^}]*)\}/g)) {
    for (const [, local, name] of list.matchAll(/([\w$]+)\s+as\s+([\w$]+)/g)) {
      const declaration = found.get(local);
      if (declaration) found.set(name, declaration);
    }
  }
  return found;
}

/**
 * A comment as a docstring: links are their text, and only caretcheck's own tags stay.
 * @param {string} comment
 */
export function docstringOf(comment) {
  let keeps = true;
  const lines = [];
  for (const line of comment.split("\n")) {
    const [, name, values] = OWN_PARAM.exec(line.trim()) ?? [];
    if (line.trim().startsWith("@")) keeps = OWN_TAGS.test(line.trim());
    if (name) lines.push(`@param ${name} ${values}`);
    else if (keeps) lines.push(line);
  }
  return lines
    .join("\n")
    .replace(/\[([^\]]+)\]\((?:https?:|#|\.)[^)\s]*\)/g, "$1")
    .replace(/\{@link(?:code)? ([^}\s|]+)[^}]*\}/g, "`$1`")
    .trim();
}

/**
 * The `/**` comment or the `//` lines that end right before `index`.
 * @param {string} source
 * @param {number} index
 */
function commentBefore(source, index) {
  const before = source.slice(0, index).replace(/\r?\n$/, "");
  if (before.trimEnd().endsWith("*/") && !/\n\s*$/.test(before)) {
    const end = before.lastIndexOf("*/");
    const start = before.lastIndexOf("/**", end);
    const text = before.slice(start + 3, end);
    if (start < 0 || text.includes("*/")) return "";
    return text
      .replaceAll("\r", "")
      .replace(/^[ \t]*\* ?/gm, "")
      .trim();
  }
  const lines = before.slice(-4000).split(/\r?\n/);
  const first = lines.findLastIndex((line) => !/^\s*\/\//.test(line)) + 1;
  return lines
    .slice(first)
    .map((line) => line.replace(/^\s*\/{2,3} ?/, ""))
    .join("\n")
    .trim();
}
