// A link is `#game=ID&token=TOKEN`, with `&host=TOKEN` if its player is also the host.
// One that moves a seat to another device has `&key=KEY`.
// A browser never sends the fragment, so no token reaches a log or a Referer.

/** An id, or a token's four parts. It stops short of a full stop, bracket or quote that follows. */
const VALUE = /(?:[a-z0-9-]+\.){0,3}[a-z0-9]+/.source;

/** The link in the address, or null if it has none. A token that it lacks is null. */
export function readLink() {
  let fragment = location.hash;
  // Mail and chat programs escape a link, and some do it twice.
  for (let before; fragment !== before;) {
    before = fragment;
    fragment = fragment
      .replace(/%([2-7][0-9a-f])/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
      .replaceAll("&amp;", "&");
  }
  if (!/[#&](game|token)=/.test(fragment)) return null;
  const field = (name) => fragment.match(new RegExp(`[#&]${name}=(${VALUE})`))?.[1] ?? null;
  const [gameId, token] = [field("game") ?? "", field("token")];
  if (holderOf(token) === "host") return { gameId, token: null, hostToken: token };
  return { gameId, token, hostToken: field("host"), key: field("key") };
}

export function writeLink({ gameId, token, hostToken, key }) {
  const fields = new URLSearchParams({ game: gameId });
  if (token ?? hostToken) fields.set("token", token ?? hostToken);
  if (token && hostToken && hostToken !== token) fields.set("host", hostToken);
  if (key) fields.set("key", key);
  return new URL(`#${fields}`, location.href).href;
}

/** A link without the host's token or a key, which is safe to show in the address bar. */
export function addressOf({ gameId, token }) {
  return writeLink({ gameId, token: holderOf(token) === "host" ? null : token });
}

/** Whether this page's links would lead nowhere on another device. */
export function linksAreLocal() {
  return /^((.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
}

// A token's second part is its role, such as `seat2`, or `seat2-1` after one replacement.
// Where players sign, a seat's is `invited2` or `player2`, and the host's is `usher`.
const roleOf = (token) => (token?.split(".")[1] ?? "").split("-");

/** Whose token it is: a seat, "spectator" or "host". */
export function holderOf(token) {
  const [name] = roleOf(token);
  const seat = name.match(/^(?:seat|invited|player)(\d+)$/)?.[1];
  return seat ? Number(seat) : name === "usher" ? "host" : name;
}

/** Whether it is for a seat at a table where players sign. */
export function needsKey(token) {
  return /^(invited|player)\d/.test(roleOf(token)[0]);
}

/** How many tokens its holder had before it. */
export function generationOf(token) {
  return Number(roleOf(token)[1] ?? 0);
}

export function replaces(token, older) {
  return holderOf(token) === holderOf(older) && generationOf(token) > generationOf(older);
}
