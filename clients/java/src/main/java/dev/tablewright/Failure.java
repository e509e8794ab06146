package dev.tablewright;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import dev.tablewright.v1.Reason;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Objects;

/** What gRPC said of a failed call, and which exception that makes. */
record Failure(Status.Code code, String reasonName, String message, Throwable cause) {
  static Failure of(StatusRuntimeException error) {
    Status status = error.getStatus();
    String message = Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    return new Failure(status.getCode(), reasonName(error), message, status.getCause());
  }

  private static String reasonName(StatusRuntimeException error) {
    try {
      var status = StatusProto.fromStatusAndTrailers(error.getStatus(), error.getTrailers());
      for (Any detail : status.getDetailsList()) {
        if (detail.is(ErrorInfo.class)) {
          ErrorInfo info = detail.unpack(ErrorInfo.class);
          if (info.getDomain().equals("tablewright")) {
            return info.getReason();
          }
        }
      }
      return "";
    } catch (InvalidProtocolBufferException | IllegalArgumentException unreadable) {
      return ""; // Details that a proxy has garbled must not hide the status.
    }
  }

  Reason reason() {
    var known = Reason.getDescriptor().findValueByName("REASON_" + reasonName);
    return known == null ? Reason.REASON_UNSPECIFIED : Reason.valueOf(known);
  }

  boolean isTransient() {
    return switch (code) {
      case UNAVAILABLE, DEADLINE_EXCEEDED -> true;
      // With no reason, these are not the referee's word but a broken connection or proxy.
      case CANCELLED, UNKNOWN, INTERNAL -> reasonName.isEmpty();
      default -> reason() == Reason.REASON_OVERLOADED;
    };
  }

  TablewrightException toException() {
    if (isTransient()) {
      return new UnavailableException(this);
    }
    return switch (code) {
      case INVALID_ARGUMENT -> new InvalidRequestException(this);
      case FAILED_PRECONDITION -> new IllegalActionException(this);
      case ABORTED -> new StaleStateException(this);
      case UNAUTHENTICATED -> new UnauthenticatedException(this);
      case PERMISSION_DENIED -> new PermissionDeniedException(this);
      case NOT_FOUND -> new NotFoundException(this);
      case ALREADY_EXISTS -> new AlreadyExistsException(this);
      case RESOURCE_EXHAUSTED -> new LimitExceededException(this);
      case DATA_LOSS -> new DataLossException(this);
      default -> new ServerFaultException(this);
    };
  }
}
