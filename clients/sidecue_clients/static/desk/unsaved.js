// Words that the server has not confirmed, kept in the browser so that they outlive the tab.

/** @import { Citation } from "./types.js" */
/** @typedef {{ id: string, revision: number, title: string, text: string, citations: Citation[] }} Unsaved */

import { ROOT } from "../lib/address.js";

const PREFIX = `sidecue-desk ${ROOT} `;
// Each tab writes under a key of its own, so two tabs on one draft never replace each other's words.
const ownKey = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {Unsaved | null} draft Null once it is saved, or discarded. */
export function keep(draft) {
  try {
    if (draft) localStorage.setItem(ownKey, JSON.stringify(draft));
    else localStorage.removeItem(ownKey);
  } catch {
    // Storage is full or forbidden. The page still warns before it is left.
  }
}

/** What other tabs, open or closed, have not saved. @returns {{ key: string, draft: Unsaved }[]} */
export function leftBehind() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== ownKey);
    return keys.map((key) => ({ key, draft: JSON.parse(localStorage.getItem(key) ?? "") }));
  } catch {
    return [];
  }
}

/** @param {string} key From `leftBehind`, once this tab holds its words. */
export const forget = (key) => localStorage.removeItem(key);
