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
 * @property {boolean} [guess]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {string} [unit]
 * @property {string} [flag]
 * @property {string} [url]
 * @property {{ label: string, value: string }[]} [facts]
 * @property {Locator} [map]
 * @property {Picture} [image]
 * @property {{ id: string, type?: string }} [entity]
 * @property {{ name: string, url?: string, licence?: string }} [source]
 * @property {Evidence} [evidence]
 */

/** @typedef {number | number[]} Choice An option's index, a list of them, or an estimate. */

/**
 * @typedef {object} Reveal
 * @property {string} cue
 * @property {number | null} [answer]
 * @property {number[] | null} [answers]
 * @property {number | null} [tolerance]
 * @property {number[]} counts
 * @property {number} [answered]
 * @property {number | null} [right]
 * @property {boolean | null} [correct]
 * @property {string | null} [explanation]
 * @property {Evidence | null} [evidence]
 * @property {Choice | null} [choice]
 * @property {number | null} [points]
 * @property {boolean} [void]
 */

/** @typedef {{ position: number, rate: number, at: number, host: boolean }} Timeline */
/** @typedef {{ starts_at: number | null, waiting: boolean, break_until: number | null }} Schedule */

/**
 * @typedef {object} State
 * @property {boolean} held
 * @property {boolean} locked
 * @property {boolean} ended
 * @property {string | null} asking
 * @property {number} delay
 * @property {boolean} [approve]
 * @property {boolean} [started]
 * @property {boolean} [ending]
 * @property {boolean} [barred]
 * @property {string | null} [next]
 * @property {Record<string, number>} [closing]
 * @property {Schedule | null} [schedule]
 */

/** @typedef {{ viewers: number, answered: Record<string, number>, driving: boolean }} Status */
/** @typedef {{ viewer?: string, name: string, score: number, rank: number }} Leader */

/**
 * @typedef {object} Options
 * @property {boolean} [nicknames]
 * @property {boolean} [speed_points]
 * @property {boolean} [pause_for_questions]
 * @property {boolean} [projector]
 * @property {boolean} [self_paced]
 * @property {boolean} [no_skipping]
 * @property {number} [max_lag]
 * @property {boolean} [ask_afterwards]
 * @property {string | null} [series]
 * @property {[number, number] | null} [clip]
 */

/** @typedef {{ id: string, title: string, duration: number, media: string | null, subtitles: string | null, options?: Options }} Show */

/**
 * @typedef {object} SessionInfo
 * @property {string} session
 * @property {Show | null} show
 * @property {boolean} private
 * @property {Options} options
 * @property {State} state
 * @property {number} created
 * @property {number} players
 * @property {number} left_out Questions that start in the clip, but do not fit in it.
 */

/**
 * What anyone with the code is told before joining.
 * @typedef {object} Invitation
 * @property {string | null} session
 * @property {string} title
 * @property {string} name A made-up one.
 * @property {boolean} nicknames
 * @property {boolean} locked
 * @property {boolean} ended
 * @property {string | null} next
 * @property {number | null} starts_at
 * @property {{ series: string, title: string } | null} series
 */

/** @typedef {{ type: string } & Record<string, any>} Message */

/**
 * What a first screen needs of a video.
 * @typedef {EventTarget & Pick<HTMLMediaElement,
 *   "currentTime" | "duration" | "ended" | "pause" | "paused" | "play" | "playbackRate" | "readyState" | "seeking"
 * >} Media
 */

export {};
