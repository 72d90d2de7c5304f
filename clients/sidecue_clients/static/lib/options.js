// The options of a quiz, a poll or a question with several answers.

/** @import { QuestionState } from "./question.js" */
/** @import { Choice, Cue } from "./types.js" */

import { asList, countAnswers, rightAnswers } from "./answers.js";
import { actionButton, el, icon, setChildren } from "./dom.js";
import { formatShare, t } from "./strings.js";

export class OptionList {
  /** @type {Set<number>} Options of a `multi` that are ticked, but not yet locked in. */
  #ticked = new Set();
  /** @type {QuestionState} */
  #state = { open: true };
  #labels;
  #options;
  #submit;

  /**
   * @param {Cue} cue
   * @param {(choice: Choice) => void} [choose]
   */
  constructor(cue, choose) {
    const several = cue.kind === "multi";
    this.#labels = cue.options ?? [];
    this.#options = this.#labels.map((_, index) =>
      choose ? actionButton("option", () => (several ? this.#tick(index) : choose(index))) : el("div", { class: "option" }),
    );
    const lockIn = () => choose?.([...this.#ticked].sort((one, other) => one - other));
    this.#submit = several && choose ? actionButton("button primary submit", lockIn, t("lock_in")) : undefined;
    const group = el("div", { class: "options", role: "group", "aria-label": cue.question }, ...this.#options);
    this.element = el("div", { class: "answering" }, group, this.#submit);
  }

  /** @param {QuestionState} state */
  update(state) {
    this.#state = state;
    const { open, choice, reveal } = state;
    const mayAnswer = open && choice == null;
    const chosen = mayAnswer ? [...this.#ticked] : asList(choice);
    const right = rightAnswers(reveal);
    const total = reveal?.void ? 0 : countAnswers(reveal);

    this.#options.forEach((option, index) => {
      const [isChosen, isRight] = [chosen.includes(index), right.includes(index)];
      const isWrong = isChosen && right.length > 0 && !isRight;
      const share = total ? (reveal?.counts[index] ?? 0) / total : 0;
      const mark = isChosen && reveal ? t(isRight ? "your_right_answer" : "your_answer") : isRight && t("right_answer");
      const sign = isWrong ? "wrong" : isRight || (isChosen && !reveal && this.#submit) ? "right" : "";
      option.classList.toggle("right", isRight);
      option.classList.toggle("wrong", isWrong);
      option.classList.toggle("faded", !isChosen && !isRight && (choice != null || right.length > 0 || !!reveal?.void));
      option.style.setProperty("--share", String(share));
      if (option instanceof HTMLButtonElement) {
        option.setAttribute("aria-disabled", String(!mayAnswer));
        option.setAttribute("aria-pressed", String(isChosen));
      }
      setChildren(
        option,
        el("span", { class: "letter" }, sign ? icon(sign) : String.fromCharCode(65 + index)),
        el("span", { class: "label", dir: "auto" }, this.#labels[index], mark && el("span", { class: "mark" }, mark)),
        total > 0 && el("span", { class: "share" }, formatShare(share)),
      );
    });
    if (this.#submit) {
      this.#submit.hidden = !!reveal;
      this.#submit.setAttribute("aria-disabled", String(!mayAnswer || chosen.length === 0));
    }
  }

  /** @param {number} index */
  #tick(index) {
    if (!this.#ticked.delete(index)) this.#ticked.add(index);
    this.update(this.#state);
  }
}
