// A keyboard on the screen, for a table that has none. It types into the field that was last in focus.

import { el, put } from "/web/dom.js";
import { pgettext, t } from "/web/language.js";

const SIGNS = ["àâçêëîïôûù", "!@#$%^&*()", "-_=+/\\:;'\"", "?,<>[]{}~|`"];
const letters = () => ["1234567890", ...pgettext("keyboard rows", "qwertyuiop asdfghjkl- zxcvbnm._éè").split(" ")];

export function screenKeyboard(fields) {
  const node = el("div", {
    class: "keyboard",
    onpointerdown: (event) => event.preventDefault(),
    onmousedown: (event) => event.preventDefault(),
  });
  let [field, shifted, signs] = [fields[0], false, false];
  for (const each of fields) each.addEventListener("focus", () => (field = each));

  const edit = (change) => () => {
    field.value = change(field.value).slice(0, field.maxLength);
    field.dispatchEvent(new Event("input"));
    shifted = false;
    draw();
  };
  const toggle = (change) => () => {
    change();
    draw();
  };
  const key = (label, onclick, more) =>
    el("button", { type: "button", tabindex: -1, "data-repeats": true, onclick, ...more }, label);
  const editKey = (label, change, more) => key(label, edit(change), more);
  const toggleKey = (label, change, more) => key(label, toggle(change), more);

  function draw() {
    const letterKey = (letter) => editKey(letter, (text) => text + letter, { "data-letter": letter });
    const rows = (signs ? SIGNS : letters()).map((row) => [...(shifted ? row.toUpperCase() : row)].map(letterKey));
    rows[0].push(editKey("⌫", (text) => text.slice(0, -1), { "aria-label": t("Erase") }));
    rows[1].push(toggleKey(signs ? "abc" : "#!?", () => (signs = !signs)));
    rows[2].push(
      toggleKey("⇧", () => (shifted = !shifted), { "aria-pressed": String(shifted), "aria-label": t("Capital") }),
    );
    rows[3].push(editKey("␣", (text) => `${text} `, { "aria-label": t("Space") }));
    put(
      node,
      rows.map((row) => el("div", {}, row)),
    );
  }

  draw();
  return node;
}
