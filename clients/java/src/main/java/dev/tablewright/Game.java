package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.Action;
import dev.tablewright.v1.ApplyRequest;
import dev.tablewright.v1.CheckActionRequest;
import dev.tablewright.v1.CreateGameResponse;
import dev.tablewright.v1.GetGameRequest;
import dev.tablewright.v1.GetGameResponse;
import dev.tablewright.v1.GetRecordRequest;
import dev.tablewright.v1.GetRecordResponse;
import dev.tablewright.v1.GetViewRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.LegalAction;
import dev.tablewright.v1.ListLegalActionsRequest;
import dev.tablewright.v1.Receipt;
import dev.tablewright.v1.ReplaceTokenRequest;
import dev.tablewright.v1.Roster;
import dev.tablewright.v1.Setup;
import dev.tablewright.v1.SuggestActionRequest;
import dev.tablewright.v1.Update;
import dev.tablewright.v1.View;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One caller's handle on one game. It carries the token, the latest update and the latest receipt.
 * It never goes back to an older position, and a failed call leaves it as it was. It is safe for
 * many threads, beside a running watch too.
 */
public final class Game {
  private final Connection connection;
  private final String id;
  private final Credentials credentials;
  private final Setup setup;
  private final Progress progress;
  private final AtomicReference<String> spareRequestId = new AtomicReference<>();
  private volatile List<Integer> sides;

  /** Null unless the handle is from {@link Client#sit}. */
  private final Signer signer;

  // No log orders an open game's actions, so they take turns here, or its sheet would fork.
  // So do a watch and a catch-up that both find the cut due.
  private final Object acting = new Object();

  Game(Connection connection, CreateGameResponse created) {
    var given = created.getTokens();
    this.connection = connection;
    this.id = created.getGameId();
    this.setup = created.getSetup();
    this.sides = created.getSidesList();
    var tokens = new GameTokens(given.getSeatsList(), given.getSpectator(), given.getHost());
    this.credentials = new Credentials(connection, id, tokens.host(), isOpen() ? null : tokens);
    this.progress = new Progress(created.getUpdate(), 0);
    this.signer = null;
  }

  Game(
      Connection connection,
      String token,
      Update update,
      long nowMs,
      Setup setup,
      List<Integer> sides) {
    this.connection = connection;
    this.id = update.getReceipt().getGameId();
    this.credentials = new Credentials(connection, id, token, null);
    this.setup = setup;
    this.sides = sides;
    this.progress = new Progress(update, nowMs);
    this.signer = null;
  }

  /**
   * The game as it was joined must follow from the update that the sitting has answered. The setup
   * is the one that the player was invited to, whatever the server says once it has the sitting.
   */
  Game(
      Connection connection,
      String token,
      GetGameResponse invited,
      GetGameResponse joined,
      Signer signer) {
    this.connection = connection;
    this.id = invited.getUpdate().getReceipt().getGameId();
    this.credentials = new Credentials(connection, id, token, null);
    this.setup = invited.getSetup();
    this.sides = joined.getSidesList();
    this.progress =
        new Progress(invited.getUpdate(), 0, update -> signer.admit(update, invited.getSetup()));
    this.signer = signer;
    progress.take(joined.getUpdate(), joined.getNowMs());
  }

  /** Returns a refereed game's id, which is no secret. It is empty for an open game. */
  public String id() {
    return id;
  }

  /** Returns the secret that this handle sends. It is empty for an open game. */
  public String token() {
    return credentials.token();
  }

  /**
   * Returns all the tokens of a refereed game. Only the handle that created it has them. Replacing
   * one does not change the result of an earlier call.
   */
  public Optional<GameTokens> tokens() {
    return Optional.ofNullable(credentials.tokens());
  }

  /** Returns the game's name, players, table rules, clock and bots. A resumed handle has none. */
  public Optional<Setup> setup() {
    return Optional.ofNullable(setup);
  }

  /**
   * Returns each seat's side: its place in the scores and its number among the winners. A resumed
   * handle has none until it catches up with a refereed game.
   */
  public List<Integer> sides() {
    return sides;
  }

  /**
   * Returns the latest position seen: its state, view, events, scores, turn and outcome. In a
   * refereed game it also says who acted and when, the clocks, the bots' seats and whether play is
   * paused. Until a round is over, it has no view for a token that may see no seat's cards.
   */
  public Update update() {
    return progress.update();
  }

