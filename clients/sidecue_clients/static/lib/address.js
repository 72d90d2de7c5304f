/** The server's root, with any prefix that a proxy adds. */
export const ROOT = new URL("../../", import.meta.url);

/** The session or show that this page's path ends in. */
export function pageSubject() {
  const last = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}

/**
 * A name for what is remembered about a session. IDs ignore case, and one origin may hold several servers.
 * @param {string} what
 * @param {string} code
 */
export function storageName(what, code) {
  return `${what}:${ROOT.pathname}${code.toLowerCase()}`;
}
