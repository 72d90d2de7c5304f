// One WebSocket that says hello, keeps the clock, notices when it has died, and comes back.

/** @import { ServerClock } from "./clock.js" */
/** @import { Message } from "./types.js" */

const WELCOME_WITHIN_MS = 10_000;
const REPLY_WITHIN_MS = 4000;
const FIRST_RETRY_MS = 1500;
const LONGEST_RETRY_MS = 10_000;

/**
 * Spread evenly, so that a room that lost its server together does not return together.
 * @param {number} failures Attempts since the last welcome.
 */
export function retryDelay(failures) {
  return 100 + Math.random() * Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures);
}

export class Connection {
  /** @type {"connecting" | "online" | "offline" | "stopped"} */
  state = "connecting";
  /** The code of the error that came before a stop. */
  reason = "";
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {AbortController | undefined} */
  #probing;
  #failures = 0;
  #timers = { retry: 0, ping: 0, silence: 0 };
  #setup;

  /**
   * @param {object} setup
   * @param {URL} setup.url
   * @param {ServerClock} setup.clock
   * @param {() => object} setup.hello The fields of each hello.
   * @param {(message: Message) => void} setup.onMessage
   * @param {() => void} setup.onDrop
   */
  constructor(setup) {
    this.#setup = setup;
  }

  open() {
    this.#discard();
    if (this.state !== "offline") this.state = "connecting";
    this.reason = "";
    const socket = (this.#socket = new WebSocket(this.#setup.url));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", v: 1, ...this.#setup.hello() }));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = ({ code }) => this.#drop(code >= 4400 && code <= 4499);
    this.#expectReply(WELCOME_WITHIN_MS);
  }

  close() {
    this.#discard();
    this.state = "stopped";
  }

  /**
   * @param {Message} message
   * @returns {boolean} False if it could not be sent. Nothing is queued: a welcome tells the caller what is missing.
   */
  send(message) {
    if (this.state !== "online" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /**
   * Send a message that the server always replies to. Silence then means that the socket is dead.
   * @param {Message} message
   */
  ask(message) {
    if (this.send(message)) this.#expectReply(REPLY_WITHIN_MS);
  }

  /** After a sleep or a change of network: find out now, not at the next ping or retry. */
  check() {
    if (this.state === "online") this.#ping();
    else if (this.state === "offline") this.#probe();
  }

  /**
   * Firefox holds each new socket back after failed ones, for up to a minute, so from the second try a request goes
   * first. A request may be stuck on a connection that died with the network, so silence does not stop the socket.
   */
  async #probe() {
    if (this.#failures <= 1) return this.open();
    this.#discard();
    const probe = (this.#probing = new AbortController());
    const url = new URL("../healthz", this.#setup.url.href.replace("ws", "http"));
    this.#timers.retry = setTimeout(() => this.open(), REPLY_WITHIN_MS);
    const reply = await fetch(url.href, { signal: probe.signal, cache: "no-store", mode: "no-cors" }).catch(() => null);
    if (probe.signal.aborted) return;
    // From another origin the status is hidden, and any reply has to do.
    if (reply && reply.status < 500) this.open();
    else this.#drop(false);
  }

  #ping() {
    clearTimeout(this.#timers.ping);
    this.#timers.ping = setTimeout(() => this.#ping(), this.#setup.clock.nextPingIn());
    this.ask({ type: "ping", t0: this.#setup.clock.local() });
  }

  /** @param {number} within */
  #expectReply(within) {
    this.#timers.silence ||= setTimeout(() => this.#drop(false), within);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "pong") this.#setup.clock.record(message.t0, message.ts);
    clearTimeout(this.#timers.silence);
    this.#timers.silence = 0;
    this.reason = message.type === "error" ? message.code : "";
    if (message.type === "welcome") {
      this.state = "online";
      this.#failures = 0;
      this.#ping();
    } else if (this.state !== "online") {
      this.#expectReply(REPLY_WITHIN_MS);
    }
    this.#setup.onMessage(message);
  }

  /** @param {boolean} forGood */
  #drop(forGood) {
    this.#discard();
    this.state = forGood ? "stopped" : "offline";
    if (!forGood) this.#timers.retry = setTimeout(() => this.#probe(), retryDelay(this.#failures++));
    this.#setup.onDrop();
  }

  /** A dead socket may take minutes to report its close, so nothing waits for that. */
  #discard() {
    Object.values(this.#timers).forEach((timer) => clearTimeout(timer));
    this.#timers = { retry: 0, ping: 0, silence: 0 };
    this.#probing?.abort();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }
}