  /** Returns the server's signed word for the furthest position seen. An open game has none. */
  public Optional<Receipt> receipt() {
    return isOpen() ? Optional.empty() : Optional.of(update().getReceipt());
  }

  /** Returns who has sat down and who has cut, as far as the handle has seen, if players sign. */
  public Optional<Roster> roster() {
    return Optional.of(update()).filter(Update::hasRoster).map(Update::getRoster);
  }

  /** Returns how long the seat to move has from now, if a clock runs. */
  public Optional<Duration> timeLeft() {
    return progress.timeLeft();
  }

  /** Returns an open game's score sheet so far. Only the handle that created it has one. */
  public Optional<String> sheet() {
    return progress.sheet();
  }

  /** Tells whether the game has ended, as far as the handle has seen. */
  public boolean isOver() {
    return update().hasOutcome();
  }

  /**
   * Tells whether the token's seat is to move, as far as the handle has seen: it is that seat's
   * turn, the game is not paused, and no bot holds the seat. It is false for a token that is no
   * seat's.
   */
  public boolean mayMove() {
    Update update = update();
    if (isOpen() || !update.hasTurn() || !update.getView().hasSeat()) {
      return false;
    }
    int seat = update.getView().getSeat();
    return update.getTurn() == seat
        && !update.getPaused()
        && !update.getBotSeatsList().contains(seat);
  }

  /**
   * Takes an action, and returns the position that it led to. That is more than one ahead if the
   * action has passed entries that are no move, such as a pause and its end.
   */
  public Update apply(Action action) {
    return apply(action, MoveOptions.DEFAULT);
  }

  /** Takes an action for a given seat, with a note, or at a given position. */
  public Update apply(Action action, MoveOptions options) {
    if (!isOpen()) {
      Update at = options.position(update());
      var request = options.toRequest(at).setToken(token()).setAction(action);
      if (signer != null) {
        request.setSignature(signer.signAction(action, at.getReceipt()));
      }
      return act(request, this::send);
    }
    synchronized (acting) {
      var request = options.toRequest(update()).setAction(action);
      if (!request.getState().equals(update().getState())) {
        String message = "The game has moved on. To branch, resume the earlier state.";
        throw new Failure(Status.Code.ABORTED, "STALE_STATE", message, null).toException();
      }
      request.getIncludeBuilder().setSheetLines(true);
      return send(request.build());
    }
  }

  private Update send(ApplyRequest request) {
    Update next = connection.call(stub -> stub.apply(request)).getUpdate();
    progress.take(next, 0);
    return next;
  }

  /** Reveals the handle's cut, if that is due at its position. */
  void cut(Include include) {
    if (signer == null) {
      return;
    }
    synchronized (acting) {
      try {
        signer
            .cutting(update())
            .ifPresent(cut -> send(cut.setToken(token()).setInclude(include).build()));
      } catch (TablewrightException refusal) {
        switch (refusal.reason()) {
          case REASON_NO_EFFECT -> signer.cutIsIn();
          case REASON_STALE_STATE, REASON_GAME_OVER -> {
            // A later update says whether it is still due.
          }
          default -> throw refusal;
        }
      }
    }
  }

  /** Cuts, and returns false if the server is out of reach, so that the cut is still owed. */
  boolean tryToCut(Include include) {
    try {
      cut(include);
      return true;
    } catch (UnavailableException unknown) {
      return false;
    }
  }

  /** An action gets a new id, unless the last has failed: the caller may be repeating that. */
  private Update act(ApplyRequest.Builder request, Function<ApplyRequest, Update> sending) {
    String spare = spareRequestId.getAndSet(null);
    request.setRequestId(spare == null ? Secrets.requestId() : spare);
    Update latest = update();
    if (!request.getState().equals(latest.getState())) {
      request.setReceipt(latest.getReceipt());
    }
    try {
      return sending.apply(request.build());
    } catch (RuntimeException failure) {
      spareRequestId.set(request.getRequestId());
      throw failure;
    }
  }

  /**
   * Sends a player's action with that seat's token, so that the record names the seat as its
   * sender.
   *
   * <p>The update that it returns is the seat's, and shows its cards. The handle takes the host's
   * view of the same position instead, by a second call. If either call fails, it is safe to repeat
   * the relay.
   *
   * @throws IllegalStateException unless this handle created a refereed game, and so has its tokens
   * @throws IllegalArgumentException if the seat is a bot's, or there is no such seat
   */
  public Update relay(int seat, Action action) {
    return relay(seat, action, MoveOptions.DEFAULT);
  }

