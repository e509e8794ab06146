package dev.tablewright;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import dev.tablewright.v1.Action;
import dev.tablewright.v1.TableAction;
import java.time.Duration;

/** The actions of a refereed game that are no move. */
final class TableActions {
  static final Action LEAVE =
      action(TableAction.newBuilder().setLeave(TableAction.Leave.getDefaultInstance()));
  static final Action COME_BACK =
      action(TableAction.newBuilder().setComeBack(TableAction.ComeBack.getDefaultInstance()));
  static final Action PAUSE =
      action(TableAction.newBuilder().setPause(TableAction.Pause.getDefaultInstance()));
  static final Action RESUME =
      action(TableAction.newBuilder().setResume(TableAction.Resume.getDefaultInstance()));

  private TableActions() {}

  static Action giveTime(Duration extra) {
    // Unlike toMillis, this cannot overflow, so an absurd time gets the server's own refusal.
    var gift = TableAction.GiveTime.newBuilder().setTimeMs(MILLISECONDS.convert(extra));
    return action(TableAction.newBuilder().setGiveTime(gift));
  }

  static Action cut(ByteString cut) {
    return action(TableAction.newBuilder().setCut(TableAction.Cut.newBuilder().setCut(cut)));
  }

  private static Action action(TableAction.Builder action) {
    return Action.newBuilder().setTable(action).build();
  }
}
