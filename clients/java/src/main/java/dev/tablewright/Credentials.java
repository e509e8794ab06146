package dev.tablewright;

import dev.tablewright.v1.ReplaceTokenRequest;

/** The token that a handle sends, the others that it holds, and their replacement. */
final class Credentials {
  private final Connection connection;
  private final String gameId;
  private String token;

  /** Null unless the handle created a refereed game. */
  private GameTokens tokens;

  /** Kept until it succeeds, since only the same request can fetch a token that it has made. */
  private ReplaceTokenRequest hostReplacement;

  // Replacements for others take turns, or a slow reply could leave the handle with a void token.
  private final Object replacing = new Object();

  Credentials(Connection connection, String gameId, String token, GameTokens tokens) {
    this.connection = connection;
    this.gameId = gameId;
    this.token = token;
    this.tokens = tokens;
  }

  synchronized String token() {
    return token;
  }

  synchronized GameTokens tokens() {
    return tokens;
  }

  /** Replaces a seat's token or, if the request names none, the spectators'. */
  String replace(ReplaceTokenRequest.Builder whose) {
    synchronized (replacing) {
      var request = complete(whose);
      String made = connection.call(stub -> stub.replaceToken(request)).getToken();
      synchronized (this) {
        if (tokens != null) {
          tokens =
              request.hasSeat()
                  ? tokens.withSeat(request.getSeat(), made)
                  : tokens.withSpectator(made);
        }
      }
      return made;
    }
  }

  String replaceHost() {
    ReplaceTokenRequest request;
    synchronized (this) {
      if (hostReplacement == null) {
        hostReplacement = complete(ReplaceTokenRequest.newBuilder().setHost(true));
      }
      request = hostReplacement;
    }
    return sendHostReplacement(request);
  }

  /**
   * Tells whether the handle has replaced a refused token itself. The refusal can overtake the
   * reply that has the new token, or that reply can be lost.
   */
  boolean renew(String refused) {
    ReplaceTokenRequest request;
    synchronized (this) {
      request = hostReplacement;
    }
    if (request != null && request.getToken().equals(refused)) {
      sendHostReplacement(request);
    }
    return !token().equals(refused);
  }

  private String sendHostReplacement(ReplaceTokenRequest request) {
    String made = connection.call(stub -> stub.replaceToken(request)).getToken();
    synchronized (this) {
      // If another reply to it came first, the token may be newer by now.
      if (request.equals(hostReplacement)) {
        hostReplacement = null;
        token = made;
        tokens = tokens == null ? null : tokens.withHost(made);
      }
    }
    return made;
  }

  private ReplaceTokenRequest complete(ReplaceTokenRequest.Builder whose) {
    if (gameId.isEmpty()) {
      throw new IllegalStateException("An open game has no tokens.");
    }
    return whose.setGameId(gameId).setToken(token()).setRequestId(Secrets.requestId()).build();
  }
}
