// What a page remembers. A browser may refuse storage, and then the page works on without it.

const VERSION = 1;

/**
 * @template Value
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} name
 * @returns {{ read(): Value | undefined, write(value: Value | undefined): void }}
 */
export function slot(area, name) {
  const key = `sidecue:${name}`;
  return {
    read() {
      try {
        const stored = JSON.parse(window[area].getItem(key) ?? "null");
        return stored?.v === VERSION ? stored.value : undefined;
      } catch {
        return undefined;
      }
    },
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
