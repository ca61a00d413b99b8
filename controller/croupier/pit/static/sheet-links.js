// Buttons that save a CSV.

import { el, put } from "/web/dom.js";
import { language, say, t } from "/web/language.js";
import { dataPath, request, save } from "./asking.js";

/** @param {Record<string, string>} sheets  their labels  @param {object} query  @param {Element} problem  @param {string} [suffix]  of a file's name */
export function sheetLinks(sheets, query, problem, suffix = "") {
  const link = (/** @type {string[]} */ [id, label]) => {
    const path = () => dataPath(`${id}.csv`, { ...query, lang: language() }); // a search changes the query
    // Fetched here, since a refusal that the browser followed would replace the page.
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
