// What the archive and the knowledge have on the draft, kept up while it is written.

/** @import { Actions, Named, Result } from "./types.js" */

import { byId, el, setChildren, setText } from "../lib/dom.js";
import { call, explain } from "../studio/request.js";
import { nameCard, resultCard } from "./cards.js";
import { afterPause, keepingFocus, oneAtATime } from "./parts.js";

const PAUSE_MS = 500;

/**
 * @param {() => string} words
 * @param {Actions} actions
 * @returns {(isStale?: boolean) => void} To be called when the words change, or with true when the archive has.
 */
export function followDraft(words, actions) {
  const panel = byId("suggested");
  /** @type {Map<string, string>} */
  const drawn = new Map();
  let read = "";
  let stale = false;

  /**
   * A list that has not changed is left alone, so that nothing moves under the pointer.
   * @template Item
   * @param {string} id
   * @param {Item[]} items
   * @param {(item: Item, actions: Actions) => Element} card
   * @param {string} none
   */
  function draw(id, items, card, none) {
    if (drawn.get(id) === JSON.stringify(items)) return;
    drawn.set(id, JSON.stringify(items));
    const cards = items.length ? items.map((item) => card(item, actions)) : [el("li", { class: "hint" }, none)];
    keepingFocus(byId(id), () => setChildren(byId(id), ...cards), panel);
  }

  async function update() {
    const text = words();
    if (text === read && !stale) return;
    stale = false;
    panel.setAttribute("aria-busy", "true");
    try {
      /** @type {{ names: Named[], related: Record<string, Result[]>, problem?: string }} */
      const { names, related, problem } = await call("POST", "desk/suggestions", { text });
      draw("names", names, nameCard, "No names yet.");
      for (const id of ["articles", "moments", "quotes", "posts"]) draw(id, related[id] ?? [], resultCard, "Nothing close in the archive.");
      byId("invitation").hidden = Boolean(text);
      byId("suggestions").hidden = !text;
      setText(byId("suggest-problem"), problem ?? "");
      read = text;
    } catch (error) {
      setText(byId("suggest-problem"), explain(error));
    }
    panel.removeAttribute("aria-busy");
  }

  // The analysers take seconds to load, which they can do before the first words are written.
  call("POST", "desk/suggestions", { text: "The desk is open." }).catch(explain);
  const updateSoon = afterPause(oneAtATime(update), PAUSE_MS);
  return (isStale = false) => {
    stale ||= isStale;
    updateSoon();
  };
}
