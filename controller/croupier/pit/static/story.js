// The cards and chips of a recorded round, as they lay after any of its events. No rule is run.

function correct(e, cards, stakes) {
  if (e.spot) {
    const key = `${e.seat} ${e.spot}`;
    if (e.change === "strike") stakes.delete(key);
    else stakes.set(key, { seat: e.seat, bet: e.spot, amount: e.amount });
  } else if (!e.decision && cards.has(e.n) && ["strike", "replace"].includes(e.change)) {
    if (e.change === "strike") cards.delete(e.n);
    else cards.set(e.n, { ...cards.get(e.n), card: e.card });
  }
}

/** What `felt` draws, after the last of these events. */
export function layoutAfter(events) {
  const [cards, stakes] = [new Map(), new Map()];
  let lines = new Map();
  for (const e of events) {
    const latest = e === events.at(-1);
    if (e.type === "card_drawn" && e.n != null) cards.set(e.n, { ...e, latest });
    if (e.type === "cards_shown" || e.type === "cards_moved") {
      for (const card of e.cards) if (card.n != null) cards.set(card.n, { ...card, latest });
    }
    if (e.type === "round_started") {
      stakes.clear();
      for (const { seat, spot, amount } of e.bets) stakes.set(`${seat} ${spot}`, { seat, bet: spot, amount });
    }
    if (e.type === "bet_keyed" || (e.type === "dealer_intervened" && e.do === "bet")) {
      correct({ ...e, change: e.do === "bet" ? "replace" : "strike" }, cards, stakes);
    }
    if (e.type === "dealer_intervened" && e.card) {
      for (const card of cards.values()) if (card.seat === e.seat && card.card === e.card) card.counts = false;
    }
    if (e.type === "round_corrected") correct(e, cards, stakes);
    if (e.type === "payout") lines.set(e.id, e);
    if (e.type === "payout_reversed") lines.delete(e.id);
    if (e.type === "round_settled" || e.type === "round_revised") lines = new Map(e.payouts.map((line) => [line.id, line]));
  }
  const hands = new Map();
  const handOf = ({ seat, hand }) => {
    const key = `${seat} ${hand ?? 1}`;
    if (!hands.has(key)) hands.set(key, { seat, hand: hand ?? 1, cards: [], stakes: [], payouts: [] });
    return hands.get(key);
  };
  const [shared, apart] = [new Map(), new Map([["aside", []], ["burn", []]])];
  const sharedHand = (to) => shared.get(to) ?? shared.set(to, { cards: [] }).get(to);
  for (const card of cards.values()) (apart.get(card.to) ?? (card.seat ? handOf(card) : sharedHand(card.to)).cards).push(card);
  for (const stake of stakes.values()) handOf(stake).stakes.push(stake);
  for (const line of lines.values()) handOf(line).payouts.push(line);
  const inOrder = [...hands.values()].sort((a, b) => a.seat - b.seat || a.hand - b.hand);
  return { shared, aside: apart.get("aside"), burnt: apart.get("burn"), hands: inOrder };
}

/** A round from the archive, as the review of an adjustment needs it. Undefined if the archive lacks its end. */
export function endedRound({ events, limits, spec }) {
  const ofType = (type) => events.filter((e) => e.type === type);
  const voided = ofType("round_voided").length > 0;
  if (!voided && !ofType("round_settled").length) return undefined;
  const { hands } = layoutAfter(events);
  const payouts = hands.flatMap((hand) => hand.payouts);
  const known = ofType("round_started")[0]?.limits ?? (limits.currency && limits);
  return known ? { round: events[0].round, limits: known, spec, voided, hands, payouts, adjustments: ofType("round_adjusted") } : undefined;
}
