// How the parts of the benchmark sum up and print their times.

export const quantile = (/** @type {number[]} */ all, share = 0.5) =>
  all.toSorted((a, b) => a - b)[Math.ceil(all.length * share) - 1];

export const ms = (/** @type {number} */ time) => `${Math.round(time)} ms`;
export const mib = (/** @type {number} */ bytes) => `${Math.round(bytes / 2 ** 20)} MiB`;
export const ratio = (/** @type {number} */ one, /** @type {number} */ other) => `${(one / other).toFixed(2)} times`;
