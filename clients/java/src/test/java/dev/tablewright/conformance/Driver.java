package dev.tablewright.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.annotations.SerializedName;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.tablewright.Client;
import dev.tablewright.Feed;
import dev.tablewright.Game;
import dev.tablewright.MoveOptions;
import dev.tablewright.PlayerKey;
import dev.tablewright.States;
import dev.tablewright.TablewrightException;
import dev.tablewright.Watch;
import dev.tablewright.v1.Action;
import dev.tablewright.v1.CreateGameRequest;
import dev.tablewright.v1.CreateGamesRequest;
import dev.tablewright.v1.Include;
import dev.tablewright.v1.ListGamesRequest;
import dev.tablewright.v1.State;
import dev.tablewright.v1.SuggestActionRequest;
import dev.tablewright.v1.Update;
import dev.tablewright.v1.WatchGamesRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Lets the conformance suite work the client. clients/conformance/README.md gives its protocol. */
public final class Driver {
  private final Map<String, Game> games = new HashMap<>();
  private final Map<String, Watch> watches = new HashMap<>();
  private final Map<String, Feed> feeds = new HashMap<>();
  private final Map<String, PlayerKey> keys = new HashMap<>();
  private Client client;

  private record TlsFiles(String ca, String cert, String key) {}

  private record Command(
      @SerializedName("do") String verb,
      String game,
      List<String> games,
      String feed,
      String gameId,
      String token,
      String key,
      String note,
      String kind,
      String text,
      String path,
      String address,
      String apiKey,
      TlsFiles tls,
      Long timeoutMs,
      Long retryForMs,
      Long ms,
      Integer seat,
      Integer from,
      JsonElement request,
      JsonElement state,
      JsonElement include,
      JsonElement level,
      JsonElement action) {}

  private Driver() {}

