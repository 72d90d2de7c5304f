// The cues that are on the phones now, and the running order, each with what the host can do to it.

/** @import { Host } from "../lib/host.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Cue } from "../lib/types.js" */

import { headline } from "../lib/cues.js";
import { byId, el, keyedList, setText } from "../lib/dom.js";
import { countAnswers } from "../lib/question.js";
import { t } from "../lib/strings.js";
import { formatTime, isQuestion } from "../lib/timeline.js";
import { confirmed, describe, rowButton } from "./parts.js";

/** @typedef {"pending" | "shown" | "open" | "closed" | "void" | "retracted"} CueState */

/** @type {Record<CueState, string>} */
const STATE_NAMES = {
  pending: "",
  shown: "Shown",
  open: "Open",
  closed: "Closed",
  void: "Void",
  retracted: "Withdrawn",
};

/**
 * @param {Host} host
 * @param {Session} session
 * @param {(error: unknown) => void} report
 */
export function setUpCues(host, session, report) {
  /** @type {Map<string, Cue>} The whole show, where the session holds only what is near. */
  let cues = new Map();
  /** @type {Map<string, CueState>} */
  let states = new Map();
  const showPast = byId("show-past", HTMLInputElement);
  const showAir = keyedList(byId("air"), row);
  const showOrder = keyedList(byId("order"), row);

  /** @param {Cue} cue */
  function stateOf({ id }) {
    const reveal = session.reveals.get(id);
    return reveal ? (reveal.void ? "void" : "closed") : (states.get(id) ?? "pending");
  }

  /** @param {Cue} cue */
  function row(cue) {
    const name = headline(cue);
    /** @type {(label: string, type: string, warning?: string) => HTMLElement} */
    const action = (label, type, warning) =>
      rowButton(label, name, async () => {
        if (warning && !(await confirmed(`${label} this question`, `“${name}” ${warning}`))) return false;
        return session.connection.send({ type, cue: cue.id });
      });
    const buttons = {
      send: action("Send now", "send"),
      skip: action("Skip", "retract"),
      close: action("Close", "close"),
      void: action("Void", "void", "will score nothing for anyone."),
      retract: action("Retract", "retract", isQuestion(cue) ? "will leave every phone and score nothing." : undefined),
    };
    const when = el("span", { class: "when" });
    const progress = el("p", { class: "progress" });
    const options = isQuestion(cue) && el("p", { class: "muted" }, cue.options?.join(" · "));
    const actions = el("div", { class: "actions" }, ...Object.values(buttons));
    const element = el("li", { "data-cue": cue.id }, when, describe(cue, options, progress), actions);

    function update() {
      const state = stateOf(cue);
      const { phase, left } = session.standing(cue);
      const live = phase === "showing" && state !== "retracted";
      setText(
        when,
        live && !session.reveals.has(cue.id)
          ? `${Math.ceil(left)} s left`
          : cue.start === undefined
            ? "Live"
            : formatTime(cue.start),
      );
      setText(
        progress,
        [live && state === "shown" ? "" : STATE_NAMES[state], tally(cue, state)].filter(Boolean).join(" · "),
      );
      element.dataset.state = state;
      if (options) options.hidden = session.reveals.has(cue.id);
      buttons.send.hidden = host.info.private || live || !(state === "pending" || state === "shown");
      buttons.skip.hidden = state !== "pending";
      buttons.close.hidden = state !== "open";
      buttons.void.hidden = cue.kind !== "quiz" || !(state === "open" || state === "closed");
      buttons.retract.hidden = state === "pending" || state === "retracted";
    }
    return { element, update };
  }

  /**
   * @param {Cue} cue
   * @param {CueState} state
   */
  function tally(cue, state) {
    if (state === "open") return t("answers", { count: session.status.answered[cue.id] ?? 0 });
    const reveal = session.reveals.get(cue.id);
    if (!reveal) return "";
    const counts = (cue.options ?? []).map(
      (option, index) => `${option}${index === reveal.answer ? " (right)" : ""}: ${reveal.counts[index]}`,
    );
    return `${t("answers", { count: countAnswers(reveal) })}\n${counts.join(" · ")}`;
  }

  function render() {
    for (const cue of session.cues.values()) cues.set(cue.id, cue);
    for (const cue of session.cuesThatAre("showing")) {
      if (stateOf(cue) === "pending") states.set(cue.id, isQuestion(cue) ? "open" : "shown");
    }
    const air = session.current();
    const listed = (/** @type {Cue} */ cue) =>
      showPast.checked || session.standing(cue).phase !== "past" || stateOf(cue) === "open";
    const order = [...cues.values()].filter((cue) => listed(cue) && !air.includes(cue));
    for (const view of [...showAir(air).values(), ...showOrder(order).values()]) view.update();
  }

  async function load() {
    /** @type {{ cues: (Cue & { state: CueState })[] }} */
    const reply = await (await host.call("/cues")).json();
    cues = new Map(reply.cues.map((cue) => [cue.id, cue]));
    states = new Map(reply.cues.map((cue) => [cue.id, cue.state]));
    render();
  }

  session.on("welcome", () => load().catch(report));
  session.on("retract", ({ cue }) => states.set(cue, "retracted"));
  session.on("cue", ({ cue }) => states.get(cue.id) === "retracted" && states.delete(cue.id));
  session.on("change", render);
  showPast.addEventListener("change", render);
}
