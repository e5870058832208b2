// Speaks the protocol. The arguments are the user's project, and the seconds that a case may take.

import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { Catalogue } from "./catalogue.mjs";
import { BadInput } from "./faults.mjs";
import { propose } from "./proposal.mjs";
import { Target } from "./target.mjs";

const [folder, seconds] = process.argv.slice(2);
const prefix = `\n${process.env.CARETCHECK_REPLY_PREFIX ?? ""}`;

/**
 * Writes at once, since caretcheck blames a hang on the first case without a reply.
 * @param {object} message
 */
function reply(message) {
  const line = `${prefix}${JSON.stringify(message)}\n`;
  const length = Buffer.byteLength(line);
  for (let written = 0; written < length;) {
    try {
      written += written ? writeSync(1, Buffer.from(line), written) : writeSync(1, line);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** @type {Target} */
let target;

/** @param {any} request */
async function answer(request) {
  switch (request.op) {
    case "hello": {
      const timing = { seconds: Number(seconds), onBusy: () => reply({ busy: true }) };
      target = await Target.open(folder, request.load, request.prelude, timing);
      return reply({
        protocol: 1,
        name: target.name,
        several_carets: true,
        empty_selections: false,
        undo: { run: "undo" },
        languages: true,
      });
    }
    case "commands":
      return reply({ commands: new Catalogue(target).list(request.include, request.only_loaded) });
    case "propose":
      return reply(await propose(target));
    case "run": {
      let steps;
      for (const test of request.cases) {
        steps = test.steps ??= steps;
        reply(await target.run(test));
      }
      return;
    }
    default:
      throw new BadInput(`there is no request \`${request.op}\``);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    await answer(JSON.parse(line));
  } catch (error) {
    const isOwnBug = error instanceof Error && !(error instanceof BadInput);
    reply({ error: isOwnBug ? error.stack : /** @type {BadInput} */ (error).message });
  }
}
process.exit();
