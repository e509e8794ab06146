package dev.tablewright;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.tablewright.v1.State;

/** A state as text: protobuf's JSON form, as {@code tablewright replay --state} writes it. */
public final class States {
  private static final String NOT_A_STATE = "The text is not a state: ";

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
      return JsonText.format(withWholeNumbers(JsonText.parse(JsonFormat.printer().print(state))));
    } catch (InvalidProtocolBufferException impossible) {
      throw new AssertionError("Only a field of type Any can fail to print.", impossible);
    }
  }

  /** A plug-in's numbers are whole, but they travel as doubles, and JsonFormat writes 4 as 4.0. */
  private static JsonElement withWholeNumbers(JsonElement json) {
    if (json.isJsonObject()) {
      json.getAsJsonObject().asMap().replaceAll((key, value) -> withWholeNumbers(value));
    } else if (json.isJsonArray()) {
      json.getAsJsonArray().asList().replaceAll(States::withWholeNumbers);
    } else if (json instanceof JsonPrimitive value && value.isNumber()) {
      return new JsonPrimitive(value.getAsBigDecimal().toBigInteger());
    }
    return json;
  }
}
