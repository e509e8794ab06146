package dev.tablewright;

import java.util.ArrayList;
import java.util.List;

/**
 * The secrets that say who a caller is in one refereed game. Hand each only to its owner.
 *
 * @param seats one for each seat, which acts for it and sees what it may know. A bot's is empty.
 *     Where players sign, each is only an invitation, for {@link Client#sit}
 * @param spectator sees what is public
 * @param host acts for any seat, aborts, and sees any seat's view on request. Where players sign,
 *     it moves for nobody and sees only what is public
 */
public record GameTokens(List<String> seats, String spectator, String host) {
  /** Copies the list. */
  public GameTokens {
    seats = List.copyOf(seats);
  }

  String forRelaying(int seat) {
    if (seat < 0 || seat >= seats.size()) {
      throw new IllegalArgumentException(
          "There is no seat " + seat + ": the seats are 0 to " + (seats.size() - 1) + ".");
    }
    if (seats.get(seat).isEmpty()) {
      throw new IllegalArgumentException("Seat " + seat + " is a bot's, so it has no token.");
    }
    return seats.get(seat);
  }

  GameTokens withSeat(int seat, String token) {
    var changed = new ArrayList<>(seats);
    changed.set(seat, token);
    return new GameTokens(changed, spectator, host);
  }

  GameTokens withSpectator(String token) {
    return new GameTokens(seats, token, host);
  }

  GameTokens withHost(String token) {
    return new GameTokens(seats, spectator, token);
  }

  /** Gives the number of seats, and no token. */
  @Override
  public String toString() {
    return "tokens for " + seats.size() + " seats";
  }
}
