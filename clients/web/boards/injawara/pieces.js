// How resources and challenges are shown and spelled.

import { sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";

export const RESOURCES = {
  economic: "💰",
  professionals: "👷",
  materials: "🧱",
  politics: "🏛️",
  justice: "⚖️",
  education: "🎓",
};

export const resourceOf = (view, id) =>
  view.resources.find((each) => each.id === id || each.resource === id);
export const regionName = (view, id) => view.regions.find((each) => each.id === id).name;
export const mdgName = (view, mdg) => view.markers[mdg - 1].name;

export function spell(view, { region, mdg, resource }) {
  return `${region} ${mdg} ${resourceOf(view, resource).id}`;
}

export function describeChallenge(view, { region, mdg, resource }) {
  const params = {
    region: regionName(view, region),
    mdg: mdgName(view, mdg),
    resource: resourceOf(view, resource).name,
  };
  return t("injawara.challenge", params);
}

export function mdgBadge(mdg) {
  return h(`span.mdg.mdg-${mdg}`, { "aria-hidden": true }, mdg);
}

export function challengeFace(view, { mdg, resource }) {
  const { id, name } = resourceOf(view, resource);
  return [mdgBadge(mdg), sign(RESOURCES[id], name)];
}

/** A move in words, so that a vote can be read without knowing the notation. */
export function describeMove(view, notation) {
  const [verb, ...words] = notation.split(" ");
  const challenge = ([region, mdg, resource]) => describeChallenge(view, { region, mdg, resource });
  const name = (id) => resourceOf(view, id).name;
  const relocation = ([id, region]) =>
    t("injawara.move", { resource: name(id), region: regionName(view, region) });
  if (verb === "solve") return t("injawara.solve", { challenge: challenge(words) });
  if (verb === "move") return relocation(words);
  if (verb === "stop") return t("injawara.stop");
  if (verb === "decline") return t("injawara.decline");
  if (verb === "answer")
    return `${words[0]}) ${view.question.options.find(({ letter }) => letter === words[0]).text}`;

  const [power, ...on] = words;
  const effects = {
    economic: () => on.map(name).join(" ⇄ "),
    professionals: () => relocation(on),
    materials: () => mdgName(view, on[0]),
    politics: () => mdgName(view, on[0]),
    justice: () => challenge(on),
    education: () => t("injawara.second_question"),
  };
  return t("injawara.power", { power: name(power), effect: effects[power]() });
}
