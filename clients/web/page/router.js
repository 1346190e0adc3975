// Routes by the URL's fragment. Browsers send that to no server, so it may carry a token.

export function currentRoute() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const seats = (fragment.get("seat") ?? "").split(",").map(Number);
  return {
    game: fragment.get("game"),
    table: fragment.get("table"),
    seats: seats.filter((seat) => Number.isInteger(seat) && seat > 0),
    plain: fragment.get("board") === "plain",
    translate: fragment.get("translate"),
    player: fragment.get("player"),
    token: fragment.get("token")?.match(/^[\w-]+/)?.[0],
  };
}

export function linkTo(fields) {
  const link = new URL(location.pathname, location.origin);
  link.hash = new URLSearchParams(fields).toString().replaceAll("%2C", ",") || "#";
  return link.href;
}

export function navigate(fields) {
  location.assign(linkTo(fields));
}

/** Edits the route without navigating or adding to the history. A null field is dropped. */
export function replaceRoute(fields) {
  const fragment = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const kept = Object.entries({ ...fragment, ...fields }).filter(([, value]) => value !== null);
  history.replaceState(null, "", linkTo(kept));
}
