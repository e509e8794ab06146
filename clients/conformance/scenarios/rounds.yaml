# Several games from one call, and rounds: games that share their deals.

scenarios:
  - name: each game of a call has its own options and its own host
    steps:
      - do: create_games
        games: [cards, tiles]
        request:
          requests:
            - {ruleset: pepper, players: [Ann, Bo], clock: {moveMs: "60000"}, startPaused: true, include: {seats: [1]}}
            - {ruleset: ginny-o, playerCount: 3, bots: [{seat: 2}], playersSign: true, labels: {night: $secret}}
        expect:
          round: []
          created:
            - {sides: [0, 1], update: {paused: true, clocks: [{freeMs: "60000"}, {}], seatViews: [{view: {seat: 1}}]}}
            - {sides: [0, 1, 2], update: {paused: false, botSeats: [2], roster: {closed: false}}}
      - {do: list_games, request: {labels: {night: $secret}}, expect: {games: [{gameId: $tiles.gameId}]}}
      - {do: resume_play, game: cards, expect: {update: {position: 1, view: {seat: null}}}}
      - {do: relay, game: cards, seat: 0, action: {resign: {}}, expect: {update: {outcome: {winners: [1]}}}}
      - {do: text, game: cards, kind: record}

  - name: the tables of a round get the same deals
    steps:
      - do: create_games
        games: [one, two]
        request: {sameDeals: true, requests: [{ruleset: pepper}, {ruleset: pepper, clock: {moveMs: "60000"}}]}
        as: made
      - {harness: same, values: [$made.round, [$one.gameId, $two.gameId]]}
      - {do: join, game: ann, gameId: $one.gameId, token: $one.mover}
      - do: join
        game: bo
        gameId: $two.gameId
        token: $two.mover
        expect: {update: {commitment: $one.update.commitment, view: $ann.update.view}}
      - {do: apply, game: ann, action: {text: bid 3}}
      - {do: catch_up, game: bo, expect: {update: {position: 0}}}

  - name: a repeated call gives the same games
    proxy: true
    steps:
      - {harness: repeat, request: {ruleset: pepper}, times: 2, as: pair}
      - {harness: fail, method: CreateGames, how: cut, after: forwarding}
      - {do: create_games, games: [], request: {requests: $pair.requests}}
      - {harness: attempts, method: CreateGames, least: 2, expect: {identical: true}}
      # Each call makes an id of its own.
      - {do: create_games, games: [], request: {requests: $pair.requests}}
      - {do: create_games, games: [], request: {requests: $pair.requests}}
      - {harness: attempts, method: CreateGames, least: 2, expect: {identical: false}}
      - {do: create_games, games: [one], request: {requests: $pair.requests, sameDeals: true, requestId: $secret}, as: first}
      - do: create_games
        games: [again]
        request: {requests: $pair.requests, sameDeals: true, requestId: $secret}
        expect: {gameIds: $first.gameIds, created: [{tokens: $one.tokens}]}
      - {do: create_games, games: [], request: {requests: $pair.requests, requestId: $secret}, refused: REQUEST_ID_REUSED}

  - name: a call that is refused starts no game
    steps:
      - {harness: count_games, as: before}
      - {harness: repeat, request: {ruleset: pepper}, times: 257, as: many}
      - {do: create_games, games: [], request: {requests: $many.requests}, refused: LIMIT_EXCEEDED}
      - do: create_games
        games: []
        request: {sameDeals: true, requests: [{ruleset: pepper}, {ruleset: pepper, tableRules: {hand_limit: "1"}}]}
        refused: MALFORMED_REQUEST
      - {do: create_games, games: [], request: {sameDeals: true, requests: [{ruleset: pepper}]}, refused: MALFORMED_REQUEST}
      - {do: create_games, games: [], request: {requests: [{ruleset: pepper}, {ruleset: pepper, playerCount: 9}]}, refused: BAD_PLAYERS}
      - {harness: count_games, expect: {games: $before.games}}

  - name: the reply for the largest round arrives
    steps:
      - {harness: repeat, request: {ruleset: pepper}, times: 256, as: many}
      # With this id, the server makes the games once for all clients.
      - {do: create_games, games: [], request: {requests: $many.requests, sameDeals: true, requestId: the-largest-round-of-the-suite}, as: made}
      - {harness: same, values: [$made.round, $made.gameIds]}

  - name: a spectator of a round gets no view, and a record waits for the other table
    steps:
      - {do: create_games, games: [one, two], request: {sameDeals: true, requests: [{ruleset: pepper}, {ruleset: pepper}]}}
      - do: join
        game: fan
        gameId: $one.gameId
        token: $one.tokens.spectator
        include: {story: true}
        expect: {sides: [0, 1, 0, 1], update: {scores: [0, 0], view: null, turn: null, events: [], story: []}}
      - {do: look, game: fan, expect: {mayMove: false}}
      - {do: resume, game: resumed, state: $fan.update.state, token: $one.tokens.spectator, expect: {update: {view: null}}}
      - {do: watch, game: fan, from: 1}
      - {do: apply, game: one, action: {text: bid 3}}
      - {do: next, game: fan, expect: {update: {position: 1, view: null, events: [], actingSeat: null}}}
      - {do: apply, game: one, seat: 0, action: {resign: {}}}
      - {do: next, game: fan, expect: {update: {position: 2, view: null, outcome: {winners: [1]}}}}
      - {do: next, game: fan, expect: {done: true}}
      - {do: catch_up, game: resumed, expect: {update: {position: 2, view: null}}}
      - {do: save, game: one, kind: record, path: game.record.jsonl, refused: GAME_RUNNING}
      - {harness: list_files, expect: {files: []}}
      - {harness: abort, game: two}
      - {do: catch_up, game: fan, expect: {update: {position: 2, view: {seat: null}}}}
      - {do: save, game: fan, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true, winners: [1]}}

  - name: in a round, players sit and sign but do not cut
    proxy: true
    steps:
      - {do: new_key, key: ann, as: ann}
      - {do: new_key, key: bo, as: bo}
      - do: create_games
        games: [one, two]
        request:
          sameDeals: true
          requests:
            - {ruleset: pepper, playerCount: 2, playersSign: true, playerKeys: ["", $bo.publicKey], event: $secret, clock: {moveMs: "600000"}}
            - {ruleset: pepper, playerCount: 2}
        expect: {created: [{update: {view: null, roster: {closed: false}}}, {}]}
      - do: sit
        game: seat0
        gameId: $one.gameId
        token: $one.tokens.seats.0
        key: ann
        expect: {update: {position: 1, roster: {closed: false, places: [{publicKey: $ann.publicKey, cutHash: ""}, {}]}}}
      - {do: view, game: two, seat: 1, as: other}
      - do: sit
        game: seat1
        gameId: $one.gameId
        token: $one.tokens.seats.1
        key: bo
        expect: {update: {position: 2, view: $other.view, roster: {closed: true, dealt: true}}}
      - {do: watch, game: seat0, from: 0}
      - {do: next, game: seat0, expect: {update: {position: 0}}}
      - {do: next, game: seat0, expect: {update: {position: 1}}}
      - {do: next, game: seat0, as: deal, expect: {update: {position: 2, roster: {dealt: true}}}}
      - {do: catch_up, game: one, expect: {update: {position: 2, view: null, turn: $deal.update.turn}}}
      - {do: look, game: one, expect: {mayMove: false}}
      - {harness: no_attempts, method: Apply}
      - {do: apply, game: $deal.seatToMove, action: {text: bid 1}, expect: {update: {position: 3}}}
      - {do: sit, game: restarted, gameId: $one.gameId, token: $one.tokens.seats.0, key: ann, expect: {update: {position: 3}}}
      - {do: apply, game: restarted, action: {resign: {}}}
      - {harness: abort, game: two}
      - {do: save, game: seat1, kind: record, path: game.record.jsonl}
      - {do: save, game: restarted, kind: receipt, path: receipts.json}
      - {harness: audit, file: game.record.jsonl, receipt: receipts.json, expect: {finished: true, winners: [1]}}

  - name: in a round, a latecomer and a player who has lost the seat can watch every position
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo}
      - {harness: repeat, request: {ruleset: pepper, playerCount: 2, playersSign: true, startPaused: true}, times: 2, as: pair}
      - {do: create_games, games: [one, two], request: {sameDeals: true, requests: $pair.requests}}
      - {do: sit, game: north, gameId: $one.gameId, token: $one.tokens.seats.0, key: ann}
      - {do: leave, game: one, seat: 1, expect: {update: {position: 2, roster: {dealt: true}}}}
      - {do: sit, game: rival, gameId: $one.gameId, token: $one.tokens.seats.0, key: bo, refused: SEAT_TAKEN}
      - {do: sit, game: south, gameId: $one.gameId, token: $one.tokens.seats.1, key: bo, expect: {update: {position: 3}}}
      - {do: replace_token, game: one, seat: 0}
      - {do: watch, game: south, from: 2}
      - {do: next, game: south, expect: {update: {position: 2, roster: {places: [{}, {publicKey: ""}]}}}}
      - {do: next, game: south, expect: {update: {position: 3}}}
      - {do: next, game: south, expect: {update: {position: 4}}}
      - {harness: abort, game: one}
      - {harness: abort, game: two}
      - {do: watch, game: north, from: 4}
      - {do: next, game: north, expect: {update: {position: 4, roster: {places: [{publicKey: ""}, {}]}}}}
      - {do: next, game: north, expect: {update: {position: 5}}}

  - name: in a round, a signing client still checks the table, and no roster draws a cut from it
    proxy: true
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo, as: bo}
      - {do: new_key, key: operator, as: operator}
      - harness: repeat
        request: {ruleset: pepper, playerCount: 2, playersSign: true, playerKeys: ["", $bo.publicKey], event: $secret}
        times: 2
        as: pair
      - {do: create_games, games: [one], request: {sameDeals: true, requests: $pair.requests}}
      - &sit {do: sit, game: north, gameId: $one.gameId, token: $one.tokens.seats.0, key: ann}
      - {harness: forge, method: GetGame, replies: {update.roster.closed: true}}
      - {do: catch_up, game: north, expect: {update: {roster: {closed: true, dealt: false}}}}
      - {do: sit, game: south, gameId: $one.gameId, token: $one.tokens.seats.1, key: bo}
      - {harness: forge, method: GetGame, replies: {update.roster.places.1.publicKey: $operator.publicKey}}
      - &stops {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {do: leave, game: north, refused: LOG_LOST_ENTRIES}
      - *sit
      - {harness: forge, method: GetGame, replies: {update.roster.places.0.publicKey: $operator.publicKey}}
      - *stops
      - *sit
      - {harness: forge, method: GetGame, replies: {update.roster.places: [$north.update.roster.places.0]}}
      - *stops
      - *sit
      - {harness: forge, method: GetGame, replies: {update.commitment: $operator.publicKey}}
      - *stops
      - *sit
      - {harness: forge, method: GetGame, replies: {update.roster.dealt: false}}
      - *stops
      # The second look is the one after the sitting.
      - {harness: forge, method: GetGame}
      - {harness: forge, method: GetGame, replies: {update.roster.places.0.publicKey: $operator.publicKey}}
      - {<<: *sit, refused: LOG_LOST_ENTRIES}
      - {harness: forge_first_leaf, how: missing}
      - {do: sit, game: south, gameId: $one.gameId, token: $one.tokens.seats.1, key: bo, refused: LOG_LOST_ENTRIES}
      - {harness: no_attempts, method: Apply}
