http:
  routers:
    # All but gRPC, gRPC-Web, and the question that a browser asks before a gRPC-Web call.
    http:
      rule: >-
        !HeaderRegexp(`Content-Type`, `^application/grpc`) &&
        !HeaderRegexp(`Access-Control-Request-Headers`, `(?i)x-grpc-web`)
      service: http
      priority: 3

  services:
    # While no replica has its log, open games can still be served by any that answers.
    http:
      failover: { service: http-ready, fallback: http-alive }
    http-ready:
      loadBalancer:
        servers: &replicas
          - url: http://referee-1:8080
          - url: http://referee-2:8080
        serversTransport: http
        healthCheck: { path: /health, interval: 1s, timeout: 2s }
    http-alive:
      loadBalancer:
        servers: *replicas
        serversTransport: http
        healthCheck: { path: /, interval: 1s, timeout: 2s }

  serversTransports:
    http:
      maxIdleConnsPerHost: 200
      # Less than a replica keeps an idle connection, or a call could be sent down one as it closes.
      forwardingTimeouts: { idleConnTimeout: 60s }
