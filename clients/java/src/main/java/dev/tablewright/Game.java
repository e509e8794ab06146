package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewright.v1.Action;
import dev.tablewright.v1.ApplyRequest;
import dev.tablewright.v1.CreateGameResponse;
import dev.tablewright.v1.GetGameRequest;
import dev.tablewright.v1.GetRecordRequest;
import dev.tablewright.v1.GetRecordResponse;
import dev.tablewright.v1.GetViewRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.LegalAction;
import dev.tablewright.v1.ListLegalActionsRequest;
import dev.tablewright.v1.Receipt;
import dev.tablewright.v1.Setup;
import dev.tablewright.v1.SuggestActionRequest;
import dev.tablewright.v1.Update;
import dev.tablewright.v1.View;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One caller's handle on one game. It carries the token, the latest update and the latest receipt.
 * It never goes back to an older position, and a failed call leaves it as it was. It is safe for
 * many threads, beside a running watch too.
 */
public final class Game {
  private final Connection connection;
  private final String id;
  private final String token;
  private final Setup setup;
  private final GameTokens tokens;
  private final Progress progress;

  // No log orders an open game's actions, so they take turns here, or its sheet would fork.
  private final Object acting = new Object();

  Game(Connection connection, CreateGameResponse created) {
    var given = created.getTokens();
    this.connection = connection;
    this.id = created.getGameId();
    this.token = given.getHost();
    this.setup = created.getSetup();
    this.tokens =
        isOpen() ? null : new GameTokens(given.getSeatsList(), given.getSpectator(), token);
    this.progress = new Progress(created.getUpdate());
  }

  Game(Connection connection, String token, Update update, Setup setup) {
    this.connection = connection;
    this.id = update.getReceipt().getGameId();
    this.token = token;
    this.setup = setup;
    this.tokens = null;
    this.progress = new Progress(update);
  }

  /** Returns a refereed game's id, which is no secret. It is empty for an open game. */
  public String id() {
    return id;
  }

  /** Returns the secret that this handle sends. It is empty for an open game. */
  public String token() {
    return token;
  }

  /** Returns all the tokens of a refereed game. Only the handle that created it has them. */
  public Optional<GameTokens> tokens() {
    return Optional.ofNullable(tokens);
  }

  /** Returns the game's name, players and table rules. A resumed handle has none. */
  public Optional<Setup> setup() {
    return Optional.ofNullable(setup);
  }

  /** Returns the latest position seen: its state, view, events, scores, turn and outcome. */
  public Update update() {
    return progress.update();
  }

  /** Returns the server's signed word for the furthest position seen. An open game has none. */
  public Optional<Receipt> receipt() {
    return isOpen() ? Optional.empty() : Optional.of(progress.receipt());
  }

  /** Returns an open game's score sheet so far. Only the handle that created it has one. */
  public Optional<String> sheet() {
    return progress.sheet();
  }

  /** Tells whether the game has ended, as far as the handle has seen. */
  public boolean isOver() {
    return update().hasOutcome();
  }

  /** Takes an action, and returns the position that it led to. */
  public Update apply(Action action) {
    return apply(action, MoveOptions.DEFAULT);
  }

  /** Takes an action for a given seat, with a note, or at a given position. */
  public Update apply(Action action, MoveOptions options) {
    if (!isOpen()) {
      return send(options.toRequest(update()).setToken(token).setAction(action).build());
    }
    synchronized (acting) {
      var request = options.toRequest(update()).setAction(action);
      if (!request.getState().equals(update().getState())) {
        String message = "The game has moved on. To branch, resume the earlier state.";
        throw new Failure(Status.Code.ABORTED, "STALE_STATE", message, null).toException();
      }
      return send(request.setInclude(Include.newBuilder().setSheetLines(true)).build());
    }
  }

  private Update send(ApplyRequest request) {
    Update next = connection.call(stub -> stub.apply(request)).getUpdate();
    progress.take(next);
    return next;
  }

  /** Returns what a seat may see of this position. A seat's token may ask only for its own. */
  public View viewOf(int seat) {
    var request =
        GetViewRequest.newBuilder()
            .setState(update().getState())
            .setToken(token)
            .setInclude(Include.newBuilder().addSeats(seat))
            .build();
    return connection.call(stub -> stub.getView(request)).getUpdate().getSeatViews(0).getView();
  }

