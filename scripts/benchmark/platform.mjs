// Writes a must-gather twice: whole, and without what only the checks of the platform read.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} archive @param {string} folder @returns {[whole: string, bare: string]} */
export function writePlatformPair(archive, folder) {
  const [unpacked, whole, bare] = ["platform", "whole.tar.gz", "bare.tar.gz"].map((name) => join(folder, name));
  mkdirSync(unpacked);
  execFileSync("tar", ["-xzf", archive, "-C", unpacked]);
  execFileSync("chmod", ["-R", "u+w", unpacked]);
  execFileSync("tar", ["-czf", whole, "-C", unpacked, "."]);
  for (const entry of readdirSync(unpacked, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile()) continue;
    if (/\/(etcd_info|monitoring)\/.*\.json$/.test(path)) {
      rmSync(path);
    } else if (path.endsWith(".yaml")) {
      // The objects stay as large as they were. The second marker is the first in base64.
      const text = readFileSync(path, "utf8").replaceAll("BEGIN CERTIFICATE", "BEGIN PLACEHOLDER");
      writeFileSync(path, text.replaceAll("LS0tLS1CRUdJTiBDRVJU", "AAAAAAAAAAAAAAAAAAAA"));
    }
  }
  execFileSync("tar", ["-czf", bare, "-C", unpacked, "."]);
  return [whole, bare];
}
