// Cues made from live captions, which wait for the host's approval until they lapse.

/** @import { Session } from "../lib/session.js" */
/** @import { Cue } from "../lib/types.js" */

import { pageSubject, ROOT } from "../lib/address.js";
import { inWords } from "../lib/answers.js";
import { ApiError, request } from "../lib/api.js";
import { headline } from "../lib/cues.js";
import { byId, el, keyedList, setChildren, setText } from "../lib/dom.js";
import { speak } from "../lib/speak.js";
import { t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";
import { choices, describe, rowButton, settleRows } from "./parts.js";

/** @typedef {{ cue: Cue, until: number }} Proposal */

/** @param {Session} session */
export function setUpProposals(session) {
  /** @type {Proposal[]} Oldest first, so that a new one does not move a button from under the pointer. */
  let proposals = [];
  const approve = byId("approve", HTMLInputElement);
  const show = keyedList(byId("proposals"), (/** @type {Proposal} */ { cue }) => {
    const when = el("span", { class: "when" });
    const action = (/** @type {string} */ label, /** @type {string} */ type) =>
      rowButton(label, headline(cue), () => session.connection.send({ type, cue: cue.id }));
    const details = [
      choices(cue) ?? (cue.title && cue.text),
      cue.facts?.map(({ label, value }) => `${label}: ${value}`).join(" · "),
      cue.evidence && t("console.heard", { text: cue.evidence.text }),
    ];
    const lines = details.map((text) => text && el("p", { class: "muted", dir: "auto" }, text));
    const about = describe(cue, ...lines, isQuestion(cue) && cue.kind !== "poll" && answerLine(cue));
    const buttons = [action(t("console.approve"), "send"), action(t("console.dismiss"), "retract")];
    const actions = el("div", { class: "actions" }, ...buttons);
    return { element: el("li", { "data-proposal": cue.id }, when, about, actions), when };
  });

  const drop = (/** @type {string} */ id) => (proposals = proposals.filter(({ cue }) => cue.id !== id));
  const showSetting = () => (approve.checked = !!session.state.approve);
  session.on("welcome", (welcome) => (proposals = welcome.proposals));
  session.on("proposal_closed", ({ cue }) => {
    drop(cue);
    settleRows();
  });
  session.on("proposal", ({ cue, until }) => {
    proposals = [...drop(cue.id), { cue, until }];
    settleRows();
    speak(`${t("console.approval")}:`, headline(cue));
  });
  session.on("welcome", showSetting);
  session.on("state", showSetting);
  session.on("change", () => {
    for (const [{ until }, { when }] of show(proposals)) {
      setText(when, t("console.left", { count: Math.max(0, Math.ceil((until - session.clock.now()) / 1000)) }));
    }
  });
  approve.addEventListener("change", () => session.connection.send({ type: "approve", on: approve.checked }));
}

/**
 * A question is sealed even to its host, so its answer comes through the operator's login.
 * @param {Cue} cue
 */
function answerLine(cue) {
  const line = el("p", { dir: "auto" }, t("console.answer.fetching"));
  const page = `console/${encodeURIComponent(pageSubject())}`;
  request(new URL(`${page}/answer?${new URLSearchParams({ cue: cue.id })}`, ROOT))
    .then((response) => response.json())
    .then(({ answer, answers, explanation }) => {
      const right = el("strong", {}, t("console.answer", { answer: inWords(cue, answers ?? answer) }));
      setChildren(line, right, explanation ? ` · ${explanation}` : "");
    })
    .catch((error) => {
      const href = new URL(`login?${new URLSearchParams({ next: page })}`, ROOT).href;
      const signedOut = error instanceof ApiError && error.code === "signed_out";
      setChildren(line, signedOut ? el("a", { href }, t("console.answer.sign_in")) : t("console.answer.failed"));
    });
  return line;
}
