# Whole games, and the files that they leave.

scenarios:
  - name: the server lists its rulesets
    steps:
      - do: rulesets
        expect:
          rulesets:
            - {name: pepper, playerCounts: [2, 3, 4], botLevels: [BOT_LEVEL_QUICK, BOT_LEVEL_STRONG]}
            - {name: ginny-o, playerCounts: [2, 3, 4], botLevels: [BOT_LEVEL_QUICK, BOT_LEVEL_STRONG]}

  - name: a seat plays a refereed game of Pepper by its watch
    steps:
      - {do: create, game: host, request: {ruleset: pepper, players: [Zoë, 北], tableRules: {hand_limit: "1"}}}
      - {do: join, game: zoe, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: play, game: zoe, background: true}
      - {harness: play_seat, game: host, seat: 1, as: end}
      - harness: await_answer
        expect:
          update: {scores: $end.update.scores, outcome: {ending: ENDING_HAND_LIMIT}, turn: null, view: {seat: 0}}
      - {do: save, game: zoe, kind: record, path: game.record.jsonl}
      - {do: save, game: zoe, kind: receipt, path: receipt.json}
      - {do: save_public_keys, path: public-keys.json}
      - harness: audit
        file: game.record.jsonl
        receipt: receipt.json
        keys: public-keys.json
        expect:
          game: pepper
          finished: true
          players: [Zoë, 北]
          scores: $end.update.scores
          winners: $end.update.outcome.winners

  - name: the host plays a refereed game of Ginny-O
    steps:
      - do: create
        game: host
        request:
          ruleset: ginny-o
          playerCount: 3
          tableRules: {board: "......./......./......./...*.../......./......./.......", idle_round_limit: "2"}
        expect: {update: {position: 0, scores: [0, 0, 0]}}
      - {harness: finish, game: host, as: end}
      - {do: save, game: host, kind: record, path: game.record.jsonl}
      - {do: save, game: host, kind: receipt, path: receipt.json}
      - harness: audit
        file: game.record.jsonl
        receipt: receipt.json
        expect: {game: ginny-o, finished: true, scores: $end.update.scores, winners: $end.update.outcome.winners}

  - name: an open game of Pepper follows its script to the score that the rules give
    steps:
      - do: create
        game: table
        request:
          ruleset: pepper
          players: [North, East, South, West]
          tableRules: {hand_limit: "1"}
          open:
            script:
              events:
                - pepper:
                    dealt:
                      dealer: 3
                      hands:
                        - cards: [CARD_JH, CARD_JD, CARD_AH, CARD_KH, CARD_AS, CARD_9C]
                        - cards: [CARD_QH, CARD_9H, CARD_KS, CARD_QS, CARD_AC, CARD_KC]
                        - cards: [CARD_TH, CARD_AD, CARD_KD, CARD_JS, CARD_TS, CARD_QC]
                        - cards: [CARD_QD, CARD_TD, CARD_9D, CARD_9S, CARD_JC, CARD_TC]
        expect:
          update:
            turn: 0
            view: {seat: 0, pepper: {hand: [CARD_9C, CARD_JD, CARD_JH, CARD_KH, CARD_AH, CARD_AS]}}
      - do: apply
        game: table
        action: {pepper: {bid: PEPPER_BID_BIG_PEPPER}}
        expect:
          update:
            events:
              - pepper: {called: {seat: 0, bid: PEPPER_BID_BIG_PEPPER}}
              - pepper: {auctionWon: {seat: 0, bid: PEPPER_BID_BIG_PEPPER}}
      - {do: apply, game: table, action: {pepper: {trump: PEPPER_TRUMP_HEARTS}}}
      - {do: apply, game: table, action: {pepper: {play: CARD_JH}}}
      - {do: legal_actions, game: table, expect: {actions: [{text: play 9H}, {text: play QH}]}}
      - {do: apply, game: table, action: {text: play 9H}}
      - {do: apply, game: table, action: {text: play TH}}
      - {do: apply, game: table, action: {text: play 9D}}
      - {do: apply, game: table, action: {text: play JD}}
      - {do: apply, game: table, action: {text: play QH}}
      - {do: apply, game: table, action: {text: play KD}}
      - {do: apply, game: table, action: {text: play TD}}
      - {do: apply, game: table, action: {text: play 9C}}
      - {do: apply, game: table, action: {text: play AC}}
      - {do: apply, game: table, action: {text: play QC}}
      - {do: apply, game: table, action: {text: play TC}}
      # North has lost a trick, and its two trumps and the ace of spades take the rest.
      - {do: apply, game: table, action: {text: play KS}}
      - harness: finish
        game: table
        expect: {update: {position: 26, scores: [-12, 1], outcome: {ending: ENDING_HAND_LIMIT, winners: [1]}}}
      - {do: save, game: table, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {game: pepper, finished: true, scores: [-12, 1], winners: [1]}}

  - name: an open game of Ginny-O plays on from a sheet to the score that the rules give
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game ginny-o
              players Zoë 北
              first Zoë
              rack Zoë AH 2H 3H 4H 5H 6H 7H
              rack 北 AC 2C 3C 4C 5C 6C 7C
              Zoë draw 8H
              Zoë play AH@a8 2H@b8 3H@c8 4H@d8 5H@e8 6H@f8 7H@g8 8H@h8
              Zoë draw AD 2D 3D 4D 5D 6D 7D
              北 draw 8C
              北 play AC@a2 2C@b2 3C@c2 4C@d2 5C@e2 6C@f2 7C@g2 8C@h2
              北 draw AS 2S 3S 4S 5S 6S 7S
              Zoë draw 8D
              Zoë play AD@a14 2D@b14 3D@c14 4D@d14 5D@e14 6D@f14 7D@g14 8D@h14
              Zoë draw 9C TC JC QC KC 9H TH
              北 draw 8S
              北 play AS@n4 2S@n5 3S@n6 4S@n7 5S@n8 6S@n9 7S@n10 8S@n11
              北 draw 9D TD JD QD KD 9S TS
              Zoë draw JH
              Zoë play 9C@i2 TC@j2 JC@k2 QC@l2 KC@m2
              Zoë draw QH KH JK JK
              北 draw JS
              北 play 9D@i14 TD@j14 JD@k14 QD@l14 KD@m14
              北 draw QS KS
        expect: {update: {turn: 0, scores: [221, 213], view: {ginnyO: {boxSize: 0}}}} # 82+80+59, 80+74+59
      - {do: apply, game: table, action: {ginnyO: {exchange: {cards: [CARD_9H]}}}, refused: CANNOT_EXCHANGE}
      - do: apply
        game: table
        action: {ginnyO: {play: {placements: [{square: i8, card: CARD_9H, joker: true}, {square: j8, card: CARD_TH}]}}}
        expect: {update: {events: [{ginnyO: {played: {seat: 0, points: 10}}}]}}
      - {do: apply, game: table, action: {ginnyO: {passTurn: {}}}}
      - do: apply
        game: table
        action: {text: pass}
        expect: {update: {scores: [192, 164], outcome: {ending: ENDING_ALL_PASSED, winners: [0]}}} # The racks cost 39 and 49.
      - {do: save, game: table, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {game: ginny-o, players: [Zoë, 北], finished: true, scores: [192, 164]}}

  - name: under several_plays, two plays in one section are one turn
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game ginny-o
              players North South
              rule several_plays true
              first North
              rack North 7H 8H 9H 7S 7D AC AD
              rack South TH JH 3C 4S 6D 9C QD
              North draw JK
      - {do: apply, game: table, action: {ginnyO: {done: {}}}, refused: NOTHING_PLAYED}
      - {do: apply, game: table, action: {text: play 7H@g8 8H@h8 9H@i8}, expect: {update: {turn: 0, scores: [24, 0]}}}
      - {do: apply, game: table, action: {text: exchange AC}, refused: CANNOT_EXCHANGE}
      - {do: text, game: table, kind: state, as: stored}
      - {do: resume, game: branch, text: $stored.text}
      - {do: apply, game: branch, action: {text: play AC@c3 AD@d3 JK=AS@e3}, refused: OTHER_SECTION}
      - do: apply
        game: table
        action: {text: play 7S@g7 7D@g6}
        expect: {update: {turn: 0, scores: [52, 0], events: [{ginnyO: {played: {seat: 0, points: 28}}}]}}
      - {do: apply, game: table, action: {text: play AC@c3 AD@d3 JK=AS@e3}, refused: OTHER_SECTION}
      - do: apply
        game: table
        action: {ginnyO: {done: {}}}
        expect:
          update:
            turn: 1
            scores: [52, 0]
            events:
              - ginnyO: {done: {seat: 0}}
              - ginnyO: {drew: {seat: 0, count: 4}}
              - ginnyO: {drew: {seat: 1, count: 1}}
      - {do: save, game: table, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {finished: false, scores: [52, 0]}}

  - name: one seed deals one open game
    steps:
      - {do: create, game: first, request: {ruleset: ginny-o, open: {seed: AP8=}}, expect: {update: {state: {open: {seed: AP8=}}}}}
      - {do: create, game: second, request: {ruleset: ginny-o, open: {seed: AP8=}}, expect: {update: $first.update}}

  - name: legal actions come from every page
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game ginny-o
              players North South
              first North
              rack North 7H 8H 2C 5D KS JK JK
              rack South TH JH 3C 4S 6D 9C QD
              North draw 4D
      - {harness: list_actions, game: table, as: all, expect: {paged: true}}
      - {do: legal_actions, game: table, expect: {actions: $all.actions}}
      - {do: legal_actions, game: table, seat: 1, expect: {actions: []}}

  - name: the receipt and the public keys are saved in their formats
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: save, game: host, kind: receipt, path: receipt.json}
      - harness: read
        file: receipt.json
        expect:
          json:
            format: tablewright-receipt
            version: 1
            game_id: $host.gameId
            position: 0
            digest: $host.update.receipt.digest
            key_id: $host.update.receipt.keyId
            signature: $host.update.receipt.signature
      - {do: save_public_keys, path: public-keys.json}
      - {harness: list_keys, as: server}
      - {harness: read, file: public-keys.json, expect: {json: {format: tablewright-public-keys, version: 1, keys: $server.keys}}}

  - name: a save that fails leaves the older file and no other
    not_in_browser: A page has no files
    steps:
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: save, game: host, kind: receipt, path: kept}
      - {harness: read, file: kept, as: before}
      - {do: save, game: host, kind: record, path: kept, refused: GAME_RUNNING}
      - {do: save, game: host, kind: receipt, path: no-such-folder/receipt.json, error: {class: other}}
      - {harness: read, file: kept, expect: {text: $before.text}}
      - {harness: list_files, expect: {files: [kept]}}

  - name: the public keys never replace the secret ones
    not_in_browser: A page has no files
    steps:
      - {harness: write, file: keys.json, text: '{"format": "tablewright-keys", "version": 1, "keys": []}'}
      - {do: save_public_keys, path: keys.json, error: {class: other}}
      - {harness: read, file: keys.json, expect: {json: {format: tablewright-keys}}}
      - {harness: list_files, expect: {files: [keys.json]}}
