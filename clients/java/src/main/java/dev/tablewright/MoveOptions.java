package dev.tablewright;

import dev.tablewright.v1.ApplyRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.Update;

/** Settings for the calls that take or look at actions. Each method returns a changed copy. */
public final class MoveOptions {
  /** The usual seat, no note, and the handle's latest position. */
  public static final MoveOptions DEFAULT = new MoveOptions(ApplyRequest.getDefaultInstance());

  private final ApplyRequest given;

  private MoveOptions(ApplyRequest given) {
    this.given = given;
  }

  /**
   * Names the seat. By default it is the token's or, for the host and in an open game, the one to
   * move.
   */
  public MoveOptions forSeat(int seat) {
    return new MoveOptions(given.toBuilder().setSeat(seat).build());
  }

  /** Gives the host's reason for an action, such as "timed out". The record keeps it. */
  public MoveOptions withNote(String note) {
    return new MoveOptions(given.toBuilder().setNote(note).build());
  }

  /**
   * Uses this update's position in place of the handle's latest. Give it when a watch may have
   * moved the handle on since you chose the action: applying then throws {@link
   * StaleStateException}, rather than act on a position that you have not seen.
   */
  public MoveOptions at(Update update) {
    return new MoveOptions(given.toBuilder().setState(update.getState()).build());
  }

  /** Asks for more with an action's update: the legal actions, or some seats' views. */
  public MoveOptions including(Include include) {
    return new MoveOptions(given.toBuilder().setInclude(include).build());
  }

  /** A request that lacks only the token and the action. */
  ApplyRequest.Builder toRequest(Update latest) {
    return given.hasState() ? given.toBuilder() : given.toBuilder().setState(latest.getState());
  }
}
