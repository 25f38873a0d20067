// Watches a page from the inside: its workers' memory, its unanswered requests, and its longest task.

/** @typedef {{ peak: number, last: number, sent: number, waiting: number, longest: number, began: number }} Meter
 * @typedef {typeof globalThis & { meter: Meter }} Metered */

/** Call it before the page loads. @param {import("playwright-core").Page} page */
export async function installMeter(page) {
  await page.addInitScript(() => {
    const meter = { peak: 0, last: 0, sent: 0, waiting: 0, longest: 0, began: 0 };
    Object.assign(globalThis, { meter });
    /** The wasm memory of each worker that lives. @type {Map<Worker, number>} */
    const memories = new Map();
    globalThis.Worker = class extends Worker {
      /** @param {string | URL} address */
      constructor(address) {
        super(address);
        this.addEventListener("message", ({ data: [id, kind, , memory] }) => {
          meter.last = memory;
          memories.set(this, memory);
          const together = [...memories.values()].reduce((sum, bytes) => sum + bytes);
          meter.peak = Math.max(meter.peak, together);
          if (id > 0 && kind !== "notice") meter.waiting--;
        });
      }
      terminate() {
        memories.delete(this);
        super.terminate();
      }
      /** @param {unknown} message */
      postMessage(message) {
        if (Array.isArray(message)) Object.assign(meter, { sent: meter.sent + 1, waiting: meter.waiting + 1 });
        super.postMessage(message);
      }
    };
    addEventListener("change", () => Object.assign(meter, { began: performance.now(), longest: 0 }), true);
    new PerformanceObserver((tasks) => {
      meter.longest = Math.max(meter.longest, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
  });
}

/** @param {import("playwright-core").Page} page @returns {Promise<Meter>} */
export function readMeter(page) {
  return page.evaluate(() => /** @type {Metered} */ (globalThis).meter);
}
