/**
 * @typedef {object} Cue
 * @property {string} kind
 * @property {string} [title]
 * @property {string} [text]
 * @property {string} [speaker]
 * @property {string} [flag]
 * @property {{ label: string, value: string }[]} [facts]
 * @property {{ name: string, url?: string, licence?: string }} [source]
 *
 * @typedef {object} Result
 * @property {"article" | "post" | "recording" | "moment" | "quote"} kind
 * @property {string} item
 * @property {string} title
 * @property {string[]} excerpt Every second part is a match.
 * @property {Cue} cue
 * @property {string} [source]
 * @property {string} [date]
 * @property {string} [url]
 * @property {string} [media]
 * @property {number} [start]
 * @property {string} [speaker]
 * @property {string[]} [shared]
 * @property {Result[]} [moments]
 *
 * @typedef {{ name: string, type: string, count: number, id?: string, cue?: Cue }} Named
 * @typedef {{ title: string, item?: string, source?: string, date?: string, url?: string, start?: number | null }} Source
 * @typedef {Source & { number: number }} Citation
 * @typedef {{ value: string, label: string, count: number }} Count
 * @typedef {Count & { latitude: number, longitude: number }} Place
 * @typedef {{ facet: string, value: string, label: string }} Filter
 *
 * @typedef {object} Panels
 * @property {Record<string, Count[]>} facets
 * @property {Count[]} timeline
 * @property {Place[]} places
 * @property {Count[]} nodes
 * @property {[number, number, number][]} links
 *
 * @typedef {object} Narrowing
 * @property {(facet: string, value: string) => boolean} has
 * @property {(...filters: Filter[]) => void} toggle Adds them, or takes them away if all are there.
 *
 * @typedef {object} Actions
 * @property {(source: Source, quotation?: string) => void} cite
 * @property {(cue: Cue) => void} addCue
 * @property {(result: Result) => void} view
 * @property {(named: Named) => void} lookUp
 */
export {};
