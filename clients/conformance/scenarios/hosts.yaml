# A paused start, and the replacement of the host's own token.

scenarios:
  - name: a game that starts paused runs no clock until the host resumes it
    steps:
      - do: create
        game: host
        request: {ruleset: pepper, clock: {moveMs: 600000}, startPaused: true}
        expect: {update: {position: 0, paused: true, deadlineMs: null}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: look, game: mover, expect: {mayMove: false, timeLeftMs: null}}
      - {do: apply, game: mover, action: {text: pass}, refused: GAME_PAUSED}
      - {do: resume_play, game: host, expect: {update: {position: 1, paused: false}}}
      - {do: catch_up, game: mover}
      - {do: look, game: mover, as: resumed, expect: {mayMove: true}}
      - {harness: between, least: 540000, most: 600000, values: [$resumed.timeLeftMs]}

  - name: a host that replaces its own token goes on, and so does its watch
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: thief, gameId: $host.gameId, token: $host.tokens.host}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {do: watch, game: thief}
      - {do: next, game: thief, expect: {update: {position: 0}}}
      - {do: replace_host_token, game: host, as: second}
      - {do: look, game: host, expect: {tokens: {host: $second.token, spectator: $host.tokens.spectator, seats: $host.tokens.seats}}}
      - {do: relay, game: host, seat: $host.update.turn, action: {text: pass}, expect: {update: {position: 2}}}
      - {do: next, game: host, expect: {update: {position: 1, tableAction: {tokenReplaced: {host: true}}}}}
      - {do: next, game: host, expect: {update: {position: 2}}}
      - {do: next, game: thief, refused: BAD_TOKEN}
      - {do: replace_host_token, game: thief, refused: BAD_TOKEN}
      - {do: replace_host_token, game: host, as: third}
      - {do: join, game: late, gameId: $host.gameId, token: $second.token, refused: BAD_TOKEN}
      - {do: replace_token, game: host, seat: 0}
      - {do: next, game: host, expect: {update: {position: 3}}}
      - {do: next, game: host, expect: {update: {position: 4}}}
      # A handle that has joined has no list of tokens, and changes only its own.
      - {do: join, game: heir, gameId: $host.gameId, token: $third.token}
      - {do: replace_host_token, game: heir}
      - {do: next, game: host, refused: BAD_TOKEN}
      - {do: apply, game: heir, action: {abort: {}}, expect: {update: {position: 6}}}
      - {do: save, game: heir, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}

  - name: only the host of a refereed game replaces the host's token
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: replace_host_token, game: north, refused: NOT_PERMITTED}
      - {do: watch, game: north}
      - {do: next, game: north, expect: {update: {position: 0}}}
      - {do: replace_token, game: host, seat: 0}
      - {do: next, game: north, refused: BAD_TOKEN}
      - {do: create, game: table, request: {ruleset: pepper, open: {}}}
      - {do: replace_host_token, game: table, error: {class: other}}

  - name: a host whose new token is lost on the way gets it by calling again
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: ReplaceToken, how: UNAVAILABLE, after: forwarding}
      - {do: replace_host_token, game: host, error: {class: unavailable}}
      - {do: catch_up, game: host, refused: BAD_TOKEN}
      - {do: replace_host_token, game: host, as: new}
      - {harness: attempts, method: ReplaceToken, least: 2, expect: {identical: true}}
      - {do: catch_up, game: host, expect: {update: {position: 1}}}
      - {do: look, game: host, expect: {tokens: {host: $new.token}}}

  - name: a watch that is refused before the host's new token arrives fetches it
    proxy: true
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 0}}}
      - {harness: fail, method: ReplaceToken, how: UNAVAILABLE, after: forwarding, times: 2}
      - {do: replace_host_token, game: host, error: {class: unavailable}}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {harness: attempts, method: ReplaceToken, least: 3, expect: {identical: true}}
      - {do: look, game: host, as: held}
      - {do: join, game: again, gameId: $host.gameId, token: $held.tokens.host, expect: {update: {position: 1}}}
