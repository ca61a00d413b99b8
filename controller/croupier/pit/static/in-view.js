// On a small screen, what a tap leads to may lie beyond the edge. This brings it into view.

const NEAREST = /** @type {const} */ ({ block: "nearest" });

/** @param {Element | null} node */
function reveal(node) {
  const tall = node && node.getBoundingClientRect().height > innerHeight / 2;
  node?.scrollIntoView(tall && node.getBoundingClientRect().bottom > innerHeight ? { block: "start" } : NEAREST);
}

/** Scrolls to a form that opens in the panel, and to the notice that one was recorded. @param {Element} panel */
export function followForms(panel) {
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (!(target instanceof Element) || !addedNodes.length) continue;
      if (target.matches(".done")) reveal(target);
      const form = [...addedNodes].find((node) => node instanceof HTMLFormElement);
      if (form && target.matches(".remedies")) reveal(form);
    }
  }).observe(panel, { childList: true, subtree: true });
}

/** Scrolls to the cards when a step is tapped in a replay's list. @param {Element} replay */
export function followSteps(replay) {
  replay.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("#replay > .log")) revealCards(replay);
  });
}

/** @param {Element} replay */
export const revealCards = (replay) => reveal(replay.querySelector(".cloth"));
