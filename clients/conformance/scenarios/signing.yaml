# Tables at which players sign: sitting down, cutting, signing, and what a client keeps as proof.

scenarios:
  - name: players sit, cut by sitting and by catching up, and sign whatever they send
    steps:
      - {do: new_key, key: ann, as: ann}
      - {do: new_key, key: bo, as: bo}
      - do: create
        game: host
        request: {ruleset: pepper, playerCount: 2, playersSign: true}
        expect: {update: {turn: null, roster: {closed: false}}}
      - do: sit
        game: seat0
        gameId: $host.gameId
        token: $host.tokens.seats.0
        key: ann
        expect:
          sides: [0, 1]
          update: {position: 1, view: {seat: 0}, roster: {places: [{publicKey: $ann.publicKey}, {publicKey: ""}]}}
      - {do: look, game: seat0, expect: {mayMove: false}}
      - {do: apply, game: seat0, action: {text: pass}, refused: AWAITING_PLAYERS}
      - {do: sit, game: rival, gameId: $host.gameId, token: $host.tokens.seats.0, key: bo, refused: SEAT_TAKEN}
      - do: sit
        game: seat1
        gameId: $host.gameId
        token: $host.tokens.seats.1
        key: bo
        expect: {update: {position: 3, roster: {closed: true, dealt: false, places: [{hasCut: false}, {hasCut: true}]}}}
      - {do: catch_up, game: seat0, as: deal, expect: {update: {position: 4, roster: {dealt: true}}}}
      - {do: catch_up, game: seat1, expect: {update: {position: 4}}}
      - {do: suggest, game: $deal.seatToMove, refused: HINT_FORBIDDEN}
      # The rules would read this. The client must send it as it is, and not ask how to spell it.
      - {do: apply, game: $deal.seatToMove, action: {text: BID 1}, refused: UNCLEAR_SPELLING}
      - {do: apply, game: $deal.seatToMove, action: {text: bid 1}, as: bid, expect: {update: {position: 5}}}
      - {do: catch_up, game: $bid.seatToMove}
      - {do: apply, game: $bid.seatToMove, action: {pepper: {bid: PEPPER_BID_TWO}}, expect: {update: {position: 6}}}
      - {do: catch_up, game: seat0}
      - {do: apply, game: seat0, action: {resign: {}}, expect: {update: {position: 7, outcome: {resignedSeat: 0}}}}
      - {do: save, game: seat0, kind: record, path: game.record.jsonl}
      - {do: save, game: seat0, kind: receipt, path: receipts.json}
      - {harness: audit, file: game.record.jsonl, receipt: receipts.json, expect: {finished: true, winners: [1]}}

  - name: a watch cuts, and still delivers every position once
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo}
      - {do: create, game: host, request: {ruleset: ginny-o, playerCount: 2, playersSign: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: watch, game: north, from: 0}
      - {do: next, game: north, expect: {update: {position: 0}}}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo}
      - {do: next, game: north, expect: {update: {position: 1}}}
      - {do: next, game: north, expect: {update: {position: 2, roster: {closed: true}}}}
      - {do: next, game: north, expect: {update: {position: 3, roster: {dealt: false}}}}
      - {do: next, game: north, expect: {update: {position: 4, roster: {dealt: true}, view: {seat: 0}}}}
      - {harness: abort, game: host}
      - {do: next, game: north, expect: {update: {position: 5}}}
      - {do: next, game: north, expect: {done: true}}

  - name: a player signs a whole game of a plug-in, with the hints that the table allows
    server: plugins
    steps:
      - {do: new_key, key: ann}
      - do: create
        game: host
        request:
          ruleset: hearts
          tableRules: {target_score: "1"}
          bots: [{seat: 1}, {seat: 2}, {seat: 3}]
          playersSign: true
          hints: HINTS_QUICK
      - do: sit
        game: north
        gameId: $host.gameId
        token: $host.tokens.seats.0
        key: ann
        include: {story: true}
        expect: {update: {position: 2, turn: 0, roster: {dealt: true}}}
      - {do: suggest, game: north, level: BOT_LEVEL_STRONG, refused: HINT_FORBIDDEN}
      - {do: play, game: north, expect: {update: {position: 58, outcome: {ending: ENDING_PLUGIN}}}}
      - {do: save, game: north, kind: record, path: game.record.jsonl}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: audit, file: game.record.jsonl, receipt: receipts.json, expect: {game: hearts, finished: true}}

  - name: a handle keeps each receipt that it has signed, and an audit checks them all
    steps:
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 2}}}
      - {do: come_back, game: north, refused: NO_EFFECT}
      - {do: leave, game: north, expect: {update: {position: 3, botSeats: [0, 1]}}}
      - {do: come_back, game: north, expect: {update: {position: 4, botSeats: [1]}}}
      - {do: replace_token, game: host}
      - {do: catch_up, game: north, expect: {update: {position: 5}}}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, as: saved, expect: {positions: [0, 1, 2, 3, 5]}}
      - {do: text, game: north, kind: receipt, expect: {text: $saved.text}}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: roll_back, game: host, to: 2}
      - {harness: abort, game: host}
      - {do: save, game: north, kind: record, path: rewritten.jsonl}
      # The latest receipt alone would show only a record that is cut short.
      - {harness: audit, file: rewritten.jsonl, receipt: receipts.json, finding: REWRITTEN}

  - name: where players sign, a save keeps the receipts that the file holds
    not_in_browser: A page has no files
    steps:
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true}}
      - {do: sit, game: first, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: save, game: first, kind: receipt, path: receipts.json}
      - {do: sit, game: restarted, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: leave, game: restarted}
      - {do: save, game: restarted, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [0, 1, 2, 3]}}
      - {harness: abort, game: host}
      - {do: join, game: keyless, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: save, game: keyless, kind: receipt, path: receipts.json}
      - {do: save, game: first, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [0, 1, 2, 3, 4]}}
      - {do: save, game: keyless, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, receipt: receipts.json, expect: {finished: true}}

  - name: a sitting and a cut whose replies are lost are each logged once
    proxy: true
    steps:
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true}}
      - {harness: fail, method: Sit, how: cut, after: forwarding}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {roster: {dealt: true}}}}
      - {harness: attempts, method: Sit, least: 2, expect: {identical: true}}
      - {harness: attempts, method: Apply, least: 2, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 3}}

  - name: a cut that is sent again answers the same receipt
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true}}
      - {harness: fail, method: Apply, how: UNAVAILABLE}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 1}}}
      - {do: pause, game: host, expect: {update: {position: 2}}}
      - {do: catch_up, game: north, expect: {update: {position: 3, roster: {dealt: true}}}}
      - {harness: read_entry, game: host, position: 3, expect: {signed: {answers: 1}}}

  - name: a promised cut is not lost when the retries run out
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true}}
      - {harness: fail, method: Sit, how: UNAVAILABLE, after: forwarding}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, error: {class: unavailable}}
      # The roster has closed, so the repeated call must have the same cut.
      - {harness: fail, method: Apply, how: UNAVAILABLE}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 1}}}
      - {do: catch_up, game: north, expect: {update: {position: 2, roster: {dealt: true}}}}

  - name: a promised cut is not lost to any other failure
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: new_key, key: ann}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, bots: [{seat: 1}], playersSign: true, startPaused: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, include: {seats: [1]}, refused: NOT_PERMITTED}
      - {harness: fail, method: Sit, how: INTERNAL, reason: INTERNAL}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, error: {class: server_fault}}
      - {harness: fail, method: Sit, how: RESOURCE_EXHAUSTED, reason: LIMIT_EXCEEDED}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, refused: LIMIT_EXCEEDED}
      - {harness: fail, method: Apply, how: UNAVAILABLE}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 1}}}
      # The caller must learn that the table still waits for its cut.
      - {harness: fail, method: Apply, how: UNAVAILABLE}
      - {do: catch_up, game: north, error: {class: unavailable}}
      - {do: catch_up, game: north, expect: {update: {position: 2, roster: {dealt: true}}}}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [0, 1, 2]}}

  - name: a restarted client sits again with its key, at each step
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true}}
      - {do: sit, game: first, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      # While the roster is open, it promises a new cut, and the older handle has none to reveal.
      - {do: sit, game: second, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {position: 2}}}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo, expect: {update: {position: 4}}}
      - {do: catch_up, game: first, expect: {update: {position: 4, roster: {dealt: false}}}}
      # Once it has closed, only the handle that has the promised cut can go on.
      - {do: sit, game: third, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, refused: ROSTER_CLOSED}
      # After its cut, and after the deal, it only gets its token again.
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo, expect: {update: {position: 4}}}
      - {do: catch_up, game: second, as: deal, expect: {update: {position: 5, roster: {dealt: true}}}}
      - do: sit
        game: fourth
        gameId: $host.gameId
        token: $host.tokens.seats.0
        key: ann
        expect: {update: {position: 5, view: $deal.update.view}}
      - {do: apply, game: fourth, action: {text: resign}, expect: {update: {position: 6}}}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo, expect: {update: {outcome: {winners: [1]}}}}

  - name: a latecomer takes its seat from the bot, and has no part in the shuffle
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo, as: bo}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true, startPaused: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: leave, game: host, seat: 1, expect: {update: {position: 2, roster: {closed: true}}}}
      - do: sit
        game: south
        gameId: $host.gameId
        token: $host.tokens.seats.1
        key: bo
        expect: {update: {position: 3, botSeats: [], roster: {places: [{}, {publicKey: $bo.publicKey, cutHash: ""}]}}}
      - {do: catch_up, game: north, expect: {update: {position: 4, roster: {dealt: true}}}}
      - {do: catch_up, game: south}
      - {do: apply, game: south, action: {resign: {}}, expect: {update: {position: 5}}}

  - name: a new invitation empties an open seat, and a named key keeps its own
    steps:
      - {do: new_key, key: ann, as: ann}
      - {do: new_key, key: bo}
      - {do: new_key, key: cy}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 3, playersSign: true, playerKeys: [$ann.publicKey, "", ""]}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: bo, refused: WRONG_PLAYER_KEY}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: sit, game: east, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo}
      - {do: replace_token, game: host, seat: 0}
      - {do: replace_token, game: host, seat: 1, as: invitation}
      - {do: catch_up, game: north, refused: BAD_TOKEN}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann, expect: {update: {view: {seat: 0}}}}
      - {do: sit, game: east, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo, refused: BAD_TOKEN}
      - {do: sit, game: east, gameId: $host.gameId, token: $invitation.token, key: cy, expect: {update: {view: {seat: 1}}}}

  - name: what is not signed as it should be is refused, and changes nothing
    proxy: true
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo}
      - {do: create, game: plain, request: {ruleset: pepper}}
      - {do: sit, game: north, gameId: $plain.gameId, token: $plain.tokens.seats.0, key: ann, refused: NO_SIGNING}
      # This key has small order, so anybody could sign for it.
      - do: create
        game: host
        request: {ruleset: pepper, playerCount: 2, playersSign: true, playerKeys: ["AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=", ""]}
        refused: BAD_PLAYER_KEY
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.host, key: ann, refused: NOT_PERMITTED}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo}
      - {harness: forge, method: Apply, request: {signature: ""}}
      - {do: leave, game: south, refused: UNSIGNED_ACTION}
      - {harness: forge, method: Apply, request: {action: {text: resign}}}
      - {do: leave, game: south, refused: WRONG_SIGNATURE}
      # No client signs a cut but the one that it has promised, so the proxy speaks for the server.
      - {harness: fail, method: Apply, how: INVALID_ARGUMENT, reason: CUT_MISMATCH}
      - {do: catch_up, game: north, refused: CUT_MISMATCH}
      - {harness: count_entries, game: host, expect: {entries: 4}}

  - name: a cut is not revealed for a roster that fails a check
    proxy: true
    steps:
      - {do: new_key, key: ann}
      - {do: new_key, key: bo, as: bo}
      - {do: new_key, key: operator, as: operator}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true, playerKeys: ["", $bo.publicKey]}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo}
      - {harness: attempts, method: Apply, least: 1}
      - {harness: forge, method: GetGame, replies: {update.roster.places.1.publicKey: $operator.publicKey}}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {do: look, game: north, expect: {update: {position: 1}}}

      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {harness: forge, method: GetGame, replies: {update.roster.closed: true, update.commitment: $operator.publicKey}}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {harness: forge, method: GetGame, replies: {update.roster.closed: true, update.roster.places.0.publicKey: $operator.publicKey}}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {harness: forge, method: WatchGame, replies: {update.roster.closed: true, update.roster.places: [$north.update.roster.places.0]}}
      - {do: watch, game: north}
      - {do: next, game: north, refused: LOG_LOST_ENTRIES}
      - {harness: no_attempts, method: Apply}

  - name: a cut that the server has seen is not revealed again for another roster
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: new_key, key: ann}
      - {do: new_key, key: operator}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: operator}
      - {do: catch_up, game: host, as: closed}
      # The server reads the cut and logs nothing. Then it goes back, to choose its own cut again.
      - {harness: fail, method: Apply, how: INTERNAL, reason: INTERNAL}
      - {do: catch_up, game: north, error: {class: server_fault}}
      - {harness: roll_back, game: host, to: 1}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: operator}
      - {harness: drop_receipts}
      - {do: replace_token, game: host}
      - {harness: attempts, method: Apply, least: 3}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}
      - {harness: no_attempts, method: Apply}
      - {do: watch, game: north, from: 4}
      - {do: next, game: north, refused: LOG_LOST_ENTRIES}
      - {do: look, game: north, expect: {update: {position: 3}, receipt: $closed.update.receipt}}
      - {do: save, game: north, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [0, 3]}}
      - {harness: abort, game: host}
      - {do: save, game: south, kind: record, path: rewritten.jsonl}
      - {harness: audit, file: rewritten.jsonl, receipt: receipts.json, finding: REWRITTEN}

  - name: a handle stops for good if the roster changes after its cut, or the deal is taken back
    proxy: true
    steps:
      - {do: new_key, key: ann, as: ann}
      - {do: new_key, key: bo}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      # The cut is out, so the caller must still get the handle that has the proof.
      - {harness: forge, method: Apply, replies: {update.roster.places.0.cutHash: $ann.publicKey}}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: bo, expect: {update: {position: 2}}}
      - {do: catch_up, game: south, refused: LOG_LOST_ENTRIES}
      - {do: leave, game: south, refused: LOG_LOST_ENTRIES}
      - {do: save, game: south, kind: receipt, path: receipts.json}
      - {harness: read_receipts, file: receipts.json, expect: {positions: [1, 2]}}
      - {do: catch_up, game: north, expect: {update: {position: 4, roster: {dealt: true}}}}
      - {do: replace_token, game: host}
      - {harness: forge, method: GetGame, replies: {update.roster.dealt: false, update.roster.places.0.hasCut: false}}
      - {do: catch_up, game: north, refused: LOG_LOST_ENTRIES}

  - name: a key's file is the one that every client reads and writes
    steps:
      - harness: write
        file: written.json
        text: "\uFEFF{\r\n\t\"private_key\": \"AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI=\", \"note\": \"Ann's\", \"version\": 1,\r\n\t\"public_key\": \"gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=\", \"format\": \"tablewright-player-key\"}\r\n"
      - {do: load_key, key: ann, path: written.json, as: ann, expect: {publicKey: gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=}}
      - {do: save_key, key: ann, path: saved.json}
      - harness: read
        file: saved.json
        expect:
          json: {format: tablewright-player-key, version: 1, public_key: $ann.publicKey, private_key: AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI=}
      - {do: new_key, key: bo, as: bo}
      - {do: save_key, key: bo, path: bo.json}
      - {do: load_key, key: again, path: bo.json, expect: {publicKey: $bo.publicKey}}
      - {do: create, game: host, request: {ruleset: pepper, playerCount: 2, playersSign: true, playerKeys: [$ann.publicKey, $bo.publicKey]}}
      - {do: sit, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, key: ann}
      - {do: sit, game: south, gameId: $host.gameId, token: $host.tokens.seats.1, key: again}
