// Runs on the browser's audio thread, and hands the microphone's samples to the page.

const CHUNK = 2048;
const QUANTUM = 128;

const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

registerProcessor(
  "samples",
  class extends AudioWorkletProcessor {
    chunk = new Float32Array(CHUNK);
    filled = 0;

    /** @param {Float32Array[][]} inputs A muted microphone may have no channel, and then counts as silence. */
    process([[samples = new Float32Array(QUANTUM)]]) {
      for (const sample of samples) {
        this.chunk[this.filled++] = sample;
        if (this.filled < CHUNK) continue;
        this.port.postMessage(this.chunk);
        this.filled = 0;
      }
      return true;
    }
  },
);
