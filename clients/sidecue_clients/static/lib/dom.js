// Everything is built from nodes, never from markup, so text stays text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const ICONS = {
  card: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5M12 8v.01",
  quiz: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.5v.01",
  estimate: "M3 12h7M16 12h5M13 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  multi: "M4 7l2 2 3-4M13 7h7M4 17l2 2 3-4M13 17h7",
  poll: "M6 20v-8M12 20V4M18 20V9",
  quote: "M10 12H5V7h5v5q0 4-4 5M19 12h-5V7h5v5q0 4-4 5",
  chapter: "M7 4h10v16l-5-4-5 4z",
  related: "M14 5h5v5M19 5l-8 8M18 14v5H5V6h5",
  right: "M5 12.5l4.5 4.5L19 7.5",
  wrong: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  time: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2",
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] Those that are false, null or undefined are left out.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, ...children);
  return element;
}

/**
 * @param {Element | ShadowRoot} parent
 * @param {Child[]} children
 */
export function setChildren(parent, ...children) {
  parent.textContent = "";
  parent.append(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * A button that is switched off with `aria-disabled`. Unlike `disabled`, that leaves the keyboard's focus where it is.
 * @param {string} classes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function actionButton(classes, act, ...children) {
  const button = el("button", { class: classes, type: "button" }, ...children);
  button.addEventListener("click", () => button.getAttribute("aria-disabled") !== "true" && act());
  return button;
}

/**
 * Listen until `signal` aborts. `addEventListener` takes a signal itself only from Chromium 90.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: Event) => unknown} listener
 * @param {AbortSignal} signal
 */
export function listen(target, type, listener, signal) {
  target.addEventListener(type, listener);
  signal.addEventListener("abort", () => target.removeEventListener(type, listener));
}

/**
 * Keeps a view for each item of a list. Views that stay are not touched, so they keep their focus and animations.
 * @template Item
 * @template {{ element: Element }} View
 * @param {Element} parent
 * @param {(item: Item) => View} make
 * @returns {(items: Item[]) => Map<Item, View>}
 */
export function keyedList(parent, make) {
  /** @type {Map<Item, View>} */
  let views = new Map();
  return (items) => {
    const before = views;
    views = new Map(items.map((item) => [item, before.get(item) ?? make(item)]));
    for (const [item, view] of before) if (!views.has(item)) view.element.remove();
    let next = parent.firstElementChild;
    for (const { element } of views.values()) {
      if (element === next) next = element.nextElementSibling;
      else parent.insertBefore(element, next);
    }
    return views;
  };
}

/**
 * Writing the same text again would make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} name */
export function icon(name) {
  const d = ICONS[/** @type {keyof typeof ICONS} */ (name)];
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));
}

/**
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {string} id
 * @param {new () => Found} [type]
 * @returns {Found}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`expected the page to have #${id}`);
  return /** @type {Found} */ (found);
}
