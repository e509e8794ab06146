/**
 * Plays a whole game of Pepper and one of Ginny-O, and saves what `tablewright audit` needs.
 *
 *     node play.js [ADDRESS]
 */

import { Client } from "tablewright-client";

const client = new Client(process.argv[2], { apiKey: process.env.TABLEWRIGHT_API_KEY });

/** A player needs only the game's id and its own token, so it could be anywhere. */
async function sit(gameId: string, token: string): Promise<void> {
  const game = await client.joinGame(gameId, token);
  for await (const { position } of game.watch()) {
    if (position === game.position && game.mayMove) await game.apply(await game.suggest());
  }
}

async function play(ruleset: string, tableRules: Record<string, number> = {}): Promise<void> {
  const host = await client.createGame(ruleset, { tableRules });
  await Promise.all(host.tokens.seats.map((token) => sit(host.id, token)));

  const { position, scores } = await host.catchUp();
  console.log(`${ruleset} ended ${scores.join(" to ")} after ${position} actions.`);
  await host.saveRecord(`${ruleset}.record.jsonl`);
  await host.saveReceipt(`${ruleset}.receipt.json`);
}

try {
  await play("pepper", { target_score: 10 });
  await play("ginny-o");
  await client.savePublicKeys("public-keys.json");
} finally {
  client.close();
}
