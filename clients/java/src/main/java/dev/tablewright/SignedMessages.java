package dev.tablewright;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.Action;
import dev.tablewright.v1.Receipt;
import dev.tablewright.v1.Roster;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** What a player signs, as docs/records.md specifies it. */
final class SignedMessages {
  private SignedMessages() {}

  /** It ties a signature to one seat, at one position of one game. */
  static ByteString place(String gameId, ByteString commitment, int seat, Receipt answered) {
    var position = ByteBuffer.allocate(4).putInt(answered.getPosition()).array();
    return join(gameId, commitment, u8(seat), ByteString.copyFrom(position), answered.getDigest());
  }

  static ByteString sitting(ByteString place, ByteString publicKey, ByteString cutHash) {
    return join("tablewright/v1/sitting", place, publicKey, cutHash);
  }

  static ByteString cutting(ByteString place, ByteString cut, ByteString roster) {
    return join("tablewright/v1/cutting", place, cut, roster);
  }

  static ByteString action(ByteString place, Action action) {
    return join("tablewright/v1/action", place, action.toByteString());
  }

  static ByteString claim(String gameId, String token) {
    return join("tablewright/v1/claim" + gameId + token);
  }

  static ByteString cutHash(ByteString cut) {
    return sha256(join("tablewright/v1/cut-hash", cut));
  }

  static ByteString roster(Roster roster) {
    ByteString bytes = u8(roster.getPlacesCount());
    for (Roster.Place place : roster.getPlacesList()) {
      ByteString promise = u8(1).concat(place.getPublicKey()).concat(place.getCutHash());
      bytes = bytes.concat(place.getCutHash().isEmpty() ? u8(0) : promise);
    }
    return bytes;
  }

  static ByteString sha256(ByteString bytes) {
    try {
      return ByteString.copyFrom(MessageDigest.getInstance("SHA-256").digest(bytes.toByteArray()));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("Every Java has SHA-256.", impossible);
    }
  }

  private static ByteString join(String start, ByteString... rest) {
    return ByteString.copyFromUtf8(start).concat(ByteString.copyFrom(List.of(rest)));
  }

  private static ByteString u8(int number) {
    return ByteString.copyFrom(new byte[] {(byte) number});
  }
}
