package dev.tablewright;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that no save may replace, since they cannot be made again: secrets and logs. */
final class ProtectedFiles {
  private static final int LARGEST_KEY_FILE = 1 << 20;
  private static final String DATABASE_MAGIC = "SQLite format 3\0";
  private static final List<String> JOURNAL_MAGICS =
      List.of(fromHex("377f0682"), fromHex("377f0683"), fromHex("d9d505f9"));
  private static final Pattern SIDE_FILE = Pattern.compile("(?s)(.+)-(?:wal|shm|journal)");
  private static final Pattern ASCII_ESCAPE = Pattern.compile("\\\\u00([0-7]\\p{XDigit})");
  private static final Pattern SECRET_KEYS =
      Pattern.compile("(?s)[^!-~]*\\{.*\"format\"\\s*:\\s*\"tablewright-keys\"");

  private ProtectedFiles() {}

  static void checkReplaceable(Path path) throws IOException {
    Optional<String> kind;
    try {
      kind = protectedKind(followLinks(path));
    } catch (IOException cause) {
      String why = "it cannot be checked for secret keys or a log (" + cause + ")";
      throw new IOException("Cannot save " + path + ": " + why + ".", cause);
    }
    if (kind.isPresent()) {
      String why = "it is " + kind.get() + ", and is never replaced";
      throw new IOException("Cannot save " + path + ": " + why + ".");
    }
  }

  private static Optional<String> protectedKind(Path path) throws IOException {
    // Even one that is not there yet: SQLite would take ours for its own.
    Matcher side = SIDE_FILE.matcher(String.valueOf(path.getFileName()));
    if (side.matches() && isDatabase(path.resolveSibling(side.group(1)))) {
      return Optional.of("part of a database, perhaps a log");
    }
    if (!Files.isRegularFile(path)) {
      return Optional.empty();
    }
    if (isDatabase(path)) {
      return Optional.of("a database, perhaps a log");
    }
    String content = startOf(path, LARGEST_KEY_FILE);
    if (JOURNAL_MAGICS.stream().anyMatch(content::startsWith)) {
      return Optional.of("part of a database, perhaps a log");
    }
    if (holdsSecretKeys(content)) {
      return Optional.of("a server's secret key file");
    }
    return path.endsWith("api-key") ? Optional.of("a server's API key") : Optional.empty();
  }

  /** Closing a live database would drop this process's locks on it. Its journal bears none. */
  private static boolean isDatabase(Path path) throws IOException {
    return Files.isRegularFile(path)
        && (isJournal(path.resolveSibling(path.getFileName() + "-wal"))
            || isJournal(path.resolveSibling(path.getFileName() + "-journal"))
            || startOf(path, DATABASE_MAGIC.length()).equals(DATABASE_MAGIC));
  }

  /** A new journal is empty, or starts with zeros until it is synced. */
  private static boolean isJournal(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    String start = startOf(path, 4);
    return start.isEmpty() || start.equals("\0\0\0\0") || JOURNAL_MAGICS.contains(start);
  }

  /**
   * It parses no JSON, so that a damaged key file counts too. Without its zero bytes, ASCII reads
   * the same in UTF-8, UTF-16 and UTF-32.
   */
  private static boolean holdsSecretKeys(String content) {
    Matcher escapes = ASCII_ESCAPE.matcher(content.replace("\0", ""));
    return SECRET_KEYS.matcher(escapes.replaceAll(ProtectedFiles::unescape)).lookingAt();
  }

  private static String unescape(MatchResult escape) {
    return Matcher.quoteReplacement(fromHex(escape.group(1)));
  }

  private static Path followLinks(Path path) throws IOException {
    try {
      return path.toRealPath();
    } catch (NoSuchFileException absent) {
      return path;
    }
  }

  /** Gives one character for each byte. */
  private static String startOf(Path path, int size) throws IOException {
    try (InputStream file = Files.newInputStream(path)) {
      return new String(file.readNBytes(size), ISO_8859_1);
    }
  }

  private static String fromHex(String digits) {
    return new String(HexFormat.of().parseHex(digits), ISO_8859_1);
  }
}
