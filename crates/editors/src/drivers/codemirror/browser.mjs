// Runs cases in a real browser, by way of `page.mjs`. It is started when a case first needs it.
//
// There is no server: the page's requests are caught and answered from here, with the files that
// Node has loaded. A module's URL is `ORIGIN/GENERATION/PATH`; the shared ones have generation 0.

/** @import { Case, Export, Key, Reply } from "./types.js" */
/** @import { Project } from "./project.mjs" */

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { clearInterval, setInterval } from "node:timers";
import { setTimeout } from "node:timers/promises";
import { DevTools, findBrowser } from "./devtools.mjs";
import { BadInput, shortName } from "./faults.mjs";

/**
 * @typedef {object} Timing
 * @property {number} seconds What a case may take.
 * @property {() => void} onBusy Tells caretcheck to go on waiting.
 */

const ORIGIN = "https://caretcheck.invalid";
const DRIVER = new URL(".", import.meta.url).href;
const PAGE = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body></body>';
const SCREEN = { width: 800, height: 600, deviceScaleFactor: 1, mobile: false };
const START_SECONDS = 50;
/** However busy the machine, a case has hung after this many times its limit. */
const WALL_CLOCK_FACTOR = 30;
/** A page never frees a module, so it is loaded again after this many cases. */
const CASES_IN_A_PAGE = 1000;

export class Browser {
  #project;
  #timing;
  /** @type {DevTools | undefined} */
  #tools;
  /** @type {string | undefined} */
  #session;
  /** @type {Promise<string | undefined> | undefined} */
  #started;
  /** @type {Export[] | { reject: string }} What loading the page gave. */
  #loaded = [];
  #cases = 0;

  /**
   * @param {Project} project
   * @param {Timing} timing
   */
  constructor(project, timing) {
    this.#project = project;
    this.#timing = timing;
  }

