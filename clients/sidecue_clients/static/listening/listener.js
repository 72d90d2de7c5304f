// Listens to a television for as long as the viewer lets it, and knows where the show is.

import { readFingerprint } from "./fingerprint.js";
import { Microphone } from "./microphone.js";
import { Tracker } from "./tracker.js";

const TICK_MS = 250;
const SLOW_MS = 15_000;
const GIVE_UP_MS = 30 * 60_000;
/** With no samples for this long the page has been asleep, and knows nothing. */
const DEAF_MS = 3000;

export class Listener {
  /** Why it is off, as a key of the page's strings, or "". */
  problem = "";
  /** @type {{ microphone: Microphone, tracker: Tracker } | undefined} */
  #hearing;
  /** @type {AbortController | undefined} */
  #running;
  /** @type {Uint32Array | undefined} */
  #words;
  #times = { followed: 0, samples: 0 };
  #fetchFingerprint;
  #onChange;

  /**
   * @param {() => Promise<Response>} fetchFingerprint
   * @param {() => void} onChange Called a few times a second while it is on, and when it goes off.
   */
  constructor(fetchFingerprint, onChange) {
    this.#fetchFingerprint = fetchFingerprint;
    this.#onChange = onChange;
  }

  /** @returns {"off" | "starting" | "searching" | "slow" | "following" | "lost"} */
  get state() {
    if (!this.#hearing) return this.#running ? "starting" : "off";
    const { state } = this.#hearing.tracker;
    return state === "searching" && performance.now() - this.#times.followed > SLOW_MS ? "slow" : state;
  }

  /** The show's position in the room or, while it is lost, where it was last heard. Null until it is found. */
  get position() {
    const { tracker, microphone } = this.#hearing ?? {};
    const awake = performance.now() - this.#times.samples < DEAF_MS;
    return tracker && microphone && awake && tracker.state !== "searching" ? tracker.positionAt(microphone.time) : null;
  }

  /** For how many of the last seconds `position` only assumes that the show has gone on. */
  get assumed() {
    return this.#hearing?.tracker.unsureAt(this.#hearing.microphone.time) ?? 0;
  }

  async start() {
    if (this.#running) return;
    const { signal } = (this.#running = new AbortController());
    this.problem = "";
    this.#onChange();
    try {
      this.#words ??= readFingerprint(await (await this.#fetchFingerprint()).arrayBuffer());
    } catch {
      return void (signal.aborted || this.stop("stop.offline"));
    }
    try {
      if (!signal.aborted) this.#hear(await Microphone.open(), this.#words, signal);
    } catch (error) {
      const refused = /** @type {Error} */ (error).name === "NotAllowedError";
      if (!signal.aborted) this.stop(refused ? "listen.refused" : "listen.no_microphone");
    }
  }

  stop(problem = "") {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = this.#hearing = undefined;
    this.problem = problem;
    this.#onChange();
  }

  /**
   * @param {Microphone} microphone
   * @param {Uint32Array} words
   * @param {AbortSignal} signal
   */
  #hear(microphone, words, signal) {
    if (signal.aborted) return microphone.close();
    const tracker = new Tracker(words, microphone.rate);
    this.#hearing = { microphone, tracker };
    this.#times.followed = performance.now();
    microphone.onEnd = () => this.stop("listen.no_microphone");
    microphone.onSamples = (samples) => {
      this.#times.samples = performance.now();
      tracker.hear(samples);
    };
    const timer = setInterval(() => {
      if (tracker.state === "following") this.#times.followed = performance.now();
      if (performance.now() - this.#times.followed > GIVE_UP_MS) this.stop("listen.gave_up");
      else this.#onChange();
    }, TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      microphone.close();
    });
  }
}
