package dev.tablewright;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tablewright.v1.GetPublicKeysRequest;
import dev.tablewright.v1.PublicKey;
import dev.tablewright.v1.RefereeServiceGrpc;
import dev.tablewright.v1.RefereeServiceGrpc.RefereeServiceBlockingStub;
import dev.tablewright.v1.WatchGameRequest;
import dev.tablewright.v1.WatchGameResponse;
import dev.tablewright.v1.WatchGamesRequest;
import dev.tablewright.v1.WatchGamesResponse;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** A channel with deadlines and retries. */
final class Connection {
  private static final long FIRST_WAIT = Duration.ofMillis(50).toNanos();
  private static final long LONGEST_WAIT = Duration.ofSeconds(2).toNanos();

  private final ManagedChannel channel;
  private final RefereeServiceBlockingStub stub;
  private final long timeout;
  private final long retryFor;

  Connection(ManagedChannel channel, Duration timeout, Duration retryFor) {
    this.channel = channel;
    this.stub = RefereeServiceGrpc.newBlockingStub(channel);
    this.timeout = NANOSECONDS.convert(timeout);
    this.retryFor = NANOSECONDS.convert(retryFor);
  }

  /** Makes one call until its outcome is known, or the time to retry for has run out. */
  <T> T call(Function<RefereeServiceBlockingStub, T> attempt) {
    long start = System.nanoTime();
    for (int retry = 0; ; retry++) {
      try {
        return attempt.apply(stub.withDeadlineAfter(timeout, NANOSECONDS));
      } catch (StatusRuntimeException error) {
        UnavailableException unavailable = throwUnlessTransient(error);
        long wait = waitBefore(retry);
        if (System.nanoTime() - start + wait > retryFor) {
          throw unavailable;
        }
        pause(wait);
      }
    }
  }

  List<PublicKey> publicKeys() {
    return call(each -> each.getPublicKeys(GetPublicKeysRequest.getDefaultInstance()))
        .getKeysList();
  }

  Iterator<WatchGameResponse> watchGame(WatchGameRequest request) {
    return stub.watchGame(request);
  }

  Iterator<WatchGamesResponse> watchGames(WatchGamesRequest request) {
    return stub.watchGames(request);
  }

  /** gRPC gives the caller's own doings the statuses of a broken connection, so tell them apart. */
  UnavailableException throwUnlessTransient(StatusRuntimeException error) {
    TablewrightException exception = Failure.of(error).toException();
    if (!(exception instanceof UnavailableException unavailable)) {
      throw exception;
    }
    throwIfCancelled();
    if (channel.isShutdown()) {
      throw new IllegalStateException("The client is closed.");
    }
    // gRPC's own pause between reconnections grows to two minutes, far past the time to retry for.
    channel.resetConnectBackoff();
    return unavailable;
  }

  /** Partly random, so that the clients of a restarted server do not all return at once. */
  static long waitBefore(int retry) {
    long whole = Math.min(FIRST_WAIT << Math.min(retry, 16), LONGEST_WAIT);
    return ThreadLocalRandom.current().nextLong(whole / 2, whole);
  }

  static void pause(long nanoseconds) {
    CountDownLatch cancelled = new CountDownLatch(1);
    Context.CancellationListener listener = context -> cancelled.countDown();
    Context.current().addListener(listener, Runnable::run);
    try {
      cancelled.await(nanoseconds, NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } finally {
      Context.current().removeListener(listener);
    }
    throwIfCancelled();
  }

  private static void throwIfCancelled() {
    if (Thread.currentThread().isInterrupted() || Context.current().isCancelled()) {
      throw new CancellationException("The call was cancelled. It may have taken effect.");
    }
  }

  void close() {
    channel.shutdownNow();
  }
}
