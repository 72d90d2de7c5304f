// The whole show as a strip, and below it a stretch whose cues can be dragged. Only that stretch is drawn.

/** @import { Item } from "./draft.js" */
/** @import { Editor } from "./editor.js" */

import { byId, el, icon, keyedList, setChildren, setText, svg } from "../../lib/dom.js";
import { formatTime } from "../../lib/timeline.js";
import { _ } from "../strings.js";
import { asks, gistOf } from "./words.js";

const SPANS = [30, 60, 120, 240, 480, 960, 1920];
const MARK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600];
const MARK_PIXELS = 80;
const GRIP_PIXELS = 7;
const SLOP_PIXELS = 3;

export class Timeline {
  #lanes = byId("lanes");
  #slider = byId("position", HTMLInputElement);
  #zoom = innerWidth < 700 ? 1 : 3;
  #from = 0;
  #width = 1;
  #isDragging = false;
  #selected = "";
  /** @type {boolean | undefined} */
  #paused;
  /** @type {Item[] | undefined} */
  #surveyed;
  #surveyedLength = 0;
  #window = svg("rect", { class: "window", height: 10 });
  #showBlocks = keyedList(byId("blocks"), (/** @type {Item} */ item) => ({ element: block(item) }));
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.addEventListener("change", () => this.#changed());
    editor.playback.addEventListener("tick", () => this.#follow());
    this.#slider.addEventListener("input", () => editor.playback.seek(this.#slider.valueAsNumber));
    this.#lanes.addEventListener("pointerdown", (event) => event.button === 0 && this.#grab(event));
    this.#lanes.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(([{ contentRect }]) => ((this.#width = contentRect.width), this.#draw())).observe(this.#lanes);
  }

  get #span() {
    return Math.min(SPANS[this.#zoom], Math.max(this.#editor.playback.length, SPANS[0]));
  }

  /** @param {number} by */
  zoom(by) {
    const share = Math.min(Math.max((this.#editor.playback.position - this.#from) / this.#span, 0), 1);
    const pivot = this.#from + share * this.#span;
    this.#zoom = Math.min(Math.max(this.#zoom - by, 0), SPANS.length - 1);
    this.#pan(pivot - share * this.#span);
  }

  /** @param {number} from */
  #pan(from) {
    this.#from = Math.max(Math.min(from, this.#editor.playback.length - this.#span), 0);
    this.#draw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    if (event.ctrlKey) this.zoom(-Math.sign(event.deltaY));
    else this.#pan(this.#from + ((event.deltaX + event.deltaY) / this.#width) * this.#span);
  }

  /** A newly selected cue comes into view, with the words behind it if both fit. */
  #changed() {
    const item = this.#editor.current;
    const isHidden = item && item.key !== this.#selected && (item.end < this.#from || item.start > this.#from + 0.95 * this.#span);
    this.#selected = item?.key ?? "";
    if (isHidden) this.#pan(Math.min(item.start, this.#editor.spokenAt(item)) - this.#span / 5);
    else this.#draw();
  }

  #follow() {
    const { position, paused, length } = this.#editor.playback;
    const share = (position - this.#from) / this.#span;
    if (!this.#isDragging && (share < 0 || (share > 0.85 && this.#from + this.#span < length))) this.#pan(position - this.#span / 5);
    else if (length !== this.#surveyedLength) this.#editor.refresh();
    this.#drawPlayhead();
    if (paused === this.#paused) return;
    this.#paused = paused;
    byId("play").ariaLabel = paused ? _("Play") : _("Pause");
    setChildren(byId("play"), icon(paused ? "play" : "pause"));
  }

  #drawPlayhead() {
    const { position, length } = this.#editor.playback;
    const clock = `${formatTime(position)} / ${formatTime(length)}`;
    byId("playhead").style.translate = `${((position - this.#from) / this.#span) * this.#width}px`;
    if (clock === this.#slider.ariaValueText) return;
    setText(byId("clock"), clock);
    Object.assign(this.#slider, { max: Math.ceil(length), value: position, ariaValueText: clock });
  }

  #draw() {
    if (this.#isDragging) return;
    const { draft, current, warnings } = this.#editor;
    const [from, span] = [this.#from, this.#span];
    const inView = draft.items.filter(({ start, end }) => end > from && start < from + span);
    for (const [item, { element }] of this.#showBlocks(inView)) {
      this.#place(element, item);
      element.classList.toggle("selected", item === current);
      element.classList.toggle("flagged", warnings.has(item.key));
    }
    const step = MARK_SECONDS.find((seconds) => (seconds / span) * this.#width >= MARK_PIXELS) ?? span;
    const marks = Array.from({ length: Math.ceil(span / step) + 1 }, (_, index) => {
      const time = (Math.floor(from / step) + index) * step;
      const mark = el("span", {}, formatTime(time));
      mark.style.left = `${((time - from) / span) * 100}%`;
      return mark;
    });
    setChildren(byId("ruler"), ...marks);
    this.#drawOverview();
    this.#drawPlayhead();
  }

  #drawOverview() {
    const { draft, playback } = this.#editor;
    const scale = 1000 / (playback.length || 1);
    this.#window.setAttribute("x", String(this.#from * scale));
    this.#window.setAttribute("width", String(Math.round(this.#span * scale)));
    if (draft.items === this.#surveyed && playback.length === this.#surveyedLength) return;
    [this.#surveyed, this.#surveyedLength] = [draft.items, playback.length];
    const bar = (/** @type {Item} */ { start, end }) => `M${(start * scale).toFixed(1)} 5h${((end - start) * scale).toFixed(1)}`;
    const paths = ["open", "accepted"].map((verdict) => svg("path", { class: verdict, d: draft.items.filter((item) => item.verdict === verdict).map(bar).join("") }));
    setChildren(/** @type {Element} */ (document.getElementById("overview")), this.#window, ...paths);
  }

  /**
   * @param {HTMLElement} element
   * @param {{ start: number, end: number }} times
   */
  #place(element, { start, end }) {
    element.style.left = `${((start - this.#from) / this.#span) * 100}%`;
    element.style.width = `${((end - start) / this.#span) * 100}%`;
  }

  /**
   * On a cue, this moves it, or one of its ends if it is held there. Elsewhere it moves the playhead.
   * @param {PointerEvent} down
   */
  #grab(down) {
    const editor = this.#editor;
    const element = /** @type {HTMLElement} */ (down.target);
    const item = editor.draft.item(element.dataset.key ?? "");
    const [box, left, perPixel] = [element.getBoundingClientRect(), this.#lanes.getBoundingClientRect().left, this.#span / this.#width];
    const grip = Math.min(GRIP_PIXELS, box.width / 4);
    const [movesStart, movesEnd] = [down.clientX < box.right - grip, down.clientX > box.left + grip];
    /** @type {{ start: number, end: number } | undefined} */
    let times;

    /** @param {PointerEvent} event */
    const drag = ({ clientX }) => {
      if (!item) return editor.playback.seek(this.#from + (clientX - left) * perPixel);
      if (!times && Math.abs(clientX - down.clientX) < SLOP_PIXELS) return;
      const by = Math.round((clientX - down.clientX) * perPixel * 10) / 10;
      const start = movesStart ? Math.max(Math.min(item.start + by, movesEnd ? Infinity : item.end - 1), 0) : item.start;
      const end = movesStart && movesEnd ? start + item.end - item.start : movesEnd ? Math.max(item.end + by, start + 1) : item.end;
      this.#place(element, (times = { start, end }));
    };
    const dragging = new AbortController();
    /** @param {PointerEvent} event */
    const drop = ({ type }) => {
      dragging.abort();
      this.#isDragging = false;
      if (!item || type === "pointercancel") return this.#draw();
      editor.select(item.key, !times);
      if (times) editor.retime(times.start, times.end);
    };
    this.#isDragging = true;
    this.#lanes.setPointerCapture(down.pointerId);
    this.#lanes.addEventListener("pointermove", drag, dragging);
    this.#lanes.addEventListener("pointerup", drop, dragging);
    this.#lanes.addEventListener("pointercancel", drop, dragging);
    drag(down);
  }
}

/** @param {Item} item */
function block({ key, body, verdict }) {
  const title = gistOf(body).slice(0, 120);
  return el("div", { class: `block ${verdict} ${asks(body) ? "asks" : ""}`, "data-key": key, title }, title);
}
