package dev.tablewright;

import dev.tablewright.v1.Include;
import dev.tablewright.v1.Reason;
import dev.tablewright.v1.Update;
import dev.tablewright.v1.WatchGameRequest;
import dev.tablewright.v1.WatchGameResponse;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;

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

  // Forked, so that a watch made while serving a gRPC call outlives that call.
  private final Context.CancellableContext context = Context.current().fork().withCancellation();

  private Iterator<WatchGameResponse> stream;
  private String sentToken;
  private WatchGameResponse unread;
  private volatile boolean closed;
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
  }

  /** Returns the updates not yet read. Its {@code hasNext} waits for one, or throws the refusal. */
  @Override
  public Iterator<Update> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (unread == null && !context.isCancelled()) {
          context.run(Watch.this::receiveOrEnd);
        }
        return unread != null && !closed;
      }

      @Override
      public Update next() {
        if (unread == null && !hasNext()) {
          throw new NoSuchElementException("The watch has ended.");
        }
        WatchGameResponse reply = unread;
        unread = null;
        try {
          progress.take(reply.getUpdate(), reply.getNowMs());
          context.run(Watch.this::cutUnlessClosed);
        } catch (RuntimeException failure) {
          close();
          throw failure;
        }
        return reply.getUpdate();
      }
    };
  }

  /** Ends the watch. A loop that is waiting for an update ends too. */
  @Override
  public void close() {
    closed = true;
    context.cancel(null);
  }

  private void cutUnlessClosed() {
    try {
      game.tryToCut(include);
    } catch (CancellationException cancelled) {
      if (!context.isCancelled()) {
        throw cancelled;
      }
    }
  }

  private void receiveOrEnd() {
    try {
      unread = receiveWithLatestToken();
    } catch (CancellationException cancelled) {
      if (!context.isCancelled()) {
        throw cancelled;
      }
    } finally {
      if (unread == null || unread.getUpdate().hasOutcome()) {
        context.cancel(null);
      }
    }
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
      stream = null;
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
    for (int retry = 0; ; retry++) {
      try {
        if (stream == null) {
          sentToken = credentials.token();
          stream = connection.watch(request());
        }
        if (stream.hasNext()) {
          WatchGameResponse reply = stream.next();
          nextPosition = reply.getUpdate().getPosition() + 1;
          return reply;
        }
        if (hasEndedEarlier()) {
          return null;
        }
      } catch (StatusRuntimeException error) {
        connection.throwUnlessTransient(error);
      }
      stream = null;
      Connection.pause(Connection.waitBefore(retry));
    }
  }

  /** A stream also ends cleanly when a proxy closes it politely, so ask the log. */
  private boolean hasEndedEarlier() {
    try {
      Update latest = game.catchUp();
      return latest.hasOutcome() && latest.getPosition() < nextPosition;
    } catch (UnavailableException unknown) {
      return false;
    }
  }

  private WatchGameRequest request() {
    return WatchGameRequest.newBuilder()
        .setGameId(game.id())
        .setToken(sentToken)
        .setInclude(include)
        .setFromPosition(nextPosition)
        .setReceipt(progress.update().getReceipt())
        .build();
  }
}
