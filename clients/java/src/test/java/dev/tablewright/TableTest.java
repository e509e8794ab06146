package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tablewright.v1.Clock;
import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.ListGamesRequest;
import dev.tablewright.v1.OpenStart;
import dev.tablewright.v1.Reason;
import dev.tablewright.v1.Update;
import java.time.Duration;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = GameTest.ADDRESS, matches = ".+")
@Timeout(120)
class TableTest {
  @AutoClose private final Client client = Client.builder(System.getenv(GameTest.ADDRESS)).build();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private static CreateGameRequest.Builder pepper() {
    return CreateGameRequest.newBuilder().setRuleset("pepper");
  }

  @Test
  void aTableActionAtAnOlderUpdateIsTakenAtTheLatest() {
    Game game = client.createGame(pepper().build());
    Update start = game.update();
    game.pause();
    game.resume();

    assertEquals(3, game.pause(MoveOptions.DEFAULT.at(start)).getPosition());
    assertTrue(game.update().getPaused());
  }

  @Test
  void racingReplacementsLeaveTheHandleWithTheLiveToken() throws Exception {
    Game game = client.createGame(pepper().build());
    int seat = game.update().getTurn();
    Callable<String> replace = () -> game.replaceToken(seat);
    threads.invokeAll(Collections.nCopies(6, replace));

    assertEquals(7, game.relay(seat, Actions.text("pass")).getPosition());
    // This would not compile if catchUp had an overload.
    assertEquals(7, threads.submit(game::catchUp).get().getPosition());
  }

  @Test
  void aTimeTooLongForMillisecondsIsABadClock() {
    Game game = client.createGame(pepper().setClock(Clock.newBuilder().setMoveMs(600_000)).build());
    var forever = Duration.ofSeconds(Long.MAX_VALUE);

    var refusal = assertThrows(InvalidRequestException.class, () -> game.giveTime(0, forever));
    assertEquals(Reason.REASON_BAD_CLOCK, refusal.reason());
  }

  @Test
  void anOpenGameGivesItsLegalActionsOnCatchingUp() {
    Game game = client.createGame(pepper().setOpen(OpenStart.getDefaultInstance()).build());
    Update moved = game.apply(Actions.text("bid 4"));

    Update again = game.catchUpIncluding(Include.newBuilder().setLegalActions(true).build());
    var actions = again.getLegalActions().getActionsList();
    assertTrue(actions.stream().anyMatch(action -> action.getText().equals("pass")));
    assertSame(moved, game.update());
  }

  @Test
  void aListFetchesAPageOnlyWhenItIsNeeded() {
    String room = UUID.randomUUID().toString();
    client.createGame(pepper().putLabels("room", room).build());
    client.createGame(pepper().putLabels("room", room).build());
    var request = ListGamesRequest.newBuilder().putLabels("room", room).setPageSize(1).build();
    var games = client.listGames(request).iterator();
    client.close();

    assertEquals(room, games.next().getSetup().getLabelsOrThrow("room"));
    assertThrows(IllegalStateException.class, games::hasNext);
  }
}
