// Cues made from live captions, which wait for the host's approval until they lapse.

/** @import { Session } from "../lib/session.js" */
/** @import { Cue } from "../lib/types.js" */

import { pageSubject, ROOT } from "../lib/address.js";
import { ApiError, request } from "../lib/api.js";
import { headline } from "../lib/cues.js";
import { byId, el, keyedList, setText } from "../lib/dom.js";
import { speak } from "../lib/speak.js";
import { describe, rowButton } from "./parts.js";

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
      cue.options?.join(" · ") ?? (cue.title && cue.text),
      cue.facts?.map(({ label, value }) => `${label}: ${value}`).join(" · "),
      cue.evidence && `Heard: “${cue.evidence.text}”`,
    ];
    const lines = details.map((text) => text && el("p", { class: "muted", dir: "auto" }, text));
    const about = describe(cue, ...lines, cue.kind === "quiz" && answerLine(cue));
    const actions = el("div", { class: "actions" }, action("Approve", "send"), action("Dismiss", "retract"));
    return { element: el("li", { "data-proposal": cue.id }, when, about, actions), when };
  });

  const drop = (/** @type {string} */ id) => (proposals = proposals.filter(({ cue }) => cue.id !== id));
  const showSetting = () => (approve.checked = !!session.state.approve);
  session.on("welcome", (welcome) => (proposals = welcome.proposals));
  session.on("proposal_closed", ({ cue }) => drop(cue));
  session.on("proposal", ({ cue, until }) => {
    proposals = [...drop(cue.id), { cue, until }];
    speak("Waiting for approval:", headline(cue));
  });
  session.on("welcome", showSetting);
  session.on("state", showSetting);
  session.on("change", () => {
    for (const [{ until }, { when }] of show(proposals)) {
      setText(when, `${Math.max(0, Math.ceil((until - session.clock.now()) / 1000))} s left`);
    }
  });
  approve.addEventListener("change", () => session.connection.send({ type: "approve", on: approve.checked }));
}

/**
 * A quiz is sealed even to its host, so its answer comes through the operator's login.
 * @param {Cue} cue
 */
function answerLine(cue) {
  const line = el("p", { dir: "auto" }, "Fetching the answer…");
  const page = `console/${encodeURIComponent(pageSubject())}`;
  request(new URL(`${page}/answer?${new URLSearchParams({ cue: cue.id })}`, ROOT))
    .then((response) => response.json())
    .then(({ answer, explanation }) => {
      const right = el("strong", {}, `Answer: ${cue.options?.[answer]}`);
      line.replaceChildren(right, explanation ? ` · ${explanation}` : "");
    })
    .catch((error) => {
      const href = new URL(`login?${new URLSearchParams({ next: page })}`, ROOT).href;
      const signedOut = error instanceof ApiError && error.code === "signed_out";
      line.replaceChildren(
        signedOut ? el("a", { href }, "Sign in as the operator to see the answer") : "The answer cannot be fetched.",
      );
    });
  return line;
}
