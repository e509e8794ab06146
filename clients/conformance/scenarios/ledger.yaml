# Events, the feed of games, and the first leaf. Scenarios share their servers, so each has an event of its own.
# watches.yaml has the feed that outlasts a restart.

scenarios:
  - name: a feed tells of each start and end in order, through every filter, from any place
    steps:
      - {do: create, game: outsider, request: {ruleset: pepper, labels: {room: "7"}}}
      - {do: create, game: first, request: {ruleset: pepper, playerCount: 2, event: $secret}}
      - {do: create, game: second, request: {ruleset: ginny-o, event: $secret}}
      - {do: create, game: third, request: {ruleset: pepper, event: $secret, labels: {room: "7"}}}
      - {do: join, game: north, gameId: $first.gameId, token: $first.tokens.seats.0}
      - {do: apply, game: north, action: {resign: {}}}
      - {do: watch_games, feed: all, request: {event: $secret}}
      - {do: next_game, feed: all, expect: {reply: {ended: false, game: {gameId: $first.gameId, position: 0, outcome: null, setup: {event: $secret}}}}}
      - {do: next_game, feed: all, as: stored, expect: {reply: {ended: false, game: {gameId: $second.gameId}}}}
      - {do: next_game, feed: all, expect: {reply: {ended: false, game: {gameId: $third.gameId}}}}
      - do: next_game
        feed: all
        expect:
          reply:
            ended: true
            game: {gameId: $first.gameId, position: 1, outcome: {winners: [1]}, moves: [{own: 1, total: 1}, {own: 0, total: 0}]}
      - {do: watch_games, feed: resumed, request: {event: $secret, after: $stored.reply.place}}
      - {do: next_game, feed: resumed, expect: {reply: {game: {gameId: $third.gameId}}}}
      - {do: watch_games, feed: tiles, request: {event: $secret, ruleset: ginny-o}}
      - {do: next_game, feed: tiles, expect: {reply: {place: $stored.reply.place}}}
      - {do: watch_games, feed: room, request: {event: $secret, labels: {room: "7"}}}
      - {do: next_game, feed: room, expect: {reply: {game: {gameId: $third.gameId}}}}

  - name: a feed resumes by itself, on any replica, until it is cancelled
    server: replicated
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: first, request: {ruleset: pepper, event: $secret}}
      - {do: create, game: second, request: {ruleset: pepper, event: $secret}}
      - {harness: abort, game: first}
      - {harness: fail, method: WatchGames, how: UNAVAILABLE}
      - {harness: fail, method: WatchGames, how: OK, after: 1}
      - {do: watch_games, feed: league, request: {event: $secret}}
      - {do: next_game, feed: league, expect: {reply: {ended: false, game: {gameId: $first.gameId}}}}
      - {do: next_game, feed: league, expect: {reply: {ended: false, game: {gameId: $second.gameId}}}}
      - {do: next_game, feed: league, expect: {reply: {ended: true, game: {gameId: $first.gameId}}}}
      - {harness: use_replica}
      - {harness: abort, game: second}
      - {do: next_game, feed: league, expect: {reply: {ended: true, game: {gameId: $second.gameId}}}}
      - {do: unwatch_games, feed: league}
      - {harness: await_no_calls}
      - {harness: attempts, method: WatchGames, least: 4}

  - name: a feed resumes past the games that were not for it, and says nothing of them
    proxy: true
    steps:
      - {harness: bury_game}
      - {do: create, game: late, request: {ruleset: pepper, event: $secret}}
      - {harness: fail, method: WatchGames, how: UNAVAILABLE, after: 1}
      - {do: watch_games, feed: league, request: {event: $secret}}
      - {do: next_game, feed: league, expect: {reply: {game: {gameId: $late.gameId}}}}
      - {harness: attempts, method: WatchGames, least: 2, expect: {identical: false}}

  - name: an event is its key's own, and a refusal ends a feed
    server: api-key
    steps:
      - {do: connect, apiKey: $clubKey}
      - {do: create, game: host, request: {ruleset: pepper, event: spring league}}
      - {do: create, game: other, request: {ruleset: pepper, event: rival/spring league}, refused: MALFORMED_REQUEST}
      - {do: watch_games, feed: league, request: {event: spring league}}
      - {do: next_game, feed: league, expect: {reply: {game: {setup: {event: club/spring league}}}}}
      - {do: watch_games, feed: lost, request: {after: nowhere}}
      - {do: next_game, feed: lost, refused: MALFORMED_REQUEST}
      - {do: connect, apiKey: $apiKey}
      - {do: watch_games, feed: nameless, request: {}}
      - {do: next_game, feed: nameless, refused: NOT_PERMITTED}

  - name: an archived game says so, in a call and in a feed
    server: replicated
    steps:
      - {do: create, game: host, request: {ruleset: pepper, event: $secret}}
      - {do: apply, game: host, action: {abort: {}}}
      - {do: text, game: host, kind: record}
      - {harness: archive}
      - {do: text, game: host, kind: record, refused: GAME_ARCHIVED}
      - {do: watch, game: host}
      - {do: next, game: host, refused: GAME_ARCHIVED}
      - {do: watch_games, feed: league, request: {event: $secret}}
      - {do: next_game, feed: league, expect: {reply: {unavailable: REASON_GAME_ARCHIVED, game: {gameId: $host.gameId}}}}

  - name: a player in an event waits for the first leaf, and saves its head
    proxy: true
    steps:
      - {do: new_key, key: ann}
      - {do: create, game: host, request: &table {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true, event: spring.league 7}}
      - {harness: fail, method: Sit, how: UNAVAILABLE, reason: LEDGER_BEHIND}
      - &sit {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 2, roster: {dealt: true}}}}
      - {harness: attempts, method: Sit, least: 2, expect: {identical: true}}
      - {do: apply, game: north, action: {resign: {}}}
      - {harness: first_head, game: host, as: ledger}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, as: saved, expect: {positions: [0, 1, 2, 3], heads: [$ledger.head, null, null, null]}}
      - {do: text, game: north, kind: receipt, expect: {text: $saved.text}}
      - {do: save, game: north, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, receipt: receipts.json, expect: {finished: true}}
      # A game that is over comes with no leaf.
      - {do: sit, game: later, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 3}}}

      # Nor does one that ends while the player sits down.
      - {harness: forge, method: GetGame, replies: {update.outcome: null}}
      - {do: sit, game: later, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {outcome: {resignedSeat: 0}}}}

      - {do: create, game: host, request: *table}
      - {harness: forge_first_leaf, how: witnessed}
      - *sit
      - {do: save, game: north, kind: receipt, path: witnessed.json}
      - {harness: read_receipts, file: witnessed.json, expect: {positions: [0, 1, 2]}}

      # Any head will do, however many leaves have come since.
      - &create {do: create, game: host, request: *table}
      - {do: create, game: other, request: *table}
      - {do: create, game: other, request: *table}
      - {harness: sit, game: other, seat: 0}
      - {harness: prove_start, game: host, as: proved}
      - {harness: forge, method: Sit, replies: {firstLeaf: $proved.firstLeaf}}
      - *sit

  - name: a save loses no head, and adds the one that its file lacks
    not_in_browser: A page has no files
    steps:
      - {do: new_key, key: ann}
      - {do: create, game: host, request: *table}
      - {do: save, game: host, kind: receipt, path: receipts.json}
      - *sit
      - {harness: first_head, game: host, as: ledger}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {do: save, game: host, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [0, 0, 1, 2], heads: [null, $ledger.head, null, null]}}

  - name: no cut is revealed until the game's own start is under a signed head
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: new_key, key: ann, as: ann}
      - {do: create, game: other, request: *table}
      - {harness: sit, game: other, seat: 0, as: others}
      - *create
      - {harness: fail, method: Sit, how: UNAVAILABLE, reason: LEDGER_BEHIND}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, refused: LEDGER_BEHIND}
      - {harness: fail, method: GetPublicKeys, how: UNAVAILABLE}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, error: {class: unavailable}}
      - {harness: forge, method: Sit, replies: {firstLeaf: $others.firstLeaf}}
      - &refused {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, refused: LOG_LOST_ENTRIES}
      # The leaf is true, but the player has been told of another event.
      - *create
      - {harness: forge, method: GetGame, replies: {setup.event: spring.league}}
      - *refused
      - *create
      - {harness: forge, method: GetPublicKeys, replies: {keys.0.publicKey: $ann.publicKey}}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: missing}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: doubled}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: wrong_path}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: long_path}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: far_index}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: no_head}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: badly_signed}
      - *refused
      # The server excuses the missing leaf by saying that the game is over, and then goes on with it.
      - *create
      - {harness: forge_first_leaf, how: missing}
      - &over {harness: forge, method: GetGame, replies: {update.outcome: {ending: ENDING_ABORTED}}}
      - *refused
      - *create
      - {harness: forge_first_leaf, how: missing}
      - {harness: forge, method: GetGame}
      - *over
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {harness: no_attempts, method: Apply}
