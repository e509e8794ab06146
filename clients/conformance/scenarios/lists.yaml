# ListGames. Scenarios share their servers, so each lists only from the time of its first game.

scenarios:
  - name: a list goes newest first, through every page and every filter
    proxy: true
    steps:
      - {harness: wait, ms: 2}
      - {do: create, game: first, request: {ruleset: pepper, players: [Ann, Bo, Cy, Di], labels: {room: "7", night: friday}}}
      - {harness: wait, ms: 2}
      - {do: create, game: second, request: {ruleset: ginny-o, players: [Ann, Ed], labels: {room: "7"}}}
      - {harness: wait, ms: 2}
      - {do: create, game: third, request: {ruleset: pepper}}
      - {do: apply, game: third, action: {abort: {}}}
      - {harness: fail, method: ListGames, how: cut, after: forwarding}
      - do: list_games
        request: {createdFromMs: $first.update.timeMs, pageSize: 1}
        expect:
          games:
            - {gameId: $third.gameId, position: 1, outcome: {ending: ENDING_ABORTED}}
            - {gameId: $second.gameId, createdMs: $second.update.timeMs, setup: {players: [Ann, Ed]}, outcome: null}
            - {gameId: $first.gameId}
      - {harness: attempts, method: ListGames, least: 4}
      - {do: list_games, request: {createdFromMs: $first.update.timeMs, ruleset: ginny-o}, expect: {games: [{gameId: $second.gameId}]}}
      - {do: list_games, request: {createdFromMs: $first.update.timeMs, status: GAME_STATUS_FINISHED}, expect: {games: [{gameId: $third.gameId}]}}
      - {do: list_games, request: {createdFromMs: $second.update.timeMs, status: GAME_STATUS_RUNNING}, expect: {games: [{gameId: $second.gameId}]}}
      - {do: list_games, request: {createdFromMs: $first.update.timeMs, player: ed}, expect: {games: [{gameId: $second.gameId}]}}
      - {do: list_games, request: {createdFromMs: $first.update.timeMs, labels: {room: "7", night: friday}}, expect: {games: [{gameId: $first.gameId}]}}
      - {do: list_games, request: {createdFromMs: $first.update.timeMs, createdBeforeMs: $second.update.timeMs}, expect: {games: [{gameId: $first.gameId}]}}
      - {do: list_games, request: {ruleset: chess}, refused: UNKNOWN_RULESET}

  - name: a list goes on past an empty page
    proxy: true
    steps:
      - {harness: bury_game, as: buried}
      - {do: list_games, request: $buried.request, expect: {games: [{gameId: $buried.id}]}}
      - {harness: attempts, method: ListGames, least: 2}

  - name: an API key lists only the games of its name
    server: api-key
    steps:
      - {harness: wait, ms: 2}
      - {do: connect, apiKey: $clubKey}
      - {do: create, game: ours, request: {ruleset: pepper}}
      - {do: connect, apiKey: $rivalKey}
      - {do: create, game: theirs, request: {ruleset: pepper}}
      - {do: list_games, request: {createdFromMs: $ours.update.timeMs}, expect: {games: [{gameId: $theirs.gameId}]}}
      - {do: connect, apiKey: $clubKey}
      - {do: list_games, request: {createdFromMs: $ours.update.timeMs}, expect: {games: [{gameId: $ours.gameId}]}}
      - {do: connect, apiKey: $apiKey}
      - {do: list_games, request: {}, refused: NOT_PERMITTED}
