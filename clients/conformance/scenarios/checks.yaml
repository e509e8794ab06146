# Asking about a move without making it.

scenarios:
  - name: a check gives a move's points or its refusal, and leaves the handle as it was
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game ginny-o
              players North South
              first North
              rack North 7H 8H 9H 2C 5D KS JK
              rack South TH JH 3C 4S 6D 9C QD
              North draw 4D
      - do: check
        game: table
        action: {text: play 7H@g8 8H@h8 9H@i8}
        as: run
        expect: {legalAction: {text: play 7H@g8 8H@h8 9H@i8, points: 24}}
      - do: check
        game: table
        action: {ginnyO: {play: {placements: [{square: g8, card: CARD_7H}, {square: h8, card: CARD_8H}, {square: i8, card: CARD_9H, joker: true}]}}}
        expect: {legalAction: {text: play 7H@g8 8H@h8 JK=9H@i8, points: 15}}
      - {do: check, game: table, action: {text: play 7H@g8 8H@h8 2C@i8}, refused: NOT_A_MELD}
      - {do: look, game: table, expect: {update: $table.update}}
      - {do: apply, game: table, action: $run.legalAction.action, expect: {update: {position: 1, scores: [24, 0]}}}
      # Seat 0 is no default: it must not be taken for the seat to move, which is seat 1 now.
      - {do: check, game: table, seat: 0, action: {text: exchange QD}, refused: NOT_YOUR_TURN}
      - {do: check, game: table, seat: 1, action: {text: exchange QD}, expect: {legalAction: {points: 0}}}

  - name: a check carries the token, is repeated after a failure, and logs nothing
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: join, game: mover, gameId: $host.gameId, token: $host.mover}
      - {harness: fail, method: CheckAction, how: UNAVAILABLE}
      - {do: check, game: mover, action: {text: bid 3}, expect: {legalAction: {action: {pepper: {bid: PEPPER_BID_THREE}}}}}
      - {harness: attempts, method: CheckAction, least: 2, expect: {identical: true}}
      - {harness: count_entries, game: host, expect: {entries: 1}}
      - {do: join, game: guest, gameId: $host.gameId, token: $host.tokens.spectator}
      - {do: check, game: guest, action: {text: bid 3}, refused: NOT_PERMITTED}
