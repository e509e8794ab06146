package dev.tablewright;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PlayerKeyTest {
  /** The example in docs/records.md. */
  static final String FILE =
      """
      {"format": "tablewright-player-key", "version": 1,
       "public_key": "gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=",
       "private_key": "AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI="}
      """;

  @TempDir Path folder;

  private Path fileWith(String text) throws IOException {
    return Files.writeString(folder.resolve("key.json"), text);
  }

  private void assertFault(String old, String spoilt, String fault) throws IOException {
    Path path = fileWith(FILE.replace(old, spoilt));
    var failure = assertThrows(IOException.class, () -> PlayerKey.load(path));
    assertTrue(failure.getMessage().contains(fault), failure.getMessage());
    assertFalse(failure.getMessage().contains("AgIC"));
    assertNull(failure.getCause());
  }

  @Test
  void aKeyLoadsAsPeopleSaveIt() throws IOException {
    for (var charset : List.of(UTF_8, UTF_16LE)) {
      Path path =
          Files.writeString(folder.resolve("key"), "\ufeff" + FILE.replace("\n", "\r\n"), charset);
      assertEquals("6a3803d5f059902a", PlayerKey.load(path).fingerprint());
    }
  }

  @Test
  void aFaultInAKeyFileIsNamedAndTheSecretIsNot() throws IOException {
    assertFault("}", "", "not one JSON object");
    assertFault(FILE, "", "not one JSON object");
    assertFault("player-key", "receipt", "its format");
    assertFault(": 1", ": 2", "version");
    assertFault("private_key", "Private_Key", "\"private_key\" is not 32 bytes");
    assertFault("AgI=", "AgJ=", "\"private_key\" is not 32 bytes");
    assertFault("gTl3", "", "\"public_key\" is not 32 bytes");
    // Some of these are on the curve, and some are not.
    for (char first = 'h'; first < 'p'; first++) {
      assertFault("gTl3", first + "Tl3", "does not belong");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSavedKeyIsPrivate() throws IOException {
    PlayerKey key = PlayerKey.load(fileWith(FILE));
    Path empty = Files.createFile(folder.resolve("empty"));

    for (Path path : List.of(folder.resolve("new"), empty, fileWith(FILE))) {
      key.save(path);
      assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
      assertEquals(key.publicKey(), PlayerKey.load(path).publicKey());
    }
    assertEquals(Set.of("new", "empty", "key.json"), Set.of(folder.toFile().list()));
  }

  @Test
  void aKeyReplacesNothingElse() throws IOException {
    for (String text : List.of(FILE, "my notes")) {
      Path path = fileWith(text);
      assertThrows(IOException.class, () -> PlayerKey.generate().save(path));
      assertEquals(text, Files.readString(path));
    }
  }

  @Test
  void aKeyIsNeverPrinted() throws IOException {
    PlayerKey key = PlayerKey.load(fileWith(FILE));

    assertEquals("player's key 6a3803d5f059902a", key.toString());
    assertEquals(Set.of("publicKey"), new Gson().toJsonTree(key).getAsJsonObject().keySet());
  }
}
