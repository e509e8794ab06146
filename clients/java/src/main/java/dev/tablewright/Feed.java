package dev.tablewright;

import dev.tablewright.v1.WatchGamesRequest;
import dev.tablewright.v1.WatchGamesResponse;
import java.util.Iterator;

/**
 * Each start and each end of a game, once and in the ledger's order, until you close it. After a
 * lost connection it resumes with no gap, for as long as that takes. A refusal ends it, such as
 * {@link DataLossException} when a restore has lost its place.
 *
 * <p>One thread reads it, and any thread may close it:
 *
 * <pre>{@code
 * try (Feed feed = client.watchGames(request)) {
 *   for (WatchGamesResponse reply : feed) { ... }
 * }
 * }</pre>
 */
public final class Feed implements Iterable<WatchGamesResponse>, AutoCloseable {
  private final WatchGamesRequest.Builder request;
  private final Subscription<WatchGamesResponse> replies;

  Feed(Connection connection, WatchGamesRequest first) {
    this.request = first.toBuilder();
    var stream =
        new ResumingStream<>(connection, () -> connection.watchGames(request.build()), () -> false);
    this.replies = new Subscription<>(() -> nextWithGame(stream), reply -> false);
  }

  /** Returns the replies not yet read. Its {@code hasNext} waits for one, or throws the refusal. */
  @Override
  public Iterator<WatchGamesResponse> iterator() {
    return replies.iterator(reply -> reply);
  }

  /** Ends the feed. A loop that is waiting for a reply ends too. */
  @Override
  public void close() {
    replies.close();
  }

  private WatchGamesResponse nextWithGame(ResumingStream<WatchGamesResponse> stream) {
    WatchGamesResponse reply;
    do {
      reply = stream.receive();
      request.setAfter(reply.getPlace());
    } while (!reply.hasGame());
    return reply;
  }
}
