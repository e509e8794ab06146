# Calls whose outcome is unknown.

scenarios:
  - name: an action whose reply is lost is logged once
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - {do: apply, game: host, action: {text: pass}, expect: {update: {position: 1}}}
      - {harness: attempts, method: Apply, least: 2, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 2}}

  - name: a creation whose reply is lost makes one table
    proxy: true
    steps:
      - {harness: count_games, as: before}
      - {harness: fail, method: CreateGame, how: cut, after: forwarding}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: attempts, method: CreateGame, least: 2, expect: {identical: true}}
      - {harness: count_games, as: after, expect: {games: $before.oneMore}}
      - {harness: count_entries, game: host, expect: {entries: 1}}
      - {do: create, game: next, request: {ruleset: pepper}}
      - {harness: count_games, expect: {games: $after.oneMore}}

  - name: an open action whose reply is lost is written on the sheet once
    proxy: true
    steps:
      - {do: create, game: table, request: {ruleset: pepper, open: {}}}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - {do: apply, game: table, action: {text: bid 1}, expect: {update: {position: 1}}}
      - {do: save, game: table, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {finished: false}}

  - name: an attempt that misses its deadline is repeated
    proxy: true
    steps:
      - {do: connect, timeoutMs: 500}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: Apply, how: hang, after: forwarding}
      - {do: apply, game: host, action: {text: pass}, expect: {update: {position: 1}}}
      - {harness: attempts, method: Apply, least: 2, most: 30, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 2}}

  - name: a missed deadline with no retries leaves the outcome unknown
    proxy: true
    steps:
      - {do: connect, timeoutMs: 100, retryForMs: 0}
      - {harness: fail, method: ListRulesets, how: hang}
      - {do: rulesets, error: {class: unavailable, reason: UNSPECIFIED}}

  - name: every call is repeated after a proxy fails
    proxy: true
    steps:
      - {harness: fail, method: ListRulesets, how: UNAVAILABLE}
      - {harness: fail, method: CreateGame, how: INTERNAL}
      - {harness: fail, method: GetGame, how: UNKNOWN}
      - {harness: fail, method: GetView, how: CANCELLED}
      - {harness: fail, method: SuggestAction, how: DEADLINE_EXCEEDED}
      - {harness: fail, method: ListLegalActions, how: UNAVAILABLE, reason: SHUTTING_DOWN}
      - {harness: fail, method: GetPublicKeys, how: RESOURCE_EXHAUSTED, reason: OVERLOADED}
      - {do: rulesets}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: catch_up, game: host}
      - {do: view, game: host, seat: 0}
      - {do: suggest, game: host}
      - {do: legal_actions, game: host}
      - {do: save_public_keys, path: public-keys.json}
      - {harness: attempts, method: ListRulesets, least: 2}
      - {harness: attempts, method: CreateGame, least: 2}
      - {harness: attempts, method: GetGame, least: 2}
      - {harness: attempts, method: GetView, least: 2}
      - {harness: attempts, method: SuggestAction, least: 2}
      - {harness: attempts, method: ListLegalActions, least: 2}
      - {harness: attempts, method: GetPublicKeys, least: 2}

  # Each fault strikes once, so a client that retried would succeed.
  - name: other failures are not repeated
    proxy: true
    steps:
      - {harness: fail, method: ListRulesets, how: INTERNAL, reason: INTERNAL_ERROR}
      - {do: rulesets, refused: INTERNAL_ERROR}
      - {harness: fail, method: ListRulesets, how: RESOURCE_EXHAUSTED}
      - {do: rulesets, error: {class: limit_exceeded, status: RESOURCE_EXHAUSTED, reason: UNSPECIFIED}}
      - {harness: fail, method: ListRulesets, how: UNIMPLEMENTED}
      - {do: rulesets, error: {class: server_fault, status: UNIMPLEMENTED, reason: UNSPECIFIED}}
      - {harness: fail, method: ListRulesets, how: RESOURCE_EXHAUSTED, reason: OVERLOADED, domain: a-proxy}
      - {do: rulesets, error: {class: limit_exceeded, reason: UNSPECIFIED}}

  - name: of the reasons that only the HTTP port gives, a passed deadline alone is repeated
    proxy: true
    steps:
      - {harness: fail, method: ListRulesets, how: UNIMPLEMENTED, reason: UNSUPPORTED_CALL}
      - {do: rulesets, refused: UNSUPPORTED_CALL}
      - {harness: fail, method: ListRulesets, how: PERMISSION_DENIED, reason: FOREIGN_ORIGIN}
      - {do: rulesets, refused: FOREIGN_ORIGIN}
      - {harness: fail, method: ListRulesets, how: DEADLINE_EXCEEDED, reason: DEADLINE_PASSED}
      - {do: rulesets}
      - {harness: attempts, method: ListRulesets, least: 4}
      - {do: connect, retryForMs: 0}
      - {harness: fail, method: ListRulesets, how: DEADLINE_EXCEEDED, reason: DEADLINE_PASSED}
      - {do: rulesets, refused: DEADLINE_PASSED}

  - name: a watch ends at a plug-in's fault
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: fail, method: WatchGame, how: INTERNAL, reason: PLUGIN_FAULT}
      - {do: watch, game: host}
      - {do: next, game: host, refused: PLUGIN_FAULT}

  - name: a reason from a later release keeps its class, its name and its sentence
    proxy: true
    steps:
      - {harness: fail, method: ListRulesets, how: FAILED_PRECONDITION, reason: MUST_CASTLE, message: "Zoë holds 100% of the ♥."}
      - do: rulesets
        error: {class: illegal_action, status: FAILED_PRECONDITION, reason: UNSPECIFIED, reasonName: MUST_CASTLE, message: "Zoë holds 100% of the ♥."}
      - {harness: fail, method: ListRulesets, how: INVALID_ARGUMENT, reason: BAD_WEATHER}
      - {do: rulesets, error: {class: invalid_request, reason: UNSPECIFIED, reasonName: BAD_WEATHER}}
      - {harness: fail, method: ListRulesets, how: FAILED_PRECONDITION}
      - {do: rulesets, error: {class: illegal_action, reason: UNSPECIFIED, reasonName: ""}}

  - name: retries back off and run out
    proxy: true
    steps:
      - {do: connect, retryForMs: 600}
      - {harness: fail, method: ListRulesets, how: UNAVAILABLE, reason: SHUTTING_DOWN, times: 1000}
      - {do: rulesets, refused: SHUTTING_DOWN}
      # At the shortest waits they start at 0, 25, 75, 175 and 375 ms, and perhaps at the very end.
      - {harness: attempts, method: ListRulesets, least: 1, most: 6}

  - name: a record that breaks off is fetched again from its start
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: apply, game: host, action: {abort: {}}}
      - {harness: fail, method: GetRecord, how: UNAVAILABLE, after: 2}
      - {do: save, game: host, kind: record, path: game.record.jsonl}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}
      - {harness: list_files, expect: {files: [game.record.jsonl]}}

  - name: an action waits out a log that is down
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {harness: break_log}
      - {do: apply, game: host, action: {text: pass}, refused: LOG_UNAVAILABLE}
      - {do: connect}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {do: apply, game: mover, action: {text: pass}, background: true}
      - {harness: await_refusal, method: Apply, reason: LOG_UNAVAILABLE, times: 2}
      - {harness: mend_log}
      - {harness: await_answer, expect: {update: {position: 1}}}

  - name: a call waits out an overloaded server
    server: cramped
    steps:
      - {do: connect, retryForMs: 0}
      - {do: create, game: busy, request: {ruleset: pepper}}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: apply, game: host, action: {abort: {}}}
      - {harness: hold_stream, game: busy}
      - {do: save, game: host, kind: record, path: game.record.jsonl, refused: OVERLOADED}
      - {do: connect}
      - {do: join, game: guest, gameId: $host.gameId, token: $host.tokens.spectator}
      - {do: save, game: guest, kind: record, path: game.record.jsonl, background: true}
      - {harness: await_refusal, method: GetRecord, reason: OVERLOADED, times: 2}
      - {harness: release_stream}
      - {harness: await_answer}
      - {harness: audit, file: game.record.jsonl, expect: {finished: true}}
