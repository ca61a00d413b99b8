// The table's `suggestions`. When it asks a question, the record itself is one of them.

/** @typedef {{keys: unknown[], differs: number[]}} Suggestion */

/** Whether it changes nothing, so that `resume` takes it and not `mend`. @type {(suggestion: Suggestion) => boolean} */
export const isRecord = ({ keys, differs }) => !keys.length && !differs.length;

/** Whether a question awaits its answer, even under a hold. @type {(state: {suggestions: Suggestion[]}) => boolean} */
export const asksDealer = ({ suggestions }) => suggestions.some(isRecord);
