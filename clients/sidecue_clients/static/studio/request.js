// Requests from a page behind the operator's login.

import { ROOT } from "../lib/address.js";
import { ApiError } from "../lib/api.js";

const HEADER = "X-CSRF-Token";
let token = document.querySelector("meta[name=csrf]")?.getAttribute("content") ?? "";

/**
 * @param {string} method
 * @param {string} path From the server's root.
 * @param {object} [body] Sent as JSON.
 * @returns {Promise<any>} The reply's JSON. A refusal is thrown as an ApiError.
 */
export async function call(method, path, body) {
  const headers = { [HEADER]: token, "Content-Type": "application/json" };
  try {
    const response = await fetch(new URL(path, ROOT), { method, headers, body: body && JSON.stringify(body) });
    // Signing in again in another tab changes the token.
    token = response.headers.get(HEADER) ?? token;
    return outcome(response.status, await response.text());
  } catch (error) {
    throw error instanceof ApiError ? error : unreachable();
  }
}

/**
 * Sends a file as it is read. Only XMLHttpRequest tells how far an upload has come.
 * @param {string} path
 * @param {File} file
 * @param {(share: number) => void} [progress]
 * @returns {Promise<any>}
 */
export async function upload(path, file, progress) {
  const url = new URL(path, ROOT);
  url.searchParams.set("name", file.name);
  const request = new XMLHttpRequest();
  request.open("POST", url);
  request.setRequestHeader(HEADER, token);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.upload.addEventListener("progress", ({ loaded, total }) => progress?.(loaded / total));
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
  return error.message;
}

const unreachable = () => new ApiError("offline", "The server cannot be reached.");

/**
 * @param {number} status
 * @param {string} text
 */
function outcome(status, text) {
  if (status < 300) return text ? JSON.parse(text) : null;
  if (!text.startsWith("{")) throw new ApiError("offline", `The server replied with status ${status}.`);
  const { code, message } = JSON.parse(text);
  throw new ApiError(code, message);
}
