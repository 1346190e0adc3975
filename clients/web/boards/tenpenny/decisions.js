// Every decision other than where to send a worker.

import { button, icon, primary } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { landPicture } from "./land.js";
import { goalText } from "./park.js";
import { DECKS, word } from "./symbols.js";

export function decisions(session) {
  const kept = new Set();
  let uncovered = !session.shared;
  const legal = (notation) => session.legalMoves.moves()?.has(notation) ?? false;
  const move = (notation, label, props) =>
    button(label, () => session.play(notation), { disabled: !legal(notation), ...props });

  const choices = {
    goals(_, me) {
      if (!uncovered) return primary(t("tenpenny.show_goals"), () => (uncovered = true));
      const toggle = (id) => kept.delete(id) || kept.add(id);
      const card = (held) =>
        button(goalText(held), () => toggle(held.goal.id), {
          class: { goal: true },
          "aria-pressed": kept.has(held.goal.id),
        });
      const names = (notation) => notation.split(" ").slice(1);
      const chosen = [...(session.legalMoves.moves() ?? [])].find(
        (notation) =>
          names(notation).length === kept.size && names(notation).every((id) => kept.has(id)),
      );
      return [
        me.goals.map(card),
        primary(t("tenpenny.keep"), () => session.play(chosen), { disabled: !chosen }),
      ];
    },

    property(view) {
      const title = (board, face) => t("tenpenny.face", { board: board.name, face });
      const boards = view.freeProperties;
      const faceA = (board) => move(`property ${board.id} a`, title(board, "A"));
      const faceB = (board) =>
        move(`property ${board.id} b`, [landPicture(view, board.faceB), title(board, "B")], {
          class: { property: true },
        });
      // Face A is the same on every board, so it is drawn once.
      return [
        boards.map(faceB),
        h("div.property", {}, landPicture(view, boards[0].faceA), boards.map(faceA)),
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
      const cards = me.park.tiles
        .map(({ attraction }) => attraction)
        .filter((card) => card?.advertisingVp);
      const offer = ({ id, name, deck, advertisingCost: price, advertisingVp: vp }) =>
        move(
          `advertise ${id}`,
          [
            icon(DECKS[word(deck)]),
            h(
              "span",
              {},
              h("b", {}, name),
              h("small", {}, t("tenpenny.advertising", { price, vp })),
            ),
          ],
          { class: { action: true } },
        );
      return [cards.map(offer), move("done", t("tenpenny.done"), { class: { primary: true } })];
    },

    carousel(view) {
      return view.builderSpaces.map(({ deck, name }) =>
        move(`carousel ${word(deck)}`, [icon(DECKS[word(deck)]), name]),
      );
    },
  };

  return (me) => {
    const { view } = session.table;
    const offered = session.myTurn && choices[word(view.decision.phase)]?.(view, me);
    const { prompt } = view.decision;
    return (
      offered &&
      h(
        "section.panel.decision",
        { "aria-label": prompt, key: prompt, reveal: true },
        h("h2", {}, prompt),
        h("div.row", {}, offered),
      )
    );
  };
}
