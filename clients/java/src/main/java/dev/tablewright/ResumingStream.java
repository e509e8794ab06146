package dev.tablewright;

import io.grpc.StatusRuntimeException;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A call's replies. It calls again after a lost connection, for as long as that takes. */
final class ResumingStream<R> {
  private final Connection connection;

  /** Makes the call, for the replies after the last that was received. */
  private final Supplier<Iterator<R>> open;

  /** Asked when a stream ends cleanly, as it also does when a proxy closes it politely. */
  private final BooleanSupplier hasEnded;

  private Iterator<R> stream;

  ResumingStream(Connection connection, Supplier<Iterator<R>> open, BooleanSupplier hasEnded) {
    this.connection = connection;
    this.open = open;
    this.hasEnded = hasEnded;
  }

  /** Returns null at the end. After a refusal, the next {@code receive} makes a new call. */
  R receive() {
    for (int retry = 0; ; retry++) {
      try {
        if (stream == null) {
          stream = open.get();
        }
        if (stream.hasNext()) {
          return stream.next();
        }
        stream = null;
        if (hasEnded.getAsBoolean()) {
          return null;
        }
      } catch (StatusRuntimeException error) {
        stream = null;
        connection.throwUnlessTransient(error);
      }
      Connection.pause(Connection.waitBefore(retry));
    }
  }
}
