// Keeps a playing video's picture still for a moment. Its speed is 0 meanwhile, so play and pause keep their meaning.

/** @import { Media } from "./types.js" */

export class Hold {
  #media;
  /** The speed to go back to, or 0. */
  #rate = 0;
  #timer = 0;

  /** @param {Media} media */
  constructor(media) {
    this.#media = media;
  }

  /** The speed that was chosen, before the hold or during it. */
  get rate() {
    return this.#media.playbackRate || this.#rate;
  }

  /** @param {number} milliseconds */
  begin(milliseconds) {
    this.end();
    this.#rate = this.#media.playbackRate;
    this.#media.playbackRate = 0;
    this.#timer = setTimeout(() => this.end(), milliseconds);
  }

  end() {
    clearTimeout(this.#timer);
    if (this.#rate) this.#media.playbackRate = this.rate;
    this.#rate = 0;
  }
}
