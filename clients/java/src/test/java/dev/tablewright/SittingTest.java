package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonStreamParser;
import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.Update;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = GameTest.ADDRESS, matches = ".+")
@Timeout(120)
class SittingTest {
  private static final List<Integer> TO_THE_DEAL = List.of(0, 1, 2, 3, 4);

  @AutoClose private final Client client = Client.builder(System.getenv(GameTest.ADDRESS)).build();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final FlakyLine line = new FlakyLine();

  /** It makes one attempt at each call. */
  @AutoClose
  private final Connection flaky =
      new Connection(
          Grpc.newChannelBuilder(
                  System.getenv(GameTest.ADDRESS), InsecureChannelCredentials.create())
              .intercept(line)
              .build(),
          Duration.ofSeconds(60),
          Duration.ZERO);

  private final Sittings sittings = new Sittings(flaky);
  private final PlayerKey key = PlayerKey.generate();
  private final Game host =
      client.createGame(
          CreateGameRequest.newBuilder()
              .setRuleset("pepper")
              .addPlayers("Ann")
              .addPlayers("Bo")
              .setPlayersSign(true)
              .build());

  /** Fails the calls that it is told to, before they reach the server. */
  private static final class FlakyLine implements ClientInterceptor {
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private volatile Predicate<String> fails = method -> false;

    int count(String method) {
      return Collections.frequency(calls, method);
    }

    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(
        MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
      calls.add(method.getBareMethodName());
      if (fails.test(method.getBareMethodName())) {
        throw Status.UNAVAILABLE.asRuntimeException();
      }
      return next.newCall(method, options);
    }
  }

  private String invitation(int seat) {
    return host.tokens().orElseThrow().seats().get(seat);
  }

  private Game sitOverTheLine(int seat) {
    return sittings.sit(host.id(), invitation(seat), key, Include.getDefaultInstance());
  }

  private Game sit(int seat) {
    return client.sit(host.id(), invitation(seat), PlayerKey.generate());
  }

  private static List<Integer> positionsToTheDeal(Game game) {
    var positions = new ArrayList<Integer>();
    try (Watch watch = game.watch(0)) {
      for (Update update : watch) {
        positions.add(update.getPosition());
        if (update.getRoster().getDealt()) {
          break;
        }
      }
    }
    return positions;
  }

  @Test
  void watchesAndCatchUpsThatRaceSendOneCut() throws Exception {
    Game ann = sitOverTheLine(0);
    sit(1);
    Callable<Boolean> watch = () -> positionsToTheDeal(ann).equals(TO_THE_DEAL);
    Callable<Boolean> catchUp = () -> ann.catchUp().getRoster().getDealt();

    for (var each : threads.invokeAll(List.of(watch, catchUp, watch, catchUp, watch, catchUp))) {
      assertTrue(each.get());
    }
    assertEquals(1, line.count("Apply"));
  }

  @Test
  void aWatchSendsALostCutAgainThoughNoUpdateComes() {
    Game ann = sitOverTheLine(0);
    sit(1);
    line.fails = method -> method.equals("Apply") && line.count(method) <= 4;

    assertEquals(TO_THE_DEAL, positionsToTheDeal(ann));
  }

  @Test
  void theLastToSitKeepsItsCutThroughAnOutage() {
    Game ann = sit(0);
    line.fails = method -> method.equals("GetGame") && line.count("Sit") > 0;
    assertThrows(UnavailableException.class, () -> sitOverTheLine(1));
    line.fails = "Apply"::equals;
    Game bo = sitOverTheLine(1);
    line.fails = method -> false;
    ann.catchUp();
    bo.catchUp();

    assertTrue(bo.roster().orElseThrow().getDealt());
  }

  @Test
  void anActionAtAnOlderUpdateSignsThatUpdatesReceipt() {
    Game ann = sit(0);
    sit(1);
    Update dealt = ann.catchUp();
    host.pause();
    ann.catchUp();
    ann.apply(Actions.resign(), MoveOptions.DEFAULT.at(dealt));

    var positions = new ArrayList<Integer>();
    new JsonStreamParser(ann.receiptText())
        .forEachRemaining(
            receipt -> positions.add(receipt.getAsJsonObject().get("position").getAsInt()));
    // She sat at 0, cut at 3 and resigned at 4, and the pause is 5.
    assertEquals(List.of(0, 3, 4, 6), positions);
  }
}
