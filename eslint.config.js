import js from "@eslint/js";
import globals from "globals";
import { EXEMPT } from "./tools/scripts/exempt.js";

export default [
  { ignores: [".venv/", ".tools/", ...EXEMPT] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { "no-var": "error", "prefer-const": "error" } },
];
