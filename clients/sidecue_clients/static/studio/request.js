// Requests from a page behind the login.
// Signing in again in another tab changes the token against forged requests. Every reply carries the present one.

import { ROOT } from "../lib/address.js";
import { ApiError } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { _ } from "./strings.js";

const HEADER = "X-CSRF-Token";
let token = document.querySelector("meta[name=csrf]")?.getAttribute("content") ?? "";

/**
 * @param {string} method
 * @param {string} path From the server's root.
 * @param {object} [body] Sent as JSON.
 * @param {RequestInit} [options]
 * @returns {Promise<any>} The reply's JSON. A refusal is thrown as an ApiError.
 */
export async function call(method, path, body, options) {
  const headers = { "Content-Type": "application/json" };
  const { status, text } = await send(new URL(path, ROOT), { method, headers, body: body && JSON.stringify(body), ...options });
  return outcome(status, text);
}

/**
 * Posts a form without leaving the page, so that a refusal costs nothing that was typed.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @returns {Promise<string>} Where the server leads on to.
 */
export async function post(form, submitter) {
  const body = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form, submitter)]));
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const { status, text, onward } = await send(new URL(action, location.href), { method: "POST", body });
  if (!onward) outcome(status, text);
  return onward ?? location.href;
}

/**
 * Sends a file as it is read. Only XMLHttpRequest tells how far an upload has come.
 * @param {string} path
 * @param {File} file
 * @param {(share: number) => void} [progress]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function upload(path, file, progress, signal) {
  await call("GET", "studio/jobs"); // Gigabytes are not sent only to learn that the login has changed.
  if (signal?.aborted) throw unreachable();
  const url = new URL(path, ROOT);
  url.searchParams.set("name", file.name);
  const request = new XMLHttpRequest();
  request.open("POST", url);
  request.setRequestHeader(HEADER, token);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.upload.addEventListener("progress", ({ loaded, total }) => progress?.(loaded / (total || 1)));
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(file);
  });
  if (!request.status) throw unreachable();
  return outcome(request.status, request.responseText);
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) throw error;
  return _(error.message);
}

/**
 * A refusal as a sentence, with the way out where that is to sign in.
 * @param {unknown} error
 */
export function explained(error) {
  const sentence = explain(error).replace(/\.?$/, ". ");
  return [sentence, codeOf(error) === "signed_out" && signInLink()];
}

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof ApiError ? error.code : undefined);

/** It opens another tab, so this one keeps all that it holds. */
export const signInLink = () => el("a", { href: new URL("login", ROOT).href, target: "_blank" }, _("Sign in again in a new tab"));

const unreachable = () => new ApiError("offline", _("The server cannot be reached."));

/**
 * @param {URL} url
 * @param {RequestInit} options
 * @returns {Promise<{ status: number, text: string, onward?: string }>}
 */
async function send(url, options, mayRepeat = true) {
  const sent = token;
  try {
    const response = await fetch(url, { ...options, headers: { ...options.headers, [HEADER]: sent } });
    token = response.headers.get(HEADER) ?? token;
    if (mayRepeat && response.status === 403 && !response.redirected && token !== sent) return await send(url, options, false);
    return { status: response.status, text: await response.text(), onward: response.redirected ? response.url : undefined };
  } catch {
    throw unreachable();
  }
}

/**
 * @param {number} status
 * @param {string} text
 */
function outcome(status, text) {
  let reply;
  try {
    reply = text || status >= 300 ? JSON.parse(text) : null;
  } catch {
    // A proxy's own page, say.
    throw new ApiError(status === 413 ? "too_large" : "offline", _("The server replied with status {status}.", { status: String(status) }));
  }
  if (status < 300) return reply;
  throw new ApiError(reply.code, reply.message);
}
