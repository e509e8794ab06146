# Traefik reads this file as a Go template.
http:
  routers:
    grpc:
      rule: PathPrefix(`/`)
      service: referees
      priority: 1
    grpc-web:
      rule: HeaderRegexp(`Content-Type`, `^application/grpc-web`) || Method(`OPTIONS`)
      service: referees
      middlewares: [grpc-web, trailers]
      priority: 2

  middlewares:
    grpc-web:
      grpcWeb:
        allowOrigins: {{ env "WEB_ORIGINS" | nospace | splitList "," | toJson }}
    # The server's gRPC library insists on this header, which a browser may not send.
    trailers:
      headers:
        customRequestHeaders: { TE: trailers }

  services:
    # While no replica has its log, open games can still be served by any that answers.
    referees:
      failover: { service: ready, fallback: alive }
    ready:
      loadBalancer:
        servers: &replicas
          - url: h2c://referee-1:50051
          - url: h2c://referee-2:50051
        serversTransport: pinging
        healthCheck:
          mode: grpc
          interval: 1s
          timeout: 2s
    alive:
      loadBalancer:
        servers: *replicas
        serversTransport: pinging
        # Traefik's gRPC check cannot name the `liveness` service. So this calls a method that does
        # not exist, which a live replica refuses, as gRPC does, with the HTTP status 200.
        healthCheck:
          method: POST
          path: /proxy/IsAlive
          headers: { Content-Type: application/grpc, TE: trailers }
          interval: 1s
          timeout: 2s

  serversTransports:
    # The proxy answers a client's pings itself, so only its own can find a frozen replica.
    # A replica hangs up on pings that are less than 5 seconds apart.
    pinging:
      forwardingTimeouts: { readIdleTimeout: 10s, pingTimeout: 5s }
