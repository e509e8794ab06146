package dev.tablewright;

import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;
import java.util.HexFormat;

/**
 * The secret with which a player sits down and signs. One can serve for many games. Only {@link
 * #save} gives the secret out.
 */
public final class PlayerKey {
  private final ByteString publicKey;

  /** Transient, so that the libraries which write objects out by their fields pass it over. */
  private final transient EdECPrivateKey privateKey;

  private PlayerKey(ByteString publicKey, PrivateKey privateKey) {
    this.publicKey = publicKey;
    this.privateKey = (EdECPrivateKey) privateKey;
  }

  /** Makes a new key. */
  public static PlayerKey generate() {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(Ed25519.ALGORITHM).generateKeyPair();
      return new PlayerKey(Ed25519.bytesOf(pair.getPublic()), pair.getPrivate());
    } catch (GeneralSecurityException cause) {
      throw Ed25519.unsupported(cause);
    }
  }

  /** Reads a key that any client has saved. */
  public static PlayerKey load(Path path) throws IOException {
    String start = "Cannot load a player's key from " + path + ": ";
    try {
      return read(path);
    } catch (IllegalArgumentException fault) {
      throw new IOException(start + fault.getMessage() + ".");
    } catch (IOException cause) {
      throw new IOException(start + cause, cause);
    }
  }

  /** Returns the 32 bytes to give a host for {@code player_keys}, and to check a record against. */
  public ByteString publicKey() {
    return publicKey;
  }

  /** Returns the public key, short enough for people to compare. */
  public String fingerprint() {
    return HexFormat.of().formatHex(SignedMessages.sha256(publicKey).toByteArray(), 0, 8);
  }

  /**
   * Saves the key, whole or not at all, in a file that only its owner can read. It replaces only an
   * empty file, or one that holds this same key.
   */
  public void save(Path path) throws IOException {
    var secret = ByteString.copyFrom(privateKey.getBytes().orElseThrow());
    SavedFiles.saveKey(path, KeyFile.format(publicKey, secret), this::isIn);
  }

  /** Gives the fingerprint, and no secret. */
  @Override
  public String toString() {
    return "player's key " + fingerprint();
  }

  ByteString sign(ByteString message) {
    try {
      Signature signing = Signature.getInstance(Ed25519.ALGORITHM);
      signing.initSign(privateKey);
      signing.update(message.toByteArray());
      return ByteString.copyFrom(signing.sign());
    } catch (GeneralSecurityException cause) {
      throw Ed25519.unsupported(cause);
    }
  }

  private boolean isIn(Path path) throws IOException {
    try {
      return read(path).publicKey.equals(publicKey);
    } catch (IllegalArgumentException noKey) {
      return false;
    }
  }

  private static PlayerKey read(Path path) throws IOException {
    JsonObject file = KeyFile.read(path);
    var publicKey = ByteString.copyFrom(KeyFile.keyBytes(file, "public_key"));
    var secret =
        new EdECPrivateKeySpec(NamedParameterSpec.ED25519, KeyFile.keyBytes(file, "private_key"));
    try {
      var key =
          new PlayerKey(
              publicKey, KeyFactory.getInstance(Ed25519.ALGORITHM).generatePrivate(secret));
      if (!key.halvesMatch()) {
        throw new IllegalArgumentException(
            "its \"public_key\" does not belong to its \"private_key\"");
      }
      return key;
    } catch (GeneralSecurityException cause) {
      throw Ed25519.unsupported(cause);
    }
  }

  /** The JCA cannot derive a public key, so see whether this one verifies a signature. */
  private boolean halvesMatch() {
    return Ed25519.verifies(publicKey, sign(publicKey), publicKey);
  }
}
