/** Stands in for the video when a show has none, or airs elsewhere. */
export class CaptionClock extends EventTarget {
  readyState = 4;
  seeking = false;
  paused = true;
  #position = 0;
  #since = 0;
  #rate = 1;
  #ticker = 0;

  /** @param {number} duration */
  constructor(duration) {
    super();
    this.duration = duration;
  }

  get currentTime() {
    const elapsed = this.paused ? 0 : (performance.now() - this.#since) / 1000;
    return Math.min(this.duration, this.#position + elapsed * this.#rate);
  }

  set currentTime(position) {
    this.#anchor(Math.max(0, position));
    this.#emit("seeking", "seeked", "timeupdate");
  }

  get playbackRate() {
    return this.#rate;
  }

  set playbackRate(rate) {
    this.#anchor(this.currentTime);
    this.#rate = rate;
    this.#emit("ratechange");
  }

  get ended() {
    return this.currentTime >= this.duration;
  }

  async play() {
    if (!this.paused) return;
    this.#anchor(this.ended ? 0 : this.currentTime);
    this.paused = false;
    this.#ticker = setInterval(() => (this.ended ? this.pause() : this.#emit("timeupdate")), 100);
    this.#emit("play");
  }

  pause() {
    if (this.paused) return;
    this.#anchor(this.currentTime);
    this.paused = true;
    clearInterval(this.#ticker);
    this.#emit("timeupdate", "pause");
  }

  /** @param {number} position */
  #anchor(position) {
    this.#position = position;
    this.#since = performance.now();
  }

  /**
   * Later, as a video does, so that a listener may seek or pause without being entered twice.
   * @param {string[]} types
   */
  #emit(...types) {
    queueMicrotask(() => types.forEach((type) => this.dispatchEvent(new Event(type))));
  }
}
