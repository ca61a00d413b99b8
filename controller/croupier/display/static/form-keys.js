// The keypad in a form. It has no Tab key, and with Num Lock off its figures would move the caret.

/** @type {(event: KeyboardEvent) => string | undefined} */
const figureOf = ({ code }) => (code === "NumpadDecimal" ? "." : /^Numpad(\d)$/.exec(code)?.[1]);

/** After the last field comes the first. The field's text is selected, so that typing replaces it. @param {Element} from */
function focusNextField(from) {
  const all = from.closest("form, .remedies")?.querySelectorAll("input:enabled, select:enabled") ?? [];
  const fields = /** @type {HTMLElement[]} */ ([...all]).filter((field) => field.checkVisibility());
  const next = fields[(fields.findIndex((field) => field === from) + 1) % fields.length];
  next?.focus();
  if (next instanceof HTMLInputElement) next.select();
}

/** @param {KeyboardEvent} event A key that was pressed within a form. */
export function onFormKey(event) {
  const [target, figure] = [/** @type {Element} */ (event.target), figureOf(event)];
  if (event.code === "NumpadAdd") {
    event.preventDefault();
    focusNextField(target);
  } else if (figure && event.key.length > 1 && target instanceof HTMLInputElement) {
    event.preventDefault();
    // Unlike setting its value, this keeps to the field's length and tells its listeners.
    document.execCommand("insertText", false, figure);
  }
}
