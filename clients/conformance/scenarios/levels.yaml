# The bots' levels. No scenario names a bot's move, since a later release may choose another.

scenarios:
  - name: each level suggests its own move, and the default is quick
    steps:
      - {harness: find_disagreement, as: found}
      - {do: resume, game: table, state: $found.state}
      - {do: suggest, game: table, level: BOT_LEVEL_STRONG, expect: {action: $found.strong}}
      - {do: suggest, game: table, expect: {action: $found.quick}}
      - {do: suggest, game: table, level: BOT_LEVEL_QUICK, expect: {action: $found.quick}}
      - {do: suggest, game: table, level: BOT_LEVEL_STRONG, seat: $table.update.turn, expect: {action: $found.strong}}
      - {do: look, game: table, expect: {update: $table.update}}
      - {do: apply, game: table, action: $found.strong}

  - name: a level leaves the seat and the token to be checked
    steps:
      - {do: create, game: table, request: {open: {sheet: "game pepper\nplayers North South\ndealer North\n"}}}
      - {do: suggest, game: table, level: BOT_LEVEL_STRONG, seat: 0, refused: NOT_YOUR_TURN}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: spectator, gameId: $host.gameId, token: $host.tokens.spectator}
      - {do: suggest, game: spectator, level: BOT_LEVEL_STRONG, refused: NOT_PERMITTED}

  - name: a strong seat has its level in the setup, and plays by itself
    steps:
      - do: create
        game: host
        request:
          ruleset: pepper
          playerCount: 3
          tableRules: {hand_limit: "1"}
          labels: {table: $secret}
          bots: [{seat: 1, level: BOT_LEVEL_STRONG}, {seat: 2}]
      - do: list_games
        request: {labels: {table: $secret}}
        expect: {games: [{setup: {bots: [{seat: 1, level: BOT_LEVEL_STRONG}, {seat: 2, level: BOT_LEVEL_QUICK}]}}]}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: play, game: north, expect: {update: {outcome: {}, botSeats: [1, 2]}}}
      - {do: save, game: north, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}

  - name: an unknown level is refused
    steps:
      - {do: create, game: host, request: {ruleset: pepper, bots: [{seat: 1, level: 9}]}, refused: BAD_BOT}
      - {do: create, game: table, request: {ruleset: pepper, open: {}}}
      - {do: suggest, game: table, level: 9, refused: BAD_BOT}
