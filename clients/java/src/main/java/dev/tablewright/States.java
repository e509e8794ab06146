package dev.tablewright;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.tablewright.v1.State;
import java.util.Arrays;
import java.util.Comparator;

/** A state as text: protobuf's JSON form, as {@code tablewright replay --state} writes it. */
public final class States {
  private static final String NOT_A_STATE = "The text is not a state: ";
  private static final Comparator<String> BY_CODE_POINT =
      Comparator.comparing(key -> key.codePoints().toArray(), Arrays::compare);

  private States() {}

  /**
   * Reads the {@link Game#stateText} of any client, for {@link Client#resumeGame}.
   *
   * @throws IllegalArgumentException if the text is not a state
   */
  public static State parse(String text) {
    var state = State.newBuilder();
    try {
      // JsonFormat alone is lenient, and would ignore whatever follows the first value.
      JsonFormat.parser().merge(JsonText.parse(text).toString(), state);
    } catch (JsonParseException | InvalidProtocolBufferException cause) {
      throw new IllegalArgumentException(NOT_A_STATE + cause.getMessage(), cause);
    }
    if (state.getSealed().isEmpty() && !state.hasOpen()) {
      throw new IllegalArgumentException(NOT_A_STATE + "it has neither \"open\" nor \"sealed\".");
    }
    return state.build();
  }

  static String format(State state) {
    try {
      JsonObject json = JsonText.parse(JsonFormat.printer().print(state)).getAsJsonObject();
      if (state.getOpen().getPlugin().hasData()) {
        JsonObject plugin = json.getAsJsonObject("open").getAsJsonObject("plugin");
        plugin.add("data", tidied(plugin.get("data")));
      }
      return JsonText.format(json);
    } catch (InvalidProtocolBufferException impossible) {
      throw new AssertionError("Only a field of type Any can fail to print.", impossible);
    }
  }

  /** A plug-in's keys travel in no fixed order, and its whole numbers as doubles, such as 4.0. */
  private static JsonElement tidied(JsonElement json) {
    if (json instanceof JsonObject object) {
      JsonObject sorted = new JsonObject();
      object.keySet().stream()
          .sorted(BY_CODE_POINT)
          .forEach(key -> sorted.add(key, tidied(object.get(key))));
      return sorted;
    } else if (json.isJsonArray()) {
      json.getAsJsonArray().asList().replaceAll(States::tidied);
    } else if (json instanceof JsonPrimitive value && value.isNumber()) {
      return new JsonPrimitive(value.getAsBigDecimal().toBigInteger());
    }
    return json;
  }
}
