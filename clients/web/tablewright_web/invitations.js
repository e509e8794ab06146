// The host's list of links: copying, sharing and replacing them.

import { confirmed, copyField } from "./dialogs.js";
import { byId, html, playerName } from "./drawing/elements.js";
import { isSaved, keptTokens } from "./kept-tables.js";
import { generationOf, linksAreLocal, writeLink } from "./links.js";
import { countReplacements, replacedHolder, replaceToken } from "./replacing.js";
import { attempt, redraw } from "./screen.js";
import { lasting } from "./storage.js";

const dialog = byId("invitations");
/** The holders whose links this page has replaced. */
const renewed = new Set();

export function setUpInvitations(table) {
  const { gameId } = table.link;
  byId("invite").onclick = attempt(() => showInvitations(table));
  byId("close-invitations").onclick = () => dialog.close();
  byId("host-link").ontoggle = ({ target }) => target.scrollIntoView({ block: "nearest" });
  let wasDealt = false;
  table.addEventListener("scene", () => {
    const { update } = table.scene;
    if (dialog.open && (replacedHolder(update) !== null || update.tableAction?.sit))
      drawLinks(table);
    // The first deal starts the clock, so nothing may then cover the table.
    if (update.roster?.dealt && !wasDealt) dialog.close();
    wasDealt = update.roster?.dealt;
  });
  let { hostToken } = table.link;
  table.addEventListener("draw", () => {
    if (dialog.open && table.link.hostToken !== hostToken) drawLinks(table);
    ({ hostToken } = table.link);
  });
  addEventListener("storage", ({ key }) => {
    if (dialog.open && /\.(tokens|table)\./.test(key) && key.endsWith(gameId)) drawLinks(table);
  });

  // Replacing the token that the page itself goes by reloads the page.
  const reloadedFor = lasting.get(`renewing.${gameId}`);
  if (reloadedFor === null || !table.link.hostToken) return;
  lasting.delete(`renewing.${gameId}`);
  renewed.add(reloadedFor);
  byId("host-link").open = reloadedFor === "host";
  table.addEventListener("draw", () => showInvitations(table), { once: true });
}

export async function showInvitations(table) {
  await drawLinks(table);
  byId("local-links").hidden = !linksAreLocal();
  byId("held-clocks").hidden = table.hasBegun || !table.latest.paused;
  byId("unsaved").hidden = isSaved(table.link.gameId);
  byId("host-link-seat").hidden = table.ownSeat === undefined;
  if (!dialog.open && table.link.hostToken) dialog.showModal();
}

async function drawLinks(table) {
  const counts = await countReplacements(table).catch((error) => {
    // The host's token has just been replaced, which `hosting.js` is about to deal with.
    if (error.reason !== "BAD_TOKEN") throw error;
  });
  if (!counts) return;
  const row = (holder) => invitation(table, holder, counts[holder] ?? 0);
  const seats = [...table.setup.players.keys()].filter((seat) => !table.isBot(seat));
  redraw(byId("links"), [...seats, "spectator"].map(row));
  redraw(byId("host-links"), row("host"));
}

/** `holder` is a seat, "spectator" or "host", and `generation` is that of its live token. */
function invitation(table, holder, generation) {
  const { link, ownSeat: seat, setup, latest } = table;
  const kept = keptTokens(link.gameId)[holder];
  const token = holder === "host" ? link.hostToken : holder === seat ? link.token : kept;
  const isLive = token && generationOf(token) >= generation;
  const url = isLive && writeLink(holder === "host" ? link : { gameId: link.gameId, token });
  const what =
    holder === "host" ? "host link" : `link for ${setup.players[holder] ?? "spectators"}`;
  const label = what[0].toUpperCase() + what.slice(1);
  const field = html("input", { readonly: true, value: url, "aria-label": label });
  field.onfocus = () => field.select();
  const done = html("small", { role: "status" }, isLive && renewed.has(holder) && "New link");

  function action(verb, work) {
    const attributes = { "aria-label": `${verb} the ${what}`, "data-key": verb + holder };
    const button = html("button", attributes, verb);
    button.onclick = attempt(work);
    return button;
  }

  function share() {
    // It rejects if the host thinks better of it, which is no problem to report.
    return navigator.share({ title: document.title, url }).catch(() => {});
  }

  const absence = token
    ? "This link was replaced on another device. Copy it there, or replace it again."
    : "This link is on another device. Copy it there, or replace it.";
  const heading = { spectator: "Spectators", host: "Host link" }[holder];
  return html(
    "li",
    {},
    html(
      "p",
      {},
      heading ? html("b", {}, heading) : playerName(holder),
      holder === seat && html("small", {}, "you"),
      latest.roster?.places[holder]?.publicKey && html("small", {}, "has sat down"),
      done,
    ),
    url ? field : html("small", {}, absence),
    url && action("Copy", () => copyField(field, done)),
    url && navigator.share && action("Share", share),
    mayReplace(table, holder) && action("Replace", () => replace(table, holder)),
  );
}

/** Between the roster's closing and the deal, a seat that has promised a cut keeps its key. */
function mayReplace({ latest: { outcome, roster } }, holder) {
  return !outcome && !(roster?.closed && !roster.dealt && roster.places[holder]?.cutHash);
}

async function replace(table, holder) {
  if (!(await confirmed(...warning(table, holder), "Replace"))) return;
  const { link } = table;
  const isOwn = holder === (table.ownSeat ?? "host");
  if (isOwn) lasting.set(`renewing.${link.gameId}`, holder);
  const token = await replaceToken(link, holder).catch((error) => {
    lasting.delete(`renewing.${link.gameId}`);
    throw error;
  });
  if (isOwn) return;
  if (holder === "host") link.hostToken = token;
  renewed.add(holder);
  await drawLinks(table);
}

function warning({ ownSeat: seat, setup, latest }, holder) {
  if (holder !== "host") {
    const name = html("bdi", {}, setup.players[holder] ?? "spectators");
    const place = latest.roster?.places[holder];
    const results = [
      "The old link stops working at once.",
      place?.publicKey && !setup.playerKeys?.[holder] && "Whoever has sat down loses the seat.",
      place && "Every player is told, and so is anyone who checks the record.",
    ];
    return [["Replace the link for ", name, "?"], results.filter(Boolean).join(" ")];
  }
  const loss = "Every other device loses the host's controls at once.";
  const rest = " They can still play your seat, unless you replace your own link too.";
  return ["Replace the host link?", seat === undefined || setup.playersSign ? loss : loss + rest];
}
