// Every seat of an Injawara table watches it, and all vote at once.

const { randomUUID } = require("node:crypto");
const { setTimeout: sleep } = require("node:timers/promises");
const { createTable, getTable } = require("../backend");
const { OK, tally } = require("../outcomes");

const VOTED = "injawara.event.voted";
const DECIDED = "injawara.event.decided";
// An event's parameters follow its key, in JSON and in Protocol Buffers alike.
const SEAT_PARAMETER = /seat\D{2,3}(\d+)/;
const PARAMETERS_BYTES = 200;

/** Searches its updates for events, since parsing them would cost more than sending them does. */
class Watcher {
  bytes = 0;
  voters = [];

  constructor() {
    this.snapshot = new Promise((resolve) => {
      this.onSnapshot = resolve;
    });
    this.decided = new Promise((resolve) => {
      this.onDecided = resolve;
    });
  }

  read(message) {
    this.onSnapshot();
    this.bytes += message.length;
    for (let at = message.indexOf(VOTED); at >= 0; at = message.indexOf(VOTED, at + 1)) {
      const parameters = message.toString("latin1", at, at + PARAMETERS_BYTES);
      this.voters.push(Number(SEAT_PARAMETER.exec(parameters)[1]));
    }
    if (message.includes(DECIDED)) this.onDecided();
  }
}

let players;

/** The clocks run meanwhile. Resolves to the seconds that it took. */
async function seat({ transport, server, table, coalesce }) {
  const { connect } = require(`../transports/${transport}`);
  const seats = await createTable(server, table);
  const started = performance.now();
  async function seatOne(seat) {
    const watcher = new Watcher();
    const connection = await connect(server, { ...seat, coalesce }, (data) => watcher.read(data));
    await watcher.snapshot;
    return { ...seat, watcher, connection };
  }
  players = await Promise.all(seats.map(seatOne));
  return (performance.now() - started) / 1000;
}

/** A refused vote is not sent again. A time is null if that did not happen within the timeout. */
async function vote({ notation, timeoutSeconds }) {
  for (const { watcher } of players) watcher.bytes = 0;
  const started = performance.now();
  const timeout = sleep(timeoutSeconds * 1000, null);
  const secondsUntil = (promises) =>
    Promise.race([Promise.all(promises).then(() => (performance.now() - started) / 1000), timeout]);

  const outcomes = players.map(() => "unanswered");
  const votes = players.map(async ({ connection, etag }, index) => {
    outcomes[index] = await connection.play({ move: { notation }, etag, requestId: randomUUID() });
  });
  const decisions = players.map(({ watcher }) => watcher.decided);
  const [answered, seen] = await Promise.all([secondsUntil(votes), secondsUntil(decisions)]);
  const errors = outcomes.filter((outcome) => outcome !== OK);
  return { closed: errors.length ? null : answered, seen, errors: tally(errors) };
}

async function leave({ server }) {
  const { seats } = await getTable(server, players[0].tableId);
  for (const { connection } of players) connection.close();
  const hasEachVoteOnce = ({ watcher: { voters } }) =>
    voters.length === players.length && new Set(voters).size === players.length;
  return {
    bytes: players.reduce((sum, { watcher }) => sum + watcher.bytes, 0) / players.length,
    late: seats.filter((seat) => seat.late).length,
    complete: players.filter(hasEachVoteOnce).length,
  };
}

module.exports = { seat, vote, leave };
