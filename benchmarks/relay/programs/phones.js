// Simulated phones and their first screen. Each runs the pages' own clock, connection and timeline modules, on a
// skewed clock of its own and behind a slow network. Prints how far from its true time each cue appeared, in ms.

import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { ServerClock } from "../../../clients/sidecue_clients/static/lib/clock.js";
import { Connection } from "../../../clients/sidecue_clients/static/lib/connection.js";
import { standing } from "../../../clients/sidecue_clients/static/lib/timeline.js";
import "./network.js";

const MAX_SKEW_MS = 3_600_000;
const MAX_DRIFT = 50e-6;
const REPORT_EVERY_MS = 250;
const JOINS_A_SECOND = 1000;

const { port, session, key, phones, seconds } = JSON.parse(process.argv[2]);
const url = new URL(`ws://127.0.0.1:${port}/ws/${session}`);
const errors = []; // When a phone's timer was due, as it would fire on a phone with a processor of its own.
const fired = []; // When it ran in this process, which all the phones share.
let startedAt = 0; // When the video really was at position 0.
let welcomed = 0;
let drops = 0;

globalThis.WebSocket = globalThis.withDelay(WebSocket);

function device(hello, onMessage) {
  const either = (most) => (Math.random() * 2 - 1) * most;
  const [skew, speed] = [either(MAX_SKEW_MS), 1 + either(MAX_DRIFT)];
  const clock = new ServerClock(() => skew + performance.now() * speed);
  const connection = new Connection({ url, clock, hello: () => hello, onMessage, onDrop: () => drops++ });
  connection.open();
  return { clock, connection };
}

function phone() {
  const waiting = new Map();
  let timeline, timer;
  const { clock } = device({ role: "viewer" }, (message) => {
    if (message.type === "welcome") {
      welcomed++;
      timeline = message.timeline;
    } else if (message.type === "timeline") timeline = message;
    else if (message.type === "cue") waiting.set(message.cue.id, { cue: message.cue, due: Infinity });
    refresh();
  });

  function refresh() {
    let wait = Infinity;
    const now = performance.now();
    for (const held of waiting.values()) {
      const { phase, changesIn } = standing(held.cue, timeline, clock.now());
      if (phase === "coming") {
        wait = Math.min(wait, changesIn);
        held.due = now + Math.ceil(changesIn);
      } else {
        const rightTime = startedAt + held.cue.start * 1000;
        errors.push(Math.min(held.due, now) - rightTime);
        fired.push(now - rightTime);
        waiting.delete(held.cue.id);
      }
    }
    clearTimeout(timer);
    if (wait < Infinity) timer = setTimeout(refresh, Math.ceil(wait));
  }
}

const host = device({ role: "host", key }, () => {});
const opened = performance.now();
for (let joined = 0; joined < phones; await sleep(5)) {
  const due = Math.min(phones, welcomed + JOINS_A_SECOND, ((performance.now() - opened) / 1000) * JOINS_A_SECOND);
  for (; joined < due; joined++) phone();
}
while (welcomed < phones || !host.clock.synced) await sleep(20);

startedAt = performance.now();
while (performance.now() - startedAt < seconds * 1000) {
  const position = (performance.now() - startedAt) / 1000;
  host.connection.send({ type: "timeline", position, rate: 1, at: host.clock.now() });
  await sleep(REPORT_EVERY_MS);
}
process.stdout.write(JSON.stringify({ errors, fired, drops }), () => process.exit());
