// The row of buttons. Each key has its own place, and a place is empty while its action is not allowed.

import { el, fit, redraw } from "/web/dom.js";
import { t } from "/web/language.js";
import { keyButton } from "./keys.js";
import { openMenu } from "./menu.js";
import { openDiscard, openKeyCard } from "./picker.js";
import { openSignOn, openSupervisor } from "./staff.js";
import { send, table } from "./table.js";

const PLACES = ["0", "-", "/", "*", "+", "Enter"];

function nextMeans({ phase }) {
  const meanings = {
    insurance: t("close insurance", "fermer l’assurance"),
    paying: t("end the round", "finir le coup"),
  };
  return meanings[phase] ?? t("stand", "reste");
}

/** By key: the action's name, its label, what it does, and a word more. The first that is allowed has the key. */
function offers(state) {
  const { seat, code } = state.prompt;
  const may = (action) => state.actions.includes(action);
  const plain = (action, label, more) => may(action) && [action, label, () => send({ do: action }), more];
  const at = state.seats[seat - 1];
  const whose = t(`seat ${seat}`, `place ${seat}`);
  const deciding = code === "decide" && at?.actions.includes("fold");
  const shoeIsDown = state.devices.some(({ device, up }) => device === "shoe" && up === false);
  const keyCard = may("key_card") &&
    (state.hold || shoeIsDown) && ["key_card", t("Key the card", "Saisir la carte"), openKeyCard];
  const supervisor = ["supervisor", t("Supervisor", "Superviseur"), () => openSupervisor()];
  return {
    "-": plain("back", t("Back", "Retour")),
    "/":
      plain("split", t("Split", "Séparer")) ||
      (deciding && ["fold", t("Fold", "Passe"), () => send({ do: "fold", seat }), whose]) ||
      (state.hold && supervisor),
    "*":
      plain("double", t("Double", "Doubler")) ||
      (deciding &&
        at.can_bet.includes("raise") && [
          "raise",
          t("Raise", "Relance"),
          () => send({ do: "bet", seat, spot: "raise" }),
          whose,
        ]) ||
      (state.hold && keyCard),
    "+":
      plain("resume", t("Resume", "Reprendre")) ||
      plain("reveal", t("Reveal", "Dévoiler")) ||
      (code === "discard" && ["discard", t("Discard", "Écart"), () => openDiscard(seat), whose]) ||
      (code === "shuffle" && plain("new_shoe", t("New shoe", "Nouveau sabot"))) ||
      (code === "check" && ["end_check", t("End the check", "Terminer"), () => openSupervisor("end_check")]) ||
      (!state.hold && keyCard),
    Enter: plain("next", t("Next", "Suivant"), nextMeans(state)),
  };
}

export function drawBar(node) {
  const { state, me } = table;
  const found = me.may_send ? offers(state) : { "+": ["sign_on", t("Sign on", "Prise de table"), openSignOn] };
  found[0] = ["more", t("More", "Plus"), openMenu];
  if (!node.children.length) node.append(...PLACES.map(() => el("div")));
  PLACES.forEach((key, index) => {
    const [action, label, onclick, more] = found[key] || [];
    const changed = redraw(node.children[index], [action, more], () => {
      if (key === "Enter" && !action)
        return keyButton(key, t("Next", "Suivant"), null, { "data-do": "next", disabled: true });
      const attributes = { "data-do": action, class: (key === "Enter" || key === "+") && "primary" };
      return action && keyButton(key, [label, more && el("small", {}, more)], onclick, attributes);
    });
    const words = changed && node.children[index].querySelector("span");
    if (words) fit(words);
  });
}
