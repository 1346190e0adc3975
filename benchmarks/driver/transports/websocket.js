// A Rulekeeper player with a WebSocket of their own, which carries JSON frames.

const { once } = require("node:events");
const { WebSocket } = require("ws");
const { OK, reasonOf } = require("../outcomes");

async function connect(server, { tableId, token, coalesce = false }, onMessage) {
  const url = `${server.http.replace("http", "ws")}/v1/tables:play`;
  const socket = new WebSocket(url, "rulekeeper.v1.json", { skipUTF8Validation: true });
  const send = (instruction) => socket.send(JSON.stringify({ instructions: [instruction] }));
  let answer;

  socket.on("message", (frame) => {
    // Frames can be large, so they are searched, and parsed only for an error.
    if (frame.includes('"accepted":')) answer(OK);
    if (frame.includes('"error":')) {
      const { tag, error } = JSON.parse(frame).replies.find((reply) => reply.error);
      if (tag !== "move") throw new Error(`A watch failed: ${error.message}`);
      answer(reasonOf(error));
    }
    if (frame.includes('"update":')) onMessage(frame);
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ authorization: `Bearer ${token}` }));
  send({ subscribe: { tableId, coalesce } });
  return {
    play: (request) =>
      new Promise((resolve) => {
        answer = resolve;
        send({ tag: "move", play: { tableId, ...request } });
      }),
    close: () => socket.close(),
  };
}

const updatesIn = (frame) => JSON.parse(frame).replies.flatMap((reply) => reply.update ?? []);

module.exports = { connect, updatesIn };
