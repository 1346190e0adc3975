import { UnavailableError, errorFrom, noAnswer } from "./errors.js";
import type { MoveAccepted } from "./generated/messages.js";
import type { RestCheck, SharedSocket } from "./shared-socket.js";
import { MAX_FRAME_LENGTH, type PlaySocket } from "./socket.js";
import { waitFor } from "./waiting.js";

/** A player's clock may be running, so a move does not wait to learn if the socket is blocked. */
const MAX_CONNECT_MS = 1000;

/** One attempt at a PlayMoveRequest. Resolves with nothing if it was not sent, and needs REST. */
export async function moveOverSocket(
  shared: SharedSocket,
  json: string,
  checkRest: RestCheck,
  ms: number,
  signal?: AbortSignal,
): Promise<MoveAccepted | undefined> {
  signal?.throwIfAborted();
  if (json.length > MAX_FRAME_LENGTH) return undefined;
  const deadline = performance.now() + ms;
  shared.hold();
  try {
    const socket = await waitFor(
      shared.connect(checkRest),
      signal,
      Math.min(MAX_CONNECT_MS, ms / 2),
    );
    if (!socket?.isOpen) return undefined;
    return await play(socket, json, deadline - performance.now(), signal);
  } finally {
    shared.release();
  }
}

async function play(socket: PlaySocket, json: string, ms: number, signal?: AbortSignal) {
  let tag = "";
  const answer = new Promise<MoveAccepted | undefined>((resolve, reject) => {
    tag = socket.send("play", json, {
      onReply: ({ accepted, error }) => (error ? reject(errorFrom(error)) : resolve(accepted)),
      // Even if the stream ends with a refusal, as when its token expires, the move may be played.
      onClose: (cause) =>
        reject(
          cause instanceof UnavailableError
            ? cause
            : new UnavailableError("UNAVAILABLE", cause.message, [], { cause }),
        ),
    });
  });
  try {
    const accepted = await waitFor(answer, signal, ms);
    if (!accepted) throw noAnswer();
    return accepted;
  } finally {
    socket.forget(tag);
  }
}
