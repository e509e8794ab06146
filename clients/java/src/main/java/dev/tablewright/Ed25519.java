package dev.tablewright;

import com.google.protobuf.ByteString;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;

/** The JCA's Ed25519, for public keys of 32 plain bytes. */
final class Ed25519 {
  static final String ALGORITHM = "Ed25519";

  private static final int KEY_BYTES = 32;
  private static final int SIGNATURE_BYTES = 64;

  /** The JCA takes and gives a public key's bytes after this, as RFC 8410 has it. */
  private static final ByteString X509_PREFIX = ByteString.fromHex("302a300506032b6570032100");

  private Ed25519() {}

  static ByteString bytesOf(PublicKey key) {
    return ByteString.copyFrom(key.getEncoded()).substring(X509_PREFIX.size());
  }

  static boolean verifies(ByteString publicKey, ByteString signature, ByteString message) {
    if (publicKey.size() != KEY_BYTES || signature.size() != SIGNATURE_BYTES) {
      return false;
    }
    try {
      var encoded = new X509EncodedKeySpec(X509_PREFIX.concat(publicKey).toByteArray());
      Signature verifying = Signature.getInstance(ALGORITHM);
      verifying.initVerify(KeyFactory.getInstance(ALGORITHM).generatePublic(encoded));
      verifying.update(message.toByteArray());
      return verifying.verify(signature.toByteArray());
    } catch (InvalidKeySpecException | InvalidKeyException | SignatureException offTheCurve) {
      return false;
    } catch (NoSuchAlgorithmException cause) {
      throw unsupported(cause);
    }
  }

  static IllegalStateException unsupported(Exception cause) {
    return new IllegalStateException("This Java runtime cannot sign with Ed25519.", cause);
  }
}
