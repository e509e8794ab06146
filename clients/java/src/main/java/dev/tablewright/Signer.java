package dev.tablewright;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.Action;
import dev.tablewright.v1.ApplyRequest;
import dev.tablewright.v1.LedgerProof;
import dev.tablewright.v1.PublicKey;
import dev.tablewright.v1.Receipt;
import dev.tablewright.v1.Roster;
import dev.tablewright.v1.Setup;
import dev.tablewright.v1.SitRequest;
import dev.tablewright.v1.Update;
import io.grpc.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * One key's part in one game: it signs, keeps each receipt that it has signed, and reveals its cut
 * under one roster only. It makes no call. docs/records.md specifies it.
 */
final class Signer {
  /** Two receipts that differ at one position are both kept, since they prove a rewritten log. */
  private static final Comparator<Receipt> IN_ORDER =
      Comparator.comparingInt(Receipt::getPosition)
          .thenComparing(Receipt::getDigest, ByteString.unsignedLexicographicalComparator());

  private static final int KEY_BYTES = 32;

  private final PlayerKey key;
  private final String gameId;
  private final int seat;
  private final ByteString commitment;

  /** Empty in a round, where nobody cuts. */
  private final ByteString cut;

  private final ByteString cutHash;
  private final SortedSet<Receipt> receipts = new TreeSet<>(IN_ORDER);

  /**
   * The only update that the cut answers, whose receipt proves that its roster had closed. Null
   * until one has asked for the cut.
   */
  private Update closing;

  /** The first position seen with a deal. */
  private Integer dealtAt;

  private boolean isCutIn;

  /** The signed head that covers the game's start. Empty unless the game is in an event. */
  private String ledgerHead = "";

  /** Where the game has ended, if that was the server's excuse for giving no first leaf. */
  private Integer endedAt;

  /** In a round, the position from which every roster must show this key in its seat. */
  private Integer seatedAt;

  /** Null until an update is refused. Then nothing more is admitted or signed. */
  private String fault;

  Signer(PlayerKey key, String gameId, int seat, ByteString commitment, ByteString cut) {
    this.key = key;
    this.gameId = gameId;
    this.seat = seat;
    this.commitment = commitment;
    this.cut = cut;
    this.cutHash = cut.isEmpty() ? ByteString.EMPTY : SignedMessages.cutHash(cut);
  }

  /** A request for the seat's token alone. */
  static SitRequest claim(PlayerKey key, String gameId, String token) {
    return SitRequest.newBuilder()
        .setGameId(gameId)
        .setToken(token)
        .setPublicKey(key.publicKey())
        .setClaim(key.sign(SignedMessages.claim(gameId, token)))
        .build();
  }

  SitRequest sitting(String token, Receipt receipt) {
    return claim(key, gameId, token).toBuilder()
        .setCutHash(cutHash)
        .setReceipt(receipt)
        .setSignature(key.sign(SignedMessages.sitting(answer(receipt), key.publicKey(), cutHash)))
        .build();
  }

  /** Takes the receipt that came with the action's state. */
  ByteString signAction(Action action, Receipt receipt) {
    return key.sign(SignedMessages.action(answer(receipt), action));
  }

  /** Empty unless the cut is due at an update that {@link #admit} has passed. */
  synchronized Optional<ApplyRequest.Builder> cutting(Update update) {
    if (fault != null || !isDue(update) || !isRemembered(update.getRoster())) {
      return Optional.empty();
    }
    ByteString roster = SignedMessages.roster(closing.getRoster());
    ByteString message = SignedMessages.cutting(answer(closing.getReceipt()), cut, roster);
    var request = ApplyRequest.newBuilder().setState(closing.getState());
    return Optional.of(request.setAction(TableActions.cut(cut)).setSignature(key.sign(message)));
  }

  synchronized void cutIsIn() {
    isCutIn = true;
  }

  /** Checks that the ledger has the game's start in this event, and keeps the head. */
  synchronized void admitFirstLeaf(LedgerProof proof, String event, List<PublicKey> keys) {
    String start =
        Pattern.quote("start " + gameId + " ") + LedgerHead.HASH + Pattern.quote(" " + event);
    require(
        proof.getLeavesCount() == 1 && proof.getLeaves(0).getText().matches(start),
        "The server has not shown that its ledger has this game's start in its event.");
    LedgerProof.Leaf leaf = proof.getLeaves(0);
    LedgerHead head = LedgerHead.read(proof.getHead()).orElse(null);
    require(
        head != null && head.includes(leaf.getTextBytes(), leaf.getIndex(), leaf.getPathList()),
        "The server's proof of this game's start does not lead to its ledger's head.");
    require(
        keys.stream().map(PublicKey::getPublicKey).anyMatch(head::isSignedBy),
        "None of the server's keys has signed its ledger's head.");
    ledgerHead = proof.getHead();
  }

