# Traefik's own settings. Run `traefik --configFile=traefik.yaml` in this folder.
entryPoints:
  public:
    address: ":8443"
    http: {tls: {}}
    transport:
      respondingTimeouts:
        # A PlayTable stream is one long request, which the default would cut after 60 seconds.
        # Keep this above the servers' --max-connection-age.
        readTimeout: 35m

providers:
  file: {filename: routes.yaml}

global: {checkNewVersion: false, sendAnonymousUsage: false}
