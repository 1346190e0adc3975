// Generated from proto/ by `make typescript`. Do not edit.

import { Calls } from "../calls.js";
import type { CallOptions, Input, Route } from "../requests.js";
import type * as m from "./messages.js";

export const routes = {
  getReputation: { rpc: "ReputationService/GetReputation", verb: "GET", path: "/v1/players/{playerId}/reputation", kind: "read" },
  setThumb: { rpc: "ReputationService/SetThumb", verb: "PUT", path: "/v1/players/{playerId}/thumbs/{targetId}", kind: "once" },
  getThumb: { rpc: "ReputationService/GetThumb", verb: "GET", path: "/v1/players/{playerId}/thumbs/{targetId}", kind: "read" },
  listThumbs: { rpc: "ReputationService/ListThumbs", verb: "GET", path: "/v1/players/{playerId}/thumbs", kind: "read" },
  listRatings: { rpc: "ReputationService/ListRatings", verb: "GET", path: "/v1/games/{game}/ratings", kind: "read" },
  getRating: { rpc: "ReputationService/GetRating", verb: "GET", path: "/v1/games/{game}/ratings/{playerId}", kind: "read" },
  eraseReputation: { rpc: "ReputationService/EraseReputation", verb: "DELETE", path: "/v1/players/{playerId}/reputation", kind: "once" },
  listGames: { rpc: "RulesService/ListGames", verb: "GET", path: "/v1/games", kind: "read" },
  getGame: { rpc: "RulesService/GetGame", verb: "GET", path: "/v1/games/{game}", kind: "read" },
  newGame: { rpc: "RulesService/NewGame", verb: "POST", path: "/v1/rules:newGame", kind: "read" },
  applyMoves: { rpc: "RulesService/ApplyMoves", verb: "POST", path: "/v1/rules:applyMoves", kind: "read" },
  verifyRecord: { rpc: "RulesService/VerifyRecord", verb: "POST", path: "/v1/rules:verifyRecord", kind: "read" },
  batchApplyMoves: { rpc: "RulesService/BatchApplyMoves", verb: "POST", path: "/v1/rules:batchApplyMoves", kind: "read" },
  checkMove: { rpc: "RulesService/CheckMove", verb: "POST", path: "/v1/rules:checkMove", kind: "read" },
  listLegalMoves: { rpc: "RulesService/ListLegalMoves", verb: "POST", path: "/v1/rules:listLegalMoves", kind: "read" },
  getView: { rpc: "RulesService/GetView", verb: "POST", path: "/v1/rules:getView", kind: "read" },
  render: { rpc: "RulesService/Render", verb: "POST", path: "/v1/rules:render", kind: "read" },
  getScore: { rpc: "RulesService/GetScore", verb: "POST", path: "/v1/rules:getScore", kind: "read" },
  suggestMove: { rpc: "RulesService/SuggestMove", verb: "POST", path: "/v1/rules:suggestMove", kind: "read" },
  createTable: { rpc: "TableService/CreateTable", verb: "POST", path: "/v1/tables", kind: "identified" },
  getTable: { rpc: "TableService/GetTable", verb: "GET", path: "/v1/tables/{tableId}", kind: "read" },
  renderTable: { rpc: "TableService/RenderTable", verb: "GET", path: "/v1/tables/{tableId}:render", kind: "read" },
  renderQrCode: { rpc: "TableService/RenderQrCode", verb: "POST", path: "/v1/qrCodes:render", kind: "read" },
  listTables: { rpc: "TableService/ListTables", verb: "GET", path: "/v1/tables", kind: "read" },
  listChanges: { rpc: "TableService/ListChanges", verb: "GET", path: "/v1/changes", kind: "read" },
  watchChanges: { rpc: "TableService/WatchChanges", verb: "GET", path: "/v1/changes:watch", kind: "read" },
  joinTable: { rpc: "TableService/JoinTable", verb: "POST", path: "/v1/tables/{tableId}:join", kind: "identified" },
  leaveTable: { rpc: "TableService/LeaveTable", verb: "POST", path: "/v1/tables/{tableId}:leave", kind: "identified" },
  removePlayer: { rpc: "TableService/RemovePlayer", verb: "POST", path: "/v1/tables/{tableId}:removePlayer", kind: "identified" },
  renewInvitation: { rpc: "TableService/RenewInvitation", verb: "POST", path: "/v1/tables/{tableId}:renewInvitation", kind: "identified" },
  startTable: { rpc: "TableService/StartTable", verb: "POST", path: "/v1/tables/{tableId}:start", kind: "identified" },
  rematch: { rpc: "TableService/Rematch", verb: "POST", path: "/v1/tables/{tableId}:rematch", kind: "identified" },
  cancelTable: { rpc: "TableService/CancelTable", verb: "POST", path: "/v1/tables/{tableId}:cancel", kind: "identified" },
  deleteTable: { rpc: "TableService/DeleteTable", verb: "DELETE", path: "/v1/tables/{tableId}", kind: "identified" },
  listTableMoves: { rpc: "TableService/ListTableMoves", verb: "GET", path: "/v1/tables/{tableId}/legalMoves", kind: "read" },
  suggestTableMove: { rpc: "TableService/SuggestTableMove", verb: "POST", path: "/v1/tables/{tableId}:suggestMove", kind: "read" },
  playMove: { rpc: "TableService/PlayMove", verb: "POST", path: "/v1/tables/{tableId}:playMove", kind: "identified" },
  listTableEvents: { rpc: "TableService/ListTableEvents", verb: "GET", path: "/v1/tables/{tableId}/events", kind: "read" },
  watchTable: { rpc: "TableService/WatchTable", verb: "GET", path: "/v1/tables/{tableId}:watch", kind: "read" },
  resign: { rpc: "TableService/Resign", verb: "POST", path: "/v1/tables/{tableId}:resign", kind: "identified" },
  askForTime: { rpc: "TableService/AskForTime", verb: "POST", path: "/v1/tables/{tableId}:askForTime", kind: "identified" },
  setAway: { rpc: "TableService/SetAway", verb: "POST", path: "/v1/tables/{tableId}:setAway", kind: "identified" },
  expel: { rpc: "TableService/Expel", verb: "POST", path: "/v1/tables/{tableId}:expel", kind: "identified" },
  requestUndo: { rpc: "TableService/RequestUndo", verb: "POST", path: "/v1/tables/{tableId}:requestUndo", kind: "identified" },
  answerUndo: { rpc: "TableService/AnswerUndo", verb: "POST", path: "/v1/tables/{tableId}:answerUndo", kind: "identified" },
  exportTable: { rpc: "TableService/ExportTable", verb: "GET", path: "/v1/tables/{tableId}:export", kind: "read" },
  issueSeatToken: { rpc: "TableService/IssueSeatToken", verb: "POST", path: "/v1/tables/{tableId}:issueSeatToken", kind: "identified" },
  issueSpectatorToken: { rpc: "TableService/IssueSpectatorToken", verb: "POST", path: "/v1/tables/{tableId}:issueSpectatorToken", kind: "identified" },
  issuePlayerToken: { rpc: "TableService/IssuePlayerToken", verb: "POST", path: "/v1/players/{playerId}:issueToken", kind: "once" },
  revokePlayerTokens: { rpc: "TableService/RevokePlayerTokens", verb: "POST", path: "/v1/players/{playerId}:revokeTokens", kind: "repeatable" },
  erasePlayer: { rpc: "TableService/ErasePlayer", verb: "DELETE", path: "/v1/players/{playerId}", kind: "repeatable" },
  listLanguages: { rpc: "TranslationService/ListLanguages", verb: "GET", path: "/v1/languages", kind: "read" },
  getCatalogue: { rpc: "TranslationService/GetCatalogue", verb: "GET", path: "/v1/languages/{language}/catalogue", kind: "read" },
  getProgress: { rpc: "TranslationService/GetProgress", verb: "GET", path: "/v1/languages/{language}/progress", kind: "read" },
  listStrings: { rpc: "TranslationService/ListStrings", verb: "GET", path: "/v1/languages/{language}/strings", kind: "read" },
  submitTranslation: { rpc: "TranslationService/SubmitTranslation", verb: "PUT", path: "/v1/languages/{language}/translations/{key}", kind: "once" },
  deleteTranslation: { rpc: "TranslationService/DeleteTranslation", verb: "DELETE", path: "/v1/languages/{language}/translations/{key}", kind: "once" },
  listRevisions: { rpc: "TranslationService/ListRevisions", verb: "GET", path: "/v1/languages/{language}/translations/{key}/revisions", kind: "read" },
  addComment: { rpc: "TranslationService/AddComment", verb: "POST", path: "/v1/languages/{language}/strings/{key}/comments", kind: "identified" },
  deleteComment: { rpc: "TranslationService/DeleteComment", verb: "DELETE", path: "/v1/languages/{language}/strings/{key}/comments/{number}", kind: "repeatable" },
  listComments: { rpc: "TranslationService/ListComments", verb: "GET", path: "/v1/languages/{language}/strings/{key}/comments", kind: "read" },
  getTranslator: { rpc: "TranslationService/GetTranslator", verb: "GET", path: "/v1/translators/{translatorId}", kind: "read" },
  eraseTranslator: { rpc: "TranslationService/EraseTranslator", verb: "DELETE", path: "/v1/translators/{translatorId}", kind: "once" },
  registerStrings: { rpc: "TranslationService/RegisterStrings", verb: "PUT", path: "/v1/frontends/{frontend}/strings", kind: "once" },
  publishTranslations: { rpc: "TranslationService/PublishTranslations", verb: "POST", path: "/v1/translations:publish", kind: "once" },
  createPack: { rpc: "PackService/CreatePack", verb: "POST", path: "/v1/games/{game}/packs", kind: "identified" },
  listPacks: { rpc: "PackService/ListPacks", verb: "GET", path: "/v1/games/{game}/packs", kind: "read" },
  deletePack: { rpc: "PackService/DeletePack", verb: "DELETE", path: "/v1/games/{game}/packs/{id}", kind: "identified" },
} satisfies Record<string, Route>;

/** A method for each RPC that has a REST route. */
export class Methods extends Calls {
  /**
   * Returns a player's profile. An unknown id gets the profile of a player with no
   * games.
   */
  getReputation(
    request: Input<m.GetReputationRequest> & Pick<m.GetReputationRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.GetReputationResponse> {
    return this.call(routes.getReputation, request, options);
  }

  /** Gives, changes or removes one player's thumb for another. */
  setThumb(
    request: Input<m.SetThumbRequest> & Pick<m.SetThumbRequest, "playerId" | "targetId">,
    options?: CallOptions,
  ): Promise<m.SetThumbResponse> {
    return this.call(routes.setThumb, request, options);
  }

  /** Returns the thumb that one player has given another. */
  getThumb(
    request: Input<m.GetThumbRequest> & Pick<m.GetThumbRequest, "playerId" | "targetId">,
    options?: CallOptions,
  ): Promise<m.GetThumbResponse> {
    return this.call(routes.getThumb, request, options);
  }

  /** Lists the thumbs that a player has given. Nothing lists those received. */
  listThumbs(
    request: Input<m.ListThumbsRequest> & Pick<m.ListThumbsRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.ListThumbsResponse> {
    return this.call(routes.listThumbs, request, options);
  }

  /** Yields the thumbs of every page of {@link listThumbs}. */
  iterThumbs(
    request: Input<m.ListThumbsRequest> & Pick<m.ListThumbsRequest, "playerId">,
    options?: CallOptions,
  ): AsyncGenerator<m.GivenThumb, void> {
    return this.items("thumbs", routes.listThumbs, request, options);
  }

  /** Lists the ratings of a game's players, best first. */
  listRatings(
    request: Input<m.ListRatingsRequest> & Pick<m.ListRatingsRequest, "game">,
    options?: CallOptions,
  ): Promise<m.ListRatingsResponse> {
    return this.call(routes.listRatings, request, options);
  }

  /** Yields the ratings of every page of {@link listRatings}. */
  iterRatings(
    request: Input<m.ListRatingsRequest> & Pick<m.ListRatingsRequest, "game">,
    options?: CallOptions,
  ): AsyncGenerator<m.Rating, void> {
    return this.items("ratings", routes.listRatings, request, options);
  }

  /** Returns one player's rating in a game. One with no rated game has a newcomer's. */
  getRating(
    request: Input<m.GetRatingRequest> & Pick<m.GetRatingRequest, "game" | "playerId">,
    options?: CallOptions,
  ): Promise<m.GetRatingResponse> {
    return this.call(routes.getRating, request, options);
  }

  /**
   * Erases a player's profile and ratings, the thumbs that they gave and received, and every
   * record of whom they played with. Requires an API key. If it fails, call it again.
   */
  eraseReputation(
    request: Input<m.EraseReputationRequest> & Pick<m.EraseReputationRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.EraseReputationResponse> {
    return this.call(routes.eraseReputation, request, options);
  }

  /** Lists the games that this server referees. */
  listGames(
    request: Input<m.ListGamesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ListGamesResponse> {
    return this.call(routes.listGames, request, options);
  }

  /** Describes one game: its options, public components, notation and refusal reasons. */
  getGame(
    request: Input<m.GetGameRequest> & Pick<m.GetGameRequest, "game">,
    options?: CallOptions,
  ): Promise<m.GetGameResponse> {
    return this.call(routes.getGame, request, options);
  }

  /** Sets a game up and returns its first state. */
  newGame(
    request: Input<m.NewGameRequest> = {},
    options?: CallOptions,
  ): Promise<m.NewGameResponse> {
    return this.call(routes.newGame, request, options);
  }

  /**
   * Plays moves in order, atomically: all of them, or none. A move against the rules is
   * FAILED_PRECONDITION and an unreadable one is INVALID_ARGUMENT; the error's metadata
   * gives its `move_index`.
   */
  applyMoves(
    request: Input<m.ApplyMovesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ApplyMovesResponse> {
    return this.call(routes.applyMoves, request, options);
  }

  /**
   * Replays a text record, and says whether it is a legal game. A line against the
   * rules gets a normal reply, with `valid` false. A line that cannot be parsed gets an
   * error, whose metadata gives its `line`.
   */
  verifyRecord(
    request: Input<m.VerifyRecordRequest> = {},
    options?: CallOptions,
  ): Promise<m.VerifyRecordResponse> {
    return this.call(routes.verifyRecord, request, options);
  }

  /** Makes many independent ApplyMoves calls for the cost of one round trip. */
  batchApplyMoves(
    request: Input<m.BatchApplyMovesRequest> = {},
    options?: CallOptions,
  ): Promise<m.BatchApplyMovesResponse> {
    return this.call(routes.batchApplyMoves, request, options);
  }

  /**
   * Says whether a move is legal, and if not, why. An illegal move gets a normal reply,
   * and a move that cannot be parsed gets an error.
   */
  checkMove(
    request: Input<m.CheckMoveRequest> = {},
    options?: CallOptions,
  ): Promise<m.CheckMoveResponse> {
    return this.call(routes.checkMove, request, options);
  }

  /** Lists a seat's legal moves, a page at a time or word by word. */
  listLegalMoves(
    request: Input<m.ListLegalMovesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ListLegalMovesResponse> {
    return this.call(routes.listLegalMoves, request, options);
  }

  /** Yields the moves of every page of {@link listLegalMoves}. */
  iterLegalMoves(
    request: Input<m.ListLegalMovesRequest> = {},
    options?: CallOptions,
  ): AsyncGenerator<m.Move, void> {
    return this.items("moves", routes.listLegalMoves, request, options);
  }

  /** Returns what one seat may know, which is safe to show to that player. */
  getView(
    request: Input<m.GetViewRequest> = {},
    options?: CallOptions,
  ): Promise<m.GetViewResponse> {
    return this.call(routes.getView, request, options);
  }

  /** Draws what one seat may know, with labels in the caller's language. */
  render(
    request: Input<m.RenderRequest> = {},
    options?: CallOptions,
  ): Promise<m.RenderResponse> {
    return this.call(routes.render, request, options);
  }

  /** Returns who is to move, the itemised scores, and the winners. */
  getScore(
    request: Input<m.GetScoreRequest> = {},
    options?: CallOptions,
  ): Promise<m.GetScoreResponse> {
    return this.call(routes.getScore, request, options);
  }

  /**
   * Asks a bot what it would play. It knows only what the seat knows. When too
   * many searches are waiting, another is RESOURCE_EXHAUSTED.
   */
  suggestMove(
    request: Input<m.SuggestMoveRequest> = {},
    options?: CallOptions,
  ): Promise<m.SuggestMoveResponse> {
    return this.call(routes.suggestMove, request, options);
  }

  /** Creates a table. The game starts at once unless a seat is open or invited. */
  createTable(
    request: Input<m.CreateTableRequest> = {},
    options?: CallOptions,
  ): Promise<m.CreateTableResponse> {
    return this.call(routes.createTable, request, options);
  }

  /**
   * Returns a table as it is now, or as it was at a version, with the caller's view of
   * the game.
   */
  getTable(
    request: Input<m.GetTableRequest> & Pick<m.GetTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.GetTableResponse> {
    return this.call(routes.getTable, request, options);
  }

  /**
   * Draws the caller's view of the game, with the players' names and how the table
   * ended. Before the game starts, the call fails with FAILED_PRECONDITION.
   */
  renderTable(
    request: Input<m.RenderTableRequest> & Pick<m.RenderTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.RenderTableResponse> {
    return this.call(routes.renderTable, request, options);
  }

  /**
   * Draws a link as a QR code, so that a class can scan its invitation. It is a POST, because
   * a link's token must stay out of URLs.
   */
  renderQrCode(
    request: Input<m.RenderQrCodeRequest> = {},
    options?: CallOptions,
  ): Promise<m.RenderQrCodeResponse> {
    return this.call(routes.renderQrCode, request, options);
  }

  /**
   * Lists tables, newest first. A player may list the public lobby, their own tables and
   * invitations, and the tables that are open to spectators.
   */
  listTables(
    request: Input<m.ListTablesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ListTablesResponse> {
    return this.call(routes.listTables, request, options);
  }

  /** Yields the tables of every page of {@link listTables}. */
  iterTables(
    request: Input<m.ListTablesRequest> = {},
    options?: CallOptions,
  ): AsyncGenerator<m.Table, void> {
    return this.items("tables", routes.listTables, request, options);
  }

  /**
   * Returns the tables that have changed since a cursor, each once and as it is now. A
   * player token gets that player's tables. An empty page means that the caller has caught
   * up. A cursor lasts for seven days.
   */
  listChanges(
    request: Input<m.ListChangesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ListChangesResponse> {
    return this.call(routes.listChanges, request, options);
  }

  /**
   * Streams the pages of ListChanges as tables change, and never ends by itself. It sends
   * an empty page when it has first caught up, and later ones only to renew the cursor. Over
   * REST it is a stream of server-sent events, which `Last-Event-ID` resumes.
   */
  watchChanges(
    request: Input<m.WatchChangesRequest> = {},
    options?: CallOptions,
  ): AsyncGenerator<m.WatchChangesResponse, void> {
    return this.followFeed(routes.watchChanges, request, options);
  }

  /**
   * Takes an open seat, or accepts an invitation. The game starts when the last seat is
   * taken. A player who is now seated with someone to whom they gave a thumb down gets a
   * private event, `table.event.thumb_down_warning`.
   */
  joinTable(
    request: Input<m.JoinTableRequest> & Pick<m.JoinTableRequest, "tableId"> & { validateOnly?: false },
    options?: CallOptions,
  ): Promise<m.JoinTableResponse>;
  /** With `validateOnly`, the reply lacks what only a real change gives. */
  joinTable(
    request: Input<m.JoinTableRequest> & Pick<m.JoinTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<Partial<m.JoinTableResponse>>;
  joinTable(
    request: Input<m.JoinTableRequest> & Pick<m.JoinTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<Partial<m.JoinTableResponse>> {
    return this.call(routes.joinTable, request, options);
  }

  /**
   * Gives a seat up before the game starts, or declines an invitation, with no effect on
   * reputation. A lobby that a player created is cancelled when its last person leaves.
   */
  leaveTable(
    request: Input<m.LeaveTableRequest> & Pick<m.LeaveTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.LeaveTableResponse> {
    return this.call(routes.leaveTable, request, options);
  }

  /**
   * Lets the host remove a player before the game starts, or withdraw their invitation.
   * That player cannot rejoin.
   */
  removePlayer(
    request: Input<m.RemovePlayerRequest> & Pick<m.RemovePlayerRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.RemovePlayerResponse> {
    return this.call(routes.removePlayer, request, options);
  }

  /**
   * Withdraws a lobby's `invitation`, and returns a new one. Those who have accepted keep
   * their seats. Only an API key or the host may call it.
   */
  renewInvitation(
    request: Input<m.RenewInvitationRequest> & Pick<m.RenewInvitationRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.RenewInvitationResponse> {
    return this.call(routes.renewInvitation, request, options);
  }

  /**
   * Starts the game with those who have come. Empty seats are taken away, and the others
   * are numbered from 1 again, in order. Seat tokens follow their seats. Only an API key
   * or the host may call it, and only an API key at a rated table that a backend created.
   */
  startTable(
    request: Input<m.StartTableRequest> & Pick<m.StartTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.StartTableResponse> {
    return this.call(routes.startTable, request, options);
  }

  /**
   * Offers the people of a finished game a new table with the same settings, and takes the
   * caller's seat at it. Each seat moves up by one, and seat 1 goes last. Everyone who
   * calls this for one game gets the same table, which starts once all have accepted.
   */
  rematch(
    request: Input<m.RematchRequest> & Pick<m.RematchRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.RematchResponse> {
    return this.call(routes.rematch, request, options);
  }

  /**
   * Ends a table with no result. The host may call it before the game starts. An API key
   * may at any time, and so may the host of a team game who has no seat.
   */
  cancelTable(
    request: Input<m.CancelTableRequest> & Pick<m.CancelTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.CancelTableResponse> {
    return this.call(routes.cancelTable, request, options);
  }

  /**
   * Deletes a table for good, with its log, tokens and request ids. One that has not
   * ended is cancelled first. Its players' profiles keep the game. Requires an API key.
   */
  deleteTable(
    request: Input<m.DeleteTableRequest> & Pick<m.DeleteTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.DeleteTableResponse> {
    return this.call(routes.deleteTable, request, options);
  }

  /** Lists a seat's legal moves, a page at a time or word by word. */
  listTableMoves(
    request: Input<m.ListTableMovesRequest> & Pick<m.ListTableMovesRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.ListTableMovesResponse> {
    return this.call(routes.listTableMoves, request, options);
  }

  /** Yields the moves of every page of {@link listTableMoves}. */
  iterTableMoves(
    request: Input<m.ListTableMovesRequest> & Pick<m.ListTableMovesRequest, "tableId">,
    options?: CallOptions,
  ): AsyncGenerator<m.Move, void> {
    return this.items("moves", routes.listTableMoves, request, options);
  }

  /**
   * Asks a bot what it would play in the caller's seat, knowing only what that seat
   * knows. The call fails with RESOURCE_EXHAUSTED if the player already has a search
   * running, or if too many searches are waiting. Where two or more named players are
   * opponents, a token gets PERMISSION_DENIED unless the table has `allow_hints`.
   */
  suggestTableMove(
    request: Input<m.SuggestTableMoveRequest> & Pick<m.SuggestTableMoveRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.SuggestTableMoveResponse> {
    return this.call(routes.suggestTableMove, request, options);
  }

  /** Plays one move. It is stored before the reply is sent. */
  playMove(
    request: Input<m.PlayMoveRequest> & Pick<m.PlayMoveRequest, "tableId"> & { validateOnly?: false },
    options?: CallOptions,
  ): Promise<m.PlayMoveResponse>;
  /** With `validateOnly`, the reply lacks what only a real change gives. */
  playMove(
    request: Input<m.PlayMoveRequest> & Pick<m.PlayMoveRequest, "tableId">,
    options?: CallOptions,
  ): Promise<Partial<m.PlayMoveResponse>>;
  playMove(
    request: Input<m.PlayMoveRequest> & Pick<m.PlayMoveRequest, "tableId">,
    options?: CallOptions,
  ): Promise<Partial<m.PlayMoveResponse>> {
    return this.call(routes.playMove, request, options);
  }

  /**
   * Lists what has happened at a table, version by version, without the views. It fills a
   * game's log at a small part of the cost of watching from the first version.
   */
  listTableEvents(
    request: Input<m.ListTableEventsRequest> & Pick<m.ListTableEventsRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.ListTableEventsResponse> {
    return this.call(routes.listTableEvents, request, options);
  }

  /** Yields the versions of every page of {@link listTableEvents}. */
  iterTableEvents(
    request: Input<m.ListTableEventsRequest> & Pick<m.ListTableEventsRequest, "tableId">,
    options?: CallOptions,
  ): AsyncGenerator<m.VersionEvents, void> {
    return this.items("versions", routes.listTableEvents, request, options);
  }

  /**
   * Streams each version of a table in order, with no gap or repeat, and ends
   * after the last. With `coalesce`, several versions can share an update. Over REST it is
   * a stream of server-sent events, which `Last-Event-ID` resumes.
   */
  watchTable(
    request: Input<m.WatchTableRequest> & Pick<m.WatchTableRequest, "tableId">,
    options?: CallOptions,
  ): AsyncGenerator<m.WatchTableResponse, void> {
    return this.followTable(routes.watchTable, routes.getTable, request, options);
  }

  /**
   * Concedes the game. If two opponents or any team-mate remain, and not only bots, the
   * game goes on and the service plays the seat (a stand-in).
   */
  resign(
    request: Input<m.ResignRequest> & Pick<m.ResignRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.ResignResponse> {
    return this.call(routes.resign, request, options);
  }

  /** Tells the table "I would like to think a little". It adds no time. */
  askForTime(
    request: Input<m.AskForTimeRequest> & Pick<m.AskForTimeRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.AskForTimeResponse> {
    return this.call(routes.askForTime, request, options);
  }

  /**
   * In a team game, marks a seat as away, or as back. While it is away its clock stops, and
   * a stand-in votes with the team. The host or an API key may do either. The seat itself
   * may come back, and does so by moving too.
   */
  setAway(
    request: Input<m.SetAwayRequest> & Pick<m.SetAwayRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.SetAwayResponse> {
    return this.call(routes.setAway, request, options);
  }

  /**
   * Removes a player who has no time left. The game goes on as after Resign. In a team
   * game, a player who is out of time cannot expel the host.
   */
  expel(
    request: Input<m.ExpelRequest> & Pick<m.ExpelRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.ExpelResponse> {
    return this.call(routes.expel, request, options);
  }

  /**
   * Asks to take back the seat's last move, and any made since. The next move withdraws
   * the request. A move that revealed a secret or drew at random is never taken back, and
   * nor is any at a rated table.
   */
  requestUndo(
    request: Input<m.RequestUndoRequest> & Pick<m.RequestUndoRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.RequestUndoResponse> {
    return this.call(routes.requestUndo, request, options);
  }

  /**
   * Consents to the open undo request, or declines it. If the undo goes through,
   * those who consented get back the time that they were charged since the request.
   */
  answerUndo(
    request: Input<m.AnswerUndoRequest> & Pick<m.AnswerUndoRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.AnswerUndoResponse> {
    return this.call(routes.answerUndo, request, options);
  }

  /**
   * Returns the state, the moves that led to it, and the game as a text record. They
   * hold every secret, so the call requires an API key until the game has a result. If
   * the backend chose the table's seed or state, other tables may have the same deal. A
   * token then gets the moves, but no states, and a record without its `key` or `state`
   * line.
   */
  exportTable(
    request: Input<m.ExportTableRequest> & Pick<m.ExportTableRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.ExportTableResponse> {
    return this.call(routes.exportTable, request, options);
  }

  /** Issues a new token for a seat, and revokes the old one. Requires an API key. */
  issueSeatToken(
    request: Input<m.IssueSeatTokenRequest> & Pick<m.IssueSeatTokenRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.IssueSeatTokenResponse> {
    return this.call(routes.issueSeatToken, request, options);
  }

  /** Issues a token for watching one table. Only an API key or the host may call it. */
  issueSpectatorToken(
    request: Input<m.IssueSpectatorTokenRequest> & Pick<m.IssueSpectatorTokenRequest, "tableId">,
    options?: CallOptions,
  ): Promise<m.IssueSpectatorTokenResponse> {
    return this.call(routes.issueSpectatorToken, request, options);
  }

  /**
   * Issues an expiring token that acts as one player, and is safe in that player's
   * browser. Requires an API key.
   */
  issuePlayerToken(
    request: Input<m.IssuePlayerTokenRequest> & Pick<m.IssuePlayerTokenRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.IssuePlayerTokenResponse> {
    return this.call(routes.issuePlayerToken, request, options);
  }

  /**
   * Ends a player's tokens, and those of their seats. Their streams end within two
   * seconds. Tokens that are issued later work. Requires an API key. If it fails, call it
   * again.
   */
  revokePlayerTokens(
    request: Input<m.RevokePlayerTokensRequest> & Pick<m.RevokePlayerTokensRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.RevokePlayerTokensResponse> {
    return this.call(routes.revokePlayerTokens, request, options);
  }

  /**
   * Revokes a player's tokens, takes them out of lobbies, resigns their games, and removes
   * their id and name from every table, profile, rating and translation. The other
   * players keep their games. Requires an API key. If it fails, call it again.
   */
  erasePlayer(
    request: Input<m.ErasePlayerRequest> & Pick<m.ErasePlayerRequest, "playerId">,
    options?: CallOptions,
  ): Promise<m.ErasePlayerResponse> {
    return this.call(routes.erasePlayer, request, options);
  }

  /** Lists the languages that have bundled or published text. */
  listLanguages(
    request: Input<m.ListLanguagesRequest> = {},
    options?: CallOptions,
  ): Promise<m.ListLanguagesResponse> {
    return this.call(routes.listLanguages, request, options);
  }

  /**
   * Gives the text that is served for every string. Over REST the reply has an
   * ETag header, and If-None-Match is answered with 304.
   */
  getCatalogue(
    request: Input<m.GetCatalogueRequest> & Pick<m.GetCatalogueRequest, "language">,
    options?: CallOptions,
  ): Promise<m.GetCatalogueResponse> {
    return this.call(routes.getCatalogue, request, options);
  }

  /** Counts a language's strings by module and state, published or not. */
  getProgress(
    request: Input<m.GetProgressRequest> & Pick<m.GetProgressRequest, "language">,
    options?: CallOptions,
  ): Promise<m.GetProgressResponse> {
    return this.call(routes.getProgress, request, options);
  }

  /** Lists strings in the order of their keys, each with its latest translation. */
  listStrings(
    request: Input<m.ListStringsRequest> & Pick<m.ListStringsRequest, "language">,
    options?: CallOptions,
  ): Promise<m.ListStringsResponse> {
    return this.call(routes.listStrings, request, options);
  }

  /** Yields the strings of every page of {@link listStrings}. */
  iterStrings(
    request: Input<m.ListStringsRequest> & Pick<m.ListStringsRequest, "language">,
    options?: CallOptions,
  ): AsyncGenerator<m.SourceString, void> {
    return this.items("strings", routes.listStrings, request, options);
  }

  /**
   * Translates a string, to go live at the next publication. Submitting the
   * present text changes nothing, so a retry is safe.
   */
  submitTranslation(
    request: Input<m.SubmitTranslationRequest> & Pick<m.SubmitTranslationRequest, "language" | "key"> & { validateOnly?: false },
    options?: CallOptions,
  ): Promise<m.SubmitTranslationResponse>;
  /** With `validateOnly`, the reply lacks what only a real change gives. */
  submitTranslation(
    request: Input<m.SubmitTranslationRequest> & Pick<m.SubmitTranslationRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<Partial<m.SubmitTranslationResponse>>;
  submitTranslation(
    request: Input<m.SubmitTranslationRequest> & Pick<m.SubmitTranslationRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<Partial<m.SubmitTranslationResponse>> {
    return this.call(routes.submitTranslation, request, options);
  }

  /**
   * Empties a translation, so that the bundled text or another language is served from the
   * next publication on. It is a revision like any other, and the same lock applies.
   */
  deleteTranslation(
    request: Input<m.DeleteTranslationRequest> & Pick<m.DeleteTranslationRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<m.DeleteTranslationResponse> {
    return this.call(routes.deleteTranslation, request, options);
  }

  /** Lists the history of a translation, newest first. */
  listRevisions(
    request: Input<m.ListRevisionsRequest> & Pick<m.ListRevisionsRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<m.ListRevisionsResponse> {
    return this.call(routes.listRevisions, request, options);
  }

  /** Yields the revisions of every page of {@link listRevisions}. */
  iterRevisions(
    request: Input<m.ListRevisionsRequest> & Pick<m.ListRevisionsRequest, "language" | "key">,
    options?: CallOptions,
  ): AsyncGenerator<m.Revision, void> {
    return this.items("revisions", routes.listRevisions, request, options);
  }

  /** Leaves a comment on a string for a language's other translators. */
  addComment(
    request: Input<m.AddCommentRequest> & Pick<m.AddCommentRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<m.AddCommentResponse> {
    return this.call(routes.addComment, request, options);
  }

  /** Deletes a comment. A player token may delete only its own. A retry is safe. */
  deleteComment(
    request: Input<m.DeleteCommentRequest> & Pick<m.DeleteCommentRequest, "language" | "key" | "number">,
    options?: CallOptions,
  ): Promise<m.DeleteCommentResponse> {
    return this.call(routes.deleteComment, request, options);
  }

  /** Lists the comments on a string, newest first. */
  listComments(
    request: Input<m.ListCommentsRequest> & Pick<m.ListCommentsRequest, "language" | "key">,
    options?: CallOptions,
  ): Promise<m.ListCommentsResponse> {
    return this.call(routes.listComments, request, options);
  }

  /** Yields the comments of every page of {@link listComments}. */
  iterComments(
    request: Input<m.ListCommentsRequest> & Pick<m.ListCommentsRequest, "language" | "key">,
    options?: CallOptions,
  ): AsyncGenerator<m.Comment, void> {
    return this.items("comments", routes.listComments, request, options);
  }

  /** Returns a translator's count of validated translations, and the rewards for it. */
  getTranslator(
    request: Input<m.GetTranslatorRequest> & Pick<m.GetTranslatorRequest, "translatorId">,
    options?: CallOptions,
  ): Promise<m.GetTranslatorResponse> {
    return this.call(routes.getTranslator, request, options);
  }

  /**
   * Erases a translator's count, and takes their id off their translations and
   * comments, whose texts stay. If it fails, call it again.
   */
  eraseTranslator(
    request: Input<m.EraseTranslatorRequest> & Pick<m.EraseTranslatorRequest, "translatorId">,
    options?: CallOptions,
  ): Promise<m.EraseTranslatorResponse> {
    return this.call(routes.eraseTranslator, request, options);
  }

  /**
   * Sets all of a frontend's own strings, at once. One that is left out is no
   * longer listed or served, but keeps its translations in case it comes back.
   */
  registerStrings(
    request: Input<m.RegisterStringsRequest> & Pick<m.RegisterStringsRequest, "frontend">,
    options?: CallOptions,
  ): Promise<m.RegisterStringsResponse> {
    return this.call(routes.registerStrings, request, options);
  }

  /**
   * Publishes every change now, without waiting for the night. Other replicas
   * follow within about a second.
   */
  publishTranslations(
    request: Input<m.PublishTranslationsRequest> = {},
    options?: CallOptions,
  ): Promise<m.PublishTranslationsResponse> {
    return this.call(routes.publishTranslations, request, options);
  }

  /**
   * Makes a pack of a spreadsheet of questions, or of a pack file and the files that it
   * names. If they have a fault the call is INVALID_ARGUMENT, unless it is `validate_only`.
   */
  createPack(
    request: Input<m.CreatePackRequest> & Pick<m.CreatePackRequest, "game"> & { validateOnly?: false },
    options?: CallOptions,
  ): Promise<m.CreatePackResponse>;
  /** With `validateOnly`, the reply lacks what only a real change gives. */
  createPack(
    request: Input<m.CreatePackRequest> & Pick<m.CreatePackRequest, "game">,
    options?: CallOptions,
  ): Promise<Partial<m.CreatePackResponse>>;
  createPack(
    request: Input<m.CreatePackRequest> & Pick<m.CreatePackRequest, "game">,
    options?: CallOptions,
  ): Promise<Partial<m.CreatePackResponse>> {
    return this.call(routes.createPack, request, options);
  }

  /**
   * Lists the uploaded packs that the caller may play with, in the order of their ids.
   * GetGame lists those that are installed on the server.
   */
  listPacks(
    request: Input<m.ListPacksRequest> & Pick<m.ListPacksRequest, "game">,
    options?: CallOptions,
  ): Promise<m.ListPacksResponse> {
    return this.call(routes.listPacks, request, options);
  }

  /** Yields the packs of every page of {@link listPacks}. */
  iterPacks(
    request: Input<m.ListPacksRequest> & Pick<m.ListPacksRequest, "game">,
    options?: CallOptions,
  ): AsyncGenerator<m.PackSummary, void> {
    return this.items("packs", routes.listPacks, request, options);
  }

  /** Deletes an uploaded pack. Its tables go on, each with its own copy. */
  deletePack(
    request: Input<m.DeletePackRequest> & Pick<m.DeletePackRequest, "game" | "id">,
    options?: CallOptions,
  ): Promise<m.DeletePackResponse> {
    return this.call(routes.deletePack, request, options);
  }
}
