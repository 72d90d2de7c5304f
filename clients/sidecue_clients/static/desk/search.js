// The search. Its words and filters are the only state: every panel is drawn from the one reply to them.

/** @import { Actions, Filter, Named, Narrowing, Panels, Result } from "./types.js" */

import { byId, el, icon, setChildren, setText } from "../lib/dom.js";
import { call, explain } from "../studio/request.js";
import { resultCard } from "./cards.js";
import { graph } from "./graph.js";
import { map } from "./map.js";
import { FACETS, cloud, facets, sentiment, timeline } from "./panels.js";
import { button, count, keepingFocus, oneAtATime } from "./parts.js";

const words = byId("words", HTMLInputElement);
const sort = byId("sort", HTMLSelectElement);

/** @implements {Narrowing} */
export class Search {
  /** @type {Filter[]} */
  #filters = [];
  /** @type {object | null} The request for the next page of what is shown. */
  #next = null;
  #land = "";
  #actions;
  run = oneAtATime(() => this.#ask());

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    byId("search").addEventListener("submit", (event) => {
      event.preventDefault();
      this.run();
    });
    words.addEventListener("input", () => words.value || this.run());
    sort.addEventListener("change", this.run);
    byId("more").addEventListener("click", () => this.#more());
    // This also starts the process that searches, before anyone waits for it.
    this.#loadLand().catch(explain);
  }

  /**
   * @param {string} facet
   * @param {string} value
   */
  has(facet, value) {
    return this.#filters.some((one) => one.facet === facet && one.value === value);
  }

  /** @param {Filter[]} filters */
  toggle(...filters) {
    const added = filters.filter(({ facet, value }) => !this.has(facet, value));
    const kept = this.#filters.filter((one) => !filters.some(({ facet, value }) => one.facet === facet && one.value === value));
    this.#filters = added.length ? [...this.#filters, ...added] : kept;
    this.run();
  }

  /**
   * Makes a name the whole of the next search.
   * @param {Named} named
   */
  aimAt({ id, name }) {
    words.value = id ? "" : `"${name}"`;
    this.#filters = id ? [{ facet: "entity", value: id, label: name }] : [];
  }

  async #loadLand() {
    this.#land ||= (await call("GET", "desk/land")).path;
  }

  async #ask() {
    const asked = { text: words.value, sort: sort.value, filters: this.#filters.map(({ facet, value }) => [facet, value]) };
    const panel = byId("archive");
    panel.setAttribute("aria-busy", "true");
    keepingFocus(byId("filters"), () => this.#showFilters(), byId("total"));
    try {
      const found = await call("POST", "desk/search", asked);
      await this.#loadLand();
      const none = asked.text || asked.filters.length ? "Nothing matches." : "Nothing can be searched yet.";
      setText(byId("total"), found.total ? count(found.total, "result") + (found.estimated ? " (other counts are estimates)" : "") : none);
      byId("explorer").hidden = !found.total;
      keepingFocus(byId("tiles"), () => this.#showPanels(found.panels), byId("total"));
      setChildren(byId("results"));
      this.#append(asked, found);
    } catch (error) {
      setText(byId("search-problem"), explain(error));
      setText(byId("total"), "");
      byId("explorer").hidden = true;
    }
    panel.removeAttribute("aria-busy");
  }

  async #more() {
    const asked = this.#next;
    if (!asked) return;
    try {
      const found = await call("POST", "desk/search", asked);
      if (asked === this.#next) this.#append(asked, found)[0]?.querySelector("button")?.focus();
    } catch (error) {
      setText(byId("search-problem"), explain(error));
    }
  }

  /**
   * @param {object} asked
   * @param {{ results: Result[], next: number | null }} found
   */
  #append(asked, { results, next }) {
    const cards = results.map((result) => resultCard(result, this.#actions));
    byId("results").append(...cards);
    this.#next = next === null ? null : { ...asked, offset: next, panels: false };
    byId("more").hidden = next === null;
    setText(byId("search-problem"), "");
    return cards;
  }

  #showFilters() {
    const chips = this.#filters.map((one) => {
      const kind = FACETS.get(one.facet);
      const attributes = { class: "chip", "data-key": `${one.facet} ${one.value}`, "aria-label": `Remove ${kind} ${one.label}` };
      return button(attributes, () => this.toggle(one), el("span", { class: "kind" }, kind), ` ${one.label}`, icon("wrong"));
    });
    const all = chips.length > 1 && button({ class: "quiet", "data-key": "all" }, () => this.toggle(...this.#filters), "Clear all");
    setChildren(byId("filters"), ...chips, all);
  }

  /** @param {Panels} panels */
  #showPanels(panels) {
    const drawn = {
      timeline: timeline(panels.timeline, this),
      map: map(panels.places, this.#land, this),
      graph: graph(panels.nodes, panels.links, this),
      cloud: cloud(panels.facets.keyphrase, this),
      sentiment: sentiment(panels.facets.sentiment, this),
      facets: facets(panels.facets, this),
    };
    for (const [id, made] of Object.entries(drawn)) setChildren(byId(id), made ?? el("p", { class: "hint" }, "None in these results."));
  }
}