  /** Relays an action at a given position, or asks for more with its update. */
  public Update relay(int seat, Action action, MoveOptions options) {
    String lack =
        "Only the handle that created a refereed game has the seats' tokens to relay with.";
    String seatToken =
        tokens().orElseThrow(() -> new IllegalStateException(lack)).forRelaying(seat);
    return act(options.toRequest(update()).setToken(seatToken).setAction(action), this::sendAsSeat);
  }

  private Update sendAsSeat(ApplyRequest request) {
    Update theirs = connection.call(stub -> stub.apply(request)).getUpdate();
    var own = GetViewRequest.newBuilder().setState(theirs.getState()).setToken(token()).build();
    var seen = connection.call(stub -> stub.getView(own));
    progress.take(seen.getUpdate(), seen.getNowMs());
    return theirs;
  }

  /** Hands the token's seat to the quick bot, until {@link #comeBack}. */
  public Update leave() {
    return leave(MoveOptions.DEFAULT);
  }

  /** Leaves, with options. The host names the seat with {@link MoveOptions#forSeat}. */
  public Update leave(MoveOptions options) {
    return apply(TableActions.LEAVE, options);
  }

  /** Takes the seat back from the bot, after {@link #leave} or two time-outs in a row. */
  public Update comeBack() {
    return comeBack(MoveOptions.DEFAULT);
  }

  /** Comes back, with options. The host names the seat with {@link MoveOptions#forSeat}. */
  public Update comeBack(MoveOptions options) {
    return apply(TableActions.COME_BACK, options);
  }

  /** Stops the moves, the bots and the clocks. It takes the host's token. */
  public Update pause() {
    return pause(MoveOptions.DEFAULT);
  }

  /** Pauses, with options such as a note. */
  public Update pause(MoveOptions options) {
    return apply(TableActions.PAUSE, options);
  }

  /** Starts a paused game again. It takes the host's token. */
  public Update resume() {
    return resume(MoveOptions.DEFAULT);
  }

  /** Resumes, with options such as a note. */
  public Update resume(MoveOptions options) {
    return apply(TableActions.RESUME, options);
  }

  /** Adds to a seat's reserve, in whole milliseconds. It takes the host's token. */
  public Update giveTime(int seat, Duration extra) {
    return giveTime(seat, extra, MoveOptions.DEFAULT);
  }

  /** Gives time, with options such as a note. */
  public Update giveTime(int seat, Duration extra, MoveOptions options) {
    return apply(TableActions.giveTime(extra), options.forSeat(seat));
  }

  /**
   * Returns a new token for a seat, and the old one gets nothing from here on. It takes the host's
   * token. {@link #tokens} then has the new one. After an {@link UnavailableException} the old one
   * may be void, so call it again.
   */
  public String replaceToken(int seat) {
    return credentials.replace(ReplaceTokenRequest.newBuilder().setSeat(seat));
  }

  /** Replaces the token that spectators share, as {@link #replaceToken} does a seat's. */
  public String replaceSpectatorToken() {
    return credentials.replace(ReplaceTokenRequest.newBuilder());
  }

  /**
   * Replaces the host's own token. This handle and its watches go on with the new one. After an
   * {@link UnavailableException}, call it again on this handle: no other can learn that token.
   */
  public String replaceHostToken() {
    return credentials.replaceHost();
  }

  /** Returns what a seat may see of this position. A seat's token may ask only for its own. */
  public View viewOf(int seat) {
    var request =
        GetViewRequest.newBuilder()
            .setState(update().getState())
            .setToken(token())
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
    var request = ListLegalActionsRequest.newBuilder().setState(move.getState()).setToken(token());
    if (move.hasSeat()) {
      request.setSeat(move.getSeat());
    }
    return new LegalActionPages(connection, request.build()).stream();
  }

  /**
   * Returns a move as {@link #legalActions} would list it, with its points, and does not make it. A
   * move that the rules forbid throws what {@link #apply} would.
   */
  public LegalAction check(Action action) {
    return check(action, MoveOptions.DEFAULT);
  }

