package dev.tablewright;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.Strictness;
import java.util.Objects;

/** Strict JSON, in the layout that every client writes: indented by two spaces, and in ASCII. */
final class JsonText {
  private static final Gson GSON =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .setPrettyPrinting()
          .disableHtmlEscaping()
          .serializeNulls()
          .create();

  private JsonText() {}

  static JsonElement parse(String text) {
    return Objects.requireNonNullElse(GSON.fromJson(text, JsonElement.class), JsonNull.INSTANCE);
  }

  static String format(JsonElement json) {
    var text = new StringBuilder();
    for (char unit : GSON.toJson(json).toCharArray()) {
      if (unit <= '~') {
        text.append(unit);
      } else {
        text.append("\\u%04x".formatted((int) unit));
      }
    }
    return text.append('\n').toString();
  }
}
