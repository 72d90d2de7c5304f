// The custom element. It is a shell, so that a page without one loads none of the views.

/** @import * as Api from "../types/embed.js" */

import { retryDelay } from "../lib/connection.js";

/** @implements {Api.SidecuePanel} */
export class SidecuePanel extends HTMLElement {
  /** @type {AbortController | undefined} */
  #running;

  static get observedAttributes() {
    return ["session"];
  }

  constructor() {
    super();
    // A page may have set these before this class was defined.
    const early = /** @type {Partial<Api.SidecuePanel>} */ (this);
    /** @type {Api.Player | null} */
    this.player = early.player ?? null;
    /** @type {Api.ProgrammeTime | null} */
    this.programmeTime = early.programmeTime ?? null;
    this.attachShadow({ mode: "open" });
  }

  connectedCallback() {
    this.#restart();
  }

  disconnectedCallback() {
    this.#restart();
  }

  attributeChangedCallback() {
    this.#restart();
  }

  async #restart(failures = 0) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    const code = this.getAttribute("session")?.trim();
    if (!this.isConnected || !code) return;
    const views = await import("./panel.js").then(async (views) => (await views.loadWords(this), views)).catch(() => null);
    if (signal.aborted) return;
    if (views) views.showPanel(this, code, signal, () => this.#restart());
    else setTimeout(() => signal.aborted || this.#restart(failures + 1), retryDelay(failures));
  }
}
