// A Socket.IO room, on WebSockets alone and without compression.

import { createServer } from "node:http";
import { Server } from "socket.io";

const http = createServer();
const io = new Server(http, { transports: ["websocket"], serveClient: false });

io.on("connection", (socket) => {
  if (socket.handshake.auth.host) socket.on("cue", (cue) => io.to("show").emit("cue", cue));
  else socket.join("show");
});
http.listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 4096 });
