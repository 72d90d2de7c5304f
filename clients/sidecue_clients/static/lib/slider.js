// The slider of an estimate. Once revealed it shows the answer, the range that counts and how everyone guessed.

/** @import { QuestionState } from "./question.js" */
/** @import { Choice, Cue, Reveal } from "./types.js" */

import { inWords, rightAnswers } from "./answers.js";
import { actionButton, el, setChildren, setText } from "./dom.js";
import { formatFigure, t } from "./strings.js";

const LONGEST_INLINE_UNIT = 3;
const LONGEST_AT_FULL_SIZE = 8;

export class Slider {
  #figure = el("strong", { class: "reading" });
  #chart = el("div", { class: "chart", "aria-hidden": "true" });
  #margin = el("p", { class: "margin" });
  #cue;
  #input;
  #buttons;

  /**
   * @param {Cue} cue
   * @param {(choice: Choice) => void} [choose]
   */
  constructor(cue, choose) {
    const { min = 0, max = 1, step = 1 } = cue;
    this.#cue = cue;
    // The reading keeps to one line and one size, so that the slider does not move while it is dragged.
    const longest = Math.max(...[min, min + step, max - step, max].map((value) => this.#reading(value)[0].length));
    this.#figure.style.setProperty("--scale", String(Math.min(1, LONGEST_AT_FULL_SIZE / longest)));
    const input = (this.#input = el("input", { type: "range", min, max, step, "aria-label": cue.question }));
    input.value = String((min + max) / 2);
    input.addEventListener("input", () => this.#showGuess());
    /** @type {(name: string, sign: string, steps: number) => HTMLElement} */
    const nudge = (name, sign, steps) => {
      const button = actionButton("nudge", () => this.#step(steps), sign);
      button.setAttribute("aria-label", name);
      return button;
    };
    const lockIn = () => choose?.(input.valueAsNumber);
    this.#buttons = choose
      ? [nudge(t("less"), "−", -1), nudge(t("more"), "+", 1), actionButton("button primary submit", lockIn, t("lock_in"))]
      : [];
    const [less, more, submit] = this.#buttons;
    this.element = el(
      "div",
      { class: "answering slider" },
      el("div", { class: "dial" }, less, this.#figure, more),
      el("div", { class: "scale" }, this.#chart, input),
      el("div", { class: "ends" }, el("span", {}, inWords(cue, min)), el("span", {}, inWords(cue, max))),
      this.#margin,
      submit,
    );
  }

  /** @param {QuestionState} state */
  update({ open, choice, reveal }) {
    const cue = this.#cue;
    const mayAnswer = open && choice == null;
    const [answer] = rightAnswers(reveal);
    if (choice != null) this.#input.value = String(choice);
    this.#input.disabled = !mayAnswer;
    this.#input.hidden = this.#buttons.length === 0 || (!!reveal && choice == null);
    for (const button of this.#buttons) {
      button.hidden = !!reveal;
      button.setAttribute("aria-disabled", String(!mayAnswer));
    }
    this.#showGuess();
    this.element.classList.toggle("solved", answer !== undefined);
    this.#margin.hidden = answer === undefined;
    setChildren(this.#chart, ...(reveal && answer !== undefined ? this.#marks(reveal, answer) : []));
    if (answer === undefined) return;

    const [low, high] = this.#rangeThatCounts(answer, reveal?.tolerance ?? 0).map((edge) => inWords(cue, edge));
    const own = choice != null && `${t("your_answer")}: ${inWords(cue, choice)}.`;
    setChildren(this.#figure, el("small", {}, t("right_answer")), ...this.#reading(answer));
    setText(this.#margin, [own, low !== high && t("counts_from", { low, high })].filter(Boolean).join(" "));
  }

  /** @param {number} steps */
  #step(steps) {
    this.#input.stepUp(steps);
    this.#showGuess();
  }

  #showGuess() {
    const guess = inWords(this.#cue, this.#input.valueAsNumber);
    this.#input.setAttribute("aria-valuetext", guess);
    setChildren(this.#figure, ...(this.#input.hidden ? ["?"] : this.#reading(this.#input.valueAsNumber)));
  }

  /**
   * A long unit goes under the number.
   * @param {number} value
   * @returns {[string] | [string, HTMLElement]}
   */
  #reading(value) {
    const unit = this.#cue.unit ?? "";
    if (unit.length <= LONGEST_INLINE_UNIT) return [inWords(this.#cue, value)];
    return [formatFigure(value), el("small", {}, ` ${unit}`)];
  }

  /**
   * @param {number} answer
   * @param {number} tolerance
   */
  #rangeThatCounts(answer, tolerance) {
    const { min = 0, max = 1 } = this.#cue;
    return [Math.max(min, answer - tolerance), Math.min(max, answer + tolerance)];
  }

  /**
   * @param {Reveal} reveal
   * @param {number} answer
   */
  #marks({ counts, tolerance }, answer) {
    const { min = 0, max = 1 } = this.#cue;
    const bars = counts.map((count) => {
      const bar = el("span", { class: "bar" });
      bar.style.height = `${(100 * count) / Math.max(1, ...counts)}%`;
      return bar;
    });
    const [low, high] = this.#rangeThatCounts(answer, tolerance ?? 0);
    const band = el("span", { class: "band" });
    band.style.left = `${(100 * (low - min)) / (max - min)}%`;
    band.style.width = `${(100 * (high - low)) / (max - min)}%`;
    return [...bars, band];
  }
}