  /**
   * Returns the actions that {@link #apply} accepts at this position, resigning and aborting aside.
   * Ginny-O's plays come best first. Pages after the first are fetched as the stream needs them.
   */
  public Stream<LegalAction> legalActions() {
    return legalActions(MoveOptions.DEFAULT);
  }

  /** Returns the legal actions of a given seat, or at a given position. */
  public Stream<LegalAction> legalActions(MoveOptions options) {
    var move = options.toRequest(update());
    var request = ListLegalActionsRequest.newBuilder().setState(move.getState()).setToken(token);
    if (move.hasSeat()) {
      request.setSeat(move.getSeat());
    }
    return new LegalActionPages(connection, request.build()).stream();
  }

  /** Returns a sensible move for the seat to move, chosen from its view alone. */
  public Action suggest() {
    return suggest(MoveOptions.DEFAULT);
  }

  /** Returns a sensible move for a given seat, or at a given position. */
  public Action suggest(MoveOptions options) {
    var move = options.toRequest(update());
    var request = SuggestActionRequest.newBuilder().setState(move.getState()).setToken(token);
    if (move.hasSeat()) {
      request.setSeat(move.getSeat());
    }
    return connection.call(stub -> stub.suggestAction(request.build())).getAction();
  }

  /**
   * Moves the handle to the latest position in the log, and returns what it then holds. An open
   * game has no log, so its handle is always up to date.
   */
  public Update catchUp() {
    if (!isOpen()) {
      var request = GetGameRequest.newBuilder().setGameId(id).setToken(token).build();
      progress.take(connection.call(stub -> stub.getGame(request)).getUpdate());
    }
    return update();
  }

  /** Watches a refereed game from the handle's position, that one included. */
  public Watch watch() {
    return watch(update().getPosition());
  }

  /** Watches a refereed game from a given position, where 0 is its creation. */
  public Watch watch(int fromPosition) {
    requireRefereed();
    return new Watch(connection, this, progress, fromPosition);
  }

  /** Fetches the signed record of a refereed game that is over. */
  public byte[] record() {
    requireRefereed();
    var request = GetRecordRequest.newBuilder().setGameId(id).setToken(token).build();
    var whole = connection.call(stub -> join(stub.getRecord(request)));
    progress.keep(whole.getReceipt());
    return whole.getChunk().toByteArray();
  }

  private static GetRecordResponse join(Iterator<GetRecordResponse> replies) {
    var whole = GetRecordResponse.newBuilder();
    replies.forEachRemaining(
        reply -> {
          var chunks = whole.getChunk().concat(reply.getChunk());
          whole.mergeFrom(reply).setChunk(chunks);
        });
    return whole.build();
  }

  /** Fetches the record as text, as {@link #saveRecord} writes it. */
  public String recordText() {
    return new String(record(), UTF_8);
  }

  /** Returns the receipt as text, as {@link #saveReceipt} writes it. */
  public String receiptText() {
    requireRefereed();
    return SavedFiles.receiptText(progress.receipt());
  }

  /**
   * Returns the state in protobuf's JSON form, for {@link States#parse} or any other client. It
   * holds no token. An open game's shows every card.
   */
  public String stateText() {
    return States.format(update().getState());
  }

  /** Saves the record, whole or not at all. The usual name is GAME_ID.record.jsonl. */
  public void saveRecord(Path path) throws IOException {
    SavedFiles.save(path, recordText());
  }

  /** Saves the receipt, whole or not at all, for {@code tablewright audit --receipt}. */
  public void saveReceipt(Path path) throws IOException {
    SavedFiles.save(path, receiptText());
  }

  /** Saves the score sheet, whole or not at all. */
  public void saveSheet(Path path) throws IOException {
    String lack = "Only the handle that created an open game has its score sheet.";
    SavedFiles.save(path, sheet().orElseThrow(() -> new IllegalStateException(lack)));
  }

  /** Gives the game's id and position, and no token. */
  @Override
  public String toString() {
    return (isOpen() ? "open game" : "game " + id) + " at position " + update().getPosition();
  }

  private boolean isOpen() {
    return id.isEmpty();
  }

  private void requireRefereed() {
    if (isOpen()) {
      throw new IllegalStateException(
          "An open game is not in the log, so it has no watch, record or receipt.");
    }
  }
}
