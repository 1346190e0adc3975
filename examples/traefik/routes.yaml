# Two replicas behind one port, which has TLS.
tls:
  stores:
    default:
      defaultCertificate: {certFile: tls.crt, keyFile: tls.key}

http:
  routers:
    # gRPC-Web has the same paths as gRPC but is served on the HTTP port, so this goes by type.
    grpc:
      rule: HeaderRegexp(`Content-Type`, `^application/grpc([+;]|$)`)
      priority: 2
      service: grpc
    http:
      rule: "!Path(`/metrics`)"
      priority: 1
      service: http

  services:
    # The servers' --drain-delay must be longer than a check's interval and timeout together.
    grpc:
      loadBalancer:
        servers:
          - url: h2c://127.0.0.1:50051
          - url: h2c://127.0.0.1:50052
        healthCheck: {mode: grpc, interval: 1s, timeout: 3s}
    http:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:8080
          - url: http://127.0.0.1:8081
        healthCheck: {path: /readyz, interval: 1s, timeout: 3s}
