package example;

import dev.tablewright.Client;
import dev.tablewright.Game;
import dev.tablewright.StaleStateException;
import dev.tablewright.Watch;
import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.Update;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Plays a whole game of Pepper and of Ginny-O, and saves their records. Takes [ADDRESS [FOLDER]].
 */
public final class PlayBoth {
  private PlayBoth() {}

  public static void main(String[] args) throws Exception {
    String address = args.length > 0 ? args[0] : "localhost:50051";
    Path folder = Path.of(args.length > 1 ? args[1] : "");
    String apiKey = System.getenv().getOrDefault("TABLEWRIGHT_API_KEY", "");
    try (Client client = Client.builder(address).apiKey(apiKey).build()) {
      play(client, "pepper", List.of("North", "East", "South", "West"), folder);
      play(client, "ginny-o", List.of("North", "South"), folder);
      client.savePublicKeys(folder.resolve("public-keys.json"));
    }
  }

  private static void play(Client client, String ruleset, List<String> players, Path folder)
      throws Exception {
    Game host =
        client.createGame(
            CreateGameRequest.newBuilder().setRuleset(ruleset).addAllPlayers(players).build());

    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      var seats = new ExecutorCompletionService<Void>(threads);
      for (String token : host.tokens().orElseThrow().seats()) {
        seats.submit(() -> playSeat(client.joinGame(host.id(), token)), null);
      }
      for (int finished = 0; finished < players.size(); finished++) {
        seats.take().get();
      }
    } finally {
      threads.shutdownNow();
    }

    Update last = host.catchUp();
    System.out.printf(
        "%s: scores %s after %d moves, won by side %s%n",
        ruleset, last.getScoresList(), last.getPosition(), last.getOutcome().getWinnersList());
    Path record = folder.resolve(host.id() + ".record.jsonl");
    host.saveRecord(record);
    host.saveReceipt(folder.resolve(host.id() + ".receipt.json"));
    System.out.println("saved " + record);
  }

  /** Needs only the game's id and its own token, so it could run on another machine. */
  private static void playSeat(Game game) {
    try (Watch watch = game.watch()) {
      for (Update update : watch) {
        if (game.mayMove()) {
          try {
            game.apply(game.suggest());
          } catch (StaleStateException stale) {
            // Somebody resigned meanwhile, and the watch brings the news.
          }
        }
      }
    }
  }
}
