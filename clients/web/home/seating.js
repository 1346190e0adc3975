// Who is to take each seat of a new table.

import { checkbox, field, menu, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { identity } from "../page/identity.js";
import { guestName, keepGuestName } from "../table/lobby/joining.js";
import { botName, seatDisc } from "../table/names.js";

/** @import { Input, SeatAssignment } from "../api/rulekeeper.js" */

const MAX_LISTED = 6;
const CLASS_SIZE = 30;
/** The kinds of seat whose player has yet to come. */
const AWAITED = ["friend", "challenge", "open"];

export class Seating {
  /** Whether the host takes no seat, as a teacher does. */
  hostsOnly = false;
  #guide;
  #count;
  /** Each `kind` is "here", "friend", "challenge", "open" or the name of a bot. */
  #seats;

  /** @param {Guide} guide */
  constructor(guide) {
    const { minPlayers, maxPlayers, cooperative } = guide.game;
    this.#guide = guide;
    this.#count = minPlayers;
    this.#seats = Array.from({ length: maxPlayers }, (_, index) =>
      index
        ? { kind: cooperative ? "friend" : "greedy", name: "" }
        : { kind: "here", name: guestName() },
    );
  }

  /** Whether every seat will be a named player's. */
  get canBeRated() {
    const named = (/** @type {string} */ kind, /** @type {number} */ index) =>
      AWAITED.includes(kind) || this.#isOwn(index);
    return Boolean(identity.player) && !this.#guide.game.cooperative && this.#kinds.every(named);
  }

  /** Whether the table will wait for anybody. */
  get waits() {
    return this.#kinds.some((kind) => AWAITED.includes(kind));
  }

  /** The first seat at this screen is the player's own. @returns {Input<SeatAssignment>[]} */
  assignments() {
    if (!identity.player && this.#kinds[0] === "here") keepGuestName(this.#seats[0].name);
    return this.#kinds.map((kind, index) => {
      const name = this.#seats[index].name.trim();
      if (kind === "open") return {};
      if (kind === "friend") return { invited: true };
      if (kind === "challenge") return { invited: true, playerId: name };
      if (kind !== "here") return { bot: kind };
      return this.#isOwn(index)
        ? { playerId: identity.player }
        : { guest: true, displayName: name || guest(index) };
    });
  }

  countField() {
    const { minPlayers, maxPlayers } = this.#guide.game;
    const counts = Array.from(
      { length: maxPlayers - minPlayers + 1 },
      (_, index) => minPlayers + index,
    );
    const label = this.hostsOnly ? t("setup.most_players") : t("setup.players");
    const choose = (/** @type {string} */ count) => (this.#count = Number(count));
    return field(
      label,
      menu(
        counts.map((count) => [count, count]),
        this.#count,
        choose,
      ),
    );
  }

  /** @param {(hostsOnly: boolean) => void} onChange */
  teacherBox(onChange) {
    const { cooperative, maxPlayers } = this.#guide.game;
    const set = (/** @type {boolean} */ checked) => {
      this.hostsOnly = checked;
      this.#count = checked ? Math.min(CLASS_SIZE, maxPlayers) : this.#guide.game.minPlayers;
      onChange(checked);
    };
    return cooperative && checkbox(t("setup.teach"), this.hostsOnly, set);
  }

  draw() {
    if (this.hostsOnly || this.#count > MAX_LISTED) return h("small", {}, t("setup.class_help"));
    return h(
      "div.stack.seats",
      {},
      this.#kinds.map((_, index) => this.#row(index)),
    );
  }

  get #kinds() {
    return this.#seats.slice(0, this.#count).map(({ kind }, index) => {
      if (this.hostsOnly) return "friend";
      return this.#count > MAX_LISTED ? (index ? "friend" : "here") : kind;
    });
  }

  /** @param {number} index */
  #isOwn(index) {
    return Boolean(identity.player) && index === this.#kinds.indexOf("here");
  }

  /** @param {number} index */
  #row(index) {
    const seat = this.#seats[index];
    /** @type {[string, string][]} */
    const choices = [
      ["here", t("setup.here")],
      ["friend", t("setup.friend")],
    ];
    if (identity.player)
      choices.push(["challenge", t("setup.challenge")], ["open", t("setup.open")]);
    for (const { name } of this.#guide.bots) choices.push([name, botName(name)]);
    const isChallenge = seat.kind === "challenge";
    const props = {
      "aria-label": t("setup.name_of", { seat: index + 1 }),
      placeholder: isChallenge ? t("account.name") : guest(index),
      required: isChallenge,
      maxlength: 128,
    };
    return h(
      "div.seat-choice",
      {},
      seatDisc(index + 1),
      menu(choices, seat.kind, (kind) => (seat.kind = kind), {
        "aria-label": t("table.seat", { seat: index + 1 }),
      }),
      (isChallenge || (seat.kind === "here" && !this.#isOwn(index))) &&
        textBox(seat.name, (text) => (seat.name = text), props),
    );
  }
}

/** @param {number} index */
function guest(index) {
  return t("setup.guest", { number: index + 1 });
}
