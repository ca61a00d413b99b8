// Reading what a game declares: `state.spec`, whose fields games/spec.py explains.

/** @typedef {{en: string, fr: string}} Words */
/** @typedef {{name: string, label: Words}} Named */
/** @typedef {{cards: {n: number | null, card: string | null, counts?: boolean, latest?: boolean}[]}} Hand */
/** @typedef {Named & {odds: string | null}} PayRow  A jackpot has no odds. */
/** @typedef {Named & {requires: string | null, blank: Words | null, bettor?: string, opens?: string, pays?: PayRow[]}} Spot */
/**
 * @typedef {{spots: Spot[], stacks: (Named & {bettor?: string, spot?: string | null, matches?: string | null})[],
 *   hands: (Named & {per_seat: boolean})[], bank: string, statuses?: {name: string, look: string}[]}} Spec
 */

/** @type {<T extends {name: string}>(declared: T[], name: string) => T | undefined} */
export const byName = (declared, name) => declared.find((each) => each.name === name);

/** @type {(spec: Spec, bet: string) => Words | undefined} */
export const betLabel = (spec, bet) => byName([...spec.spots, ...spec.stacks], bet)?.label;

/**
 * The hands that belong to no seat, in the game's order.
 * @type {(state: {spec: Spec, bank: Hand, other_hands: Record<string, Hand>}) => (Named & {hand: Hand})[]}
 */
export const sharedHands = ({ spec, bank, other_hands: others }) =>
  spec.hands
    .filter((declared) => !declared.per_seat)
    .map(({ name, label }) => ({ name, label, hand: name === spec.bank ? bank : (others[name] ?? { cards: [] }) }));
