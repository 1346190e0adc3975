// Turns versions and updates into the log's entries, each with its events and its mover.

export function entryOf({ events, move }) {
  return { events, mover: move?.seat ?? 0 };
}

/**
 * An update of several versions gets an entry for each move. It names only the last mover, so an
 * earlier one is taken to be the first seat that the move's events concern.
 */
export function entriesOf(update, previousVersion) {
  const { table, events, move } = update;
  if (table.version === previousVersion + 1) return [entryOf(update)];

  const groups = [];
  for (const event of events) {
    if (groups.at(-1)?.[0].moveIndex === event.moveIndex) groups.at(-1).push(event);
    else groups.push([event]);
  }
  const isOfLastMove = move && events.at(-1)?.moveIndex >= table.moveCount - 1;
  const last = entryOf({ events: isOfLastMove ? groups.pop() : [], move });
  const moverOf = (group) =>
    group[0].moveIndex < table.moveCount ? (group.find(({ seat }) => seat)?.seat ?? 0) : 0;
  return [...groups.map((group) => ({ events: group, mover: moverOf(group) })), last];
}
