// What the room sees beside the video: the question, how many have answered, the result and the leaderboard.

/** @import { Driver } from "../lib/driver.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Cue } from "../lib/types.js" */

import { byId, keyedList, setText } from "../lib/dom.js";
import { leaderboard } from "../lib/leaderboard.js";
import { countAnswers, QuestionView } from "../lib/question.js";
import { speak } from "../lib/speak.js";
import { t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";

/**
 * @param {Session} session
 * @param {Driver} driver
 */
export function setUpBoard(session, driver) {
  const { projector } = session.options;
  const frame = byId(projector ? "overlay" : "question");
  const showLeaders = leaderboard(byId("leaders"));
  const showQuestion = keyedList(frame, (/** @type {Cue} */ cue) => {
    speak(cue.question, cue.options?.join(", "));
    return new QuestionView(cue);
  });
  /** @type {Cue | undefined} */
  let question;

  const lastEvidence = () => [...session.reveals.values()].findLast((reveal) => reveal.answer != null)?.evidence;

  function render() {
    question = driver.replaying ? undefined : session.current().find(isQuestion);
    const open = question !== undefined && session.isOpen(question);
    for (const [cue, view] of showQuestion(question ? [question] : [])) {
      const reveal = session.reveals.get(cue.id);
      const count = reveal ? countAnswers(reveal) : (session.status.answered[cue.id] ?? 0);
      const tally = projector && count === 0 ? undefined : t(cue.kind === "poll" ? "votes" : "answers", { count });
      view.update({ open, reveal, note: reveal?.void ? t("void") : open || reveal ? tally : t("time_up") });
      view.setTime(open ? session.standing(cue) : null);
    }
    document.body.classList.toggle("asking", question !== undefined);
    shrinkToFit(frame);
    byId("close").hidden = !open;
    byId("replay").hidden = open || !lastEvidence();
    byId("replay").setAttribute("aria-pressed", String(driver.replaying));
    byId("replaying").hidden = !driver.replaying;

    setText(byId("viewers"), t("viewers", { count: session.status.viewers }));
    const scored = session.leaderboard.some((leader) => leader.score > 0);
    byId("no-leaders").hidden = scored;
    byId("leaders").hidden = !scored;
    showLeaders(session.leaderboard);
  }

  session.on("change", render);
  session.on("reveal", ({ cue, answer, explanation }) => {
    const right = session.cues.get(cue)?.options?.[answer];
    if (right) speak(t("answer_was", { answer: right }), explanation);
  });
  byId("close").addEventListener("click", () => {
    if (question) session.connection.send({ type: "close", cue: question.id });
    byId("play").focus();
  });
  byId("replay").addEventListener("click", () => {
    const evidence = lastEvidence();
    if (driver.replaying) driver.endReplay();
    else if (evidence) driver.replay({ start: Math.max(0, evidence.start - 0.5), end: evidence.end + 0.5 });
    render();
  });
  render();
}

/**
 * Nobody scrolls a television, so a long question gets smaller type.
 * @param {HTMLElement} frame
 */
function shrinkToFit(frame) {
  for (const fit of [1, 0.9, 0.8, 0.7, 0.6, 0.5]) {
    frame.style.setProperty("--fit", String(fit));
    if (frame.scrollHeight <= frame.clientHeight + 1) return;
  }
}