  public static void main(String[] args) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var out = new PrintStream(System.out, true, UTF_8);
    var gson = new Gson();
    var driver = new Driver();
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Map<String, ?> answer;
      try {
        answer = driver.perform(gson.fromJson(line, Command.class));
      } catch (TablewrightException refusal) {
        answer = Map.of("error", describe(refusal));
      } catch (IOException | RuntimeException other) {
        answer = Map.of("error", Map.of("class", "other", "message", other.toString()));
      }
      out.println(gson.toJson(answer));
    }
  }

  private Map<String, ?> perform(Command command) throws IOException {
    Game game = games.get(command.game());
    MoveOptions options = MoveOptions.DEFAULT.withNote(orEmpty(command.note()));
    if (command.seat() != null) {
      options = options.forSeat(command.seat());
    }
    Include include = null;
    if (command.include() != null) {
      include = decode(command.include(), Include.newBuilder()).build();
      options = options.including(include);
    }
    if (command.level() != null) {
      var asked = new Gson().toJsonTree(Map.of("level", command.level()));
      options = options.withLevel(decode(asked, SuggestActionRequest.newBuilder()).getLevel());
    }
    return switch (command.verb()) {
      case "connect" -> connect(command);
      case "rulesets" ->
          Map.of("rulesets", client.rulesets().stream().map(Driver::encode).toList());
      case "create" -> {
        var request = decode(command.request(), CreateGameRequest.newBuilder()).build();
        yield holdCreated(command.game(), client.createGame(request));
      }
      case "create_games" -> createGames(command);
      case "join" ->
          hold(
              command,
              include == null
                  ? client.joinGame(command.gameId(), command.token())
                  : client.joinGameIncluding(command.gameId(), command.token(), include));
      case "new_key" -> hold(command, PlayerKey.generate());
      case "load_key" -> hold(command, PlayerKey.load(Path.of(command.path())));
      case "save_key" -> {
        keys.get(command.key()).save(Path.of(command.path()));
        yield Map.of();
      }
      case "sit" -> {
        PlayerKey key = keys.get(command.key());
        yield hold(
            command,
            include == null
                ? client.sit(command.gameId(), command.token(), key)
                : client.sitIncluding(command.gameId(), command.token(), key, include));
      }
      case "resume" -> {
        State state =
            command.text() == null
                ? decode(command.state(), State.newBuilder()).build()
                : States.parse(command.text());
        yield hold(command, client.resumeGame(state, orEmpty(command.token())));
      }
      case "look" -> {
        var answer = holdings(game);
        answer.put("mayMove", game.mayMove());
        game.timeLeft().ifPresent(left -> answer.put("timeLeftMs", left.toMillis()));
        game.receipt().ifPresent(receipt -> answer.put("receipt", encode(receipt)));
        yield answer;
      }
      case "apply" ->
          updated(game.apply(decode(command.action(), Action.newBuilder()).build(), options));
      case "relay" ->
          updated(
              game.relay(
                  command.seat(), decode(command.action(), Action.newBuilder()).build(), options));
      case "leave" -> updated(command.seat() == null ? game.leave() : game.leave(options));
      case "come_back" ->
          updated(command.seat() == null ? game.comeBack() : game.comeBack(options));
      case "pause" -> updated(game.pause());
      case "resume_play" -> updated(game.resume());
      case "give_time" -> updated(game.giveTime(command.seat(), Duration.ofMillis(command.ms())));
      case "replace_token" ->
          Map.of(
              "token",
              command.seat() == null
                  ? game.replaceSpectatorToken()
                  : game.replaceToken(command.seat()));
      case "replace_host_token" -> Map.of("token", game.replaceHostToken());
      case "list_games" -> {
        var request = decode(command.request(), ListGamesRequest.newBuilder()).build();
        yield Map.of("games", client.listGames(request).map(Driver::encode).toList());
      }
      case "view" -> Map.of("view", encode(game.viewOf(command.seat())));
      case "legal_actions" ->
          Map.of("actions", game.legalActions(options).map(Driver::encode).toList());
      case "check" -> {
        var action = decode(command.action(), Action.newBuilder()).build();
        yield Map.of("legalAction", encode(game.check(action, options)));
      }
      case "suggest" -> Map.of("action", encode(game.suggest(options)));
      case "catch_up" -> updated(include == null ? game.catchUp() : game.catchUpIncluding(include));
      case "watch" -> {
        watches.put(command.game(), watch(game, command.from(), include));
        yield Map.of();
      }
      case "next" -> {
        var updates = watches.get(command.game()).iterator();
        yield updates.hasNext() ? updated(updates.next()) : Map.of("done", true);
      }
      case "unwatch" -> {
        watches.get(command.game()).close();
        yield Map.of();
      }
      case "watch_games" -> {
        var request = decode(command.request(), WatchGamesRequest.newBuilder()).build();
        feeds.put(command.feed(), client.watchGames(request));
        yield Map.of();
      }
      case "next_game" -> {
        var replies = feeds.get(command.feed()).iterator();
        yield replies.hasNext() ? Map.of("reply", encode(replies.next())) : Map.of("done", true);
      }
      case "unwatch_games" -> {
        feeds.get(command.feed()).close();
        yield Map.of();
      }
      case "play" -> updated(play(game));
      case "text" -> Map.of("text", text(game, command.kind()));
      case "save" -> save(game, command.kind(), Path.of(command.path()));
      case "save_public_keys" -> {
        client.savePublicKeys(Path.of(command.path()));
        yield Map.of();
      }
      default -> throw new IllegalArgumentException("Unknown command " + command.verb());
    };
  }

  private Map<String, ?> connect(Command command) throws IOException {
    watches.values().forEach(Watch::close);
    watches.clear();
    feeds.values().forEach(Feed::close);
    feeds.clear();
    games.clear();
    if (client != null) {
      client.close();
    }
    Client.Builder builder = Client.builder(command.address()).apiKey(orEmpty(command.apiKey()));
    if (command.timeoutMs() != null) {
      builder.timeout(Duration.ofMillis(command.timeoutMs()));
    }
    if (command.retryForMs() != null) {
      builder.retryFor(Duration.ofMillis(command.retryForMs()));
    }
    TlsFiles tls = command.tls();
    if (tls != null) {
      builder.tls();
      if (tls.ca() != null) {
        builder.tls(Path.of(tls.ca()));
      }
      if (tls.cert() != null) {
        builder.clientCertificate(Path.of(tls.cert()), Path.of(tls.key()));
      }
    }
    client = builder.build();
    return Map.of();
  }

  private Map<String, ?> createGames(Command command) throws IOException {
    List<Game> hosts =
        client.createGames(decode(command.request(), CreateGamesRequest.newBuilder()).build());
    var created =
        IntStream.range(0, command.games().size())
            .mapToObj(index -> holdCreated(command.games().get(index), hosts.get(index)));
    return Map.of(
        "created", created.toList(),
        "gameIds", hosts.stream().map(Game::id).toList(),
        "round", List.copyOf(hosts.get(hosts.size() - 1).setup().orElseThrow().getRoundList()));
  }

  private Map<String, Object> holdCreated(String name, Game game) {
    games.put(name, game);
    var answer = holdings(game);
    game.tokens().ifPresent(tokens -> answer.put("gameId", game.id()));
    return answer;
  }

  private Map<String, Object> hold(Command command, Game game) {
    games.put(command.game(), game);
    return holdings(game);
  }

  private Map<String, ?> hold(Command command, PlayerKey key) {
    keys.put(command.key(), key);
    return Map.of("publicKey", Base64.getEncoder().encodeToString(key.publicKey().toByteArray()));
  }

  private static Map<String, Object> holdings(Game game) {
    var held = updated(game.update());
    if (!game.sides().isEmpty()) {
      held.put("sides", game.sides());
    }
    game.tokens().ifPresent(tokens -> held.put("tokens", tokens));
    return held;
  }

  private static Watch watch(Game game, Integer from, Include include) {
    if (include != null) {
      return game.watchIncluding(from == null ? game.update().getPosition() : from, include);
    }
    return from == null ? game.watch() : game.watch(from);
  }

  private static Update play(Game game) {
    try (Watch watch = game.watch()) {
      for (Update update : watch) {
        if (game.mayMove()) {
          game.apply(game.suggest());
        }
      }
    }
    return game.update();
  }

  private static String text(Game game, String kind) {
    return switch (kind) {
      case "record" -> game.recordText();
      case "receipt" -> game.receiptText();
      case "state" -> game.stateText();
      default -> throw new IllegalArgumentException("Unknown kind of text " + kind);
    };
  }

  private static Map<String, ?> save(Game game, String kind, Path path) throws IOException {
    switch (kind) {
      case "record" -> game.saveRecord(path);
      case "receipt" -> game.saveReceipt(path);
      case "sheet" -> game.saveSheet(path);
      default -> throw new IllegalArgumentException("Unknown kind of file " + kind);
    }
    return Map.of();
  }

  private static Map<String, String> describe(TablewrightException refusal) {
    String type = refusal.getClass().getSimpleName().replace("Exception", "");
    return Map.of(
        "class", type.replaceAll("\\B(?=[A-Z])", "_").toLowerCase(Locale.ROOT),
        "status", refusal.code().name(),
        "reason", refusal.reason().name().substring("REASON_".length()),
        "reasonName", refusal.reasonName(),
        "message", refusal.getMessage());
  }

  private static Map<String, Object> updated(Update update) {
    return new HashMap<>(Map.of("update", encode(update)));
  }

  private static String orEmpty(String text) {
    return Objects.requireNonNullElse(text, "");
  }

  private static JsonElement encode(Message message) {
    try {
      return JsonParser.parseString(JsonFormat.printer().print(message));
    } catch (InvalidProtocolBufferException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static <B extends Message.Builder> B decode(JsonElement json, B builder)
      throws IOException {
    JsonFormat.parser().merge(json.toString(), builder);
    return builder;
  }
}
