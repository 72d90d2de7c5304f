/** Keep the screen on. Browsers offer this only over HTTPS, and take it back whenever the page is hidden. */
export function keepAwake() {
  let wanted = true;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let lock;
  const request = async () => {
    if (!wanted || document.hidden || (await lock)?.released === false) return;
    lock = navigator.wakeLock?.request("screen").catch(() => undefined);
  };
  document.addEventListener("visibilitychange", request);
  // Safari grants it only after a tap.
  document.addEventListener("click", request);
  request();
  return async function release() {
    wanted = false;
    await (await lock)?.release();
  };
}
