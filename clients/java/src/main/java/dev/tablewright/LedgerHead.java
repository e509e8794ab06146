package dev.tablewright;

import static dev.tablewright.SignedMessages.sha256;

import com.google.protobuf.ByteString;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size and the root of the ledger's tree, signed. docs/ledger-format.md specifies it. */
record LedgerHead(String origin, long size, ByteString root, String signatureLines) {
  /** 32 bytes in base64, spelt in the one way that encodes back to itself. */
  static final String HASH = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=";

  private static final Pattern NOTE =
      Pattern.compile(
          "(tablewright/ledger/[0-9a-f]{32})\n(0|[1-9][0-9]{0,17})\n("
              + HASH
              + ")\n\n((?:\u2014 [^\\s+]+ [A-Za-z0-9+/]+={0,2}\n){1,100})",
          Pattern.UNICODE_CHARACTER_CLASS);

  /** A key's hint of 4 bytes, and its signature of 64. */
  private static final Pattern OUR_SIGNATURE =
      Pattern.compile("[A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=");

  private static final int HINT_BYTES = 4;
  private static final ByteString LEAF = ByteString.fromHex("00");
  private static final ByteString NODE = ByteString.fromHex("01");

  /** Empty if it is no head. Its signature is the caller's to check. */
  static Optional<LedgerHead> read(String note) {
    Matcher found = NOTE.matcher(note);
    if (!found.matches()) {
      return Optional.empty();
    }
    long size = Long.parseLong(found.group(2));
    return Optional.of(
        new LedgerHead(found.group(1), size, decode(found.group(3)), found.group(4)));
  }

  /** Others' lines, such as a witness's, are passed over. */
  boolean isSignedBy(ByteString publicKey) {
    var text =
        ByteString.copyFromUtf8(origin + "\n" + size + "\n" + SavedFiles.base64(root) + "\n");
    ByteString hint =
        sha256(ByteString.copyFromUtf8(origin + "\n\1").concat(publicKey)).substring(0, HINT_BYTES);
    return signatureLines
        .lines()
        .map(line -> line.split(" "))
        .filter(words -> words[1].equals(origin) && OUR_SIGNATURE.matcher(words[2]).matches())
        .map(words -> decode(words[2]))
        .filter(signed -> signed.startsWith(hint))
        .anyMatch(signed -> Ed25519.verifies(publicKey, signed.substring(HINT_BYTES), text));
  }

  /** Whether an inclusion proof of RFC 6962 leads from the leaf to the root. */
  boolean includes(ByteString leaf, long index, List<ByteString> path) {
    if (index < 0 || index >= size || path.stream().anyMatch(hash -> hash.size() != root.size())) {
      return false;
    }
    var siblings = path.iterator();
    ByteString hash = sha256(LEAF.concat(leaf));
    for (long node = index, last = size - 1; last > 0; node /= 2, last /= 2) {
      boolean isLeft = node % 2 == 0;
      if (isLeft && node == last) {
        continue; // It has no sibling at this height.
      }
      if (!siblings.hasNext()) {
        return false;
      }
      ByteString sibling = siblings.next();
      hash = sha256(NODE.concat(isLeft ? hash.concat(sibling) : sibling.concat(hash)));
    }
    return !siblings.hasNext() && hash.equals(root);
  }

  private static ByteString decode(String base64) {
    return ByteString.copyFrom(Base64.getDecoder().decode(base64));
  }
}
