// The microphone as a stream of samples, with a clock that counts in them. Nothing here or after it sends or keeps sound.

/** What is meant for calls would take the television for noise or an echo, and remove it. */
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const CHUNKS_TIMED = 50;

export class Microphone {
  /** @type {(samples: Float32Array) => void} */
  onSamples = () => {};
  /** Called when the browser or the device takes the microphone away. */
  onEnd = () => {};
  #stream;
  #context;
  #count = 0;
  /** @type {number[]} When the first sample would have come, going by each of the latest chunks. */
  #origins = [];

  /** Asks the viewer's permission. It rejects as `getUserMedia` does. */
  static async open() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
    const microphone = new Microphone(stream);
    await microphone.#connect().catch((error) => {
      microphone.close();
      throw error;
    });
    return microphone;
  }

  /** @param {MediaStream} stream */
  constructor(stream) {
    this.#stream = stream;
    this.#context = new AudioContext();
    stream.getAudioTracks()[0].addEventListener("ended", () => this.onEnd());
  }

  get rate() {
    return this.#context.sampleRate;
  }

  /** Seconds since the first sample, in the room. A chunk can only be late, so the earliest is the one to trust. */
  get time() {
    const { latency = 0 } = /** @type {{ latency?: number }} */ (this.#stream.getAudioTracks()[0].getSettings());
    return this.#origins.length > 0 ? performance.now() / 1000 - Math.min(...this.#origins) + latency : 0;
  }

  close() {
    this.onSamples = this.onEnd = () => {};
    for (const track of this.#stream.getTracks()) track.stop();
    this.#context.close();
  }

  async #connect() {
    const context = this.#context;
    await context.audioWorklet.addModule(new URL("worklet.js", import.meta.url).href);
    const tap = new AudioWorkletNode(context, "samples", { channelCount: 1, channelCountMode: "explicit" });
    tap.port.onmessage = ({ data }) => {
      this.#count += data.length;
      this.#origins = [...this.#origins, performance.now() / 1000 - this.#count / this.rate].slice(-CHUNKS_TIMED);
      this.onSamples(data);
    };
    // The tap puts out silence. Some browsers run only what leads to the speaker.
    context.createMediaStreamSource(this.#stream).connect(tap).connect(context.destination);
    // A call or another app suspends it.
    context.onstatechange = () => void (context.state !== "running" && context.resume().catch(() => {}));
    context.resume().catch(() => {});
  }
}
