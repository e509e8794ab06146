package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.Outcome;
import dev.tablewright.v1.PepperBid;
import dev.tablewright.v1.Receipt;
import dev.tablewright.v1.Roster;
import dev.tablewright.v1.Setup;
import dev.tablewright.v1.Update;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The table is that of the test vectors in docs/records.md. */
class SignerTest {
  private static final String GAME = "00112233445566778899aabbccddeeff";
  private static final ByteString OTHER = ByteString.fromHex("09".repeat(32));
  private static final Update CLOSED = closed();
  private static final Setup SETUP =
      Setup.newBuilder()
          .addAllPlayers(List.of("Bot", "Ann", "Bo"))
          .addAllPlayerKeys(
              List.of(
                  ByteString.EMPTY,
                  ByteString.EMPTY,
                  CLOSED.getRoster().getPlaces(2).getPublicKey()))
          .build();

  private PlayerKey key;

  private static Update closed() {
    var update = Update.newBuilder().setPosition(2);
    update.setCommitment(
        ByteString.fromHex("c6b2f136d7c5d0d0e0fb260d7c261cf81accbb6828b3b486f648d4eb4df1a0c5"));
    update
        .getReceiptBuilder()
        .setGameId(GAME)
        .setPosition(2)
        .setDigest(ByteString.fromHex("dd".repeat(32)));
    var roster = update.getRosterBuilder().setClosed(true);
    roster.addPlacesBuilder();
    roster
        .addPlacesBuilder()
        .setPublicKey(
            ByteString.fromHex("8139770ea87d175f56a35466c34c7ecccb8d8a91b4ee37a25df60f5b8fc9b394"))
        .setCutHash(
            ByteString.fromHex("30b7b02fe4cd76069bcb22397c61dd985e77a921d6b3066e4a37794c3e35f8a6"));
    roster
        .addPlacesBuilder()
        .setPublicKey(
            ByteString.fromHex("ed4928c628d1c2c6eae90338905995612959273a5c63f93636c14614ac8737d1"))
        .setCutHash(
            ByteString.fromHex("a9b6379552b5e9c4015ab82a024b5eeaa5e67120202e1b47f40fa431085e4a98"));
    return update.build();
  }

  private static Update changed(Consumer<Update.Builder> change) {
    var update = CLOSED.toBuilder().setPosition(3);
    change.accept(update);
    return update.build();
  }

  private static void assertHex(String expected, ByteString actual) {
    assertEquals(ByteString.fromHex(expected), actual);
  }

  private Signer newSigner() {
    return new Signer(key, GAME, 1, CLOSED.getCommitment(), ByteString.fromHex("c1".repeat(32)));
  }

  private void assertRefused(String fault, Consumer<Update.Builder> change, Update... before) {
    Signer signer = newSigner();
    List.of(before).forEach(update -> signer.admit(update, SETUP));
    Update crooked = changed(change);

    var refusal = assertThrows(DataLossException.class, () -> signer.admit(crooked, SETUP));
    assertTrue(refusal.getMessage().contains(fault), refusal.getMessage());
    assertTrue(signer.cutting(crooked).isEmpty() && signer.cutting(CLOSED).isEmpty());
    assertThrows(
        DataLossException.class, () -> signer.signAction(Actions.resign(), CLOSED.getReceipt()));
  }

  @BeforeEach
  void loadKey(@TempDir Path folder) throws IOException {
    key = PlayerKey.load(Files.writeString(folder.resolve("key"), PlayerKeyTest.FILE));
  }

  @Test
  void theSignaturesAreThoseOfTheTestVectors() {
    Signer signer = newSigner();
    Receipt receipt = CLOSED.getReceipt();
    signer.admit(CLOSED, SETUP);

    assertHex(
        "d29ea131189f645aa8b9339cae7b64b016ad9ae0c78e59897cffc075f46590c7a7ca3ff352ef8cff3e1c1abad13b5aeb0b446dfc3f6d81961c41d8d09d28740e",
        signer.sitting("an-invitation", receipt).getSignature());
    assertHex(
        "8992ecf71a10c5ff83fc40bd80ef66cbd81b12b18bbca62a07ec6e86dfa1840fefdba7c6b98a934f546638ae95359550c1f7ce8a4c3078f01690b6a8f435c907",
        signer.cutting(CLOSED).orElseThrow().getSignature());
    assertHex(
        "ad8f61c1c2e7ef16d8f0b15043c9d8e3312c5032a40d69e16e2853fdc8dbea5902f4996de37a2f96fdf6818e9bd5db22e4fe2d01c6dfca21ee087f8e3a1c0b00",
        signer.signAction(Actions.text("bid 3"), receipt));
    assertHex(
        "4aa144b4feb50e0a00f5a319cfb2a444cf2d63a37b6bab7f2ba90298033f8725aae090d411d8616e6a1099c6825f79cda952441d338a66b8e94efa3124212c00",
        signer.signAction(Actions.bid(PepperBid.PEPPER_BID_THREE), receipt));
    assertHex(
        "bc2bc4589f0bf628e091c929fce0a3372b1b5648db1cb01d1bc996c4a788ad1e44c0f80bc2440f1a9a450609a4c03fc82e991e689a1535713d7320f0ec23e909",
        signer.sitting("an-invitation", receipt).getClaim());
  }

  private static Roster.Place.Builder place(Update.Builder update, int seat) {
    return update.getRosterBuilder().getPlacesBuilder(seat);
  }

  @Test
  void aCrookedRosterGetsNoCut() {
    assertRefused("changed the commitment", update -> update.setCommitment(OTHER));
    assertRefused("one place for each", update -> update.getRosterBuilder().removePlaces(2));
    assertRefused("this player's seat", update -> place(update, 1).setPublicKey(OTHER));
    assertRefused("named for seat 2", update -> place(update, 2).setPublicKey(OTHER));
    assertRefused("malformed place", update -> place(update, 2).setCutHash(OTHER.substring(1)));
  }

  @Test
  void aCutGoesToOneRosterOnly() {
    String fault = "changed the roster";
    assertRefused(fault, update -> place(update, 2).setCutHash(OTHER), CLOSED);
    assertRefused(fault, update -> place(update.setPosition(1), 2).setCutHash(OTHER), CLOSED);
    assertRefused(fault, update -> update.getRosterBuilder().setClosed(false), CLOSED);
    assertRefused(fault, Update.Builder::clearRoster, CLOSED);
  }

  @Test
  void aGameThatWasExcusedItsFirstLeafMustStayOver() {
    Update ended = changed(update -> update.setOutcome(Outcome.getDefaultInstance()));
    for (int position : List.of(3, 4)) {
      Signer signer = newSigner();
      signer.excuseFirstLeaf(ended);
      signer.admit(ended, SETUP);
      signer.admit(CLOSED, SETUP);
      Update running = changed(update -> update.setPosition(position));

      assertThrows(DataLossException.class, () -> signer.admit(running, SETUP));
    }
  }

  @Test
  void noCutFollowsADeal() {
    Update dealt = changed(update -> update.getRosterBuilder().setDealt(true));
    Signer signer = newSigner();
    signer.admit(dealt, SETUP);
    signer.admit(CLOSED, SETUP);

    assertTrue(signer.cutting(CLOSED).isEmpty());
    assertRefused("gone back", update -> update.setPosition(4), dealt);
  }
}
