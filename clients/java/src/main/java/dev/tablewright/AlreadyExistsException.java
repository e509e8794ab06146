package dev.tablewright;

/** The request id has been used with other arguments. */
public final class AlreadyExistsException extends TablewrightException {
  private static final long serialVersionUID = 1L;

  AlreadyExistsException(Failure failure) {
    super(failure);
  }
}
