// Every decision other than where to send a worker.

import { button, floatingPanel, icon, primary } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { landPicture } from "./land.js";
import { goalText } from "./park.js";
import { advertising, DECKS, money, viewOf, word } from "./symbols.js";

/** @import { tenpenny as types } from "../../api/rulekeeper.js" */

/** @param {Session} session */
export function decisions(session) {
  /** @type {Set<string>} */
  const kept = new Set();
  let uncovered = !session.shared;
  const legal = () => [...(session.legalMoves.moves() ?? [])];

  /** @param {string} notation @param {Child} label @param {Props} [props] */
  function move(notation, label, props) {
    const caution = viewOf(session.table).decision.cautions[notation];
    const play = () =>
      (!caution || confirm(t("tenpenny.confirm", { caution }))) && session.play(notation);
    return button(label, play, { disabled: !legal().includes(notation), ...props });
  }

  /** @type {Record<string, (view: types.View, me: types.Player) => Child>} */
  const choices = {
    goals(_, me) {
      if (!uncovered) return primary(t("tenpenny.show_goals"), () => (uncovered = true));
      const cards = me.goals.map((held) =>
        button(
          goalText(session, held, me),
          () => kept.delete(held.goal.id) || kept.add(held.goal.id),
          {
            class: { goal: true },
            "aria-pressed": kept.has(held.goal.id),
          },
        ),
      );
      const chosen = legal().find((notation) => {
        const ids = notation.split(" ").slice(1);
        return ids.length === kept.size && ids.every((id) => kept.has(id));
      });
      return [
        cards,
        primary(t("tenpenny.keep"), () => chosen && session.play(chosen), { disabled: !chosen }),
      ];
    },

    property(view) {
      const boards = view.freeProperties;
      /** @param {types.Board} board @param {string} face */
      const title = (board, face) => t("tenpenny.face", { board: board.name, face });
      const facesB = boards.map((board) =>
        move(`property ${board.id} b`, [landPicture(view, board.faceB), title(board, "B")], {
          class: { property: true },
        }),
      );
      // Face A is the same on every board, so it is drawn once.
      const facesA = boards.map((board) => move(`property ${board.id} a`, title(board, "A")));
      const help = ["tree", "money_icon", "track_icon"].map((name) => session.rule(`help.${name}`));
      return [
        facesB,
        h("div.property", {}, landPicture(view, boards[0].faceA), facesA),
        h("small.wide", {}, help.join(" ")),
      ];
    },

    bonus({ decision }) {
      const prefix = `bonus ${word(decision.track)}`;
      return [
        move(`${prefix} back`, t("tenpenny.step_back")),
        move(`${prefix} vp`, t("tenpenny.take_vp")),
      ];
    },

    advertising(_, me) {
      const cards = (me.park?.tiles ?? [])
        .flatMap(({ attraction }) => attraction ?? [])
        .filter(advertising);
      const offers = cards.map((card) => {
        const text = h("span", {}, h("b", {}, card.name), h("small", {}, advertising(card)));
        return move(`advertise ${card.id}`, [icon(DECKS[word(card.deck)]), text], {
          class: { action: true },
        });
      });
      return [offers, move("done", t("tenpenny.done"), { class: { primary: true } })];
    },

    carousel({ builderSpaces: spaces, decision }) {
      const cards = spaces.map(({ deck, top }) => [
        icon(DECKS[word(deck)]),
        h("span.unseen", {}, top?.name),
      ]);
      return decision.carouselChoices.map(({ deck, prices }, index) => {
        const preview = prices.map(
          (price, card) => spaces[card].top && h("span", {}, cards[card], money(price)),
        );
        const label = [h("b", {}, spaces[index].name), h("span.prices", {}, preview)];
        return move(`carousel ${word(deck)}`, label, { class: { turning: true } });
      });
    },
  };

  return () => {
    const view = viewOf(session.table);
    const { prompt, phase } = view.decision;
    const offered = session.myTurn && choices[word(phase)]?.(view, view.players[session.seat - 1]);
    return (
      offered &&
      floatingPanel(
        prompt,
        { "aria-label": prompt, key: prompt, class: { decision: true } },
        h("div.row", {}, offered),
      )
    );
  };
}
