import type { MoveAccepted, PlayMoveRequest } from "./generated/messages.js";
import { Methods, routes } from "./generated/methods.js";
import type { CallOptions, ClientOptions, Input } from "./requests.js";

/** A client for one server: `new Client("http://localhost:8080", { token })`. */
export class Client extends Methods {
  /**
   * A client for the same server with some options changed, such as a seat's token. An undefined
   * token is an error, so that a player's missing one never passes for a keyless server's backend.
   */
  using(options: ClientOptions): Client {
    const token = "token" in options ? (options.token ?? "") : this.options.token;
    return new Client(this.url, { ...this.options, ...options, token });
  }

  /**
   * Plays a move as {@link playMove} does, but over the socket if there is one, which costs far
   * less. The reply has only the version and its etag, so watch the table for the rest.
   *
   * One table's moves are played in the order of the calls, which need not wait for each other.
   */
  sendMove(
    request: Input<Omit<PlayMoveRequest, "validateOnly">> & Pick<PlayMoveRequest, "tableId">,
    options?: CallOptions,
  ): Promise<MoveAccepted> {
    return this.queueMove(routes.playMove, routes.getTable, request, options);
  }
}
