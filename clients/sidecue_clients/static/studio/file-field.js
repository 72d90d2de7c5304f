// One of a show's files. It is sent as soon as it is chosen, and waits on the server for the form to be saved.

import { ApiError } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { call, upload } from "./request.js";
import { _ } from "./strings.js";

export class FileField {
  /** @type {Promise<string> | undefined} The id of the upload. */
  #upload;
  #sending = new AbortController();
  #complain;

  /**
   * @param {string} kind
   * @param {(error?: unknown) => void} complain
   */
  constructor(kind, complain) {
    this.kind = kind;
    this.picker = byId(kind, HTMLInputElement);
    this.#complain = complain;
    this.picker.addEventListener("change", () => this.#changed());
    byId(`${kind}-clear`).addEventListener("click", () => (this.choose(), this.picker.focus()));
    addEventListener("pagehide", () => this.forget());
  }

  get file() {
    return this.picker.files?.[0];
  }

  /** @param {File} [file] */
  choose(file) {
    const chosen = new DataTransfer();
    if (file) chosen.items.add(file);
    this.picker.files = chosen.files;
    this.picker.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /**
   * An upload that failed is tried again.
   * @param {File} file
   */
  uploaded(file) {
    const sending = (this.#upload ??= this.#send(file, this.#sending.signal));
    sending.catch(() => this.#upload === sending && (this.#upload = undefined));
    return sending;
  }

  /** Stop sending the file, and have the server delete what it has. */
  forget() {
    this.#sending.abort();
    this.#upload?.then((id) => call("POST", `studio/uploads/${id}/discard`, undefined, { keepalive: true })).catch(() => {});
    [this.#upload, this.#sending] = [undefined, new AbortController()];
  }

  #changed() {
    const { file } = this;
    this.forget();
    this.#complain();
    byId(`${this.kind}-state`).hidden = !file;
    if (file) this.uploaded(file).catch((error) => file === this.file && this.#complain(error));
  }

  /**
   * @param {File} file
   * @param {AbortSignal} signal
   */
  async #send(file, signal) {
    const { limit, words = "" } = this.picker.dataset;
    /**
     * @param {number} share
     * @param {string} note
     */
    const show = (share, note) => {
      if (signal.aborted) return;
      byId(`${this.kind}-sent`, HTMLProgressElement).value = share;
      setText(byId(`${this.kind}-note`), note);
    };
    const progress = (/** @type {number} */ share) => show(share, share < 1 ? _("Sending: {percent}%", { percent: Math.floor(share * 100) }) : _("Checking…"));
    try {
      if (file.size > Number(limit)) throw new ApiError("too_large", _("{name}: larger than the limit of {size}", { name: file.name, size: words }));
      progress(0);
      const { id } = await upload(`studio/uploads/${this.kind}`, file, progress, signal);
      show(1, _("Ready"));
      return /** @type {string} */ (id);
    } catch (error) {
      show(0, _("Not usable"));
      throw error;
    }
  }
}
