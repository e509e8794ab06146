// Which tabs may keep a watch open.
//
// A browser opens six connections to a host, for all of its tabs together. Six watches would leave
// none for a move, so only the four tabs that were last in front keep one.

import { randomId } from "./api.js";

const WATCHING_TABS = 4;

const tab = randomId();
const channel = new BroadcastChannel("tablewright.tabs");
const laterTabs = new Set();

/** Sends "change" when the answer of `mayKeepWatch` may have changed. */
export const tabs = new EventTarget();

export function mayKeepWatch() {
  return !document.hidden && laterTabs.size < WATCHING_TABS;
}

function announce(isInFront) {
  const before = mayKeepWatch();
  if (isInFront) laterTabs.clear();
  channel.postMessage({ tab, isInFront });
  if (mayKeepWatch() !== before) tabs.dispatchEvent(new Event("change"));
}

channel.onmessage = ({ data }) => {
  const before = mayKeepWatch();
  if (data.isInFront) laterTabs.add(data.tab);
  else laterTabs.delete(data.tab);
  if (mayKeepWatch() !== before) tabs.dispatchEvent(new Event("change"));
};
addEventListener("focus", () => announce(true));
addEventListener("pagehide", () => announce(false));
document.addEventListener("visibilitychange", () => {
  announce(!document.hidden);
  tabs.dispatchEvent(new Event("change"));
});
announce(!document.hidden);
