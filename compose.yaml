# One server, a Redis and a PostgreSQL, for this machine only: docker compose up --build
# Every direct caller is trusted unless RULEKEEPER_API_KEYS is set, so set it before you open the ports.
name: rulekeeper

services:
  rulekeeper:
    build: .
    image: rulekeeper:local
    pull_policy: build
    environment:
      RULEKEEPER_REDIS_URL: redis://redis:6379
      RULEKEEPER_DATABASE_URL: postgresql://rulekeeper@postgres/rulekeeper
      PGPASSWORD: ${POSTGRES_PASSWORD:-rulekeeper}
      RULEKEEPER_API_KEYS: ${RULEKEEPER_API_KEYS:-}
      RULEKEEPER_ALLOW_ANONYMOUS: ${RULEKEEPER_ALLOW_ANONYMOUS:-false}
      # True only while every port below starts with 127.0.0.1.
      RULEKEEPER_PUBLISHED_ON_LOOPBACK: "true"
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080
    # A place for the files of `rulekeeper backup`. With Redis, the server keeps nothing there.
    volumes: ["backups:/data"]
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8080/readyz")
      interval: 10s
      start_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 15s
    restart: unless-stopped

  redis:
    image: redis:8.8-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    user: redis
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      start_period: 60s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  postgres:
    # Another major version cannot open this one's volume. Move by a backup and a restore.
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: rulekeeper
      # It is read only when the volume is new.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-rulekeeper}
    user: postgres
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the temporary server that sets up a new volume answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rulekeeper]
      interval: 2s
      start_period: 60s
    read_only: true
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 128mb
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 60s
    restart: unless-stopped

volumes:
  backups:
  postgres:
  redis:
