import { byId } from "../../lib/dom.js";
import { CaptionClock } from "../../player/caption-clock.js";

/** The video, or a clock where there is none. Fires `tick` on every frame while it plays, and when it is moved. */
export class Playback extends EventTarget {
  #clock = new CaptionClock(0);
  #video = document.querySelector("video");
  #frame = 0;

  constructor() {
    super();
    for (const type of ["play", "pause", "seeking", "durationchange"]) {
      for (const media of [this.#clock, this.#video]) media?.addEventListener(type, () => this.#tick());
    }
    this.#video?.addEventListener("error", () => this.#dropVideo());
    if (this.#video?.error) this.#dropVideo();
  }

  get #media() {
    return this.#video ?? this.#clock;
  }

  get position() {
    return this.#media.currentTime;
  }

  get paused() {
    return this.#media.paused;
  }

  /** Infinity where unknown. */
  get videoLength() {
    return this.#video?.duration || Infinity;
  }

  get length() {
    return Number.isFinite(this.videoLength) ? this.videoLength : this.#clock.duration;
  }

  /** @param {number} seconds How long the show is, unless a video knows better. */
  assumeLength(seconds) {
    this.#clock.duration = seconds;
  }

  /** @param {number} position */
  seek(position) {
    this.#media.currentTime = Math.min(Math.max(position, 0), this.length);
    this.#tick();
  }

  play() {
    this.#media.play().catch(() => {}); // A pause that comes before the video has started rejects this.
  }

  toggle() {
    if (this.paused) this.play();
    else this.#media.pause();
  }

  #dropVideo() {
    this.#video?.remove();
    this.#video = null;
    byId("no-video").hidden = false;
    this.#tick();
  }

  #tick() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.dispatchEvent(new Event("tick"));
      if (!this.paused) this.#tick();
    });
  }
}
