/** Browsers give a page the microphone only over HTTPS, or on this machine's own address. */
export function canListen() {
  return !!navigator.mediaDevices?.getUserMedia && "AudioWorkletNode" in window;
}
