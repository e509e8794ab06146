// The time by the server's clock. A phone's own may be minutes out, so it is never read.

let offset = -Infinity;

/** Any time that the server has reported is already past, so the latest is the best estimate. */
export function noteServerTime(ms) {
  if (ms - performance.now() > offset) offset = ms - performance.now();
}

export function serverTime() {
  return performance.now() + offset;
}