  /**
   * Gives the reason why there can be no browser, if there is one.
   * @param {boolean} isAwaited
   */
  start(isAwaited) {
    return (this.#started ??= this.#whileBusy(isAwaited, () => this.#launch()));
  }

  exports() {
    if (!Array.isArray(this.#loaded)) throw new BadInput(this.#loaded.reject);
    return this.#loaded;
  }

  /**
   * @param {Case} test
   * @param {boolean} isAwaited
   * @returns {Promise<Reply>}
   */
  async run(test, isAwaited) {
    if (this.#project.modules.own.size > 0 && ++this.#cases % CASES_IN_A_PAGE === 0) {
      await this.#whileBusy(isAwaited, () => this.#loadPage());
    }
    if (!Array.isArray(this.#loaded)) return this.#loaded;
    return this.#whileBusy(isAwaited, () => this.#call("run", test), this.#hangDetector());
  }

  /**
   * This process sleeps while the browser works, which caretcheck would take for a hang. Once
   * `hasHung` says that it is one, this falls silent, and caretcheck finds the step at fault.
   * @template T
   * @param {boolean} isAwaited
   * @param {() => Promise<T>} work
   * @param {() => boolean} [hasHung]
   */
  async #whileBusy(isAwaited, work, hasHung = () => false) {
    const beat = () => isAwaited && !hasHung() && this.#timing.onBusy();
    const beating = setInterval(beat, Math.min(200, this.#timing.seconds * 100));
    try {
      return await work();
    } finally {
      clearInterval(beating);
    }
  }

  /** As for any target, only processor time counts. Each call asks for it anew. */
  #hangDetector() {
    const { seconds } = this.#timing;
    const deadline = performance.now() + seconds * 1000 * WALL_CLOCK_FACTOR;
    /** @type {number | undefined} */
    let first;
    let used = 0;
    const account = (/** @type {{ processInfo: any[] }} */ { processInfo }) => {
      const pages = processInfo.filter((it) => it.type === "renderer");
      const total = pages.reduce((sum, it) => sum + it.cpuTime, 0);
      used = total - (first ??= total);
    };
    return () => {
      this.#tools?.send("SystemInfo.getProcessInfo").then(account, () => {});
      return used >= seconds || performance.now() > deadline;
    };
  }

  async #launch() {
    const { modules, plan } = this.#project;
    const foreign = [...modules.reachedFrom(plan.loads)].find((url) => !this.#sourceOf(url, 0));
    if (foreign) return `none can load ${shortName(foreign)}, which is no ES module`;
    const program = findBrowser();
    if (!program) return "none was found; install Chromium, or name one in CARETCHECK_BROWSER";
    const tools = (this.#tools = new DevTools(program));
    const failure = await Promise.race([
      this.#openPage(tools).then(() => undefined, String),
      once(tools, "gone").then(([why]) => why),
      setTimeout(START_SECONDS * 1000, `it was not ready in ${START_SECONDS} seconds`),
    ]);
    if (failure) return `\`${program}\` did not start: ${failure}`;
    tools.on("gone", (why) => die(`the browser is gone: ${why}`));
    tools.on("Inspector.targetCrashed", () => die("the browser's page crashed"));
    return undefined;
  }

  /** @param {DevTools} tools */
  async #openPage(tools) {
    const { userAgent } = await tools.send("Browser.getVersion");
    const { targetId } = await tools.send("Target.createTarget", { url: "about:blank" });
    const attached = await tools.send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = attached.sessionId;
    tools.on("Fetch.requestPaused", ({ requestId, request }) =>
      this.#serve(requestId, request.url),
    );
    tools.on("Runtime.bindingCalled", ({ payload }) => this.#press(JSON.parse(payload)));
    const permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
    await Promise.all([
      tools.send("Browser.grantPermissions", { origin: ORIGIN, permissions }),
      this.#send("Fetch.enable"),
      this.#send("Page.enable"),
      this.#send("Emulation.setDeviceMetricsOverride", SCREEN),
      this.#send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      this.#send("Emulation.setUserAgentOverride", { userAgent, platform: "Linux x86_64" }),
    ]);
    await this.#loadPage();
  }

  async #loadPage() {
    const loaded = once(/** @type {DevTools} */ (this.#tools), "Page.loadEventFired");
    await this.#send("Page.navigate", { url: `${ORIGIN}/` });
    await loaded;
    await this.#send("Runtime.addBinding", { name: "caretcheckPress" });
    this.#loaded = await this.#call("start", this.#project.plan, [...this.#project.modules.own]);
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  #send(method, params) {
    return /** @type {DevTools} */ (this.#tools).send(method, params, this.#session);
  }

  /**
   * Calls a function of `page.mjs`.
   * @param {string} name
   * @param {unknown[]} args
   */
  async #call(name, ...args) {
    const page = JSON.stringify(`${ORIGIN}/0${new URL("page.mjs", DRIVER).pathname}`);
    const call = `page.${name}(...${JSON.stringify(args)})`;
    const expression = `import(${page}).then((page) => ${call}).then(JSON.stringify)`;
    const { result, exceptionDetails } = await this.#send("Runtime.evaluate", {
      expression,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(`in the browser: ${result.description}`);
    return result.value && JSON.parse(result.value);
  }

  /** @param {Key} key */
  async #press({ key, code, keyCode, text, altKey, ctrlKey, metaKey, shiftKey }) {
    const modifiers = (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);
    const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode };
    // Without its character, Enter submits no form.
    if (key === "Enter" && !altKey && !ctrlKey && !metaKey) text = "\r";
    const down = text ? { type: "keyDown", text } : { type: "rawKeyDown" };
    await this.#send("Input.dispatchKeyEvent", { ...event, ...down });
    await this.#send("Input.dispatchKeyEvent", { ...event, type: "keyUp" });
    await this.#call("pressed");
  }

  /**
   * @param {string} requestId
   * @param {string} url
   */
  #serve(requestId, url) {
    const { origin, pathname } = new URL(url);
    const [, generation, path] = /^\/(\d+)(\/.*)/.exec(pathname) ?? [];
    const body = path ? this.#sourceOf(`file://${path}`, Number(generation)) : PAGE;
    const type = `text/${path ? "javascript" : "html"}; charset=utf-8`;
    const answer =
      origin === ORIGIN && body !== undefined
        ? this.#send("Fetch.fulfillRequest", {
            requestId,
            responseCode: 200,
            responseHeaders: [{ name: "Content-Type", value: type }],
            body: Buffer.from(body).toString("base64"),
          })
        : this.#send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    // The page may have given up on the request.
    answer.catch(() => {});
  }

  /**
   * A module, with what it imports written as URLs of the page.
   * @param {string} url
   * @param {number} generation
   */
  #sourceOf(url, generation) {
    if (url.startsWith(DRIVER)) return readFileSync(new URL(url), "utf8");
    const { files, own } = this.#project.modules;
    const file = files.get(url);
    return file?.source?.replace(/\b(from|import)\s*(["'])([^"'\n]+)\2/g, (all, word, _, name) => {
      const other = file.imports.get(name);
      return other
        ? `${word} "/${own.has(other) ? generation : 0}${new URL(other).pathname}"`
        : all;
    });
  }
}

/**
 * caretcheck takes this for the crash of the case that is running.
 * @param {string} why
 */
function die(why) {
  process.stderr.write(why);
  process.exit(1);
}
