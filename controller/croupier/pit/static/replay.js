// A past round, event by event.

import { el, put } from "/web/dom.js";
import { signedAmount } from "/web/adjustment.js";
import { bettorsOf, OWN, placeName } from "/web/bettors.js";
import { pgettext, say, t } from "/web/language.js";
import { Dispute } from "./dispute.js";
import { cloth } from "./cloth.js";
import { pastFelt } from "./past-felt.js";
import { adjustedByHand, layoutAt } from "./story.js";
import { clock, day, moment, roundName, simulatedName } from "./words.js";

const STEP_MS = 700;
const NOTABLE = /^(alarm_raised|ruling|dealer_int|payout_rev|read_diff|payment_checked wrong|round_(void|corr|rev|adj))/;

/** What each bettor, and so the house, has won or lost so far. What the cage pays is not in the house's figure. */
function totals({ hands }, adjusted, limits, spec) {
  const moved = [...hands.flatMap((hand) => hand.payouts), ...adjusted.map((each) => ({ ...each, net: each.amount }))];
  const sum = (lines, part) => (lines.some(({ net }) => net == null) ? null : lines.reduce((all, line) => all + part(line), 0));
  const figure = (title, amount) => el("span", {}, title, " ", el("b", {}, signedAmount(amount, limits)));
  const seats = [...new Set(moved.map(({ seat }) => seat))].sort((a, b) => a - b);
  const ofBettor = (seat, bettor) => {
    const lines = moved.filter((line) => line.seat === seat && (line.bettor ?? OWN) === bettor);
    return lines.length > 0 && figure(placeName(spec, { seat, bettor }), sum(lines, ({ net }) => net));
  };
  const cage = moved.reduce((all, line) => all + (line.cage ?? 0), 0);
  return el("p", { class: "totals" }, moved.length > 0 && [
    seats.map((seat) => bettorsOf(spec).map((bettor) => ofBettor(seat, bettor))),
    figure(pgettext("result", "House"), sum(moved, (line) => (line.cage ?? 0) - line.net)),
    cage !== 0 && figure(t("Cage"), -cage),
  ]);
}

export class Replay {
  node = el("div", { id: "replay" });
  canAdjust = false;
  dispute = new Dispute();
  #events = [];
  #at = 0;
  #timer = 0;

  constructor() {
    addEventListener("keydown", ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step && this.node.offsetParent && this.#events.length && !target.matches("input, select")) this.#go(this.#at + step);
    });
  }

  clear() {
    clearTimeout(this.#timer);
    this.#events = [];
    put(this.node);
  }

  show({ table, journal, simulated, spec, limits, events, told, layouts, variants, variants_told, missing, notes }) {
    this.clear();
    [this.#events, this.told, this.layouts, this.spec, this.limits] = [events, told, layouts, spec, limits];
    const dated = (event) => event.type === "round_adjusted" || day(event.time) !== day(started.time);
    const row = (event, sentence, onclick) =>
      el("li", { class: NOTABLE.test(`${event.type} ${event.result}`) && "notable", onclick }, el("time", {}, dated(event) && [day(event.time), el("br")], clock(event.time)), el("span", {}, say(sentence)), el("small", {}, `#${event.seq}`));
    const key = (id, sign, label, onclick) => el("button", { id, "aria-label": label, title: label, onclick }, sign);
    const started = events.find((event) => event.type === "round_started") ?? events[0];
    const ended = events.some((event) => ["round_settled", "round_voided"].includes(event.type));
    this.cloth = el("div", { class: "cloth" });
    this.log = el("ol", { class: "log" }, events.map((event, index) => row(event, told[index], () => this.#go(index))));
    this.slider = el("input", { type: "range", min: 0, max: events.length - 1, "aria-label": t("Event"), oninput: (e) => this.#go(Number(e.target.value)) });
    this.player = el("button", { id: "play-pause", class: "primary", onclick: () => this.#toggle() });
    this.dispute.show({ table, journal, round: started.round }, notes);
    put(
      this.node,
      el(
        "div",
        { class: "head" },
        el("h2", {}, `${table} · ${roundName(started.round)}`),
        simulated && el("span", { class: "simulated" }, simulatedName()),
        el("p", { class: "quiet" }, [moment(started.time), this.limits.currency, `journal ${journal}`].filter(Boolean).join(" · ")),
        this.canAdjust && ended && el("a", { class: "button", id: "adjust", href: `#floor?${new URLSearchParams({ table, journal, adjust: started.round })}` }, t("Adjust")),
        this.dispute.buttons(),
      ),
      el(
        "div",
        { class: "stage" },
        this.dispute.node,
        missing > 0 && el("p", { class: "notice", "data-need": "alarm" }, t("The archive lacks {missing} events here.", { missing })),
        this.cloth,
        el(
          "div",
          { class: "line controls" },
          key("first", "⇤", pgettext("replay", "Start"), () => this.#go(0)),
          key("back", "←", pgettext("replay", "Back"), () => this.#go(this.#at - 1)),
          this.player,
          key("forward", "→", pgettext("replay", "Forward"), () => this.#go(this.#at + 1)),
          this.slider,
        ),
        variants.length > 0 &&
          el(
            "div",
            { class: "notice", "data-need": "record" },
            el("b", {}, t("The table later gave these events differently")),
            el("ol", { class: "log" }, variants.map((event, index) => row(event, variants_told[index], null))),
          ),
      ),
      this.log,
    );
    this.#go(events.length - 1);
  }

  #toggle() {
    if (this.playing) this.#go(this.#at);
    else this.#go((this.#at + 1) % this.#events.length, true);
  }

  #go(index, playing = false) {
    clearTimeout(this.#timer);
    const last = this.#events.length - 1;
    this.slider.value = this.#at = Math.max(0, Math.min(last, index));
    this.playing = playing && this.#at < last;
    if (this.playing) this.#timer = setTimeout(() => this.#go(this.#at + 1, true), STEP_MS);
    put(this.player, this.playing ? "Pause" : t("Replay"));
    const caption = el("p", { class: "caption" }, say(this.told[this.#at]));
    const layout = layoutAt(this.layouts, this.#at);
    const adjusted = adjustedByHand(this.#events.slice(0, this.#at + 1));
    const unsure = layout.unsure && el("p", { class: "note" }, t("The round was being corrected, so the cards may have lain otherwise."));
    const view = { spec: this.spec, limits: this.limits, staff: false, numbered: true, roomy: true };
    put(this.cloth, cloth(pastFelt(layout, view), view), unsure, totals(layout, adjusted, this.limits, this.spec), caption);
    [...this.log.children].forEach((row, each) => (row.dataset.when = Math.sign(each - this.#at)));
    this.log.scrollTop = this.log.children[this.#at].offsetTop - this.log.clientHeight / 2;
  }
}
