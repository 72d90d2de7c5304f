// Runs the phones' own tracker on recordings from standard input, and prints a line of JSON for each.
//
//     node phone.js FINGERPRINT RATE
//
// A recording is its number of samples as a 32-bit integer, and then the samples as 32-bit floats.

import { readFileSync, readSync, writeSync } from "node:fs";

import { readFingerprint } from "../../clients/sidecue_clients/static/listening/fingerprint.js";
import { Tracker } from "../../clients/sidecue_clients/static/listening/tracker.js";

const CHUNK = 2048;

const words = readFingerprint(new Uint8Array(readFileSync(process.argv[2])).buffer);
const rate = Number(process.argv[3]);

function read(length) {
  const bytes = new Uint8Array(length);
  for (let filled = 0, got; filled < length; filled += got) {
    if ((got = readSync(0, bytes, filled, length - filled)) === 0) process.exit();
  }
  return bytes.buffer;
}

for (;;) {
  const samples = new Float32Array(read(4 * new Uint32Array(read(4))[0]));
  const [tracker, changes, began] = [new Tracker(words, rate), [], process.cpuUsage()];
  let last = { state: tracker.state };
  for (let start = 0; start < samples.length; start += CHUNK) {
    tracker.hear(samples.subarray(start, start + CHUNK));
    const time = Math.min(start + CHUNK, samples.length) / rate;
    const now = { time, state: tracker.state, position: tracker.positionAt(time) };
    const leapt = now.state === "following" && Math.abs(now.position - time - (last.position - last.time)) > 0.1;
    if (now.state !== last.state || leapt) changes.push((last = now));
  }
  const { user, system } = process.cpuUsage(began);
  writeSync(1, `${JSON.stringify({ changes, cpu: (user + system) / 1e6 })}\n`);
}
