package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import dev.tablewright.v1.PublicKey;
import dev.tablewright.v1.Receipt;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** The files that the command line reads. */
final class SavedFiles {
  private SavedFiles() {}

  static String receiptText(Receipt receipt) {
    JsonObject file = heading("tablewright-receipt");
    file.addProperty("game_id", receipt.getGameId());
    file.addProperty("position", receipt.getPosition());
    file.addProperty("digest", base64(receipt.getDigest()));
    file.addProperty("key_id", receipt.getKeyId());
    file.addProperty("signature", base64(receipt.getSignature()));
    return JsonText.format(file);
  }

  static String publicKeysText(List<PublicKey> keys) {
    JsonArray items = new JsonArray();
    for (PublicKey key : keys) {
      JsonObject item = new JsonObject();
      item.addProperty("key_id", key.getKeyId());
      item.addProperty("public_key", base64(key.getPublicKey()));
      items.add(item);
    }
    JsonObject file = heading("tablewright-public-keys");
    file.add("keys", items);
    return JsonText.format(file);
  }

  /** Writes beside the path and renames, so that a failure leaves no part of a file. */
  static void save(Path path, String kind, String text) throws IOException {
    checkReplaceable(path, kind);
    // Not Files.createTempFile, whose mode ignores the umask: these files are meant to be handed
    // on.
    Path draft = path.resolveSibling(".tablewright-" + UUID.randomUUID());
    try {
      Files.write(draft, text.getBytes(UTF_8), CREATE_NEW, SYNC);
      Files.move(draft, path, ATOMIC_MOVE);
    } catch (IOException cause) {
      throw new IOException("Cannot save " + path + ": " + cause, cause);
    } finally {
      draft.toFile().delete();
    }
  }

  /** Allows only an empty file or one of the same kind, so a wrong path costs no key or log. */
  private static void checkReplaceable(Path path, String kind) throws IOException {
    if (!Files.exists(path)) {
      return;
    }
    if (!Files.isRegularFile(path)) {
      throw new IOException("Cannot save " + path + ": it is not a regular file.");
    }
    String start;
    try (InputStream file = Files.newInputStream(path)) {
      start = new String(file.readNBytes(256), UTF_8);
    } catch (IOException cause) {
      throw new IOException("Cannot save " + path + ": " + cause, cause);
    }
    String own =
        kind.equals("sheet")
            ? "game [^\n]*\nplayers "
            : "\\{\\s*\"format\":\\s*\"tablewright-" + kind + "\"";
    if (!start.isEmpty() && !Pattern.compile(own).matcher(start).lookingAt()) {
      String why = "it is neither empty nor a " + kind + " file, so it is not replaced";
      throw new IOException("Cannot save " + path + ": " + why + ".");
    }
  }

  private static JsonObject heading(String format) {
    JsonObject file = new JsonObject();
    file.addProperty("format", format);
    file.addProperty("version", 1);
    return file;
  }

  private static String base64(ByteString bytes) {
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
