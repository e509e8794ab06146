# Games told in sentences.

scenarios:
  - name: the story of an open game marks its seats and cards
    steps:
      - do: create
        game: table
        request:
          ruleset: pepper
          players: [Ann, Bo, Cy, Di]
          include: {story: true}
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
        expect: {update: {story: [{text: Di deals hand 1.}]}}
      - {do: apply, game: table, action: {text: bid 3}, include: {story: true}, expect: {update: {story: [{text: Ann bids 3.}]}}}
      - {do: apply, game: table, action: {text: pass}, include: {story: true}, expect: {update: {story: [{text: Bo passes.}]}}}
      - {do: apply, game: table, action: {text: pass}, expect: {update: {story: []}}}
      - {do: apply, game: table, action: {text: pass}}
      - {do: apply, game: table, action: {text: trump H}}
      - do: apply
        game: table
        action: {text: play JH}
        include: {story: true}
        expect:
          update:
            pictures: []
            story:
              - text: Ann leads JH.
                parts:
                  - {text: Ann, seat: 0}
                  - {text: " leads ", seat: null, card: null}
                  - {text: JH, card: CARD_JH}
                  - {text: .}

  - name: a seat's story does not tell another seat's tiles
    steps:
      - do: create
        game: table
        request:
          open:
            sheet: |
              game ginny-o
              players Ann Bo
              first Bo
              rack Ann 7H 8H 9H 7S 7D AC AD
              rack Bo TH JH 3C 4S 6D 9C QD
              Bo draw 2S
      - do: apply
        game: table
        action: {text: exchange 3C 6D 4S} # That leaves five of his eight tiles, and he draws back to seven.
        include: {story: true, seats: [0, 1]}
        expect:
          update:
            seatViews:
              - story: [{text: Bo puts back 3 tiles.}, {text: Bo draws 2 tiles.}, {}]
              - story: [{text: Bo puts back 3C 6D 4S.}, {}, {text: Ann draws 1 tile.}]

  - name: a refereed game tells its story to whoever asks
    steps:
      - {do: create, game: host, request: {ruleset: pepper, include: {story: true}}, expect: {update: {story: [{}]}}}
      - do: join
        game: north
        gameId: $host.gameId
        token: $host.tokens.seats.0
        include: {story: true}
        expect: {update: {story: $host.update.story}}
      - do: relay
        game: host
        seat: $host.update.turn
        action: {text: bid 3}
        include: {story: true}
        as: bid
        expect: {update: {story: [{parts: [{seat: $host.update.turn}, {text: " bids 3."}]}]}}
      - {do: catch_up, game: north, include: {story: true}, expect: {update: {story: $bid.update.story}}}

  - name: a watch tells each position's story once, across a lost connection and a new token
    proxy: true
    steps:
      - {do: create, game: host, request: {ruleset: pepper, include: {story: true}}}
      - {do: relay, game: host, seat: $host.update.turn, action: {text: bid 3}, as: bid}
      - {do: relay, game: host, seat: $bid.update.turn, action: {text: pass}, as: passed}
      - {harness: fail, method: WatchGame, how: UNAVAILABLE, after: 2}
      - {do: watch, game: host, from: 0, include: {story: true}}
      - {do: next, game: host, expect: {update: {position: 0, story: $host.update.story}}}
      - {do: next, game: host, expect: {update: {story: [{parts: [{seat: $host.update.turn}, {text: " bids 3."}]}]}}}
      - {do: next, game: host, expect: {update: {story: [{parts: [{seat: $bid.update.turn}, {text: " passes."}]}]}}}
      - {do: replace_host_token, game: host}
      - {do: relay, game: host, seat: $passed.update.turn, action: {text: bid 4}}
      - {do: next, game: host, expect: {update: {position: 3}}}
      - {do: next, game: host, expect: {update: {story: [{parts: [{seat: $passed.update.turn}, {text: " bids 4."}]}]}}}

  - name: a ruleset says how to play
    steps:
      - {do: rulesets, as: listed}
      - {harness: mentions, paragraphs: $listed.rulesets.0.howToPlay, word: trump}
      - {harness: mentions, paragraphs: $listed.rulesets.1.howToPlay, word: run}
