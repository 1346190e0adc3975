// A table in a list: who plays there, on what clock, and how it stands.

import { button } from "../page/controls.js";
import { h } from "../page/dom.js";
import { listOf, t } from "../page/i18n.js";
import { identity } from "../page/identity.js";
import { linkTo } from "../page/router.js";
import { formatTime } from "../page/times.js";
import { describeClock } from "../table/clocks.js";
import { emptySeats, isChallenged, join } from "../table/lobby/joining.js";
import { seatName } from "../table/names.js";
import { waitingFor } from "../table/status.js";
import { savedTable } from "../table/tokens.js";

const MAX_NAMES = 3;

/** Whether a table waits for this player. @param {Table} table */
export function isDue(table) {
  const toMove = table.phase === "PHASE_PLAYING" ? table.status.toMove : [];
  return isChallenged(table) || ownSeats(table).some((seat) => toMove.includes(seat));
}

/**
 * @param {Table} table @param {string} game
 * @param {import("../table/reputations.js").Reputations} reputations @param {boolean} isGone
 */
export function tableRow(table, game, reputations, isGone) {
  const own = ownSeats(table);
  const others = table.seats.filter(
    ({ seat, state, playerId }) =>
      !own.includes(seat) && (playerId || !/OPEN|INVITED|CLOSED/.test(state)),
  );
  const names = others.slice(0, MAX_NAMES).map(({ seat }) => seatName(table, seat));
  const rival = others.find(({ playerId }) => playerId)?.playerId;
  const isOurs = own.length > 0 || table.hostId === identity.player || savedTable(table.id).opened;
  const canJoin = table.phase === "PHASE_LOBBY" && (isChallenged(table) || !isOurs);
  const facts = [
    table.phase === "PHASE_ENDED" ? formatTime(table.createTime) : describeClock(table.clock),
    table.rated && t("table.rated"),
  ];
  return h(
    "li",
    { key: table.id, class: { gone: isGone } },
    h(
      "div",
      {},
      h(
        "a",
        { href: linkTo({ table: table.id }) },
        names.length
          ? t("home.with", { game, names: listOf(names) + (others.length > MAX_NAMES ? " …" : "") })
          : game,
      ),
      h(
        "small",
        {},
        facts.filter(Boolean).join(" · "),
        rival && table.phase !== "PHASE_ENDED" && [" · ", reputations.summary(rival)],
      ),
      h(
        "span.tag",
        { class: { due: !isGone && isDue(table) } },
        isGone ? t("home.gone") : standing(table, own),
      ),
    ),
    canJoin &&
      button(isChallenged(table) ? t("lobby.accept") : t("lobby.join"), () => join(table.id), {
        disabled: isGone,
      }),
  );
}

/** @param {Table} table */
function ownSeats(table) {
  const named = table.seats.filter(({ playerId }) => playerId && playerId === identity.player);
  return [...named.map(({ seat }) => seat), ...savedTable(table.id).seats];
}

/** @param {Table} table @param {number[]} own */
function standing(table, own) {
  if (isChallenged(table)) return t("home.challenged");
  if (table.phase === "PHASE_LOBBY") return t("lobby.open_seats", { count: emptySeats(table) });
  if (table.phase === "PHASE_PLAYING")
    return isDue(table) ? t("table.your_turn") : waitingFor(table);
  const winners = table.status?.winners ?? [];
  if (!winners.length) return t("result.no_winner");
  if (winners.length > MAX_NAMES) return t("result.team_won");
  return own.length === 1 && winners.includes(own[0])
    ? t("home.you_won")
    : t("result.won", { names: listOf(winners.map((seat) => seatName(table, seat))) });
}
