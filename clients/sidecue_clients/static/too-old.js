// Tells a browser that cannot run the modules so. It is a plain ES5 script, which any browser can run.

(function () {
  function giveUp() {
    document.documentElement.className = "too-old";
    var message = document.getElementById("too-old");
    if (message) message.removeAttribute("hidden");
  }

  // Chromium 85, Firefox 98 and Safari 15.4 are the first with both, and they read all of our syntax.
  if (!window.HTMLDialogElement || !window.Promise || !Promise.any) giveUp();
})();
