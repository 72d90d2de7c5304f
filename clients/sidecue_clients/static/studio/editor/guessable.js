// Quizzes whose answer a phone could work out from the order of their options, and the shuffle that mends them.

/** @import { Editor } from "./editor.js" */

import { byId, setText } from "../../lib/dom.js";
import { call } from "../request.js";
import { _ } from "../strings.js";

/** @param {Editor} editor */
export async function warnOfGuessable(editor) {
  const { draft } = editor;
  /** @type {Record<string, string[]>} */
  const orders = await call("GET", `${draft.path}/guessable`).catch(() => ({}));
  const keys = Object.keys(orders);
  byId("guessable").hidden = !keys.length;
  setText(byId("guessable-note"), _("A phone could work out the answer to {count} question from the order of its options.|A phone could work out the answers to {count} questions from the order of their options.", { count: keys.length }));
  byId("shuffle").onclick = () => {
    const items = keys.flatMap((key) => draft.item(key) ?? []);
    draft.change(_("Shuffled the options"), items.map((item) => [item.key, draft.editOf({ ...item, body: reordered(item.body, orders[item.key]) })]));
    byId("guessable").hidden = true;
    editor.say(_("The options are shuffled. Publish again to air them."));
  };
}

/**
 * @param {import("./draft.js").Body} body
 * @param {string[]} order An option that was reworded since is not in it, and stays all the same.
 */
function reordered(body, order) {
  const options = /** @type {string[]} */ (body.options).toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
  return { ...body, options, answer: body.answer == null ? undefined : options.indexOf(body.options[body.answer]) };
}
