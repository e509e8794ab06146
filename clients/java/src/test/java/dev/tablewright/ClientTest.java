package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Any;
import com.google.rpc.Code;
import com.google.rpc.ErrorInfo;
import com.google.rpc.Status;
import dev.tablewright.v1.Reason;
import io.grpc.protobuf.StatusProto;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ClientTest {
  private static TablewrightException refusal(Code code, Any detail) {
    var status =
        Status.newBuilder().setCode(code.getNumber()).setMessage("Knock first.").addDetails(detail);
    return Failure.of(StatusProto.toStatusRuntimeException(status.build())).toException();
  }

  @Test
  void aReasonFromALaterServerKeepsItsClassAndName() {
    Any info =
        Any.pack(ErrorInfo.newBuilder().setDomain("tablewright").setReason("MUST_KNOCK").build());
    var refusal = refusal(Code.FAILED_PRECONDITION, info);

    assertEquals(Reason.REASON_UNSPECIFIED, refusal.reason());
    assertEquals(
        "dev.tablewright.IllegalActionException (MUST_KNOCK): Knock first.", refusal.toString());
    assertEquals(ServerFaultException.class, refusal(Code.INTERNAL, info).getClass());
  }

  @Test
  void anInterruptEndsTheRetriesAndStaysSet() throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Client client =
            Client.builder("127.0.0.1:" + silent.getLocalPort())
                .timeout(Duration.ofMillis(10))
                .retryFor(Duration.ofSeconds(Long.MAX_VALUE))
                .build()) {
      CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS)
          .execute(Thread.currentThread()::interrupt);

      assertThrows(CancellationException.class, client::rulesets);
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void badSettingsAreRefusedWithoutQuotingTheKey(@TempDir Path folder) throws IOException {
    Client.Builder builder = Client.builder("127.0.0.1:0");
    var refusal = assertThrows(IllegalArgumentException.class, () -> builder.apiKey("hunter2\n"));

    assertFalse(refusal.getMessage().contains("hunter2"));
    assertThrows(IllegalArgumentException.class, () -> builder.timeout(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> builder.retryFor(Duration.ofSeconds(-1)));
    assertThrows(IOException.class, () -> builder.tls(folder.resolve("missing.pem")));
    builder.tls(Files.writeString(folder.resolve("notes.txt"), "no certificate"));
    var unusable = assertThrows(IllegalArgumentException.class, builder::build);
    assertTrue(unusable.getMessage().contains("certificate"), unusable::getMessage);
  }
}
