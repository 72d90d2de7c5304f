// `tsc` checks this use of the embed's declarations, as a broadcaster's project would import them.

import { attach, startSession } from "https://sidecue.example/embed.js";
import videojs from "video.js";

const video = document.createElement("video");
const sidecue = attach(video, { ...(await startSession("id", { clip: [0, 60] })), track: "cues.vtt" });
attach(videojs("show"), { session: "TONIGHT", key: "key", programmeTime: (time) => (time < 10 ? null : time - 10) });

sidecue.addEventListener("cue", ({ detail }) => detail.kind.toUpperCase());
sidecue.addEventListener("reveal", ({ detail }) => detail.counts.length);
sidecue.detach();

const panel = document.createElement("sidecue-panel");
panel.player = video;
panel.addEventListener("sidecue-reveal", ({ detail }) => detail.correct);

// @ts-expect-error A host key is needed.
attach(video, { session: "TONIGHT" });
// @ts-expect-error The element may be missing.
attach(video, { session: "TONIGHT", key: "key", track: document.querySelector("track") });
// @ts-expect-error A status has no such field.
sidecue.addEventListener("status", ({ detail }) => detail.position);
// @ts-expect-error Time is a number.
panel.programmeTime = () => "1:00";