  /** A game that is over needs no first leaf, for as long as it stays over. */
  synchronized void excuseFirstLeaf(Update last) {
    endedAt = last.getPosition();
  }

  synchronized String ledgerHead() {
    return ledgerHead;
  }

  /** The first after the sitting. A round has no cut to check a roster for, so all are checked. */
  synchronized void admitSeated(Update update, Setup setup) {
    if (cut.isEmpty()) {
      seatedAt = update.getPosition();
    }
    admit(update, setup);
  }

  /** Checks an update, and remembers the first roster that asks for the cut. */
  synchronized void admit(Update update, Setup setup) {
    stopAtFault();
    Roster shown = update.getRoster();
    int position = update.getPosition();
    require(
        update.getCommitment().equals(commitment),
        "The server has changed the commitment that this player signed.");
    require(
        endedAt == null || position < endedAt || update.hasOutcome(),
        "The server has gone on with a game that it said was over.");
    if (mayUnseat(update)) {
      seatedAt = null;
    }
    if (seatedAt != null && position >= seatedAt && !update.hasOutcome()) {
      checkPlaces(shown.getPlacesList(), setup);
    }
    if (shown.getDealt()) {
      dealtAt = Objects.requireNonNullElse(dealtAt, position);
      return;
    }
    require(
        dealtAt == null || position < dealtAt,
        "The server has gone back to before the first deal.");
    if (closing != null) {
      // A watch may start from before the roster closed.
      boolean isEarlier = !shown.getClosed() && position < closing.getPosition();
      require(
          isEarlier || isRemembered(shown),
          "The server has changed the roster for which this player revealed its cut.");
    } else if (isDue(update)) {
      checkPlaces(shown.getPlacesList(), setup);
      closing = update;
    }
  }

  /** Those that it has signed and one more, each once, in the order of their positions. */
  synchronized List<Receipt> receiptsWith(Receipt latest) {
    var all = new TreeSet<>(receipts);
    all.add(latest);
    return List.copyOf(all);
  }

  /** A new invitation empties an open seat. The old token sees that once the round is over. */
  private boolean mayUnseat(Update update) {
    if (seatedAt == null || update.getPosition() <= seatedAt || !update.hasActingSeat()) {
      return false;
    }
    return update.getActingSeat() == seat && update.getTableAction().hasTokenReplaced();
  }

  private boolean hasPlaceIn(List<Roster.Place> places) {
    return 0 <= seat && seat < places.size();
  }

  private boolean isDue(Update update) {
    Roster shown = update.getRoster();
    boolean isOpenToCuts = shown.getClosed() && dealtAt == null && !update.hasOutcome();
    if (!isOpenToCuts || cut.isEmpty() || isCutIn || !hasPlaceIn(shown.getPlacesList())) {
      return false;
    }
    Roster.Place own = shown.getPlaces(seat);
    return own.getCutHash().equals(cutHash) && !own.getHasCut();
  }

  private boolean isRemembered(Roster shown) {
    return closing != null
        && shown.getClosed()
        && SignedMessages.roster(shown).equals(SignedMessages.roster(closing.getRoster()));
  }

  private void checkPlaces(List<Roster.Place> places, Setup setup) {
    require(
        places.size() == setup.getPlayersCount(),
        "The server's roster does not have one place for each player.");
    require(
        hasPlaceIn(places) && places.get(seat).getPublicKey().equals(key.publicKey()),
        "The server's roster has another key in this player's seat.");
    for (int each = 0; each < places.size(); each++) {
      Roster.Place place = places.get(each);
      if ((cut.isEmpty() ? place.getPublicKey() : place.getCutHash()).isEmpty()) {
        continue;
      }
      require(
          place.getPublicKey().size() == KEY_BYTES && place.getCutHash().size() == cutHash.size(),
          "The server's roster has a malformed place for seat " + each + ".");
      ByteString named =
          each < setup.getPlayerKeysCount() ? setup.getPlayerKeys(each) : ByteString.EMPTY;
      require(
          named.isEmpty() || named.equals(place.getPublicKey()),
          "The server's roster has another key than the one named for seat " + each + ".");
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      fault = otherwise;
      stopAtFault();
    }
  }

  private void stopAtFault() {
    if (fault != null) {
      String message = fault + " Keep this handle's receipts, as the proof.";
      throw new Failure(Status.Code.DATA_LOSS, "LOG_LOST_ENTRIES", message, null).toException();
    }
  }

  /** Keeps a receipt that is about to be signed. Even a refusal leaves the server the signature. */
  private synchronized ByteString answer(Receipt receipt) {
    stopAtFault();
    if (receipt.getGameId().equals(gameId)) {
      receipts.add(receipt);
    }
    return SignedMessages.place(gameId, commitment, seat, receipt);
  }
}
