// The server's clock, as seen from here. No DOM, so that it runs in Node too.

const SAMPLES = 16;
const SLACK_MS = 2; // Both clocks are rounded.
const FIRST_GAP_MS = 150;
const GAP_GROWTH = 1.3;
const STEADY_GAP_MS = 20_000;

/**
 * Each ping bounds the offset: the server read its clock after the ping left and before the pong came back. The
 * estimate is the middle of the tightest bounds, which pairs the fastest leg out with the fastest leg back.
 */
export class ServerClock {
  /** @type {{ low: number, high: number }[]} Newest first. */
  #bounds = [];
  #offset;

  /** @param {() => number} [local] A monotonic clock, in milliseconds. */
  constructor(local = () => performance.now()) {
    this.local = local;
    this.#offset = Date.now() - local();
  }

  /** Until the first pong, `now` is only this device's opinion. */
  get synced() {
    return this.#bounds.length > 0;
  }

  /** The slowest of the recent pings, in milliseconds. */
  get roundTrip() {
    return Math.max(0, ...this.#bounds.map(({ low, high }) => high - low));
  }

  /** Unix milliseconds on the server. */
  now() {
    return this.local() + this.#offset;
  }

  /**
   * Call this the moment a pong arrives.
   * @param {number} t0 What `local` read when the ping left.
   * @param {number} ts The server's time in the pong.
   */
  record(t0, ts) {
    const newest = { low: ts - this.local(), high: ts - t0 };
    let { low, high } = newest;
    const kept = [newest];
    for (const older of this.#bounds.slice(0, SAMPLES - 1)) {
      // Bounds that contradict newer ones date from before a sleep, or before a clock drifted or was set.
      if (older.low > high + SLACK_MS || older.high < low - SLACK_MS) break;
      low = Math.max(low, older.low);
      high = Math.min(high, older.high);
      kept.push(older);
    }
    this.#bounds = kept;
    this.#offset = (low + high) / 2;
  }

  /**
   * Milliseconds until the next ping: few while samples are few. The jitter keeps a room of phones from pinging
   * together, and any one phone from always meeting a fan-out.
   * @param {() => number} [random]
   */
  nextPingIn(random = Math.random) {
    const count = this.#bounds.length;
    const gap = count < SAMPLES ? FIRST_GAP_MS * GAP_GROWTH ** count : STEADY_GAP_MS;
    return gap * (0.75 + random() / 2);
  }
}
