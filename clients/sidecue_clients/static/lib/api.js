export class ApiError extends Error {
  /**
   * @param {string} code The server's, or "offline".
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {URL} url
 * @param {{ method?: string, key?: string, json?: object }} [options]
 * @returns {Promise<Response>} A successful one. Any other is thrown as an ApiError.
 */
export async function request(url, { method = "GET", key, json } = {}) {
  const headers = {
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(json && { "Content-Type": "application/json" }),
  };
  const response = await fetch(url.href, { method, headers, body: json && JSON.stringify(json) }).catch(() => {
    throw new ApiError("offline", "The server cannot be reached.");
  });
  if (response.ok) return response;
  const error = await response.json().catch(() => ({}));
  throw new ApiError(error.code ?? "offline", error.message ?? `The server replied with status ${response.status}.`);
}

/**
 * Start a private session on an open show.
 * @param {URL} root
 * @param {string} show
 * @param {import("./types.js").Options} options
 * @returns {Promise<{ session: string, key: string }>}
 */
export async function startPrivateSession(root, show, options) {
  const url = new URL(`api/shows/${encodeURIComponent(show)}/sessions`, root);
  const { session, host_key } = await (await request(url, { method: "POST", json: { options } })).json();
  return { session, key: host_key };
}

/**
 * @param {URL} root
 * @param {string} code A session's or a series'.
 * @returns {Promise<import("./types.js").Invitation>}
 */
export async function fetchInvitation(root, code) {
  return (await request(new URL(`api/join/${encodeURIComponent(code)}`, root))).json();
}
