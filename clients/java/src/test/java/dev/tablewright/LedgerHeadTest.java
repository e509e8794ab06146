package dev.tablewright;

import static dev.tablewright.SignedMessages.sha256;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerHeadTest {
  private static final String ORIGIN = "tablewright/ledger/" + "0".repeat(32);
  private static final ByteString HASH = ByteString.fromHex("09".repeat(32));

  private static ByteString leaf(long index) {
    return ByteString.copyFromUtf8("leaf " + index);
  }

  private static ByteString node(ByteString left, ByteString right) {
    return sha256(ByteString.fromHex("01").concat(left).concat(right));
  }

  /** MTH(D[start:stop]), in section 2.1 of RFC 6962. */
  private static ByteString root(long start, long stop) {
    long middle = start + Long.highestOneBit(stop - start - 1);
    return stop - start == 1
        ? sha256(ByteString.fromHex("00").concat(leaf(start)))
        : node(root(start, middle), root(middle, stop));
  }

  /** PATH(index, D[start:stop]), in section 2.1.1. */
  private static List<ByteString> path(long index, long start, long stop) {
    if (stop - start == 1) {
      return new ArrayList<>();
    }
    long middle = start + Long.highestOneBit(stop - start - 1);
    var path = index < middle ? path(index, start, middle) : path(index, middle, stop);
    path.add(index < middle ? root(middle, stop) : root(start, middle));
    return path;
  }

  private static String text(Object size, ByteString root) {
    return ORIGIN + "\n" + size + "\n" + SavedFiles.base64(root) + "\n";
  }

  private static String witnessed(Object size, ByteString root) {
    return text(size, root) + "\n\u2014 witness AAAA\n";
  }

  private static LedgerHead head(long size, ByteString root) {
    return LedgerHead.read(witnessed(size, root)).orElseThrow();
  }

  @Test
  void aPathProvesItsLeafAtItsIndexAndNoOther() {
    for (long size = 1; size <= 17; size++) {
      LedgerHead head = head(size, root(0, size));
      for (long index = 0; index < size; index++) {
        var path = path(index, 0, size);
        for (long claimed = -2; claimed <= 2 * size; claimed++) {
          assertEquals(claimed == index, head.includes(leaf(index), claimed, path));
        }
        assertFalse(head.includes(leaf(index + 1), index, path));
        path.add(HASH);
        assertFalse(head.includes(leaf(index), index, path));
      }
    }
  }

  @Test
  void aPathMustHaveTheShapeThatTheSizeGives() {
    ByteString root = root(0, 2);
    ByteString overlong = HASH.concat(HASH);

    assertFalse(head(3, root).includes(leaf(0), 0, path(0, 0, 2)));
    assertFalse(head(0, root(0, 1)).includes(leaf(0), 0, List.of()));
    assertFalse(head(2, node(root(0, 1), overlong)).includes(leaf(0), 0, List.of(overlong)));
  }

  @Test
  void hugeSizesAndIndexesDoNotOverflow() {
    long size = 999_999_999_999_999_999L;
    // The last leaf has a sibling, on its left, for each bit that is set in its index.
    var path = Collections.nCopies(Long.bitCount(size - 1), HASH);
    ByteString root = path.stream().reduce(root(0, 1), (right, left) -> node(left, right));

    assertTrue(head(size, root).includes(leaf(0), size - 1, path));
    for (long index : List.of(size, Long.MAX_VALUE, Long.MIN_VALUE, size - 1 + Long.MIN_VALUE)) {
      assertFalse(head(size, root).includes(leaf(0), index, path));
    }
    for (String unread : List.of("9223372036854775808", "18446744073709551617", "-1", "01", "")) {
      assertTrue(LedgerHead.read(witnessed(unread, root)).isEmpty(), unread);
    }
  }

  @Test
  void theSignerIsFoundAmongOtherLines() {
    PlayerKey key = PlayerKey.generate();
    ByteString hint =
        sha256(ByteString.copyFromUtf8(ORIGIN + "\n\1").concat(key.publicKey())).substring(0, 4);
    ByteString signed = hint.concat(key.sign(ByteString.copyFromUtf8(text(2, HASH))));
    String own = "\u2014 " + ORIGIN + " ";
    String lines = own + "A\n" + own + SavedFiles.base64(signed) + "\n";
    LedgerHead head = LedgerHead.read(witnessed(2, HASH) + lines).orElseThrow();
    LedgerHead changed = LedgerHead.read(witnessed(3, HASH) + lines).orElseThrow();

    assertTrue(head.isSignedBy(key.publicKey()));
    assertFalse(changed.isSignedBy(key.publicKey()));
    assertFalse(head.isSignedBy(PlayerKey.generate().publicKey()));
    assertFalse(head.isSignedBy(ByteString.EMPTY));
  }
}
