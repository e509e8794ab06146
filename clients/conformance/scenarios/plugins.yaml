# Games that are installed as plug-ins: Hearts, and Brittle, which fails on request.

scenarios:
  - name: the server lists its plug-ins after its own games
    server: plugins
    steps:
      - do: rulesets
        expect:
          rulesets:
            - {name: pepper}
            - {name: ginny-o}
            - {name: brittle, botLevels: [BOT_LEVEL_QUICK]}
            - {name: hearts, playerCounts: [4], tableRules: [{name: target_score}], botLevels: [BOT_LEVEL_QUICK, BOT_LEVEL_STRONG]}

  - name: a pass in refereed Hearts is secret, and the lowest score wins
    server: plugins
    steps:
      - {do: create, game: host, request: {ruleset: hearts, tableRules: {target_score: "1"}}}
      - {do: join, game: north, gameId: $host.gameId, token: $host.tokens.seats.0}
      - {do: join, game: east, gameId: $host.gameId, token: $host.tokens.seats.1}
      - {do: suggest, game: north, as: hint, expect: {action: {plugin: {verb: pass}}}}
      - {do: apply, game: east, action: $hint.action, refused: NOT_YOUR_TURN}
      - do: apply
        game: north
        action: $hint.action
        expect:
          update:
            events: [{plugin: {moved: {seat: 0, action: $hint.action.plugin}}}]
            view: {plugin: {data: {passed: [$hint.action.plugin.words, [], [], []]}}}
      - {do: watch, game: east, from: 1}
      - do: next
        game: east
        expect:
          update:
            events: [{plugin: {moved: {seat: 0, action: {verb: pass, words: []}}}}]
            view:
              plugin:
                data:
                  passed: [null, [], [], []]
                  hands: [null, $east.update.view.plugin.data.hands.1, null, null]
      - {do: unwatch, game: east}
      - {do: text, game: east, kind: state, as: stored}
      - {do: resume, game: referee, text: $stored.text, token: $host.tokens.host}
      - harness: finish
        game: referee
        as: end
        expect: {update: {position: 56, outcome: {ending: ENDING_PLUGIN, pluginEnding: TARGET_REACHED}}}
      - {harness: lowest, scores: $end.update.scores, expect: {seats: $end.update.outcome.winners}}
      - {do: save, game: referee, kind: record, path: game.record.jsonl}
      - {do: save, game: north, kind: receipt, path: receipt.json}
      - harness: audit
        file: game.record.jsonl
        receipt: receipt.json
        expect: {game: hearts, finished: true, scores: $end.update.scores, winners: $end.update.outcome.winners}

  - name: an open game of Hearts is refused with its own codes, and ends as the rules say
    server: plugins
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game hearts
              players North East South West
              rule target_score 1
              deal North 7C 8C 9C TC JC QC KC AC 2D 3D 4D AH AS
              deal East 2C 3C 5D 6D 7D 8D 9D TD JD QD 2S 3S 4S
              deal South KD AD 2H 3H 4H 5S 6S 7S 8S 9S TS JS QS
              deal West 4C 5C 6C 5H 6H 7H 8H 9H TH JH QH KH KS
        expect: {update: {turn: 0, view: {plugin: {ruleset: hearts, data: {hand_number: 1, direction: left}}}}}
      - {do: apply, game: table, action: {pepper: {play: CARD_AS}}, refused: WRONG_GAME}
      - {do: apply, game: table, action: {text: pass 2D 3D}, refused: MALFORMED_ACTION}
      - {do: apply, game: table, action: {text: play AS}, refused: WRONG_PHASE}
      - {do: apply, game: table, action: {text: pass 2D 3D QS}, refused: CARD_NOT_HELD}
      - {do: apply, game: table, action: {plugin: {verb: pass, words: [2D, 3D, 4D]}}}
      - {do: apply, game: table, action: {text: pass 2S 3S 4S}}
      - {do: apply, game: table, action: {text: pass 2H 3H 4H}}
      - {do: apply, game: table, action: {text: pass 4C 5C 6C}, expect: {update: {turn: 1}}}
      - {do: legal_actions, game: table, expect: {actions: [{text: play 2C, action: {plugin: {verb: play, words: [2C]}}}]}}
      - do: apply
        game: table
        action: {text: play 3C}
        error: {class: illegal_action, status: FAILED_PRECONDITION, reason: UNSPECIFIED, reasonName: MUST_LEAD_TWO_OF_CLUBS}
      - {do: apply, game: table, action: {text: play 2C}}
      - {do: apply, game: table, action: {text: play QS}, error: {reason: UNSPECIFIED, reasonName: NO_POINTS_ON_FIRST_TRICK}}
      - {do: apply, game: table, action: {text: play AD}}
      - {do: apply, game: table, action: {text: play KS}}
      - {do: apply, game: table, action: {text: play AS}, refused: MUST_FOLLOW_SUIT}
      - do: apply
        game: table
        action: {text: play 4C}
        expect:
          update:
            events:
              - plugin: {moved: {seat: 0}}
              - plugin: {happened: {name: trick_won, seat: 0, data: {cards: [2C, AD, KS, 4C]}}}
      - {do: apply, game: table, action: {text: play AH}, error: {reason: UNSPECIFIED, reasonName: HEARTS_NOT_BROKEN}}
      - {do: text, game: table, kind: state, as: stored}
      - {do: resume, game: branch, text: $stored.text}
      - {do: apply, game: branch, seat: 0, action: {resign: {}}, expect: {update: {outcome: {winners: [1, 2, 3]}}}}
      # No card that North has left can be beaten, so it shoots the moon however the others play.
      - harness: finish
        game: table
        expect:
          update:
            position: 56
            scores: [0, 26, 26, 26]
            outcome: {ending: ENDING_PLUGIN, pluginEnding: TARGET_REACHED, winners: [0]}
      - {do: save, game: table, kind: sheet, path: game.sheet}
      - {harness: audit, file: game.sheet, expect: {game: hearts, finished: true, scores: [0, 26, 26, 26], winners: [0]}}

  - name: a plug-in that gives no code refuses with ILLEGAL_ACTION
    server: plugins
    steps:
      - {do: create, game: host, request: {ruleset: brittle}}
      - {do: apply, game: host, action: {text: swap 7}, refused: ILLEGAL_ACTION}

  - name: a fault in a plug-in is not retried, and changes nothing
    server: plugins
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: brittle, tableRules: {breaks: deal}}}
      - {do: apply, game: host, action: {text: roll}, refused: PLUGIN_FAULT}
      - {harness: attempts, method: Apply, least: 1}
      - {harness: count_entries, game: host, expect: {entries: 1}}
      - {do: apply, game: host, action: {abort: {}}, expect: {update: {position: 1}}}

  - name: a view that a plug-in fails to give is left out of a watch, and refused when asked for
    server: plugins
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: brittle, tableRules: {breaks: view}}}
      - {do: join, game: second, gameId: $host.gameId, token: $host.tokens.seats.1}
      - {do: apply, game: host, action: {text: roll}}
      - {do: watch, game: second, from: 1}
      - {do: next, game: second, expect: {update: {position: 1, view: {plugin: {ruleset: brittle, data: null}}}}}
      - {do: view, game: second, seat: 1, refused: PLUGIN_FAULT}
      - {harness: attempts, method: GetView, least: 1}
