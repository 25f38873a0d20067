// Packs a bundle alone, and with tickets beside it that set the readers of pastes to work.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../lib/site.mjs";

/** @param {string} archive @param {string} folder @returns {[alone: string, withOne: string, withMany: string]} */
export function writeWithPastes(archive, folder) {
  const top = join(folder, "case");
  mkdirSync(join(top, "bundle"), { recursive: true });
  execFileSync("tar", ["-xzf", archive, "-C", join(top, "bundle")]);
  execFileSync("chmod", ["-R", "u+w", top]);
  const stories = readFileSync(join(ROOT, "tests/fixtures/stories.txt"), "utf8");
  writeFileSync(join(top, "one.txt"), stories.slice(0, stories.indexOf("\n###")));
  writeFileSync(join(top, "many.txt"), stories);
  const pack = (/** @type {string[]} */ tickets) => {
    const path = join(folder, `with-${tickets}.tar.gz`);
    execFileSync("tar", ["-czf", path, "-C", top, "bundle", ...tickets]);
    return path;
  };
  return [pack([]), pack(["one.txt"]), pack(["many.txt"])];
}
