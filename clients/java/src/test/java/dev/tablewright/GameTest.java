package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tablewright.v1.Card;
import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.GinnyOPlacement;
import dev.tablewright.v1.OpenStart;
import dev.tablewright.v1.PepperBid;
import dev.tablewright.v1.PepperTrump;
import dev.tablewright.v1.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Against the real server that {@code ./run test} starts. A user's install has none. */
@EnabledIfEnvironmentVariable(named = GameTest.ADDRESS, matches = ".+")
@Timeout(120)
class GameTest {
  static final String ADDRESS = "TABLEWRIGHT_TEST_ADDRESS";

  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  private static final String PEPPER_DEAL =
      """
      game pepper
      players North East South West
      dealer West
      hand North JH JD AH KH AS 9C
      hand East QH 9H KS QS AC KC
      hand South TH AD KD JS TS QC
      hand West QD TD 9D 9S JC TC
      """;

  private static final String GINNY_O_DEAL =
      """
      game ginny-o
      players North South
      first North
      rack North 7H 8H JK 2C 5D KS JK
      rack South TH JH 3C 4S 6D 9C QD
      North draw 4D
      """;

  @AutoClose private Client client;

  @BeforeEach
  void connect() {
    client = Client.builder(System.getenv(ADDRESS)).build();
  }

  private Game refereed() {
    return client.createGame(CreateGameRequest.newBuilder().setRuleset("pepper").build());
  }

  private Game fromSheet(String sheet) {
    var start = OpenStart.newBuilder().setSheet(sheet);
    return client.createGame(CreateGameRequest.newBuilder().setOpen(start).build());
  }

  private static GinnyOPlacement tile(Card card, String square, boolean joker) {
    return GinnyOPlacement.newBuilder().setCard(card).setSquare(square).setJoker(joker).build();
  }

  @Test
  void typedPepperActionsAreThoseOfTheSheet() {
    Game game = fromSheet(PEPPER_DEAL);
    game.apply(Actions.bid(PepperBid.PEPPER_BID_FOUR));
    game.apply(Actions.bid(PepperBid.PEPPER_BID_PASS));
    game.apply(Actions.text("pass"));
    game.apply(Actions.text("pass"));
    game.apply(Actions.nameTrump(PepperTrump.PEPPER_TRUMP_HEARTS));
    game.apply(Actions.playCard(Card.CARD_JH));
    var refusal =
        assertThrows(
            IllegalActionException.class, () -> game.apply(Actions.playCard(Card.CARD_KS)));
    game.apply(Actions.resign(), MoveOptions.DEFAULT.forSeat(2));

    assertEquals(Reason.REASON_MUST_FOLLOW_SUIT, refusal.reason());
    String moves =
        "North bid 4\nEast pass\nSouth pass\nWest pass\nNorth trump H\nNorth play JH\nSouth resign\n";
    assertTrue(game.sheet().orElseThrow().contains(moves));
    assertTrue(game.isOver());
  }

  @Test
  void typedGinnyOActionsAreThoseOfTheSheet() {
    Game game = fromSheet(GINNY_O_DEAL);
    game.apply(
        Actions.playTiles(
            List.of(
                tile(Card.CARD_7H, "g8", false),
                tile(Card.CARD_8H, "h8", false),
                tile(Card.CARD_9H, "i8", true))));
    var refusal = assertThrows(IllegalActionException.class, () -> game.apply(Actions.passTurn()));
    game.apply(Actions.exchange(List.of(Card.CARD_3C, Card.CARD_4S)));

    assertEquals(Reason.REASON_CANNOT_PASS, refusal.reason());
    assertEquals(List.of(15, 0), game.apply(Actions.abort()).getScoresList());
    assertTrue(game.sheet().orElseThrow().contains("South exchange 3C 4S\n"));
  }

  @Test
  void doneEndsATurnOfSeveralPlays() {
    Game game = fromSheet(GINNY_O_DEAL.replace("first", "rule several_plays true\nfirst"));

    assertEquals(0, game.apply(Actions.text("play 7H@g8 8H@h8 JK=9H@i8")).getTurn());
    assertEquals(1, game.apply(Actions.done()).getTurn());
    assertTrue(game.sheet().orElseThrow().contains("North done\n"));
  }

