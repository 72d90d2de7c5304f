// What a page remembers. A browser may refuse storage, and then the page works on without it.

const VERSION = 1;

/** @param {string | null} text */
function parse(text) {
  try {
    const stored = JSON.parse(text ?? "null");
    return stored?.v === VERSION ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @template Value
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} name
 * @returns {{
 *   read(): Value | undefined,
 *   write(value: Value | undefined): void,
 *   writtenIn(event: StorageEvent): Value | undefined,
 * }} `writtenIn` gives what another tab has written here, if that is what the event is about.
 */
export function slot(area, name) {
  const key = `sidecue:${name}`;
  return {
    read() {
      try {
        return parse(window[area].getItem(key));
      } catch {
        return undefined;
      }
    },
    writtenIn: (event) => (event.key === key ? parse(event.newValue) : undefined),
    write(value) {
      try {
        if (value === undefined) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify({ v: VERSION, value }));
      } catch {
        // Refused or full.
      }
    },
  };
}
