// The wait for a scheduled show, or for the end of its break.

/** @import { Session } from "./session.js" */

import { formatDate, t } from "./strings.js";
import { formatTime } from "./timeline.js";

const LONGEST_COUNTDOWN_SECONDS = 6 * 3600;

/**
 * @param {Session} session
 * @returns {{ text: string, clock: string, changesIn: number } | undefined} A wait of many hours has its date in
 *   `text`, and no `clock`. `changesIn` is milliseconds.
 */
export function countdown(session) {
  const { ended, schedule } = session.state;
  const due = session.playsAt ?? 0;
  const seconds = (due - session.now()) / 1000;
  if (ended || !schedule || schedule.waiting || seconds <= 0) return;
  const changesIn = (seconds % 1) * 1000 + 10;
  if (seconds > LONGEST_COUNTDOWN_SECONDS) return { text: t("idle.starts_at", { time: formatDate(due) }), clock: "", changesIn };
  return { text: t(session.atStart ? "idle.starts_in" : "idle.back_in"), clock: formatTime(Math.ceil(seconds)), changesIn };
}
