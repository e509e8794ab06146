package dev.tablewright;

import dev.tablewright.v1.Update;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The furthest that a handle has seen, in whatever order replies and watches bring their updates.
 */
final class Progress {
  private Update update;

  /** When the seat to move runs out, by {@link System#nanoTime}, in milliseconds. */
  private long runsOutAtMs;

  /** Empty unless the handle has seen an open game from its start. */
  private final List<String> sheet;

  /** It throws for an update that the handle must not take. */
  private final Consumer<Update> admit;

  Progress(Update first, long nowMs) {
    this(first, nowMs, any -> {});
  }

  Progress(Update first, long nowMs, Consumer<Update> admit) {
    this.admit = admit;
    admit.accept(first);
    moveTo(first, nowMs);
    sheet = new ArrayList<>(first.getSheetLinesList());
  }

  synchronized Update update() {
    return update;
  }

  synchronized Optional<Duration> timeLeft() {
    var left = Duration.ofMillis(Math.max(runsOutAtMs - monotonicMs(), 0));
    return update.hasDeadlineMs() ? Optional.of(left) : Optional.empty();
  }

  synchronized Optional<String> sheet() {
    return sheet.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", sheet) + "\n");
  }

  synchronized void take(Update next, long nowMs) {
    int ahead = next.getPosition() - update.getPosition();
    boolean isOther =
        ahead == 0 && !next.getReceipt().getDigest().equals(update.getReceipt().getDigest());
    if (isOther || (ahead < 0 && next.hasOutcome())) {
      String message = "The server contradicts this handle's receipt. Keep it, as the proof.";
      throw new Failure(Status.Code.DATA_LOSS, "LOG_LOST_ENTRIES", message, null).toException();
    }
    admit.accept(next);
    if (ahead >= 0) {
      moveTo(next, nowMs);
      if (!sheet.isEmpty()) {
        sheet.addAll(next.getSheetLinesList());
      }
    }
  }

  /** The reply to an action has no {@code nowMs}, since its entry has just been made. */
  private void moveTo(Update next, long nowMs) {
    update = next;
    runsOutAtMs = monotonicMs() + next.getDeadlineMs() - Math.max(nowMs, next.getTimeMs());
  }

  private static long monotonicMs() {
    return System.nanoTime() / 1_000_000;
  }
}
