// The scripts of the first release, which are neither linted nor type-checked. The list only shrinks.

import { readFileSync } from "node:fs";

export const EXEMPT = readFileSync(new URL("exempt.txt", import.meta.url), "utf8")
  .split("\n")
  .filter(Boolean);
