// `tsc --checkJs` without its findings in exempt scripts, which tsc gives for any that a checked script imports.

import { execFile } from "node:child_process";
import process from "node:process";
import { EXEMPT } from "./exempt.js";

execFile("node_modules/.bin/tsc", ["--checkJs", "--pretty", "false"], { maxBuffer: 2 ** 26 }, (failure, output) => {
  if (failure && !output) throw failure;
  // A finding's further lines are indented.
  const findings = output
    .split(/^(?=\S)/m)
    .filter((text) => text && !EXEMPT.some((file) => text.startsWith(`${file}(`)));
  process.stdout.write(findings.join(""));
  process.exitCode = findings.length ? 1 : 0;
});
