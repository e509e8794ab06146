package dev.tablewright;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.GetGameRequest;
import dev.tablewright.v1.GetGameResponse;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.Reason;
import dev.tablewright.v1.SitRequest;
import dev.tablewright.v1.SitResponse;
import dev.tablewright.v1.Update;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/** The calls by which a client's players sit down. */
final class Sittings {
  private record Attempt(String gameId, int seat, ByteString publicKey) {}

  private final Connection connection;

  /** Those that have failed, since the log may have the promise of their cuts. */
  private final Map<Attempt, Signer> unsettled = new ConcurrentHashMap<>();

  Sittings(Connection connection) {
    this.connection = connection;
  }

  Game sit(String gameId, String token, PlayerKey key, Include include) {
    var request = GetGameRequest.newBuilder().setGameId(gameId).setToken(token);
    GetGameResponse invited = lookAtSeat(request, key);
    Update first = invited.getUpdate();
    var attempt = new Attempt(gameId, invited.getSeat(), key.publicKey());
    Signer signer = unsettled.remove(attempt);
    if (signer == null) {
      ByteString cut = invited.getSetup().getRoundCount() == 0 ? Secrets.seed() : ByteString.EMPTY;
      signer = new Signer(key, gameId, invited.getSeat(), first.getCommitment(), cut);
    }
    Game game;
    try {
      SitResponse seated = send(signer.sitting(request.getToken(), first.getReceipt()));
      request.setToken(seated.getToken()).setInclude(include).setReceipt(first.getReceipt());
      game = new Game(connection, seated.getToken(), invited, getGame(request), signer);
      checkFirstLeaf(signer, seated, game);
      signer.admitSeated(game.update(), invited.getSetup());
    } catch (RuntimeException failure) {
      unsettled.put(attempt, signer);
      throw failure;
    }
    try {
      game.cut(include);
    } catch (TablewrightException | CancellationException putOff) {
      // The server may have the cut even so, and then the caller needs the handle's receipts.
      // Whatever has failed is tried again, and thrown, by the next catch-up or watch.
    }
    return game;
  }

  private void checkFirstLeaf(Signer signer, SitResponse seated, Game game) {
    String event = game.setup().orElseThrow().getEvent();
    if (event.isEmpty()) {
      return;
    }
    if (!seated.hasFirstLeaf() && game.isOver()) {
      signer.excuseFirstLeaf(game.update());
    } else {
      signer.admitFirstLeaf(seated.getFirstLeaf(), event, connection.publicKeys());
    }
  }

  /** If the request's token has been replaced, it gets the one that the key has earned. */
  private GetGameResponse lookAtSeat(GetGameRequest.Builder request, PlayerKey key) {
    try {
      return getGame(request);
    } catch (PermissionDeniedException refusal) {
      if (refusal.reason() != Reason.REASON_BAD_TOKEN) {
        throw refusal;
      }
    }
    SitResponse claimed = send(Signer.claim(key, request.getGameId(), request.getToken()));
    return getGame(request.setToken(claimed.getToken()));
  }

  private GetGameResponse getGame(GetGameRequest.Builder request) {
    return connection.call(stub -> stub.getGame(request.build()));
  }

  private SitResponse send(SitRequest request) {
    return connection.call(stub -> stub.sit(request));
  }
}