  @Test
  void legalActionsStayOnTheirPositionWhileTheGameMovesOn() {
    Game game = fromSheet(GINNY_O_DEAL);
    var actions = game.legalActions();
    game.apply(game.suggest());
    var seen = new HashSet<String>();
    actions.forEach(action -> assertTrue(seen.add(action.getText())));

    assertTrue(seen.size() > 100);
    assertTrue(seen.contains("exchange 2C"));
  }

  @Test
  void anActionChosenForAnOlderPositionIsStale() {
    for (Game game : List.of(refereed(), fromSheet(PEPPER_DEAL))) {
      MoveOptions seen = MoveOptions.DEFAULT.at(game.update());
      game.apply(Actions.text("bid 1"), seen);
      assertThrows(StaleStateException.class, () -> game.apply(Actions.text("pass"), seen));
    }
  }

  @Test
  void aWatchBesideThePlayNeverSetsTheHandleBack() throws Exception {
    Game game = refereed();
    List<Integer> watched = new ArrayList<>();
    var watching =
        CompletableFuture.runAsync(
            () -> game.watch(0).forEach(update -> watched.add(update.getPosition())), NEW_THREAD);
    for (int position = 1; position <= 40; position++) {
      game.apply(game.suggest());
      assertEquals(position, game.update().getPosition());
      assertEquals(position, game.receipt().orElseThrow().getPosition());
    }
    game.apply(Actions.abort());
    watching.get();

    assertEquals(IntStream.rangeClosed(0, 41).boxed().toList(), watched);
  }

  @Test
  void actionsRacingOnAnOpenGameTakeTurns() {
    Game game = fromSheet(PEPPER_DEAL);
    Runnable pass = () -> game.apply(Actions.text("pass"));
    var racing =
        Stream.generate(() -> CompletableFuture.runAsync(pass, NEW_THREAD)).limit(3).toList();
    racing.forEach(CompletableFuture::join);

    assertTrue(game.sheet().orElseThrow().endsWith("North pass\nEast pass\nSouth pass\n"));
  }

  @Test
  void closingAWatchFromAnotherThreadEndsTheLoop() {
    Watch watch = refereed().watch();
    var updates = watch.iterator();
    assertEquals(0, updates.next().getPosition());
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(watch::close);

    assertFalse(updates.hasNext());
  }

  @Test
  void aClosedWatchGivesNothingMore() {
    Watch watch = refereed().watch();
    assertTrue(watch.iterator().hasNext());
    watch.close();

    assertFalse(watch.iterator().hasNext());
  }

  @Test
  void anInterruptEndsAWatchAndStaysSet() {
    var updates = refereed().watch().iterator();
    updates.next();
    Thread.currentThread().interrupt();

    assertThrows(CancellationException.class, updates::hasNext);
    assertTrue(Thread.interrupted());
  }

  @Test
  void closingTheClientEndsItsWatchesAndCalls() {
    Game game = refereed();
    var updates = game.watch().iterator();
    updates.next();
    client.close();

    assertThrows(IllegalStateException.class, updates::hasNext);
    assertThrows(IllegalStateException.class, game::catchUp);
  }

  @Test
  void noTokenShowsInPrint() {
    Game game = refereed();
    GameTokens tokens = game.tokens().orElseThrow();
    var refusal =
        assertThrows(
            PermissionDeniedException.class, () -> client.joinGame(refereed().id(), game.token()));
    String shown = List.of(game, tokens, refusal, game.watch()).toString();

    Stream.concat(tokens.seats().stream(), Stream.of(tokens.spectator(), tokens.host()))
        .forEach(token -> assertFalse(shown.contains(token)));
  }

  @Test
  void aFailedSaveLeavesNothingBehind(@TempDir Path folder) throws IOException {
    Game game = refereed();
    Path taken = Files.createDirectory(folder.resolve("taken"));
    Path free = folder.resolve("free");

    assertThrows(IOException.class, () -> game.saveReceipt(taken));
    assertThrows(IllegalActionException.class, () -> game.saveRecord(free));
    assertThrows(IllegalStateException.class, () -> game.saveSheet(free));
    assertThrows(IllegalStateException.class, () -> fromSheet(PEPPER_DEAL).saveReceipt(free));
    assertEquals(List.of("taken"), List.of(folder.toFile().list()));
  }
}
