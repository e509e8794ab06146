package dev.tablewright;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tablewright.v1.GameSummary;
import dev.tablewright.v1.RefereeServiceGrpc;
import dev.tablewright.v1.WatchGamesRequest;
import dev.tablewright.v1.WatchGamesResponse;
import io.grpc.Context;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every way out of a feed frees its reader's thread, and ends its call. */
@Timeout(120)
class FeedTest {
  private final CountDownLatch callEnded = new CountDownLatch(1);

  @AutoClose("shutdownNow")
  private Server server;

  @AutoClose private Client client;
  private Feed feed;

  private final class OneReply extends RefereeServiceGrpc.RefereeServiceImplBase {
    @Override
    public void watchGames(WatchGamesRequest request, StreamObserver<WatchGamesResponse> replies) {
      Context.current().addListener(context -> callEnded.countDown(), Runnable::run);
      var game = GameSummary.getDefaultInstance();
      replies.onNext(WatchGamesResponse.newBuilder().setPlace("first").setGame(game).build());
    }
  }

  @BeforeEach
  void readTheOnlyReply() throws IOException {
    var loopback = new InetSocketAddress("127.0.0.1", 0);
    server = NettyServerBuilder.forAddress(loopback).addService(new OneReply()).build().start();
    client = Client.builder("127.0.0.1:" + server.getPort()).build();
    feed = client.watchGames(WatchGamesRequest.getDefaultInstance());
    assertEquals("first", feed.iterator().next().getPlace());
  }

  @AfterEach
  void theCallHasEnded() throws InterruptedException {
    assertTrue(callEnded.await(60, TimeUnit.SECONDS));
  }

  @Test
  void closingItFromAnotherThread() {
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(feed::close);

    assertFalse(feed.iterator().hasNext());
  }

  @Test
  void anInterrupt() {
    Thread.currentThread().interrupt();

    assertThrows(CancellationException.class, feed.iterator()::hasNext);
    assertTrue(Thread.interrupted());
  }

  @Test
  void closingTheClient() {
    client.close();

    assertThrows(IllegalStateException.class, feed.iterator()::hasNext);
  }
}
