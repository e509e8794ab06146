# What a game handle carries, and how it catches up.

scenarios:
  - name: a handle carries the state, the token and the latest receipt
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: apply, game: mover, action: {text: bid 1}, as: bid, expect: {update: {position: 1, view: {seat: $host.update.turn}}}}
      - {do: look, game: mover, expect: {update: $bid.update, receipt: $bid.update.receipt}}
      - {do: apply, game: mover, action: {text: bid 2}, refused: NOT_YOUR_TURN}
      - {do: look, game: mover, expect: {update: $bid.update, receipt: $bid.update.receipt}}

  - name: a handle resumes from a stored state
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: connect}
      - {do: resume, game: mover, state: $host.update.state, token: $host.mover}
      - {do: apply, game: mover, action: {text: bid 1}}
      - {harness: move, game: host}
      - {do: catch_up, game: mover, expect: {update: {position: 2}}}

  - name: an open state branches
    steps:
      - {do: create, game: trunk, request: {ruleset: pepper, open: {}}}
      - {do: apply, game: trunk, action: {text: bid 1}}
      - {do: resume, game: branch, state: $trunk.update.state}
      - do: apply
        game: branch
        action: {text: bid 2}
        expect: {update: {position: 1, state: {open: {pepper: {auction: [PEPPER_BID_TWO]}}}}}

  - name: a resignation that loses a race catches up and is sent again
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {harness: move, game: host}
      - {do: apply, game: north, action: {resign: {}}, refused: STALE_STATE}
      - {harness: count_entries, game: host, expect: {entries: 2}}
      - {do: catch_up, game: north, expect: {update: {position: 1}}}
      - do: apply
        game: north
        action: {resign: {}}
        expect: {update: {position: 2, outcome: {ending: ENDING_RESIGNED, winners: [1], resignedSeat: 0}}}

  - name: the host sees a seat and acts for it
    steps:
      - {do: create, game: host, request: {ruleset: pepper}, expect: {update: {view: {seat: null, pepper: {hand: []}}}}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: view, game: host, seat: 0, expect: {view: $north.update.view}}
      - {do: view, game: north, seat: 1, refused: NOT_PERMITTED}
      # Seat 0 is no default: it must not be taken for the seat to move, which is seat 1 here.
      - {do: create, game: table, request: {open: {sheet: "game pepper\nplayers North South\ndealer North\n"}}}
      - {do: suggest, game: table, seat: 0, refused: NOT_YOUR_TURN}
      - {do: legal_actions, game: table, seat: 0, expect: {actions: []}}
      - {do: apply, game: table, seat: 0, action: {text: pass}, refused: NOT_YOUR_TURN}
      - {do: apply, game: north, action: {resign: {}}, note: timed out, refused: NOT_PERMITTED}
      - {do: apply, game: host, seat: 3, action: {resign: {}}, note: timed out, expect: {update: {outcome: {resignedSeat: 3}}}}

  - name: a handle keeps its proof when the log loses entries
    steps:
      - {do: create, game: host, request: {ruleset: ginny-o}}
      - {harness: move, game: host, times: 2, as: furthest}
      - {do: catch_up, game: host}
      - {harness: roll_back, game: host, to: 0}
      - {do: apply, game: host, action: {abort: {}}, refused: LOG_LOST_ENTRIES}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {harness: abort, game: host}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {do: look, game: host, expect: {update: {position: 2}, receipt: $furthest.update.receipt}}
      - {do: join, game: afresh, gameId: $host.gameId, token: $host.tokens.host, expect: {update: {position: 1}}}
      - {do: save, game: host, kind: receipt, path: receipt.json}
      - {harness: read, file: receipt.json, expect: {json: {position: 2}}}

  - name: a handle keeps its proof however far another history goes
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: move, game: host, times: 3, as: seen}
      - {do: catch_up, game: host}
      - {harness: roll_back, game: host, to: 1}
      - {harness: move, game: host, times: 2}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {harness: move, game: host, times: 5}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {do: pause, game: host, refused: LOG_LOST_ENTRIES}
      - {do: watch, game: host, from: 6}
      - {do: next, game: host, refused: LOG_LOST_ENTRIES}
      - {harness: abort, game: host}
      - {do: save, game: host, kind: record, path: rewritten.jsonl}
      - {do: look, game: host, expect: {update: {position: 3}, receipt: $seen.update.receipt}}
      - {do: save, game: host, kind: receipt, path: receipt.json}
      - {harness: audit, file: rewritten.jsonl, receipt: receipt.json, finding: REWRITTEN}

  - name: a handle compares receipts itself, if the server passes over the one that it is sent
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: move, game: host, times: 2, as: seen}
      - {do: catch_up, game: host}
      - {harness: drop_receipts}
      - {harness: roll_back, game: host, to: 0}
      - {harness: move, game: host, times: 2}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {do: watch, game: host}
      - {do: next, game: host, refused: LOG_LOST_ENTRIES}
      - {harness: roll_back, game: host, to: 0}
      - {harness: abort, game: host}
      - {do: catch_up, game: host, refused: LOG_LOST_ENTRIES}
      - {do: look, game: host, expect: {receipt: $seen.update.receipt}}
