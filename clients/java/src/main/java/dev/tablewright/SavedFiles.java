package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import dev.tablewright.v1.PublicKey;
import dev.tablewright.v1.Receipt;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** The files that the command line reads. */
final class SavedFiles {
  interface FileTest {
    boolean test(Path path) throws IOException;
  }

  private interface Placing {
    void putInPlace(Path draft) throws IOException;
  }

  private static final Pattern AFTER_OBJECT = Pattern.compile("(?<=\\}\n)");

  private SavedFiles() {}

  /** The first has the ledger's head, unless that is empty. */
  static String receiptsText(List<Receipt> receipts, String ledgerHead) {
    List<JsonObject> files = receipts.stream().map(SavedFiles::receiptFile).toList();
    if (!ledgerHead.isEmpty()) {
      files.get(0).addProperty("ledger_head", ledgerHead);
    }
    return files.stream().map(JsonText::format).collect(joining());
  }

  private static JsonObject receiptFile(Receipt receipt) {
    JsonObject file = heading("tablewright-receipt");
    file.addProperty("game_id", receipt.getGameId());
    file.addProperty("position", receipt.getPosition());
    file.addProperty("digest", base64(receipt.getDigest()));
    file.addProperty("key_id", receipt.getKeyId());
    file.addProperty("signature", base64(receipt.getSignature()));
    return file;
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

  /** Replaces only an empty file or one of the same kind, so a wrong path costs no key or log. */
  static void save(Path path, String kind, String text) throws IOException {
    checkReplaceable(path, "a " + kind + " file", existing -> isOfKind(existing, kind));
    write(path, text, draft -> Files.move(draft, path, ATOMIC_MOVE));
  }

  /** The file keeps its receipts, and gets those that it lacks. */
  static void addReceipts(Path path, String text) throws IOException {
    checkReplaceable(path, "a receipt file", existing -> isOfKind(existing, "receipt"));
    String held = Files.exists(path) ? new String(Files.readAllBytes(path), UTF_8) : "";
    String all = AFTER_OBJECT.splitAsStream(held + text).distinct().collect(joining());
    write(path, all, draft -> Files.move(draft, path, ATOMIC_MOVE));
  }

  static void saveKey(Path path, String text, FileTest holdsThisKey) throws IOException {
    FileAttribute<?>[] ownerOnly =
        path.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE))}
            : new FileAttribute<?>[0];
    if (!Files.exists(path)) {
      write(path, text, draft -> linkNew(draft, path), ownerOnly);
      return;
    }
    checkReplaceable(path, "this same key", holdsThisKey);
    // Renaming over a link would put the secret in a second place.
    Path real = path.toRealPath();
    write(real, text, draft -> Files.move(draft, real, ATOMIC_MOVE), ownerOnly);
  }

  /** Fails where a rename would cost the key that another program has just saved. */
  private static void linkNew(Path draft, Path path) throws IOException {
    try {
      Files.createLink(path, draft);
    } catch (IOException | UnsupportedOperationException perhapsNoLinks) {
      Files.move(draft, path); // This too refuses a file that is there.
    }
  }

  /** Writes beside the path first, so that a failure leaves no part of a file. */
  private static void write(Path path, String text, Placing placing, FileAttribute<?>... attributes)
      throws IOException {
    // Not Files.createTempFile, whose mode ignores the umask: most files are meant to be handed on.
    Path draft = path.resolveSibling(".tablewright-" + UUID.randomUUID());
    try {
      try (var file = Files.newByteChannel(draft, Set.of(CREATE_NEW, WRITE, SYNC), attributes)) {
        Channels.newOutputStream(file).write(text.getBytes(UTF_8));
      }
      placing.putInPlace(draft);
    } catch (IOException cause) {
      throw new IOException("Cannot save " + path + ": " + cause, cause);
    } finally {
      draft.toFile().delete();
    }
  }

  private static void checkReplaceable(Path path, String own, FileTest isOwn) throws IOException {
    if (!Files.exists(path)) {
      return;
    }
    if (!Files.isRegularFile(path)) {
      throw new IOException("Cannot save " + path + ": it is not a regular file.");
    }
    try {
      if (Files.size(path) == 0 || isOwn.test(path)) {
        return;
      }
    } catch (IOException cause) {
      throw new IOException("Cannot save " + path + ": " + cause, cause);
    }
    String why = "it is neither empty nor " + own + ", so it is not replaced";
    throw new IOException("Cannot save " + path + ": " + why + ".");
  }

  private static boolean isOfKind(Path path, String kind) throws IOException {
    String own =
        kind.equals("sheet")
            ? "game [^\n]*\nplayers "
            : "\\{\\s*\"format\":\\s*\"tablewright-" + kind + "\"";
    try (InputStream file = Files.newInputStream(path)) {
      return Pattern.compile(own).matcher(new String(file.readNBytes(256), UTF_8)).lookingAt();
    }
  }

  static JsonObject heading(String format) {
    JsonObject file = new JsonObject();
    file.addProperty("format", format);
    file.addProperty("version", 1);
    return file;
  }

  static String base64(ByteString bytes) {
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
