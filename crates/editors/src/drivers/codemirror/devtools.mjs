// A headless browser of the Chromium family, spoken to in its DevTools protocol over two pipes.

import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const PROGRAMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "microsoft-edge",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--disable-gpu",
  "--disable-extensions",
  "--disable-dev-shm-usage",
  "--use-mock-keychain",
  "--password-store=basic",
  // It needs no network, and gets none.
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/** The one that the user named, or else the first that is installed. */
export function findBrowser() {
  const named = process.env.CARETCHECK_BROWSER;
  if (named) return named === "none" ? undefined : named;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = (/** @type {string} */ name) =>
    name.startsWith("/") ? [name] : folders.map((folder) => join(folder, name));
  return PROGRAMS.flatMap(paths).find((path) => existsSync(path));
}

/** Emits the protocol's events by their names, and `gone` with a reason. */
export class DevTools extends EventEmitter {
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  #input;

  /** @param {string} program */
  constructor(program) {
    super();
    // Chromium refuses to run as root with its sandbox.
    const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    const profile = `--user-data-dir=${mkdtempSync(join(tmpdir(), "profile-"))}`;
    const child = spawn(program, [...FLAGS, ...sandbox, profile, "about:blank"], {
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    });
    const pipes = /** @type {import("node:stream").Duplex[]} */ (child.stdio.slice(2));
    const [errors, input, output] = pipes;
    this.#input = input.on("error", () => {});
    let [unread, lastWords] = ["", ""];
    errors.setEncoding("utf8").on("data", (text) => (lastWords = (lastWords + text).slice(-300)));
    output.on("error", () => {});
    output.setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    child.on("error", (error) => this.emit("gone", error.message));
    child.on("exit", (status, signal) => {
      this.emit("gone", `it exited (${signal ?? status}) ${lastWords}`.trim());
    });
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @param {string} [sessionId] Of a page.
   * @returns {Promise<any>}
   */
  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.#input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** @param {any} message */
  #receive({ id, result, error, method, params }) {
    if (method) return void this.emit(method, params);
    if (error) this.#waiting.get(id)?.reject(new Error(error.message));
    else this.#waiting.get(id)?.resolve(result);
    this.#waiting.delete(id);
  }
}
