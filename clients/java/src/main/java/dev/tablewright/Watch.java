package dev.tablewright;

import dev.tablewright.v1.Include;
import dev.tablewright.v1.Reason;
import dev.tablewright.v1.Update;
import dev.tablewright.v1.WatchGameRequest;
import dev.tablewright.v1.WatchGameResponse;
import java.util.Iterator;

/**
 * Every position of a refereed game, once and in order, until it ends. The handle moves along as
 * you read. After a lost connection the watch resumes with no gap, for as long as that takes. A
 * refusal ends it, such as {@link PermissionDeniedException} when another handle replaces the
 * token.
 *
 * <p>One thread reads it, and any thread may close it:
 *
 * <pre>{@code
 * try (Watch watch = game.watch()) {
 *   for (Update update : watch) { ... }
 * }
 * }</pre>
 */
public final class Watch implements Iterable<Update>, AutoCloseable {
  private final Connection connection;
  private final Game game;
  private final Credentials credentials;
  private final Progress progress;
  private final Include include;
  private final ResumingStream<WatchGameResponse> stream;
  private final Subscription<WatchGameResponse> replies;

  private String sentToken;
  private int nextPosition;

  Watch(
      Connection connection,
      Game game,
      Credentials credentials,
      Progress progress,
      int fromPosition,
      Include include) {
    this.connection = connection;
    this.game = game;
    this.credentials = credentials;
    this.progress = progress;
    this.include = include;
    this.nextPosition = fromPosition;
    this.stream = new ResumingStream<>(connection, this::open, this::hasEndedEarlier);
    this.replies =
        new Subscription<>(this::receiveWithLatestToken, reply -> reply.getUpdate().hasOutcome());
  }

  /** Returns the updates not yet read. Its {@code hasNext} waits for one, or throws the refusal. */
  @Override
  public Iterator<Update> iterator() {
    return replies.iterator(this::take);
  }

  /** Ends the watch. A loop that is waiting for an update ends too. */
  @Override
  public void close() {
    replies.close();
  }

  private Update take(WatchGameResponse reply) {
    nextPosition = reply.getUpdate().getPosition() + 1;
    progress.take(reply.getUpdate(), reply.getNowMs());
    replies.runUnlessClosed(() -> game.tryToCut(include));
    return reply.getUpdate();
  }

  private WatchGameResponse receiveWithLatestToken() {
    for (int retry = 0; ; retry++) {
      try {
        return receive();
      } catch (PermissionDeniedException refusal) {
        if (refusal.reason() != Reason.REASON_BAD_TOKEN || !mayHaveNewToken()) {
          throw refusal;
        }
      }
      Connection.pause(Connection.waitBefore(retry));
    }
  }

  private boolean mayHaveNewToken() {
    try {
      return credentials.renew(sentToken);
    } catch (PermissionDeniedException refused) {
      return false;
    } catch (UnavailableException unknown) {
      return true;
    }
  }

  /** Returns null if the game ended before the position due. */
  private WatchGameResponse receive() {
    // No update may ever come while the cut is owed.
    for (int retry = 0; !game.tryToCut(include); retry++) {
      Connection.pause(Connection.waitBefore(retry));
    }
    return stream.receive();
  }

  private boolean hasEndedEarlier() {
    try {
      Update latest = game.catchUp();
      return latest.hasOutcome() && latest.getPosition() < nextPosition;
    } catch (UnavailableException unknown) {
      return false;
    }
  }

  private Iterator<WatchGameResponse> open() {
    sentToken = credentials.token();
    return connection.watchGame(
        WatchGameRequest.newBuilder()
            .setGameId(game.id())
            .setToken(sentToken)
            .setInclude(include)
            .setFromPosition(nextPosition)
            .setReceipt(progress.update().getReceipt())
            .build());
  }
}
