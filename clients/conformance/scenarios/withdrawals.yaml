# A plug-in's game that goes on without a seat: Liar's Dice, in which the next seat then opens.

scenarios:
  - name: a seat that resigns watches on while the others play
    server: dice
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: quitters}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: join, game: west, gameId: $host.gameId, token: $host.tokens.seats.3}
      - {harness: fail, method: Apply, how: cut, after: forwarding}
      - do: apply
        game: west
        action: {resign: {}}
        expect: {update: {position: 1, turn: 0, outcome: null, view: {plugin: {withdrawn: [3]}}}}
      - {do: apply, game: west, action: {resign: {}}, refused: ILLEGAL_ACTION}
      - {do: apply, game: north, action: {text: bid 1 1}, refused: STALE_STATE}
      - {do: catch_up, game: north}
      - {do: apply, game: north, action: {text: bid 1 1}, expect: {update: {position: 2}}}
      - {do: watch, game: west, from: 1}
      - {do: next, game: west, expect: {update: {position: 1}}}
      - do: next
        game: west
        expect: {update: {position: 2, view: {plugin: {data: {cups: [null, null, null, []]}}}}}
      - {do: unwatch, game: west}
      - {do: view, game: west, seat: 0, refused: NOT_PERMITTED}
      - {do: save, game: west, kind: record, path: game.record.jsonl, refused: GAME_RUNNING}
