// The host's list of links: copying, sharing and replacing them.

import { randomId } from "./api.js";
import { ask } from "./connection.js";
import { confirmed } from "./dialogs.js";
import { byId, html, playerName } from "./drawing/elements.js";
import { keepTokens, keptTokens, linksAreLocal, writeLink } from "./links.js";
import { attempt, redraw } from "./screen.js";

export function showInvitations(table) {
  const seats = [...table.setup.players.keys()].filter((seat) => !table.isBot(seat));
  const rows = [...seats, "spectator"].map((holder) => invitation(table, holder));
  redraw(byId("links"), rows);
  byId("local-links").hidden = !linksAreLocal();
  byId("held-clocks").hidden = table.hasBegun || !table.latest.paused;
  byId("close-invitations").onclick = () => byId("invitations").close();
  if (!byId("invitations").open) byId("invitations").showModal();
}

/** `holder` is a seat or "spectator". */
function invitation(table, holder) {
  const { gameId, hostToken } = table.link;
  const isOwn = holder === table.seat;
  const token = isOwn ? table.link.token : keptTokens(gameId)[holder];
  const url = token && writeLink({ gameId, token });
  const name = table.setup.players[holder] ?? "spectators";
  const field = html("input", { readonly: true, value: url, "aria-label": `Link for ${name}` });
  field.onfocus = () => field.select();
  const done = html("small", { role: "status" });

  function action(verb, work) {
    const label = `${verb} the link for ${name}`;
    const button = html("button", { "aria-label": label, "data-key": verb + holder }, verb);
    button.onclick = attempt(work);
    return button;
  }

  async function copy() {
    field.select();
    // Over plain HTTP there is no `navigator.clipboard`, but the older command still works.
    const isCopied = await (navigator.clipboard?.writeText(url) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    done.textContent = isCopied ? "✓ Copied" : "Copy the selected link";
  }

  function share() {
    // It rejects if the host thinks better of it, which is no problem to report.
    return navigator.share({ title: document.title, url }).catch(() => {});
  }

  async function replace() {
    const question = ["Replace the link for ", html("bdi", {}, name), "?"];
    if (!(await confirmed(question, "The old link stops working at once.", "Replace"))) return;
    const seat = holder === "spectator" ? undefined : holder;
    const request = { gameId, token: hostToken, seat, requestId: randomId() };
    const { token } = await ask("ReplaceToken", request);
    keepTokens(gameId, { ...keptTokens(gameId), [holder]: token });
    if (isOwn) location.replace(writeLink({ gameId, token, hostToken }));
    else showInvitations(table);
  }

  return html(
    "li",
    {},
    html(
      "p",
      {},
      holder === "spectator" ? html("b", {}, "Spectators") : playerName(holder),
      isOwn && html("small", {}, "you"),
      done,
    ),
    url ? field : html("small", {}, "This browser does not have the link. Replace it to get one."),
    url && action("Copy", copy),
    url && navigator.share && action("Share", share),
    !table.latest.outcome && action("Replace", replace),
  );
}
