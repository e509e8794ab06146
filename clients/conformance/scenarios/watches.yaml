# Every position, once and in order, whatever happens to the connection.

scenarios:
  - name: a watch moves its handle until the end
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: move, game: host}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: watch, game: north}
      - {do: next, game: north, expect: {update: {position: 1, view: $north.update.view}}}
      - {harness: abort, game: host, as: end}
      - {do: next, game: north, expect: {update: {position: 2, events: [{ended: {ending: ENDING_ABORTED}}]}}}
      - {do: next, game: north, expect: {done: true}}
      - {do: look, game: north, expect: {update: {position: 2}, receipt: $end.update.receipt}}

  - name: a watch of past moves does not set its handle back
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: move, game: host, times: 2, as: latest}
      - {do: catch_up, game: host}
      - {do: watch, game: host, from: 0}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {do: look, game: host, expect: {update: {position: 2}, receipt: $latest.update.receipt}}

  - name: a watch resumes after a lost connection
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {harness: cut}
      - {harness: move, game: host, times: 2}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {do: next, game: host, expect: {update: {position: 2}}}
      - {harness: cut}
      - {harness: abort, game: host}
      - {do: next, game: host, expect: {update: {position: 3}}}
      - {do: next, game: host, expect: {done: true}}
      - {harness: attempts, method: WatchGame, least: 3}

  - name: a watch, a feed and an action outlast a restart of the server
    server: restartable
    steps:
      - {do: create, game: host, request: {ruleset: pepper, event: $secret}}
      - {do: watch_games, feed: league, request: {event: $secret}}
      - {do: next_game, feed: league, expect: {reply: {ended: false}}}
      - {do: join, game: guest, gameId: $host.gameId, token: $host.tokens.spectator}
      - {do: watch, game: guest}
      - {do: next, game: guest, expect: {update: {position: 0}}}
      - {harness: stop_server}
      - {harness: await_refusal, method: WatchGame, reason: SHUTTING_DOWN}
      - {do: apply, game: host, action: {text: pass}, background: true}
      - {harness: start_server}
      - {harness: await_answer, expect: {update: {position: 1}}}
      - {do: next, game: guest, expect: {update: {position: 1}}}
      - {harness: abort, game: host}
      - {do: next_game, feed: league, expect: {reply: {ended: true, game: {gameId: $host.gameId}}}}

  - name: a watch retries even where calls do not
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: WatchGame, how: UNAVAILABLE}
      - {harness: fail, method: WatchGame, how: RESOURCE_EXHAUSTED, reason: OVERLOADED}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {harness: attempts, method: WatchGame, least: 3}

  - name: a watch has no deadline
    proxy: true
    steps:
      - {do: connect, timeoutMs: 400}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {harness: wait, ms: 500}
      - {harness: move, game: host}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {harness: attempts, method: WatchGame, least: 1}

  - name: a watch that a proxy closes early resumes
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: move, game: host}
      - {harness: abort, game: host}
      - {harness: fail, method: WatchGame, how: OK, after: 1}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {do: next, game: host, expect: {update: {position: 2}}}
      - {do: next, game: host, expect: {done: true}}

  - name: a watch from past the end finds the outcome and stops
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: abort, game: host}
      - {do: watch, game: host, from: 2}
      - {do: next, game: host, expect: {done: true}}
      - {do: look, game: host, expect: {update: {outcome: {ending: ENDING_ABORTED}}}}

  - name: a refusal ends a watch
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: watch, game: host, from: 5}
      - {do: next, game: host, refused: LOG_LOST_ENTRIES}

  - name: a cancelled watch frees its stream
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: watch, game: host}
      - {do: next, game: host}
      - {do: unwatch, game: host}
      - {harness: await_no_calls}
      - {do: apply, game: host, action: {text: pass}}
      - {harness: attempts, method: WatchGame, least: 1}
