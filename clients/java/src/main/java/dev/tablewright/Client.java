package dev.tablewright;

import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.CreateGamesRequest;
import dev.tablewright.v1.GameSummary;
import dev.tablewright.v1.GetGameRequest;
import dev.tablewright.v1.GetViewRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.ListGamesRequest;
import dev.tablewright.v1.ListGamesResponse;
import dev.tablewright.v1.ListRulesetsRequest;
import dev.tablewright.v1.PublicKey;
import dev.tablewright.v1.Ruleset;
import dev.tablewright.v1.State;
import dev.tablewright.v1.WatchGamesRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A connection to a referee. Share one among all games and threads. */
public final class Client implements AutoCloseable {
  private final Connection connection;
  private final Sittings sittings;

  private Client(Connection connection) {
    this.connection = connection;
    this.sittings = new Sittings(connection);
  }

  /** Starts the settings for the referee at an address such as "localhost:50051". */
  public static Builder builder(String address) {
    return new Builder(address);
  }

  /** Lists the games that the server referees, with their table rules and how to play. */
  public List<Ruleset> rulesets() {
    var request = ListRulesetsRequest.getDefaultInstance();
    return connection.call(stub -> stub.listRulesets(request)).getRulesetsList();
  }

  /**
   * Starts a game: an open one if the request has {@code open}, and otherwise a refereed one, whose
   * handle is the host's. The request of a refereed one may have a clock, bots for the server to
   * play, a paused start, a limit on hints, players who sign, and an event to count in.
   *
   * <p>Retries never make a second game. To repeat the call yourself, after a crash or an {@link
   * UnavailableException}, give a request id of your own.
   */
  public Game createGame(CreateGameRequest request) {
    var completed = request.toBuilder();
    if (request.hasOpen()) {
      completed.getIncludeBuilder().setSheetLines(true);
      if (!request.getOpen().hasSeed() && !request.getOpen().hasScript()) {
        // Left to the server, each attempt would get a seed of its own.
        completed.getOpenBuilder().setSeed(Secrets.seed());
      }
    } else if (request.getRequestId().isEmpty()) {
      completed.setRequestId(Secrets.requestId());
    }
    return new Game(connection, connection.call(stub -> stub.createGame(completed.build())));
  }

  /**
   * Starts up to 256 refereed games, all or none, and returns their hosts' handles in order. With
   * {@code same_deals} they are a round: two or more with the same ruleset, table rules and number
   * of players. Until all of those have ended, none gives its record, and a spectator's updates
   * have no view.
   *
   * <p>The call has one request id, which serves as that of {@link #createGame} does. The games
   * have none.
   */
  public List<Game> createGames(CreateGamesRequest request) {
    var completed = request.toBuilder();
    if (request.getRequestId().isEmpty()) {
      completed.setRequestId(Secrets.requestId());
    }
    var reply = connection.call(stub -> stub.createGames(completed.build()));
    return reply.getGamesList().stream().map(created -> new Game(connection, created)).toList();
  }

  /** Returns a handle on a refereed game at its latest position, for the holder of the token. */
  public Game joinGame(String gameId, String token) {
    return joinGameIncluding(gameId, token, Include.getDefaultInstance());
  }

  /** Joins, and asks for more with the first update, as {@link MoveOptions#including} does. */
  public Game joinGameIncluding(String gameId, String token, Include include) {
    var request =
        GetGameRequest.newBuilder().setGameId(gameId).setToken(token).setInclude(include).build();
    var reply = connection.call(stub -> stub.getGame(request));
    return new Game(
        connection,
        token,
        reply.getUpdate(),
        reply.getNowMs(),
        reply.getSetup(),
        reply.getSidesList());
  }

  /**
   * Takes the seat that a token invites to, at a table where players sign. The handle signs all
   * that it applies. It also cuts by itself, here or as it catches up or watches, and nothing is
   * dealt until every player has: so keep the handle, and watch. A roster that is not as it should
   * be gets a {@link DataLossException}, and the handle then signs nothing more. So does a game in
   * an event, unless the server proves that its ledger has the game's start. In a round, nobody
   * cuts.
   *
   * <p>The key that holds a seat can sit again, from any program and with any token that the seat
   * has had. But only the first handle has the cut, so if that is lost between the roster's closing
   * and the cut, the host must abort. If the call fails, sit again on this client, which keeps the
   * cut.
   */
  public Game sit(String gameId, String token, PlayerKey key) {
    return sitIncluding(gameId, token, key, Include.getDefaultInstance());
  }

  /** Sits, and asks for more with the first update, as {@link MoveOptions#including} does. */
  public Game sitIncluding(String gameId, String token, PlayerKey key, Include include) {
    return sittings.sit(gameId, token, Objects.requireNonNull(key, "key"), include);
  }

