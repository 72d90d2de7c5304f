// Draws a question of any kind, from open to revealed. Needs css/cues.css and css/questions.css.

/** @import { Choice, Cue, Reveal } from "./types.js" */

import { el, icon, setChildren, setText } from "./dom.js";
import { OptionList } from "./options.js";
import { Slider } from "./slider.js";
import { formatNumber, t } from "./strings.js";

const URGENT_SECONDS = 5;

/**
 * @typedef {object} QuestionState
 * @property {boolean} open Whether there is still time.
 * @property {Choice | null} [choice]
 * @property {Reveal} [reveal]
 * @property {string} [note] A line under the options.
 * @property {"right" | "wrong"} [verdict] Makes the note a banner above the question.
 */

export class QuestionView {
  #countdown = el("span", { class: "countdown", role: "timer", hidden: true });
  #seconds = el("span", { "aria-hidden": "true" });
  #spokenSeconds = el("span", { class: "unseen" });
  #fuse = el("div", { class: "fuse" });
  #verdict = el("p");
  #note = el("p", { class: "note" });
  #reason = el("p", { class: "reason", dir: "auto" });
  #shown = "";
  #eyebrow;
  #answering;

  /**
   * @param {Cue} cue
   * @param {(choice: Choice) => void} [choose] Without it the question is only for reading.
   */
  constructor(cue, choose) {
    this.#answering = new (cue.kind === "estimate" ? Slider : OptionList)(cue, choose);
    this.#countdown.append(this.#seconds, this.#spokenSeconds);
    this.#eyebrow = el("p", { class: "eyebrow" }, icon(cue.kind), t(`kind.${cue.guess ? "guess" : cue.kind}`));
    this.heading = el("h2", { tabindex: -1, dir: "auto" }, cue.question);
    this.element = el(
      "article",
      { class: `cue question ${cue.kind}`, "data-cue": cue.id },
      this.#fuse,
      el(
        "div",
        { class: "words" },
        el("div", { class: "top" }, this.#eyebrow, this.#verdict, this.#countdown),
        this.heading,
        this.#answering.element,
        this.#note,
        this.#reason,
      ),
    );
    this.update({ open: true });
  }

  /** @param {{ left: number, length: number } | null} time Seconds, or null for no countdown. */
  setTime(time) {
    this.#countdown.hidden = !time;
    this.#fuse.classList.toggle("lit", time !== null);
    this.#fuse.style.setProperty("--left", String(time ? time.left / time.length : 0));
    if (!time) return;
    const count = Math.ceil(time.left);
    this.#countdown.classList.toggle("urgent", count <= URGENT_SECONDS);
    setText(this.#seconds, formatNumber(count));
    setText(this.#spokenSeconds, t("seconds_left", { count }));
  }

  /**
   * @param {QuestionState} state
   * @returns {boolean} Whether anything changed.
   */
  update(state) {
    const shown = JSON.stringify(state);
    if (shown === this.#shown) return false;
    this.#shown = shown;

    const { reveal, note, verdict } = state;
    const points = verdict === "right" && reveal?.points;
    const reason = reveal?.void ? "" : (reveal?.explanation ?? "");
    this.#answering.update(state);
    this.#eyebrow.hidden = !!verdict;
    this.#verdict.hidden = !verdict;
    this.#verdict.className = `verdict ${verdict ?? ""}`;
    setChildren(
      this.#verdict,
      ...(verdict ? [icon(verdict), note] : []),
      !!points && el("span", { class: "points" }, `+${formatNumber(points)}`),
    );
    this.#note.hidden = !note || !!verdict;
    setText(this.#note, verdict ? "" : (note ?? ""));
    this.#reason.hidden = !reason;
    setText(this.#reason, reason);
    return true;
  }

  /**
   * Nobody scrolls a television, and a countdown leaves no time to, so a long question gets smaller type.
   * @param {() => boolean} fits
   * @param {number} smallest A share of the usual size.
   */
  shrinkUntil(fits, smallest) {
    for (let percent = 100; percent >= smallest * 100; percent -= 5) {
      this.element.style.setProperty("--fit", String(percent / 100));
      if (fits()) return;
    }
  }
}
