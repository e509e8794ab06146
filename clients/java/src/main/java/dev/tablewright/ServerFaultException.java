package dev.tablewright;

/** Any other failure of the server, or of a plug-in's code. */
public final class ServerFaultException extends TablewrightException {
  private static final long serialVersionUID = 1L;

  ServerFaultException(Failure failure) {
    super(failure);
  }
}
