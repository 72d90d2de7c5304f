// Draws a quiz or a poll, from open to revealed. Needs css/cues.css.

/** @import { Cue, Reveal } from "./types.js" */

import { el, icon, setChildren, setText } from "./dom.js";
import { formatNumber, formatShare, t } from "./strings.js";

const URGENT_SECONDS = 5;

/**
 * @typedef {object} QuestionState
 * @property {boolean} open Whether there is still time.
 * @property {number | null} [choice]
 * @property {Reveal} [reveal]
 * @property {string} [note] A line under the options.
 * @property {"right" | "wrong"} [verdict] Makes the note stand out.
 */

export class QuestionView {
  #countdown = el("span", { class: "countdown", role: "timer", hidden: true });
  #seconds = el("span", { "aria-hidden": "true" });
  #spokenSeconds = el("span", { class: "unseen" });
  #fuse = el("div", { class: "fuse" });
  #verdict = el("p");
  #reason = el("p", { class: "reason", dir: "auto" });
  #shown = "";
  #options;
  #labels;
  #choose;

  /**
   * @param {Cue} cue
   * @param {(choice: number) => void} [choose] Without it the options are only for reading.
   */
  constructor(cue, choose) {
    this.#choose = choose;
    this.#labels = cue.options ?? [];
    this.#options = this.#labels.map((_, index) => {
      const option = choose ? el("button", { class: "option", type: "button" }) : el("div", { class: "option" });
      option.addEventListener("click", () => option.getAttribute("aria-disabled") === "false" && choose?.(index));
      return option;
    });
    this.#countdown.append(icon("time"), this.#seconds, this.#spokenSeconds);
    this.heading = el("h2", { tabindex: -1, dir: "auto" }, cue.question);
    this.element = el(
      "article",
      { class: `cue question ${cue.kind}`, "data-cue": cue.id },
      this.#fuse,
      el(
        "div",
        { class: "words" },
        el(
          "div",
          { class: "top" },
          el("p", { class: "eyebrow" }, icon(cue.kind), t(`kind.${cue.kind}`)),
          this.#countdown,
        ),
        this.heading,
        el("div", { class: "options", role: "group", "aria-label": cue.question }, ...this.#options),
        this.#verdict,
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

  /** @param {QuestionState} state */
  update(state) {
    const shown = JSON.stringify(state);
    if (shown === this.#shown) return;
    this.#shown = shown;

    const { open, choice, reveal, note, verdict } = state;
    const total = countAnswers(reveal);
    this.element.classList.toggle("settled", choice != null || reveal?.answer != null);
    this.#options.forEach((option, index) => {
      const chosen = choice === index;
      const right = reveal?.answer === index;
      const wrong = chosen && reveal?.answer != null && !right;
      const share = total ? (reveal?.counts[index] ?? 0) / total : 0;
      const mark = [right && t("right_answer"), chosen && t("your_answer")].filter(Boolean).join(" · ");
      const letter = right ? icon("right") : wrong ? icon("wrong") : String.fromCharCode(65 + index);
      option.classList.toggle("right", right);
      option.classList.toggle("wrong", wrong);
      option.style.setProperty("--share", String(share));
      if (this.#choose) {
        // Unlike `disabled`, this leaves the keyboard's focus where it is.
        option.setAttribute("aria-disabled", String(!open || choice != null));
        option.setAttribute("aria-pressed", String(chosen));
      }
      setChildren(
        option,
        el("span", { class: "letter" }, letter),
        el("span", { class: "label", dir: "auto" }, this.#labels[index], mark && el("span", { class: "mark" }, mark)),
        total > 0 && el("span", { class: "share" }, formatShare(share)),
      );
    });

    const points = verdict === "right" && reveal?.points;
    this.#verdict.className = `verdict ${verdict ?? ""}`;
    this.#verdict.hidden = !note;
    setChildren(this.#verdict, note, !!points && el("span", { class: "points" }, `+${formatNumber(points)}`));
    this.#reason.hidden = !reveal?.explanation;
    setText(this.#reason, reveal?.explanation ?? "");
  }
}

/** @param {Reveal | undefined} reveal */
export function countAnswers(reveal) {
  return (reveal?.counts ?? []).reduce((sum, count) => sum + count, 0);
}
