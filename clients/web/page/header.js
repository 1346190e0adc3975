// The bar across the top of every screen.

import { linkTo } from "./router.js";
import { menu } from "./controls.js";
import { h } from "./dom.js";
import { identity } from "./identity.js";
import { chooseLanguage } from "./language.js";
import { languages, t } from "./i18n.js";

export function header(reopen) {
  const choose = (tag) => {
    languages.current = tag;
    chooseLanguage(tag);
    reopen();
  };
  const choices = languages.offered.map(({ tag, name }) => [tag, name]);
  return h(
    "header.top",
    {},
    h("a.brand", { href: linkTo({}) }, h("img", { src: "web/icon.svg", alt: "" }), "Rulekeeper"),
    h(
      "nav",
      {},
      h("a", { href: linkTo({}) }, t("page.play")),
      h("a", { href: linkTo({ translate: "" }) }, t("page.translate")),
    ),
    h("bdi.who", {}, identity.player),
    menu(choices, languages.current, choose, { "aria-label": t("page.language") }),
  );
}
