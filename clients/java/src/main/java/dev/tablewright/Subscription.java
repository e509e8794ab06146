package dev.tablewright;

import io.grpc.Context;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The replies of a watch, which one thread reads and any may close. A failure closes it too. */
final class Subscription<R> {
  /** It waits for the next reply, and gives null if there will be none. */
  private final Supplier<R> receive;

  private final Predicate<R> isLast;

  // Forked, so that a watch made while serving a gRPC call outlives that call.
  private final Context.CancellableContext context = Context.current().fork().withCancellation();

  private R unread;
  private volatile boolean closed;

  Subscription(Supplier<R> receive, Predicate<R> isLast) {
    this.receive = receive;
    this.isLast = isLast;
  }

  /** Gives what {@code take} makes of each reply not yet read. */
  <T> Iterator<T> iterator(Function<R, T> take) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (unread == null && !context.isCancelled()) {
          receiveOrEnd();
        }
        return unread != null && !closed;
      }

      @Override
      public T next() {
        if (unread == null && !hasNext()) {
          throw new NoSuchElementException("The watch has ended.");
        }
        R reply = unread;
        unread = null;
        try {
          return take.apply(reply);
        } catch (RuntimeException failure) {
          close();
          throw failure;
        }
      }
    };
  }

  /** Makes calls that {@link #close} cuts short, with no exception. */
  void runUnlessClosed(Runnable calls) {
    try {
      context.run(calls);
    } catch (CancellationException cancelled) {
      if (!context.isCancelled()) {
        throw cancelled;
      }
    }
  }

  void close() {
    closed = true;
    context.cancel(null);
  }

  private void receiveOrEnd() {
    try {
      runUnlessClosed(() -> unread = receive.get());
    } finally {
      if (unread == null || isLast.test(unread)) {
        context.cancel(null);
      }
    }
  }
}
