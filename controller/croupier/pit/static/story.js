// A recorded round, as the archive gives it.

/** What lay on the felt after the event at this index. The cards that it brought or moved are marked. */
export function layoutAt(layouts, index) {
  const upTo = (end) => layouts.slice(0, end).findLast(Boolean) ?? { shared: [], hands: [], aside: [], burnt: [] };
  const places = ({ shared, hands, aside, burnt }) => [
    ...shared.map(([to, { cards }]) => [to, cards]),
    ...hands.map(({ seat, hand, cards }) => [`${seat} ${hand}`, cards]),
    ["aside", aside],
    ["burn", burnt],
  ];
  const before = new Set(places(upTo(index)).flatMap(([place, cards]) => cards.map(({ n, card }) => `${place} ${n} ${card}`)));
  const layout = upTo(index + 1);
  for (const [place, cards] of places(layout)) for (const each of cards) each.latest = !before.has(`${place} ${each.n} ${each.card}`);
  return layout;
}

/** A revision's adjustments come straight after it. They are left out, since its lines already hold them. */
export function adjustedByHand(events) {
  let ofRevision = 0;
  return events.filter(({ type, adjustments = [] }) => {
    if (type === "round_revised") ofRevision = adjustments.filter(({ amount, cage }) => amount || cage).length;
    return type === "round_adjusted" && ofRevision-- <= 0;
  });
}

/** As the review of an adjustment needs it. Undefined if the archive lacks its end or its currency. */
export function endedRound({ events, layouts, limits, spec }) {
  const ofType = (type) => events.filter((e) => e.type === type);
  const voided = ofType("round_voided").length > 0;
  if (!(voided || ofType("round_settled").length) || !limits.currency) return undefined;
  const { hands } = layoutAt(layouts, events.length - 1);
  const payouts = hands.flatMap((hand) => hand.payouts);
  const then = { ...ofType("round_started")[0]?.limits, ...limits };
  return { round: events[0].round, limits: then, spec, voided, hands, payouts, adjustments: ofType("round_adjusted") };
}
