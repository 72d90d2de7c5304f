// A tap is aimed before it lands. What has just appeared or moved lets taps pass for a moment.

const SETTLE_MS = 500;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/**
 * The keyboard is not held back: its focus moves with the element.
 * @param {Element} element
 */
export function settle(element) {
  clearTimeout(timers.get(element));
  element.classList.add("settling");
  timers.set(
    element,
    setTimeout(() => element.classList.remove("settling"), SETTLE_MS),
  );
}
