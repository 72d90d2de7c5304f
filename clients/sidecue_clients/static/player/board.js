// What the room sees beside the video: the question, how many have answered, the result and the leaderboard.

/** @import { Driver } from "../lib/driver.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Cue, Media } from "../lib/types.js" */

import { answerSentence, countAnswers, rightAnswers } from "../lib/answers.js";
import { byId, keyedList } from "../lib/dom.js";
import { tryToPlay } from "../lib/driver.js";
import { leaderboard } from "../lib/leaderboard.js";
import { QuestionView } from "../lib/question.js";
import { speak } from "../lib/speak.js";
import { t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";

const SMALLEST_TYPE = 0.4;

/**
 * @param {Session} session
 * @param {Driver} driver
 * @param {Media} media
 */
export function setUpBoard(session, driver, media) {
  const { projector } = session.options;
  const frame = byId(projector ? "overlay" : "question");
  const showLeaders = leaderboard(byId("leaders"));
  const showQuestion = keyedList(frame, (/** @type {Cue} */ cue) => {
    speak(cue.question, cue.options?.join(", "));
    return new QuestionView(cue);
  });
  /** @type {Cue | undefined} */
  let question;
  let fitted = "";

  const lastEvidence = () => [...session.reveals.values()].filter((reveal) => rightAnswers(reveal).length).pop()?.evidence;

  function render() {
    const { ended, ending } = session.state;
    // A projector has no leaderboard to make way for, so its answer stays while the class talks it over.
    question = driver.replaying ? undefined : session.current({ hurry: !projector }).find(isQuestion);
    const open = question !== undefined && session.isOpen(question);
    document.body.classList.toggle("asking", question !== undefined);
    for (const [cue, view] of showQuestion(question ? [question] : [])) {
      const changed = view.update({ open, reveal: session.reveals.get(cue.id), note: note(cue) });
      view.setTime(session.countdown(cue));
      const room = `${cue.id} ${innerWidth} ${innerHeight}`;
      if (changed || room !== fitted) view.shrinkUntil(() => frame.scrollHeight <= frame.clientHeight + 1, SMALLEST_TYPE);
      fitted = room;
    }
    byId("close").hidden = !open;
    byId("carry-on").hidden = !driver.playing || !media.paused || !!session.state.asking;
    byId("finish").hidden = !driver.atEnd || ended || !!ending;
    byId("replay").hidden = open || ended || !lastEvidence();
    byId("replay").setAttribute("aria-pressed", String(driver.replaying));
    byId("replaying").hidden = !driver.replaying;

    const leaders = session.leaderboard.filter((leader) => leader.score > 0);
    byId("no-leaders").hidden = leaders.length > 0;
    byId("leaders").hidden = leaders.length === 0;
    showLeaders(leaders);
  }

  /** @param {Cue} cue */
  function note(cue) {
    const reveal = session.reveals.get(cue.id);
    if (reveal?.void) return t("void");
    if (!reveal && !session.isOpen(cue)) return t("time_up");
    const count = reveal ? countAnswers(reveal) : (session.status.answered[cue.id] ?? 0);
    if (count === 0 && projector) return cue.kind === "multi" && !reveal ? t("choose.multi") : undefined;
    if (count > 0 && reveal?.right != null) return t("got_it", { right: reveal.right, count });
    const tally = t(cue.kind === "poll" ? "votes" : "answers", { count });
    return cue.kind === "multi" && !reveal ? `${t("choose.multi")} ${tally}` : tally;
  }

  session.on("change", render);
  window.addEventListener("resize", render);
  session.on("reveal", ({ cue: id }) => {
    const [cue, reveal] = [session.cues.get(id), session.reveals.get(id)];
    const answer = cue && answerSentence(cue, reveal);
    if (answer) speak(answer, reveal?.explanation);
  });
  /** @type {(id: string, act: () => unknown) => void} */
  const onClick = (id, act) =>
    byId(id).addEventListener("click", (event) => {
      // One button gives way to the next, which the second click of a double click would press.
      if (event.detail > 1) return;
      act();
      byId("play").focus();
    });
  onClick("close", () => question && session.connection.send({ type: "close", cue: question.id }));
  onClick("carry-on", () => tryToPlay(media));
  onClick("finish", () => session.connection.send({ type: "finish" }));
  byId("replay").addEventListener("click", (event) => {
    const evidence = lastEvidence();
    if (event.detail > 1) return;
    if (driver.replaying) driver.endReplay();
    else if (evidence) driver.replay({ start: Math.max(0, evidence.start - 0.5), end: evidence.end + 0.5 });
    render();
  });
}
