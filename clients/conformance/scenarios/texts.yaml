# A receipt, a record and a state as text.

scenarios:
  - name: a receipt and a record as text are the saved files, and they audit
    steps:
      - {do: create, game: host, request: {ruleset: pepper, players: [Zoë, 北]}}
      - {do: text, game: host, kind: record, refused: GAME_RUNNING}
      - {do: apply, game: host, seat: 0, action: {resign: {}}}
      - {do: text, game: host, kind: record, as: record}
      - {do: text, game: host, kind: receipt, as: receipt}
      - {harness: write, file: game.record.jsonl, text: $record.text}
      - {harness: write, file: receipt.json, text: $receipt.text}
      - harness: audit
        file: game.record.jsonl
        receipt: receipt.json
        expect: {finished: true, players: [Zoë, 北], winners: [1], receipts_checked: 1}
      - {do: save, game: host, kind: record, path: record}
      - {harness: read, file: record, expect: {text: $record.text}}
      - {do: save, game: host, kind: receipt, path: receipt}
      - {harness: read, file: receipt, expect: {text: $receipt.text}}

  - name: an open game has no receipt or record to give as text
    steps:
      - {do: create, game: table, request: {ruleset: pepper, open: {}}}
      - {do: text, game: table, kind: receipt, error: {class: other}}
      - {do: text, game: table, kind: record, error: {class: other}}

  - name: a sealed state is read back from text, and play goes on
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: text, game: host, kind: state, as: stored}
      - {harness: write, file: state.json, text: $stored.text}
      - {harness: read, file: state.json, expect: {json: {sealed: $host.update.state.sealed}}}
      - {do: connect}
      - {do: resume, game: mover, text: $stored.text, token: $host.mover}
      - {do: apply, game: mover, action: {text: bid 1}, expect: {update: {position: 1}}}
      - {harness: count_entries, game: host, expect: {entries: 2}}

  - name: an open state is read back from text, and play goes on as it would have
    steps:
      - {do: create, game: trunk, request: {ruleset: ginny-o, players: [Zoë, 北], open: {seed: +/8=}}}
      - {do: text, game: trunk, kind: state, as: stored}
      - {do: resume, game: branch, text: $stored.text, expect: {update: {state: $trunk.update.state}}}
      - {do: suggest, game: trunk, as: hint}
      - {do: apply, game: trunk, action: $hint.action, as: next}
      - {do: apply, game: branch, action: $hint.action, expect: {update: {state: $next.update.state}}}

  - name: the server judges a text that reads as a state
    steps:
      - {do: resume, game: table, text: '{"open": {"rules_version": 1}}', error: {class: invalid_request}}
      - {do: resume, game: table, text: '{"sealed": "AQID"}', error: {class: invalid_request}}
