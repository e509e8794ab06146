# Clocks, bots, table actions, replaced tokens and relayed moves.
# A stalled server adds an entry to a game with a clock, so only games without one count positions.

scenarios:
  - name: a table has its clock, its bots and its sides
    steps:
      - {harness: wait, ms: 2}  # So that the list below has no earlier game.
      - do: create
        game: host
        request:
          ruleset: pepper
          clock: {moveMs: 60000, bankMs: 300000, incrementMs: 2000, onTimeout: ON_TIMEOUT_FORFEIT}
          bots: [{seat: 3, level: BOT_LEVEL_QUICK}, {seat: 0}]
        expect:
          sides: [0, 1, 0, 1]
          update:
            botSeats: [0, 3]
            paused: false
            clocks:
              - {freeMs: "60000", bankMs: "300000"}
              - {freeMs: "60000", bankMs: "300000"}
              - {freeMs: "60000", bankMs: "300000"}
              - {freeMs: "60000", bankMs: "300000"}
      - {do: look, game: host, expect: {tokens: {seats: ["", $host.tokens.seats.1, $host.tokens.seats.2, ""]}, mayMove: false}}
      - {do: join, game: east, gameId: $host.gameId, token: $host.tokens.seats.1, expect: {sides: [0, 1, 0, 1]}}
      - {do: look, game: east, expect: {tokens: null}}
      - {do: resume, game: stored, state: $host.update.state, token: $host.tokens.host}
      - {do: catch_up, game: stored}
      - {do: look, game: stored, expect: {sides: [0, 1, 0, 1]}}
      - do: list_games
        request: {createdFromMs: $host.update.timeMs}
        expect:
          games:
            - setup:
                clock: {moveMs: "60000", bankMs: "300000", incrementMs: "2000", onTimeout: ON_TIMEOUT_FORFEIT}
                bots: [{seat: 0, level: BOT_LEVEL_QUICK}, {seat: 3, level: BOT_LEVEL_QUICK}]
      - {do: apply, game: host, action: {text: pause}}
      - {do: leave, game: host, seat: 0, refused: SEAT_HELD_BY_BOT}
      - {do: replace_token, game: host, seat: 0, refused: SEAT_HELD_BY_BOT}
      - {do: create, game: open, request: {ruleset: ginny-o, playerCount: 3, open: {}}, expect: {sides: [0, 1, 2]}}

  - name: a bad clock or bot is refused
    steps:
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: -1, bankMs: 60000}}, refused: BAD_CLOCK}
      - {do: create, game: host, request: {ruleset: pepper, clock: {}}, refused: BAD_CLOCK}
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: 1209600001}}, refused: BAD_CLOCK}
      - {do: create, game: host, request: {ruleset: pepper, bots: [{seat: 1}, {seat: 1}]}, refused: BAD_BOT}
      - {do: create, game: host, request: {ruleset: pepper, bots: [{seat: 4}]}, error: {class: invalid_request}}
      - {do: create, game: table, request: {ruleset: pepper, open: {}}}
      - {do: pause, game: table, refused: REFEREED_GAMES_ONLY}
      - {do: replace_token, game: table, error: {class: other}}

  - name: one person finishes a game with three bots
    steps:
      - do: create
        game: host
        request: {ruleset: pepper, tableRules: {hand_limit: "1"}, clock: {moveMs: 600000}, bots: [{seat: 1}, {seat: 2}, {seat: 3}]}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: play, game: north, expect: {update: {outcome: {}, botSeats: [1, 2, 3], deadlineMs: null}}}
      - {do: save, game: north, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}

  - name: the host pauses, resumes and gives time
    steps:
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: 600000, bankMs: 1000}}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: look, game: mover, expect: {mayMove: true}}
      - {do: pause, game: mover, refused: NOT_PERMITTED}
      - {do: resume_play, game: host, refused: NO_EFFECT}
      - do: pause
        game: host
        expect: {update: {paused: true, deadlineMs: null, sender: SENDER_HOST, actingSeat: null, tableAction: {pause: {}}, events: []}}
      - {do: apply, game: mover, action: {text: pass}, refused: GAME_PAUSED}
      - {do: catch_up, game: mover}
      - {do: look, game: mover, expect: {mayMove: false}}
      - do: give_time
        game: host
        seat: 0
        ms: 30000
        expect:
          update:
            actingSeat: 0
            tableAction: {giveTime: {timeMs: "30000"}}
            clocks: [{bankMs: "31000"}, {bankMs: "1000"}, {bankMs: "1000"}, {bankMs: "1000"}]
      - {do: give_time, game: host, seat: 0, ms: 0, refused: BAD_CLOCK}
      - {do: resume_play, game: host, expect: {update: {paused: false, tableAction: {resume: {}}}}}
      - {do: catch_up, game: mover, expect: {update: {turn: $host.update.turn}}}
      - {do: apply, game: mover, action: {text: pass}, expect: {update: {sender: SENDER_SEAT, actingSeat: $host.update.turn, tableAction: null}}}

  - name: a seat leaves and comes back
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: pause, game: host}  # Or the bot would move.
      - {do: join, game: east, gameId: $host.gameId, token: $host.tokens.seats.1}
      - {do: come_back, game: east, refused: NO_EFFECT}
      - do: leave
        game: east
        expect: {update: {position: 2, botSeats: [1], sender: SENDER_SEAT, actingSeat: 1, tableAction: {leave: {}}}}
      - {do: leave, game: east, seat: 0, refused: NOT_PERMITTED}
      - {do: leave, game: host, seat: 0, expect: {update: {position: 3, botSeats: [0, 1], sender: SENDER_HOST, actingSeat: 0}}}
      - {do: come_back, game: east, expect: {update: {position: 4, botSeats: [0], tableAction: {comeBack: {}}}}}
      - {do: come_back, game: host, seat: 0, expect: {update: {position: 5, botSeats: []}}}

  - name: the bot moves for a seat that has left
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: leave, game: mover, expect: {update: {turn: $host.update.turn}}}
      - {do: look, game: mover, expect: {mayMove: false}}
      - {do: watch, game: host, from: 2}
      - {do: next, game: host, expect: {update: {position: 2, sender: SENDER_BOT, actingSeat: $host.update.turn}}}

  - name: a move stands past table actions, and the watch of them does not set the handle back
    steps:
      - {do: create, game: host, request: {ruleset: pepper, tableRules: {hand_limit: "1"}}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: pause, game: host}
      - {do: resume_play, game: host}
      - {do: apply, game: mover, action: {text: pass}, expect: {update: {position: 3}}}
      - {do: watch, game: mover, from: 1}
      - {do: next, game: mover, expect: {update: {position: 1, paused: true}}}
      - {do: next, game: mover, expect: {update: {position: 2, turn: $host.update.turn}}}
      - {do: look, game: mover, expect: {update: {position: 3}, receipt: {position: 3}, mayMove: false}}

  - name: a player moves once in a turn that spans several positions
    steps:
      - {do: create, game: host, request: {ruleset: pepper, tableRules: {hand_limit: "1"}}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: pause, game: host}
      - {do: leave, game: host, seat: 0}
      - {do: leave, game: host, seat: 1}
      - {do: leave, game: host, seat: 2}
      - {do: leave, game: host, seat: 3}
      - {do: come_back, game: host, seat: $host.update.turn}
      - {do: resume_play, game: host}
      - {do: play, game: mover, expect: {update: {outcome: {}}}}

  - name: a seat that runs out of time forfeits
    steps:
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: 10, onTimeout: ON_TIMEOUT_FORFEIT}}}
      - do: play
        game: host
        expect: {update: {sender: SENDER_CLOCK, outcome: {ending: ENDING_TIMED_OUT, resignedSeat: $host.update.turn}}}
      - {do: save, game: host, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}

  - name: leaving does not dodge a forfeit
    server: restartable
    steps:
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: 10, onTimeout: ON_TIMEOUT_FORFEIT}}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {harness: wait, ms: 30}
      - {do: leave, game: mover, refused: OUT_OF_TIME}
      - {harness: abort, game: host}

  - name: a table action whose reply is lost is logged once
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - {do: pause, game: host, expect: {update: {position: 1, paused: true}}}
      - {harness: attempts, method: Apply, least: 2, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 2}}
      - {do: create, game: timed, request: {ruleset: pepper, clock: {moveMs: 600000}}}
      - {harness: fail, method: Apply, how: UNAVAILABLE, after: forwarding}
      - {do: give_time, game: timed, seat: 2, ms: 5000}
      - {do: give_time, game: timed, seat: 2, ms: 5000, expect: {update: {clocks: [{}, {}, {bankMs: "10000"}, {}]}}}
      - {harness: abort, game: timed}

  - name: only a retry of a table action is a repeat
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: &same {ruleset: pepper, requestId: $secret, clock: {moveMs: 600000}}}
      - {do: give_time, game: host, seat: 2, ms: 5000}
      - {do: pause, game: host}
      - {do: resume_play, game: host}
      - {do: create, game: again, request: *same}
      - {do: give_time, game: again, seat: 2, ms: 5000, expect: {update: {position: 4, clocks: [{}, {}, {bankMs: "10000"}, {}]}}}
      - {do: create, game: once more, request: *same}
      - {harness: fail, method: Apply, how: UNAVAILABLE, after: forwarding}
      - {do: pause, game: once more, error: {class: unavailable}}
      - {do: pause, game: once more, expect: {update: {position: 5, paused: true}}}
      - {harness: count_entries, game: host, expect: {entries: 6}}

  - name: a handle that joins in mid-turn knows how long is left
    steps:
      - {do: create, game: host, request: {ruleset: pepper, clock: {moveMs: 600000}}}
      - {harness: wait, ms: 300}
      - {do: join, game: late, gameId: $host.gameId, token: $host.tokens.spectator}
      - {do: resume, game: resumed, state: $host.update.state, token: $host.tokens.spectator}
      - {do: look, game: late, as: joined}
      - {do: look, game: resumed, as: stored}
      - {do: watch, game: late}
      - {do: next, game: late}
      - {do: look, game: late, as: watching}
      - {harness: between, least: 540000, most: 599750, values: [$joined.timeLeftMs, $stored.timeLeftMs, $watching.timeLeftMs]}
      - {do: pause, game: host}
      - {do: look, game: host, expect: {timeLeftMs: null}}

  - name: whoever has held a seat gets the record
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: replace_token, game: host, seat: 0}
      - {do: replace_token, game: host}
      - {harness: abort, game: host}
      - {do: join, game: former, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: save, game: former, kind: record, path: game.jsonl}
      - {harness: audit, file: game.jsonl, expect: {finished: true}}
      - {do: join, game: gallery, gameId: $host.gameId, token: $host.tokens.spectator, refused: BAD_TOKEN}

  - name: a replaced token gets nothing more, and its watch is not resumed
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: lost, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: replace_token, game: lost, seat: 0, refused: NOT_PERMITTED}
      - {do: watch, game: lost}
      - {do: next, game: lost, expect: {update: {position: 0}}}
      - {do: replace_token, game: host, seat: 0, as: north}
      - {do: next, game: lost, refused: BAD_TOKEN}
      - {harness: attempts, method: WatchGame, least: 1}
      - {do: catch_up, game: lost, refused: BAD_TOKEN}
      - do: join
        game: found
        gameId: $host.gameId
        token: $north.token
        expect: {update: {position: 1, view: {seat: 0}, actingSeat: 0, tableAction: {tokenReplaced: {}}}}
      - {do: replace_token, game: host, as: spectator}
      - {do: join, game: gallery, gameId: $host.gameId, token: $host.tokens.spectator, refused: BAD_TOKEN}
      - {do: join, game: gallery, gameId: $host.gameId, token: $spectator.token, expect: {update: {view: {seat: null}}}}
      - do: look
        game: host
        expect:
          tokens:
            seats: [$north.token, $host.tokens.seats.1, $host.tokens.seats.2, $host.tokens.seats.3]
            spectator: $spectator.token
            host: $host.tokens.host
      - {do: join, game: returning, gameId: $host.gameId, token: $host.tokens.host}
      - {do: replace_token, game: returning, seat: 1}
      - {do: look, game: returning, expect: {tokens: null}}

  - name: a replacement whose reply is lost makes one token
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: ReplaceToken, how: cut, after: forwarding}
      - {do: replace_token, game: host, seat: 2, as: first}
      - {harness: attempts, method: ReplaceToken, least: 2, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 2}}
      - {do: join, game: south, gameId: $host.gameId, token: $first.token}
      - {do: replace_token, game: host, seat: 2}
      - {do: catch_up, game: south, refused: BAD_TOKEN}

  - name: a relayed move is the seat's own, and the host's handle shows none of its cards
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: replace_token, game: host, seat: $host.update.turn}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - {harness: fail, method: GetView, how: UNAVAILABLE}
      - do: relay
        game: host
        seat: $host.update.turn
        action: {text: bid 1}
        include: {seats: [$host.update.turn]}
        as: bid
        expect: {update: {position: 2, sender: SENDER_SEAT, view: {seat: $host.update.turn}, seatViews: [{}]}}
      - {harness: attempts, method: Apply, least: 2, expect: {identical: true}}
      - do: look
        game: host
        expect:
          update: {position: 2, state: $bid.update.state, view: {seat: null, pepper: {hand: []}}, seatViews: []}
          receipt: $bid.update.receipt
      - {do: relay, game: host, seat: $host.update.turn, action: {text: bid 2}, refused: NOT_YOUR_TURN}
      - {do: relay, game: host, seat: $bid.update.turn, action: {text: pause}, refused: NOT_PERMITTED}
      - {do: relay, game: host, seat: $bid.update.turn, action: {text: pass}, expect: {update: {position: 3, sender: SENDER_SEAT}}}
      - {do: apply, game: host, action: {abort: {}}, expect: {update: {position: 4, sender: SENDER_HOST}}}

  - name: a relay that fails halfway may be repeated
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: GetView, how: UNAVAILABLE}
      - {do: relay, game: host, seat: $host.update.turn, action: {text: pass}, error: {class: unavailable}}
      - {do: look, game: host, expect: {update: $host.update}}
      - {do: relay, game: host, seat: $host.update.turn, action: {text: pass}, expect: {update: {position: 1}}}
      - {harness: count_entries, game: host, expect: {entries: 2}}

  - name: a relay needs the token of that seat
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper, bots: [{seat: 1}]}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: relay, game: host, seat: 1, action: {resign: {}}, error: {class: other}}
      - {do: relay, game: host, seat: 4, action: {resign: {}}, error: {class: other}}
      - {do: relay, game: host, seat: -1, action: {resign: {}}, error: {class: other}}
      - {do: relay, game: north, seat: 0, action: {resign: {}}, error: {class: other}}

  - name: legal actions and seats come with any update, on request
    steps:
      # Before any bid, a seat may pass or make any bid, and the list is the same in every game.
      - {do: create, game: plain, request: {ruleset: pepper}, expect: {update: {legalActions: null, seatViews: []}}}
      - {do: legal_actions, game: plain, as: opening}
      - do: create
        game: host
        request: {ruleset: pepper, include: {legalActions: true, seats: [2]}}
        expect: {update: {legalActions: {actions: $opening.actions}, seatViews: [{view: {seat: 2}}]}}
      - do: create
        game: open
        request: {ruleset: pepper, open: {}, include: {legalActions: true}}
        expect: {update: {legalActions: {actions: $opening.actions}}}
      - {do: apply, game: open, action: {text: pass}, include: {legalActions: true}, expect: {update: {legalActions: {actions: $opening.actions}}}}
      - {do: save, game: open, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {finished: false}}
      - do: join
        game: returning
        gameId: $host.gameId
        token: $host.tokens.host
        include: {legalActions: true, seats: [0, 3]}
        expect: {update: {legalActions: {actions: $opening.actions}, seatViews: [{view: {seat: 0}}, {view: {seat: 3}}]}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0, include: {seats: [1]}, refused: NOT_PERMITTED}
      - {do: apply, game: host, action: {text: pass}, include: {legalActions: true}, expect: {update: {legalActions: {actions: $opening.actions}}}}
      - {do: catch_up, game: returning, include: {legalActions: true}, expect: {update: {position: 1, legalActions: {actions: $opening.actions}}}}
      - {do: watch, game: returning, include: {legalActions: true, seats: [1]}}
      - {do: next, game: returning, expect: {update: {legalActions: {actions: $opening.actions}, seatViews: [{view: {seat: 1}}]}}}
