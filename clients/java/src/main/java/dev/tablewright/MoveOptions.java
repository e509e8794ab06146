package dev.tablewright;

import dev.tablewright.v1.ApplyRequest;
import dev.tablewright.v1.BotLevel;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.Update;
import io.grpc.Status;
import java.util.Objects;

/** Settings for the calls that take or look at actions. Each method returns a changed copy. */
public final class MoveOptions {
  /** The usual seat, no note, the handle's latest position, and the quick bot. */
  public static final MoveOptions DEFAULT =
      new MoveOptions(ApplyRequest.getDefaultInstance(), BotLevel.BOT_LEVEL_UNSPECIFIED, null);

  private final ApplyRequest given;
  private final BotLevel level;

  /** Null for the handle's latest. */
  private final Update at;

  private MoveOptions(ApplyRequest given, BotLevel level, Update at) {
    this.given = given;
    this.level = level;
    this.at = at;
  }

  /**
   * Names the seat. By default it is the token's or, for the host and in an open game, the one to
   * move.
   */
  public MoveOptions forSeat(int seat) {
    return new MoveOptions(given.toBuilder().setSeat(seat).build(), level, at);
  }

  /** Gives the host's reason for an action, such as "timed out". The record keeps it. */
  public MoveOptions withNote(String note) {
    return new MoveOptions(given.toBuilder().setNote(note).build(), level, at);
  }

  /**
   * Uses this update's position in place of the handle's latest. Give it when a watch may have
   * moved the handle on since you chose the action: applying then throws {@link
   * StaleStateException}, rather than act on a position that you have not seen.
   */
  public MoveOptions at(Update update) {
    return new MoveOptions(given, level, Objects.requireNonNull(update, "update"));
  }

  /** Asks for more with an action's update: the story, the legal actions, or some seats' views. */
  public MoveOptions including(Include include) {
    return new MoveOptions(given.toBuilder().setInclude(include).build(), level, at);
  }

  /**
   * Says which bot {@link Game#suggest(MoveOptions)} asks.
   *
   * @throws InvalidRequestException with the reason BAD_BOT, for {@code BotLevel.UNRECOGNIZED}
   */
  public MoveOptions withLevel(BotLevel level) {
    if (Objects.requireNonNull(level, "level") == BotLevel.UNRECOGNIZED) {
      // It has no number, so it cannot be sent for the server to refuse.
      String message = "There is no such level. Expected BOT_LEVEL_QUICK or BOT_LEVEL_STRONG.";
      throw new Failure(Status.Code.INVALID_ARGUMENT, "BAD_BOT", message, null).toException();
    }
    return new MoveOptions(given, level, at);
  }

  BotLevel level() {
    return level;
  }

  Update position(Update latest) {
    return at == null ? latest : at;
  }

  /** A request that lacks only the token and the action. */
  ApplyRequest.Builder toRequest(Update latest) {
    return given.toBuilder().setState(position(latest).getState());
  }
}
