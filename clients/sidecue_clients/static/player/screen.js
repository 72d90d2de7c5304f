// Loads the show into the <video>, or falls back on captions and a clock.

/** @import { Host } from "../lib/host.js" */
/** @import { Cue, Media } from "../lib/types.js" */

import { ROOT } from "../lib/address.js";
import { byId, el, setText } from "../lib/dom.js";
import { t } from "../lib/strings.js";
import { CaptionClock } from "./caption-clock.js";

/**
 * @typedef {object} Screen
 * @property {Media} media
 * @property {Cue[]} cues Those of the show, sealed.
 * @property {TextTrack | undefined} subtitles Those that the browser draws over the picture.
 * @property {string} problem
 */

/**
 * @param {Host} host
 * @returns {Promise<Screen>}
 */
export async function loadScreen({ info: { show }, call }) {
  const video = byId("video", HTMLVideoElement);
  const subtitlesUrl = show?.subtitles ? new URL(show.subtitles, ROOT) : undefined;
  if (subtitlesUrl && subtitlesUrl.origin !== ROOT.origin) video.crossOrigin = "anonymous";

  // A <track> cannot send the key, so the cue track is fetched and handed over as a blob.
  const cuesUrl = show && call("/cues.vtt").then(async (response) => URL.createObjectURL(await response.blob()));
  const [playable, subtitles, metadata] = await Promise.all([
    show?.media ? loadVideo(video, new URL(show.media, ROOT)) : false,
    subtitlesUrl && loadTrack(video, "subtitles", subtitlesUrl.href),
    cuesUrl?.then((url) => loadTrack(video, "metadata", url)).catch(() => undefined),
  ]);

  const captions = /** @type {VTTCue[]} */ (Array.from(subtitles?.cues ?? []));
  const lastCaption = captions.reduce((latest, caption) => Math.max(latest, caption.endTime), 0);
  const media = playable ? video : new CaptionClock(Math.max(show?.duration ?? 0, lastCaption) || Infinity);
  const picture = playable && video.videoWidth > 0;
  video.hidden = !picture;
  byId("slate").hidden = picture;
  if (!picture) showCaptions(media, captions);
  if (picture) fitPicture(video);
  if (picture && subtitles) subtitles.mode = "showing";

  const cues = /** @type {VTTCue[]} */ (Array.from(metadata?.cues ?? []));
  return {
    media,
    cues: cues.map(({ id, startTime, endTime, text }) => ({ ...JSON.parse(text), id, start: startTime, end: endTime })),
    subtitles: picture ? subtitles : undefined,
    problem: show?.media && !playable ? t("media_failed") : subtitlesUrl && !subtitles ? t("subtitles_failed") : "",
  };
}

/**
 * Gives the picture the video's own shape, so that it has no black bars. Chromium 85 cannot do that in CSS.
 * @param {HTMLVideoElement} video
 */
function fitPicture(video) {
  const [room, { style }] = [byId("screen"), byId("picture")];
  const fit = () => {
    const scale = Math.min(room.clientWidth / video.videoWidth, room.clientHeight / video.videoHeight);
    style.width = `${video.videoWidth * scale}px`;
    style.height = `${video.videoHeight * scale}px`;
  };
  new ResizeObserver(fit).observe(room);
  video.addEventListener("resize", fit);
}

/**
 * @param {HTMLVideoElement} video
 * @param {URL} url
 */
function loadVideo(video, url) {
  video.src = url.href;
  return loads(video, "loadedmetadata");
}

/**
 * @param {HTMLVideoElement} video
 * @param {"subtitles" | "metadata"} kind
 * @param {string} src
 */
async function loadTrack(video, kind, src) {
  const element = video.appendChild(el("track", { kind, src, label: kind === "subtitles" && t("subtitles") }));
  element.track.mode = "hidden";
  return (await loads(element, "load")) ? element.track : undefined;
}

/**
 * @param {HTMLElement} element
 * @param {string} success
 * @returns {Promise<boolean>}
 */
function loads(element, success) {
  return new Promise((resolve) => {
    element.addEventListener(success, () => resolve(true), { once: true });
    element.addEventListener("error", () => resolve(false), { once: true });
  });
}

/**
 * @param {Media} media
 * @param {VTTCue[]} captions
 */
function showCaptions(media, captions) {
  const draw = () => {
    const time = media.currentTime;
    const active = captions.filter((caption) => caption.startTime <= time && time < caption.endTime);
    setText(byId("caption"), active.map((caption) => caption.getCueAsHTML().textContent).join("\n"));
    byId("slate").classList.toggle("speaking", active.length > 0);
  };
  media.addEventListener("timeupdate", draw);
  draw();
}
