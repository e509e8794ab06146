// Creating a game and going to it, for the start form and for a rematch.

import { randomId } from "./api.js";
import { ask } from "./connection.js";
import { askForApiKey } from "./dialogs.js";
import { keepTokens, writeLink } from "./links.js";
import { inTab } from "./storage.js";

/** `ownSeat` is where the host sits, if anywhere. */
export async function createTable(request, ownSeat) {
  const created = await createGame({ ...request, requestId: randomId() });
  if (!created) return;
  const { gameId, tokens, update, setup } = created;

  // The first clock starts with the game, and the guests have no links yet.
  if (setup.clock && tokens.seats.some((token, seat) => token && seat !== ownSeat)) {
    await ask("Apply", { state: update.state, token: tokens.host, action: { text: "pause" } });
  }
  const token = tokens.seats[ownSeat] ?? tokens.host;
  history.pushState(null, "", writeLink({ gameId, token, hostToken: tokens.host }));
  keepTokens(gameId, { ...tokens.seats, spectator: tokens.spectator });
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
