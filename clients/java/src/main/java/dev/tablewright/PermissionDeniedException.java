package dev.tablewright;

/** The token is wrong or has been replaced, or it or the API key may not do this. */
public final class PermissionDeniedException extends TablewrightException {
  private static final long serialVersionUID = 1L;

  PermissionDeniedException(Failure failure) {
    super(failure);
  }
}
