// A link is `#game=ID&token=TOKEN`, with `&host=TOKEN` if its player is also the host.
// A browser never sends the fragment, so no token reaches a log or a Referer.

import { inBrowser } from "./storage.js";

/** This page's link, or null if it has none. */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("game") && !fields.has("token")) return null;
  const token = fields.get("token") ?? "";
  const hostToken = token.split(".")[1] === "host" ? token : fields.get("host");
  return { gameId: fields.get("game") ?? "", token, hostToken };
}

export function writeLink({ gameId, token, hostToken }) {
  const fields = new URLSearchParams({ game: gameId, token });
  if (hostToken && hostToken !== token) fields.set("host", hostToken);
  return new URL(`#${fields}`, location.href).href;
}

/** Whether this page's links would lead nowhere on another device. */
export function linksAreLocal() {
  return /^((.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
}

/** The tokens that the host hands out, by seat and as `spectator`. The server gives each only once. */
export function keptTokens(gameId) {
  return inBrowser.get(`tokens.${gameId}`) ?? history.state ?? {};
}

/** They also go into the tab's history, which survives a reload where storage is blocked. */
export function keepTokens(gameId, tokens) {
  inBrowser.set(`tokens.${gameId}`, tokens);
  history.replaceState(tokens, "");
}
