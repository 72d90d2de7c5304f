// A mobile network for a WebSocket. It runs in Node, and as a script in a page.

/** Each message takes 20 to 150 ms, evenly spread, each way. As on TCP, none overtakes another. */
globalThis.withDelay = (Socket) => {
  const leg = () => {
    const queue = [];
    return (arrive) => {
      const message = { arrive, due: false };
      queue.push(message);
      const deliver = () => {
        message.due = true;
        while (queue[0]?.due) queue.shift().arrive();
      };
      setTimeout(deliver, 20 + Math.round(Math.random() * 130));
    };
  };

  return class {
    static OPEN = Socket.OPEN;
    #socket;
    #up = leg();

    constructor(url) {
      const down = leg();
      this.#socket = new Socket(url);
      this.#socket.onopen = () => this.onopen?.();
      this.#socket.onmessage = ({ data }) => down(() => this.onmessage?.({ data }));
      this.#socket.onclose = ({ code }) => down(() => this.onclose?.({ code }));
      this.#socket.onerror = () => {}; // A close follows.
    }

    get readyState() {
      return this.#socket.readyState;
    }

    send(data) {
      this.#up(() => this.readyState === Socket.OPEN && this.#socket.send(data));
    }

    close() {
      this.#socket.close();
    }
  };
};
