# A NATS server, two workers, the HTTP service, and a producer that solves the example file.
# See docs/compose.md.

# Each service names its own image after the project. Two that shared a name
# would race to build it, or one would try to pull it.
x-build: &build
  context: .
  args:
    # Taken from the environment if set there, else from the Dockerfile.
    - GO_IMAGE
    - BASE_IMAGE

services:
  nats:
    # The health check needs wget, which only the alpine tags have. It ignores
    # no_proxy, so -Y off keeps it from a proxy that Docker puts in the environment.
    image: ${NATS_IMAGE:-nats:2.14.5-alpine}
    # Syncing each message before it is acknowledged has no flag, so it takes a file.
    entrypoint: ["sh", "-c"]
    command:
      - |
        echo 'jetstream {store_dir: /data, sync_interval: "${NATS_SYNC_INTERVAL:-always}"}' >/tmp/nats.conf
        exec nats-server --config /tmp/nats.conf --http_port 8222
    # The server asks for no credentials, so other machines must not reach it.
    ports:
      - "127.0.0.1:${NATS_PORT:-4222}:4222"
    volumes:
      - queue:/data
    healthcheck:
      test: ["CMD", "wget", "-Y", "off", "-qO", "/dev/null", "http://127.0.0.1:8222/healthz?js-enabled-only=true"]
      interval: 2s
      retries: 15
    restart: unless-stopped

  worker:
    build: *build
    command: ["worker", "--metrics", ":9090"]
    environment:
      FEWEST_SERVER: nats://nats:4222
    # Through this folder the workers share their tables, and divide the host's memory.
    volumes:
      - tables:/cache
    healthcheck:
      test: ["CMD", "wget", "-Y", "off", "-qO", "/dev/null", "http://127.0.0.1:9090/healthz"]
      interval: 5s
    depends_on:
      nats:
        condition: service_healthy
    deploy:
      replicas: 2
    restart: unless-stopped

  producer:
    build: *build
    command: ["solve", "/examples/boards.jsonl"]
    environment:
      FEWEST_SERVER: nats://nats:4222
    depends_on:
      nats:
        condition: service_healthy
      worker:
        condition: service_started

  serve:
    build: *build
    command: ["serve", "--listen", ":8080", "--allow-open"]
    environment:
      FEWEST_SERVER: nats://nats:4222
      FEWEST_AUTH_TOKEN: ${FEWEST_AUTH_TOKEN:-}
      FEWEST_PUBLIC_URL: http://127.0.0.1:${SERVE_PORT:-8080}
    # Without a token anyone may make it search, so other machines must not reach it.
    ports:
      - "127.0.0.1:${SERVE_PORT:-8080}:8080"
    healthcheck:
      test: ["CMD", "wget", "-Y", "off", "-qO", "/dev/null", "http://127.0.0.1:8080/healthz"]
      interval: 5s
    depends_on:
      nats:
        condition: service_healthy
      worker:
        condition: service_started
    restart: unless-stopped

volumes:
  queue:
  tables:
