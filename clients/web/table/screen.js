// A table: the game's board, with the players and the log beside it.

import { isFinal } from "../api/client.js";
import { RulekeeperError } from "../api/rulekeeper.js";
import { gamePage } from "../boards/choice.js";
import { button, icon, panel } from "../page/controls.js";
import { h, redraw } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { explain, report } from "../page/notices.js";
import { linkTo, reopen } from "../page/router.js";
import { rulebook, rulesButton } from "../page/rules.js";
import { setTitle } from "../page/title.js";
import { actions, undoRequest } from "./actions.js";
import { clock, keepTicking } from "./clocks.js";
import { invitationPanel, spectatorLink } from "./lobby/invitations.js";
import { lobby } from "./lobby/panel.js";
import { eventLog } from "./log.js";
import { news } from "./news.js";
import { playerList } from "./players.js";
import { Rematch } from "./ending/rematch.js";
import { onReplayKey, replayControls } from "./ending/replay.js";
import { result } from "./ending/result.js";
import { TableSession } from "./session.js";
import { refusalText, statusLine } from "./status.js";
import { saveLinkToken } from "./tokens.js";

const RETRY_MS = 3000;

/**
 * @param {import("../page/router.js").Route} route @param {AbortSignal} signal
 * @returns {PageScreen}
 */
export function tableScreen(route, signal) {
  /** @type {PageScreen} */
  let shown = { draw: () => h("p.loading", { role: "status" }, t("page.loading")) };
  openSession(route.table, signal)
    .then(
      (session) => (shown = openTable(session, gamePage(session.latest.game, route.plain), signal)),
      (error) => {
        if (!(error instanceof RulekeeperError)) return report(error);
        if (!isFinal(error)) setTimeout(() => signal.aborted || reopen(), RETRY_MS);
        const reason = error.reason === "NO_CREDENTIAL" ? t("table.link_needed") : explain(error);
        shown = { draw: () => [h("h1", {}, t("table.cannot_open")), deadEnd(reason)] };
      },
    )
    .then(redraw);
  return { draw: () => shown.draw(), onKey: (event) => shown.onKey?.(event) };
}

/** A link that is refused still opens the table for whoever has another way in. @param {string} tableId @param {AbortSignal} signal */
async function openSession(tableId, signal) {
  const refusal = await saveLinkToken();
  const session = await TableSession.open(tableId, signal).catch((error) => {
    throw (isFinal(error) && refusal) || error;
  });
  if (refusal && !session.seat) report(refusal);
  return session;
}

/** @param {Session} session @param {GamePage} page @param {AbortSignal} signal @returns {PageScreen} */
function openTable(session, page, signal) {
  const [players, seating, invitation] = [playerList, lobby, invitationPanel].map((each) =>
    each(session),
  );
  const [rules, rematch] = [rulesButton(), new Rematch(session, signal)];
  /** @type {{ decision: number, shown: Board } | null} */
  let board = null;
  let wasLobby = false;
  let isAsideShown = false;
  let seenPhase = session.latest.phase;
  keepTicking(session, signal);
  document.addEventListener("visibilitychange", redraw, { signal });

  function showTitle() {
    const { phase } = session.latest;
    if (!document.hidden) seenPhase = phase;
    const change = phase === "PHASE_ENDED" ? t("table.over") : t("table.started");
    const due =
      (session.myTurn && t("table.your_turn")) || (rematch.isOffered && t("result.rematch"));
    setTitle(session.guide.game.name, due || (phase === seenPhase ? undefined : change));
  }

  const beforeTheStart = () =>
    h(
      "div.columns.lobby",
      {},
      h("div.stack", {}, invitation(), seating()),
      session.guide.howToPlay.length > 0 && panel(t("rules.title"), rulebook(session, page)),
    );

  /** A narrow window shows either the board, or the players and the log. @param {boolean} shown */
  function showAside(shown) {
    isAsideShown = shown;
    scrollTo(0, 0);
    redraw();
  }

  const asideButton = () =>
    button(icon("👥"), () => showAside(!isAsideShown), {
      class: { "aside-button": true },
      "aria-label": t("table.players_and_log"),
      "aria-pressed": isAsideShown,
    });

  function game() {
    if (session.table.view && board?.decision !== session.decision)
      board = { decision: session.decision, shown: page.board(session) };
    return [
      session.latest.phase === "PHASE_ENDED" &&
        h(
          "div.ending",
          {},
          rematch.offer(),
          result(session, rematch.buttons()),
          replayControls(session),
        ),
      h("div.play", {}, session.refusal && deadEnd(refusalText(session)), board?.shown.draw()),
      h(
        "aside",
        {},
        panel(t("table.players"), actions(session), players(), spectatorLink(session)),
        eventLog(session, () => showAside(false)),
      ),
    ];
  }

  function draw() {
    const { latest, table, guide, seat } = session;
    const isLobby = latest.phase === "PHASE_LOBBY";
    if (wasLobby && !isLobby) scrollTo(0, 0);
    wasLobby = isLobby;
    showTitle();
    return h(
      "div.table",
      {
        "data-moves": table.moveCount,
        "aria-busy": session.busy || session.isOvertaken,
        class: { [`game-${table.game}`]: true, "aside-shown": isAsideShown },
      },
      h(
        "div.heading",
        {},
        h("h1", {}, guide.game.name),
        rules(session, page),
        statusLine(session),
        seat > 0 && clock(latest, latest.seats[seat - 1]),
        !isLobby && [news(session), asideButton()],
      ),
      undoRequest(session),
      isLobby ? (session.refusal ? deadEnd(refusalText(session)) : beforeTheStart()) : game(),
    );
  }

  return {
    draw,
    onKey(event) {
      onReplayKey(session, event);
      board?.shown.onKey?.(event);
    },
  };
}

/** @param {string} reason */
function deadEnd(reason) {
  const home = h("a", { href: linkTo({}) }, t("table.home"));
  return h("div.panel.dead-end", { role: "alert" }, h("p", {}, reason), home);
}
