// The line under the cues that says what the microphone is doing, with the button that turns it off.

/** @import { Listener } from "./listener.js" */

import { actionButton, byId, el, setText } from "../lib/dom.js";
import { t } from "../lib/strings.js";

/**
 * @param {Listener} listener
 * @param {string} [trouble] A key of the page's strings, for what is wrong although the show is heard.
 */
export function describe({ state, problem }, trouble = "") {
  return t(problem || trouble || `listen.${state}`);
}

/**
 * @param {Listener} listener
 * @returns {(shown: boolean, trouble?: string) => void}
 */
export function listeningBar(listener) {
  const words = el("p", { role: "status" });
  const button = actionButton("button", () => (listener.state === "off" ? listener.start() : listener.stop()));
  const bar = el("div", { id: "listening", hidden: true }, words, button);
  byId("tools").before(bar);
  return (shown, trouble) => {
    bar.hidden = !shown;
    bar.dataset.state = listener.state;
    button.classList.toggle("primary", listener.state === "off");
    setText(words, describe(listener, trouble));
    setText(button, t(listener.state === "off" ? "listen.start" : "listen.stop"));
  };
}
