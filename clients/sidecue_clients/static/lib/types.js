// The shapes of docs/protocol.md and docs/http-api.md, for the type checker.

/** @typedef {{ src: string, alt?: string, credit?: string, licence?: string, url?: string }} Picture */
/** @typedef {{ width: number, height: number, land: string, shape?: string, point?: [number, number] }} Locator */
/** @typedef {{ text: string, start: number, end: number }} Evidence */

/**
 * @typedef {object} Cue
 * @property {string} id
 * @property {string} kind
 * @property {number} [start]
 * @property {number} [end]
 * @property {number} [at]
 * @property {number} [until]
 * @property {string} [title]
 * @property {string} [text]
 * @property {string} [speaker]
 * @property {string} [question]
 * @property {string[]} [options]
 * @property {number} [answer]
 * @property {string} [flag]
 * @property {string} [url]
 * @property {{ label: string, value: string }[]} [facts]
 * @property {Locator} [map]
 * @property {Picture} [image]
 * @property {{ id: string, type?: string }} [entity]
 * @property {{ name: string, url?: string, licence?: string }} [source]
 * @property {Evidence} [evidence]
 */

/**
 * @typedef {object} Reveal
 * @property {string} cue
 * @property {number | null} answer
 * @property {number[]} counts
 * @property {string | null} [explanation]
 * @property {Evidence | null} [evidence]
 * @property {number | null} [choice]
 * @property {number | null} [points]
 * @property {boolean} [void]
 */

/** @typedef {{ position: number, rate: number, at: number, host: boolean }} Timeline */
/** @typedef {{ held: boolean, locked: boolean, ended: boolean, asking: string | null, delay: number, approve?: boolean }} State */
/** @typedef {{ viewers: number, answered: Record<string, number>, driving: boolean }} Status */
/** @typedef {{ name: string, score: number, rank: number }} Leader */

/**
 * @typedef {object} Options
 * @property {boolean} [nicknames]
 * @property {boolean} [speed_points]
 * @property {boolean} [pause_for_questions]
 * @property {boolean} [projector]
 * @property {[number, number] | null} [clip]
 */

/** @typedef {{ title: string, duration: number, media: string | null, subtitles: string | null }} Show */
/** @typedef {{ session: string, show: Show | null, private: boolean, options: Options }} SessionInfo */

/** @typedef {{ type: string } & Record<string, any>} Message */

/**
 * What a first screen needs of a video.
 * @typedef {EventTarget & Pick<HTMLMediaElement,
 *   "currentTime" | "duration" | "ended" | "pause" | "paused" | "play" | "playbackRate" | "readyState" | "seeking"
 * >} Media
 */

export {};