  /** Checks a move for a given seat, or at a given position. */
  public LegalAction check(Action action, MoveOptions options) {
    var move = options.toRequest(update());
    var request =
        CheckActionRequest.newBuilder()
            .setState(move.getState())
            .setAction(action)
            .setToken(token());
    if (move.hasSeat()) {
      request.setSeat(move.getSeat());
    }
    return connection.call(stub -> stub.checkAction(request.build())).getLegalAction();
  }

  /** Returns the quick bot's move for the seat to move, chosen from its view alone. */
  public Action suggest() {
    return suggest(MoveOptions.DEFAULT);
  }

  /** Returns a bot's move at a given level, for a given seat, or at a given position. */
  public Action suggest(MoveOptions options) {
    var move = options.toRequest(update());
    var request = SuggestActionRequest.newBuilder().setState(move.getState()).setToken(token());
    request.setLevel(options.level());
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
    return isOpen() ? update() : catchUpIncluding(Include.getDefaultInstance());
  }

  /**
   * Catches up, and asks for more with the update, as {@link MoveOptions#including} does. For an
   * open game it returns the handle's position with those additions, and the handle stays as it is.
   */
  public Update catchUpIncluding(Include include) {
    // Not an overload of catchUp, which would make executor.submit(game::catchUp) ambiguous.
    if (isOpen()) {
      var request =
          GetViewRequest.newBuilder().setState(update().getState()).setInclude(include).build();
      return connection.call(stub -> stub.getView(request)).getUpdate();
    }
    var request =
        GetGameRequest.newBuilder()
            .setGameId(id)
            .setToken(token())
            .setInclude(include)
            .setReceipt(update().getReceipt())
            .build();
    var reply = connection.call(stub -> stub.getGame(request));
    sides = reply.getSidesList();
    progress.take(reply.getUpdate(), reply.getNowMs());
    cut(include);
    return update();
  }

  /** Watches a refereed game from the handle's position, that one included. */
  public Watch watch() {
    return watch(update().getPosition());
  }

  /** Watches a refereed game from a given position, where 0 is its creation. */
  public Watch watch(int fromPosition) {
    return watchIncluding(fromPosition, Include.getDefaultInstance());
  }

  /**
   * Watches from a given position, and asks for more with each update, as {@link
   * MoveOptions#including} does.
   */
  public Watch watchIncluding(int fromPosition, Include include) {
    requireRefereed();
    return new Watch(connection, this, credentials, progress, fromPosition, include);
  }

  /** Fetches the signed record of a refereed game that is over. */
  public byte[] record() {
    requireRefereed();
    var request = GetRecordRequest.newBuilder().setGameId(id).setToken(token()).build();
    return connection.call(stub -> join(stub.getRecord(request))).toByteArray();
  }

  private static ByteString join(Iterator<GetRecordResponse> replies) {
    ByteString whole = ByteString.EMPTY;
    while (replies.hasNext()) {
      whole = whole.concat(replies.next().getChunk());
    }
    return whole;
  }

  /** Fetches the record as text, as {@link #saveRecord} writes it. */
  public String recordText() {
    return new String(record(), UTF_8);
  }

  /**
   * Returns the receipt as text, as {@link #saveReceipt} writes it. A handle from {@link
   * Client#sit} also gives every receipt that it has signed, one after another in the order of
   * their positions. In an event, the first has the ledger's head.
   */
  public String receiptText() {
    requireRefereed();
    Receipt latest = update().getReceipt();
    return signer == null
        ? SavedFiles.receiptsText(List.of(latest), "")
        : SavedFiles.receiptsText(signer.receiptsWith(latest), signer.ledgerHead());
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
    SavedFiles.save(path, "record", recordText());
  }

  /**
   * Saves {@link #receiptText}, whole or not at all, for {@code tablewright audit --receipt}. Where
   * players sign, the file also keeps the receipts that it has.
   */
  public void saveReceipt(Path path) throws IOException {
    if (roster().isPresent()) {
      SavedFiles.addReceipts(path, receiptText());
    } else {
      SavedFiles.save(path, "receipt", receiptText());
    }
  }

  /** Saves the score sheet, whole or not at all. */
  public void saveSheet(Path path) throws IOException {
    String lack = "Only the handle that created an open game has its score sheet.";
    SavedFiles.save(path, "sheet", sheet().orElseThrow(() -> new IllegalStateException(lack)));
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
