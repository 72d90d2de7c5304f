// "Who's who": the people and terms that the show has introduced so far.

/** @import { Cue } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { byId, el, keyedList } from "../lib/dom.js";

/** The lists, and the types of entity in each. */
const LISTS = { people: ["person"], organisations: ["organisation"], terms: ["term", "other"] };

/** @param {Viewer} viewer */
export function setUpGlossary(viewer) {
  const dialog = byId("glossary", HTMLDialogElement);
  const order = new Intl.Collator(document.documentElement.lang).compare;
  const lists = Object.entries(LISTS).map(([name, types]) => ({
    types,
    section: byId(name),
    show: keyedList(byId(`${name}-list`), entry),
  }));

  function render() {
    if (!dialog.open) return;
    /** @type {Map<string, Cue>} Somebody may get a second card. The first is the one that introduces them. */
    const cards = new Map();
    for (const cue of viewer.seen()) {
      if (cue.kind === "card" && cue.entity && !cards.has(cue.entity.id)) cards.set(cue.entity.id, cue);
    }
    const sorted = [...cards.values()].sort((one, other) => order(one.title ?? "", other.title ?? ""));
    for (const { types, section, show } of lists) {
      section.hidden = show(sorted.filter((cue) => types.includes(cue.entity?.type ?? ""))).size === 0;
    }
    byId("glossary-empty").hidden = lists.some(({ section }) => !section.hidden);
  }

  viewer.session.on("change", render);
  byId("open-glossary").addEventListener("click", () => {
    dialog.showModal();
    render();
    viewer.recall().catch(() => {}); // Offline, it lists what this phone has seen.
  });
}

/** @param {Cue} cue */
function entry({ title, text, source }) {
  const credit = source && el("small", {}, [source.name, source.licence].filter(Boolean).join(" · "));
  return { element: el("div", {}, el("dt", { dir: "auto" }, title), el("dd", { dir: "auto" }, text, credit)) };
}
