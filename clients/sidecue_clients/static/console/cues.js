// The cues that are on the phones now, and the running order, each with what the host can do to it.

/** @import { Host } from "../lib/host.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Cue } from "../lib/types.js" */

import { answerSentence, countAnswers, rightAnswers } from "../lib/answers.js";
import { headline } from "../lib/cues.js";
import { byId, el, keyedList, setText } from "../lib/dom.js";
import { t } from "../lib/strings.js";
import { formatTime, isQuestion } from "../lib/timeline.js";
import { areYouSure, choices, describe, rowButton, settleRows } from "./parts.js";

/** @typedef {"pending" | "shown" | "open" | "closed" | "void" | "retracted"} CueState */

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
  /** @type {Set<string>} Questions that opened here. Once retracted they cannot be put back. */
  const asked = new Set();
  let layout = "";
  const showPast = byId("show-past", HTMLInputElement);
  const showAir = keyedList(byId("air"), row);
  const showOrder = keyedList(byId("order"), row);

  /** @param {Cue} cue */
  function stateOf({ id }) {
    const reveal = session.reveals.get(id);
    return reveal ? (reveal.void ? "void" : "closed") : (states.get(id) ?? "pending");
  }

  /**
   * Whether a cue has been sent, and the broadcast delay has yet to pass.
   * @param {Cue} cue
   */
  function isDelayed(cue) {
    const sent = cue.at != null && session.state.delay > 0 && stateOf(cue) !== "retracted";
    return sent && session.standing(cue).phase === "coming";
  }

  /** @param {Cue} cue */
  function row(cue) {
    const name = headline(cue);
    /** @type {(label: string, type: string, ask?: boolean) => HTMLElement} */
    const action = (label, type, ask) =>
      rowButton(t(`console.${label}`), name, async () => {
        if (ask && !(await areYouSure(t(`console.${label}.ask`), t(`console.${label}.text`, { name })))) return false;
        return session.connection.send({ type, cue: cue.id });
      });
    const buttons = {
      send: action("send", "send"),
      skip: action("skip", "retract"),
      restore: action("restore", "restore"),
      close: action("close", "close"),
      void: action("void", "void", true),
      retract: action("retract", "retract", isQuestion(cue)),
    };
    const when = el("span", { class: "when" });
    const progress = el("p", { class: "progress" });
    const options = isQuestion(cue) && el("p", { class: "muted" }, choices(cue));
    const actions = el("div", { class: "actions" }, ...Object.values(buttons));
    const element = el("li", { "data-cue": cue.id }, when, describe(cue, options, progress), actions);

    function update() {
      const state = stateOf(cue);
      const { phase, left, length } = session.standing(cue);
      const live = phase === "showing" && state !== "retracted";
      const delayed = isDelayed(cue);
      const label = delayed ? "delayed" : state === "pending" || (live && state === "shown") ? "" : state;
      if (delayed) setText(when, t("console.in", { count: Math.ceil(left - length) }));
      else if (live && session.state.held) setText(when, t("status.held"));
      else if (live && !session.reveals.has(cue.id)) setText(when, t("console.left", { count: Math.ceil(left) }));
      else setText(when, cue.start === undefined ? t("status.live") : formatTime(cue.start));
      setText(progress, [label && t(`console.state.${label}`), tally(cue, state)].filter(Boolean).join(" · "));
      element.dataset.state = state;
      if (options) options.hidden = session.reveals.has(cue.id);
      buttons.send.hidden = host.info.private || live || delayed || !(state === "pending" || state === "shown");
      buttons.skip.hidden = state !== "pending" || delayed;
      buttons.restore.hidden = state !== "retracted" || asked.has(cue.id);
      buttons.close.hidden = state !== "open";
      buttons.void.hidden = cue.kind === "poll" || !(state === "open" || state === "closed");
      buttons.retract.hidden = (state === "pending" && !delayed) || state === "retracted";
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
    const right = rightAnswers(reveal);
    const counts = cue.options?.map(
      (option, index) => `${right.includes(index) ? t("console.right", { option }) : option}: ${reveal.counts[index]}`,
    );
    return `${t("answers", { count: countAnswers(reveal) })}\n${counts?.join(" · ") ?? answerSentence(cue, reveal)}`;
  }

  function render() {
    for (const cue of session.cues.values()) cues.set(cue.id, cue);
    for (const cue of session.cuesThatAre("showing")) {
      if (stateOf(cue) === "pending") states.set(cue.id, isQuestion(cue) ? "open" : "shown");
    }
    for (const [id, state] of states) if (["open", "closed", "void"].includes(state)) asked.add(id);
    const air = [...session.current(), ...[...cues.values()].filter(isDelayed)];
    const listed = (/** @type {Cue} */ cue) =>
      showPast.checked || session.standing(cue).phase !== "past" || stateOf(cue) === "open";
    const order = [...cues.values()].filter((cue) => listed(cue) && !air.includes(cue));
    for (const view of [...showAir(air).values(), ...showOrder(order).values()]) view.update();
    const rows = [...air, ...order].map((cue) => `${cue.id} ${stateOf(cue)}`).join() + air.length;
    if (rows !== layout) settleRows();
    layout = rows;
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
  session.on("restore", () => load().catch(report));
  session.on("pending", ({ cue }) => states.delete(cue) && asked.delete(cue));
  session.on("cue", ({ cue }) => states.get(cue.id) === "retracted" && states.delete(cue.id));
  session.on("change", render);
  showPast.addEventListener("change", render);
}