  /** Returns a handle on the state of a refereed game that you stored. */
  public Game resumeGame(State state, String token) {
    var request = GetViewRequest.newBuilder().setState(state).setToken(token).build();
    var reply = connection.call(stub -> stub.getView(request));
    return new Game(connection, token, reply.getUpdate(), reply.getNowMs(), null, List.of());
  }

  /** Returns a handle on the state of an open game that you stored or built. */
  public Game resumeGame(State state) {
    return resumeGame(state, "");
  }

  /**
   * Returns the refereed games that pass the request's filters, newest first. Pages after the first
   * are fetched as the stream needs them. If the server has API keys, the client's must be a named
   * one, and only the games created under that name are listed.
   */
  public Stream<GameSummary> listGames(ListGamesRequest request) {
    return Stream.iterate(page(request), Objects::nonNull, page -> pageAfter(page, request))
        .flatMap(page -> page.getGamesList().stream());
  }

  /** Returns null after the last page. An empty page need not be the last. */
  private ListGamesResponse pageAfter(ListGamesResponse page, ListGamesRequest first) {
    String token = page.getNextPageToken();
    return token.isEmpty() ? null : page(first.toBuilder().setPageToken(token).build());
  }

  private ListGamesResponse page(ListGamesRequest request) {
    return connection.call(stub -> stub.listGames(request));
  }

  /**
   * Watches the starts and the ends of the games that {@link #listGames} would list, and that pass
   * the request's filters. To go on after a restart, store each reply's place once you have dealt
   * with it, and give the last as the request's {@code after}.
   */
  public Feed watchGames(WatchGamesRequest request) {
    return new Feed(connection, request);
  }

  /** Lists the keys that verify the server's records and receipts. */
  public List<PublicKey> publicKeys() {
    return connection.publicKeys();
  }

  /** Saves the keys, whole or not at all, for {@code tablewright audit --public-key}. */
  public void savePublicKeys(Path path) throws IOException {
    SavedFiles.save(path, "public-keys", SavedFiles.publicKeysText(publicKeys()));
  }

  /** Ends the connection. Calls and watches then throw {@link IllegalStateException}. */
  @Override
  public void close() {
    connection.close();
  }

  /** The settings of a client. */
  public static final class Builder {
    private final String address;
    private String apiKey = "";
    private TlsChannelCredentials.Builder tls;
    private Duration timeout = Duration.ofSeconds(10);
    private Duration retryFor = Duration.ofSeconds(30);

    private Builder(String address) {
      if (address.isEmpty()) {
        throw new IllegalArgumentException("The address is empty.");
      }
      this.address = address;
    }

    /** Sends the key with every call, unless it is empty. Without TLS it travels in the clear. */
    public Builder apiKey(String key) {
      if (key.chars().anyMatch(character -> character < ' ' || character > '~')) {
        throw new IllegalArgumentException(
            "The API key holds a line break, or something else that is not printable ASCII.");
      }
      apiKey = key;
      return this;
    }

    /** Connects by TLS, trusting the system's authorities. */
    public Builder tls() {
      if (tls == null) {
        tls = TlsChannelCredentials.newBuilder();
      }
      return this;
    }

    /** Connects by TLS, trusting only the authorities in this PEM file. */
    public Builder tls(Path authorities) throws IOException {
      tls().tls.trustManager(authorities.toFile());
      return this;
    }

    /** Connects by mutual TLS, with a certificate chain and its PKCS #8 key in PEM files. */
    public Builder clientCertificate(Path certificate, Path key) throws IOException {
      tls().tls.keyManager(certificate.toFile(), key.toFile());
      return this;
    }

    /** Sets the deadline of one attempt, 10 seconds by default. A watch has none. */
    public Builder timeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero()) {
        throw new IllegalArgumentException("The timeout must be positive.");
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * Sets how long after a call's first attempt another may start, 30 seconds by default. Zero
     * means one attempt.
     */
    public Builder retryFor(Duration limit) {
      if (limit.isNegative()) {
        throw new IllegalArgumentException("The time to retry for must not be negative.");
      }
      retryFor = limit;
      return this;
    }

    /** Makes the client. It sends nothing, so the server need not be up yet. */
    public Client build() {
      Metadata headers = new Metadata();
      if (!apiKey.isEmpty()) {
        headers.put(
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + apiKey);
      }
      var channel =
          channelBuilder()
              .keepAliveTime(30, TimeUnit.SECONDS)
              .keepAliveTimeout(10, TimeUnit.SECONDS)
              .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
              .build();
      return new Client(new Connection(channel, timeout, retryFor));
    }

    private ManagedChannelBuilder<?> channelBuilder() {
      var credentials = tls == null ? InsecureChannelCredentials.create() : tls.build();
      try {
        return Grpc.newChannelBuilder(address, credentials);
      } catch (RuntimeException cause) {
        // gRPC reports a file that is not PEM with an internal exception, as a missing provider.
        throw new IllegalArgumentException(
            "Cannot use these settings: " + cause.getMessage(), cause);
      }
    }
  }
}
