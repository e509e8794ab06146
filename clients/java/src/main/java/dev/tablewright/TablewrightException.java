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
   * Returns the stable cause: unspecified if the server gave none, one newer than this client, or a
   * plug-in's own code.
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
