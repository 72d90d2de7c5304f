// The types of embed.js. The server has this file at /embed.d.ts, and docs/embedding.md says how to use it.

/** A `<video>` or `<audio>` element, an element that holds one, or a video.js player. */
export type Player = Element | { el(): Element };

/**
 * Where the programme is, in the seconds that its cues use, or null while something else plays, such as an advert.
 * It is called many times a second.
 */
export type ProgrammeTime = (currentTime: number) => number | null;

/** `start` and `end` are programme seconds. A cue that a host sent by hand has `at` and `until` instead. */
export interface Cue {
  id: string;
  /** "card", "quote", "chapter", "related", "quiz", "poll", "estimate", "multi", or a kind of your own. */
  kind: string;
  start?: number;
  end?: number;
  at?: number;
  until?: number;
  title?: string;
  text?: string;
  question?: string;
  options?: string[];
  [field: string]: unknown;
}

export interface Reveal {
  cue: string;
  answer: number | null;
  answers?: number[];
  tolerance?: number;
  counts: number[];
  answered: number;
  right: number | null;
  explanation: string | null;
  void: boolean;
  /** These are the viewer's own on a panel, and null from `attach`. */
  choice: number | number[] | null;
  correct: boolean | null;
  points: number | null;
  score: number | null;
  rank: number | null;
}

export interface Problem {
  code: string;
  message: string;
  cue?: string;
}

/** The `detail` of each event of an attachment. */
export interface Details {
  ready: { position: number };
  cue: Cue;
  cueend: Cue;
  reveal: Reveal;
  status: { viewers: number; answered: Record<string, number>; driving: boolean };
  leaderboard: { top: { name: string; score: number; rank: number }[] };
  error: Problem;
}

export interface Credentials {
  session: string;
  key: string;
}

export interface AttachOptions extends Credentials {
  /** A metadata track of the page's own to relay: its URL, its element, or the track itself. */
  track?: string | URL | HTMLTrackElement | TextTrack;
  programmeTime?: ProgrammeTime;
}

export interface Attachment extends EventTarget {
  readonly joinUrl: string;
  readonly qrUrl: string;
  detach(): void;
  addEventListener<Type extends keyof Details>(
    type: Type,
    listener: (event: CustomEvent<Details[Type]>) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...words: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Type extends keyof Details>(
    type: Type,
    listener: (event: CustomEvent<Details[Type]>) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...words: Parameters<EventTarget["removeEventListener"]>): void;
}

export interface SessionOptions {
  speed_points?: boolean;
  nicknames?: boolean;
  pause_for_questions?: boolean;
  self_paced?: boolean;
  no_skipping?: boolean;
  projector?: boolean;
  delay?: number;
  max_lag?: number;
  ask_afterwards?: boolean;
  clip?: [start: number, end: number] | null;
}

/** Make a player the first screen of a session. */
export function attach(player: Player, options: AttachOptions): Attachment;

/** Start a private session on an open show. It rejects with an error that has the API's `code`. */
export function startSession(show: string, options?: SessionOptions): Promise<Credentials>;

/** `<sidecue-panel session="CODE" for="PLAYER-ID">` shows cards and takes answers. */
export interface SidecuePanel extends HTMLElement {
  /** The player that gives the lag, in place of the attribute `for`. */
  player: Player | null;
  programmeTime: ProgrammeTime | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "sidecue-panel": SidecuePanel;
  }
  interface HTMLElementEventMap {
    "sidecue-join": CustomEvent<{ name: string }>;
    "sidecue-reveal": CustomEvent<Reveal>;
    "sidecue-error": CustomEvent<Problem>;
  }
}
