import { byId, el } from "./dom.js";

const KEPT = 4;

/**
 * Tell a screen reader, through the page's #spoken live region.
 * @param {(string | false | null | undefined)[]} sentences
 */
export function speak(...sentences) {
  const region = byId("spoken");
  region.append(el("p", {}, sentences.filter(Boolean).join(" ")));
  if (region.children.length > KEPT) region.firstElementChild?.remove();
}
