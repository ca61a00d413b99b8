// The buttons that save a report's sheets as CSV files.

import { el, put } from "/web/dom.js";
import { language, say, t } from "/web/language.js";
import { dataPath, request, save } from "./asking.js";

/**
 * @param {Record<string, string>} sheets  Each sheet's label, by its name.
 * @param {object} query
 * @param {Element} problem  A refusal is shown here.
 * @param {string} [suffix]  This ends each file's name.
 */
export function sheetLinks(sheets, query, problem, suffix = "") {
  const link = (/** @type {string[]} */ [id, label]) => {
    const path = () => dataPath(`${id}.csv`, { ...query, lang: language() }); // A search may change the query later.
    // The script fetches it, since a refusal that the browser followed would replace the page.
    const onclick = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const { file, text } = await request(path());
      put(problem, say(text));
      if (file) save(file, `${id}${suffix}.csv`);
    };
    return el("a", { class: "button", "data-sheet": id, href: path(), onclick }, label);
  };
  const links = el("div", { class: "line" }, Object.entries(sheets).map(link));
  return el("div", { class: "field exports" }, el("span", {}, t("Export as CSV")), links);
}
