package dev.tablewright;

import dev.tablewright.v1.Reason;
import io.grpc.Status;

/**
 * A call that was refused, or that got no answer in time. The message is a sentence for the player.
 */
public abstract class TablewrightException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Status.Code code;
  private final Reason reason;
  private final String reasonName;

  TablewrightException(Failure failure) {
    super(failure.message(), failure.cause());
    code = failure.code();
    reason = failure.reason();
    reasonName = failure.reasonName();
  }

  /** Returns the gRPC status. */
  public Status.Code code() {
    return code;
  }

  /**
   * Returns the stable cause. If the rules refuse with a name that is not listed, as a plug-in's
   * may, it is {@code REASON_ILLEGAL_ACTION}. For any other unknown name, or none, it is
   * unspecified.
   */
  public Reason reason() {
    return reason;
  }

  /**
   * Returns the cause as the server sent it, such as "MUST_FOLLOW_SUIT" or a plug-in's own code. It
   * is empty if there was none.
   */
  public String reasonName() {
    return reasonName;
  }

  @Override
  public String toString() {
    String cause = reasonName.isEmpty() ? code.name() : reasonName;
    return getClass().getName() + " (" + cause + "): " + getMessage();
  }
}
