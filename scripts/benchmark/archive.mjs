// Writes a must-gather that is nearly all logs.
import { appendFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** @param {string} name @param {number} size @returns {Buffer} */
function tarHeader(name, size) {
  const header = Buffer.alloc(512);
  header.write(name);
  header.write(
    ["0000644", "0000000", "0000000", size.toString(8).padStart(11, "0"), "0".repeat(11), "        0"].join("\0"),
    100,
  );
  header.write("ustar\x0000", 257);
  header.write(
    `${header
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, "0")}\0`,
    148,
  );
  return header;
}

/** Each log has `lines` lines, the last of which says "the end". The pods are `web-1` and so on.
 * @param {string} path @param {number} logs @param {number} lines @returns {number} the bytes that it unpacks to */
export function writeArchive(path, logs, lines) {
  const line = (/** @type {number} */ index) =>
    `${new Date(1e12 + index * 37).toISOString()} INFO request ${((index * 2654435761) % 2 ** 32).toString(16)} GET /items/${index % 9973} took ${index % 211} ms\n`;
  const log = Buffer.from(`${Array.from({ length: lines - 1 }, (_, index) => line(index)).join("")}the end\n`);
  const packed = gzipSync(Buffer.concat([log, Buffer.alloc(-log.length & 511)]));
  writeFileSync(path, "");
  for (let pod = 1; pod <= logs; pod++) {
    appendFileSync(path, gzipSync(tarHeader(`namespaces/shop/pods/web-${pod}/web/web/logs/current.log`, log.length)));
    appendFileSync(path, packed);
  }
  appendFileSync(path, gzipSync(Buffer.alloc(1024)));
  return logs * log.length;
}
