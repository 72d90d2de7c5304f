// What is visible follows from the timeline and the time alone. No DOM.

/** @import { Cue, Timeline } from "./types.js" */

/**
 * @param {Timeline} timeline
 * @param {number} now
 */
export function positionAt(timeline, now) {
  return timeline.position + ((now - timeline.at) / 1000) * timeline.rate;
}

/**
 * Where a cue stands, on the media's time or, if it has `at` and `until`, on the server's clock.
 * @param {Cue} cue
 * @param {Timeline} timeline
 * @param {number} now
 * @returns {{ phase: "coming" | "showing" | "past", left: number, length: number, changesIn: number }}
 *   `left` and `length` are seconds of viewing. `changesIn` is milliseconds until the phase changes.
 */
export function standing(cue, timeline, now) {
  const [start, end, position, rate] =
    cue.at != null && cue.until != null
      ? [cue.at / 1000, cue.until / 1000, now / 1000, 1]
      : [cue.start ?? 0, cue.end ?? 0, positionAt(timeline, now), timeline.rate];
  const phase = position < start ? "coming" : position < end ? "showing" : "past";
  const distance = (phase === "coming" ? start : end) - position;
  return {
    phase,
    left: (end - position) / (rate || 1),
    length: (end - start) / (rate || 1),
    changesIn: phase === "past" || rate <= 0 ? Infinity : (distance / rate) * 1000,
  };
}

/** @param {Cue} cue */
export function isQuestion(cue) {
  return ["quiz", "estimate", "multi", "poll"].includes(cue.kind);
}

/** @param {number} seconds */
export function formatTime(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

/**
 * @param {string} text Such as `65`, `1:05` or `0:01:05,5`.
 * @returns {number} Seconds, or NaN.
 */
export function parseTime(text) {
  // "1.05" is left out: it is as likely to mean a minute and five seconds as a second and a bit.
  if (!/^\d+((:[0-5]?\d){1,2}([.,]\d+)?)?$/.test(text)) return NaN;
  return text.split(":").reduce((sum, part) => sum * 60 + Number(part.replace(",", ".")), 0);
}
