package dev.tablewright;

import dev.tablewright.v1.Action;
import dev.tablewright.v1.Card;
import dev.tablewright.v1.Cards;
import dev.tablewright.v1.GinnyOAction;
import dev.tablewright.v1.GinnyOPlacement;
import dev.tablewright.v1.PepperAction;
import dev.tablewright.v1.PepperBid;
import dev.tablewright.v1.PepperTrump;
import java.util.List;

/** Short ways to build each kind of action. */
public final class Actions {
  private Actions() {}

  /**
   * Any action in score-sheet notation, such as {@code bid 3} or {@code exchange 3C 4S}. It is also
   * the way to move in a plug-in's game.
   */
  public static Action text(String notation) {
    return Action.newBuilder().setText(notation).build();
  }

  /** Gives up, in turn or not. The game ends, unless a plug-in goes on without the seat. */
  public static Action resign() {
    return Action.newBuilder().setResign(Action.Resign.getDefaultInstance()).build();
  }

  /** Ends the game with no winner. In a refereed game it takes the host's token. */
  public static Action abort() {
    return Action.newBuilder().setAbort(Action.Abort.getDefaultInstance()).build();
  }

  /** A bid or a pass in Pepper's auction. */
  public static Action bid(PepperBid bid) {
    return pepper(PepperAction.newBuilder().setBid(bid));
  }

  /** The declarer's choice in Pepper. */
  public static Action nameTrump(PepperTrump trump) {
    return pepper(PepperAction.newBuilder().setTrump(trump));
  }

  /** Plays to a trick in Pepper. */
  public static Action playCard(Card card) {
    return pepper(PepperAction.newBuilder().setPlay(card));
  }

  /** Lays tiles in one row or column in Ginny-O. */
  public static Action playTiles(List<GinnyOPlacement> placements) {
    var play = GinnyOAction.Play.newBuilder().addAllPlacements(placements);
    return ginnyO(GinnyOAction.newBuilder().setPlay(play));
  }

  /** Puts tiles back into the box in Ginny-O. */
  public static Action exchange(List<Card> tiles) {
    return ginnyO(GinnyOAction.newBuilder().setExchange(Cards.newBuilder().addAllCards(tiles)));
  }

  /** Passes in Ginny-O. A pass in Pepper is a {@link #bid}. */
  public static Action passTurn() {
    return ginnyO(GinnyOAction.newBuilder().setPassTurn(GinnyOAction.Pass.getDefaultInstance()));
  }

  /** Ends a turn of Ginny-O after one play or more, under the table rule {@code several_plays}. */
  public static Action done() {
    return ginnyO(GinnyOAction.newBuilder().setDone(GinnyOAction.Done.getDefaultInstance()));
  }

  private static Action pepper(PepperAction.Builder action) {
    return Action.newBuilder().setPepper(action).build();
  }

  private static Action ginnyO(GinnyOAction.Builder action) {
    return Action.newBuilder().setGinnyO(action).build();
  }
}
