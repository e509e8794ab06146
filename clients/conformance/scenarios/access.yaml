# API keys and TLS.

scenarios:
  - name: every kind of call carries the API key
    server: api-key
    steps:
      - {do: create, game: host, request: {ruleset: pepper}, refused: BAD_API_KEY}
      - {do: connect, apiKey: not-the-key-of-this-server}
      - {do: create, game: host, request: {ruleset: pepper}, refused: BAD_API_KEY}
      - {do: connect, apiKey: $apiKey}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: apply, game: host, action: {abort: {}}}
      - {do: watch, game: host}
      - {do: next, game: host, expect: {update: {position: 1}}}
      - {do: save, game: host, kind: record, path: game.record.jsonl}

  - name: the list of rulesets needs the API key too
    not_in_browser: The HTTP port gives it to anyone
    server: api-key
    steps:
      - {do: rulesets, refused: BAD_API_KEY}
      - {do: connect, apiKey: not-the-key-of-this-server}
      - {do: rulesets, refused: BAD_API_KEY}

  - name: TLS trusts the given authority and no other
    not_in_browser: A page cannot choose its authorities
    server: tls
    steps:
      - {do: connect, apiKey: $apiKey, tls: {ca: $pem.ca}}
      - {do: create, game: host, request: {ruleset: pepper}}
      - {do: apply, game: host, action: {text: pass}, expect: {update: {position: 1}}}
      - {do: connect, apiKey: $apiKey, tls: {ca: $strangerPem.ca}, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}
      - {do: connect, apiKey: $apiKey, tls: {}, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}
      - {do: connect, apiKey: $apiKey, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}

  - name: a client that asks for TLS never falls back to plain text
    steps:
      - {do: connect, tls: {}, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}

  - name: mutual TLS takes a certificate from the authority that the server names
    not_in_browser: A page cannot choose its certificate
    server: mutual-tls
    steps:
      - {do: connect, tls: {ca: $pem.ca, cert: $pem.client_cert, key: $pem.client_key}}
      - {do: create, game: host, request: {ruleset: pepper}, expect: {update: {position: 0}}}
      - {do: connect, tls: {ca: $pem.ca}, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}
      - {do: connect, tls: {ca: $pem.ca, cert: $strangerPem.client_cert, key: $strangerPem.client_key}, retryForMs: 0}
      - {do: rulesets, error: {class: unavailable}}
