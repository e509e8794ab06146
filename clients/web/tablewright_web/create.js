// Creating a game and going to it, for the start form and for a rematch.

import { randomId } from "./api.js";
import { ask } from "./connection.js";
import { askForApiKey } from "./dialogs.js";
import { keepTable, keepTokens } from "./kept-tables.js";
import { addressOf } from "./links.js";
import { Signer } from "./signing/signer.js";
import { inTab } from "./storage.js";

/** `ownSeat` is where the host sits, if anywhere. */
export async function createTable(request, ownSeat) {
  const isBot = (seat) => request.bots?.some((bot) => (bot.seat ?? 0) === seat);
  const hasGuests = request.players.some((_, seat) => seat !== ownSeat && !isBot(seat));
  // No clock may run until the guests have their links. Where players sign, the deal waits for them.
  const startPaused = Boolean(request.clock) && hasGuests && !request.playersSign;
  const created = await createGame({ ...request, startPaused, requestId: randomId() });
  if (!created) return;
  const { gameId, tokens } = created;

  const token = tokens.seats[ownSeat];
  history.pushState(null, "", addressOf({ gameId, token }));
  keepTable(gameId, { token, hostToken: tokens.host });
  keepTokens(gameId, { ...tokens.seats, spectator: tokens.spectator });
  if (token && request.playersSign && !request.playerKeys?.[ownSeat]) {
    // If this fails, the table offers the host the seat, or says what is in the way.
    await new Signer({ gameId, token }).sit().catch(() => {});
  }
  location.reload();
}

/** Resolves to null if the server wants an API key and the host gives none. */
async function createGame(request) {
  let apiKey = inTab.get("api-key");
  for (;;) {
    try {
      const created = await ask("CreateGame", request, apiKey);
      if (apiKey) inTab.set("api-key", apiKey);
      return created;
    } catch (error) {
      if (error.reason !== "BAD_API_KEY") throw error;
      apiKey = await askForApiKey(Boolean(apiKey));
      if (!apiKey) return null;
    }
  }
}
