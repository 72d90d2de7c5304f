// What every page behind the login needs: forms that are sent once and survive a refusal, and the choice of language.

import { ROOT } from "../lib/address.js";
import { el, setChildren } from "../lib/dom.js";
import { codeOf, explained, post } from "./request.js";

const YEAR_SECONDS = 365 * 24 * 3600;

for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form[method=post]:has([name=csrf])"))) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
    if (form.ariaBusy || (question && !confirm(question))) return;
    form.ariaBusy = "true"; // Until the next page comes, so a double click is one click.
    try {
      location.assign(await post(form, event.submitter));
      if (form.id === "sign-out") form.ariaBusy = null; // An editor with unsaved work may keep the page.
    } catch (error) {
      form.ariaBusy = null;
      if (form.id === "sign-out" && codeOf(error) === "signed_out") return location.assign(new URL("login", ROOT));
      const problem = form.querySelector(".problem") ?? form.appendChild(el("p", { class: "problem sentence", role: "alert" }));
      setChildren(problem, ...explained(error));
    }
  });
  // Going back restores the page as it was left.
  addEventListener("pageshow", () => (form.ariaBusy = null));
}

// After a click in these parts, another cue or row is under the pointer. The rest of a double click must not act on it.
for (const type of /** @type {const} */ (["mousedown", "click"])) addEventListener(type, ignoreRepeat, { capture: true });

/** @param {MouseEvent} event */
function ignoreRepeat(event) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("[data-single-clicks] button"))) return;
  event.preventDefault(); // The focus stays where the first click put it.
  event.stopPropagation();
}

const language = /** @type {HTMLSelectElement | null} */ (document.getElementById("page-language"));
language?.addEventListener("change", changeLanguage);
if (language && language.value !== document.documentElement.lang) changeLanguage(); // It was chosen before this script came.

function changeLanguage() {
  document.cookie = `sidecue_language=${language?.value}; path=${ROOT.pathname}; max-age=${YEAR_SECONDS}; samesite=lax`;
  const url = new URL(location.href);
  url.searchParams.delete("lang");
  location.replace(url);
}
