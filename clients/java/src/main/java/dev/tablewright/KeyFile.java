package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * The file of a player's key. A fault in one is an {@link IllegalArgumentException}, which never
 * quotes the file.
 */
final class KeyFile {
  private static final String FORMAT = "tablewright-player-key";
  private static final int LARGEST = 1 << 16;

  /** 32 bytes, in just the text that they encode back to. */
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=");

  private KeyFile() {}

  static String format(ByteString publicKey, ByteString privateKey) {
    JsonObject file = SavedFiles.heading(FORMAT);
    file.addProperty("public_key", SavedFiles.base64(publicKey));
    file.addProperty("private_key", SavedFiles.base64(privateKey));
    return JsonText.format(file);
  }

  static JsonObject read(Path path) throws IOException {
    JsonObject file;
    try (InputStream in = Files.newInputStream(path)) {
      file = JsonText.parse(plainText(in.readNBytes(LARGEST))).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException unreadable) {
      throw new IllegalArgumentException("it is not one JSON object");
    }
    if (!new JsonPrimitive(FORMAT).equals(file.get("format"))) {
      throw new IllegalArgumentException("its format is not \"" + FORMAT + "\"");
    }
    if (!new JsonPrimitive(1).equals(file.get("version"))) {
      throw new IllegalArgumentException("it is not of version 1, which this client reads");
    }
    return file;
  }

  static byte[] keyBytes(JsonObject file, String name) {
    if (file.get(name) instanceof JsonPrimitive key && KEY.matcher(key.getAsString()).matches()) {
      return Base64.getDecoder().decode(key.getAsString());
    }
    throw new IllegalArgumentException(
        "its \"" + name + "\" is not 32 bytes in standard padded base64");
  }

  /** Windows' shells write UTF-16, with a byte order mark. Gson skips that of UTF-8 by itself. */
  private static String plainText(byte[] file) {
    boolean isMarked = file.length > 0 && (file[0] == (byte) 0xff || file[0] == (byte) 0xfe);
    return new String(file, isMarked ? UTF_16 : UTF_8);
  }
}
