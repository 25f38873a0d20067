// Packs a bundle twice: alone, and with a ticket beside it that sets the readers of pastes to work.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../lib/site.mjs";

/** @param {string} archive @param {string} folder @returns {[alone: string, withPaste: string]} */
export function writePastePair(archive, folder) {
  const [top, alone, withPaste] = ["case", "alone.tar.gz", "with-paste.tar.gz"].map((name) => join(folder, name));
  mkdirSync(join(top, "bundle"), { recursive: true });
  execFileSync("tar", ["-xzf", archive, "-C", join(top, "bundle")]);
  execFileSync("chmod", ["-R", "u+w", top]);
  copyFileSync(join(ROOT, "tests/fixtures/stories.txt"), join(top, "ticket.txt"));
  execFileSync("tar", ["-czf", alone, "-C", top, "bundle"]);
  execFileSync("tar", ["-czf", withPaste, "-C", top, "bundle", "ticket.txt"]);
  return [alone, withPaste];
}
