# docs/deployment.md explains this file. Its settings go in a .env file beside it.
x-image: &image
  build: .
  user: "1000:1000"
  init: true
  restart: unless-stopped

services:
  workbench:
    <<: *image
    command: ["undercroft", "serve"]
    environment:
      UNDERCROFT_LIBRARY: /library
      UNDERCROFT_HOST: 0.0.0.0
      UNDERCROFT_PORT: "8000"
      UNDERCROFT_TOKEN: ${UNDERCROFT_TOKEN:?set it in .env}
      UNDERCROFT_GENERATE_TOKEN: ${UNDERCROFT_GENERATE_TOKEN:-}
      UNDERCROFT_PUBLIC_URL: ${UNDERCROFT_PUBLIC_URL:-}
      UNDERCROFT_WORKERS: ${UNDERCROFT_WORKERS:-2}
      UNDERCROFT_JOBS: ${UNDERCROFT_JOBS:-}
      UNDERCROFT_SCHEDULER: ${UNDERCROFT_SCHEDULER:-}
      UNDERCROFT_DATABASE_URL: postgresql://undercroft@database:5432/undercroft
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: ${UNDERCROFT_DATABASE_PASSWORD:?set it in .env}
    ports:
      - "${UNDERCROFT_PUBLISH:-127.0.0.1:8000}:8000"
    volumes:
      - library:/library
    networks: [default, store, cluster]
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 5s
      start_period: 30s

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: undercroft
      POSTGRES_DB: undercroft
      POSTGRES_PASSWORD: ${UNDERCROFT_DATABASE_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [store]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--port", "5432", "--username", "undercroft"]
      interval: 5s
      start_period: 30s

  # Dask runs any code that reaches it, so it publishes no port and its network is internal.
  scheduler:
    <<: *image
    profiles: [cluster]
    command: ["dask", "scheduler", "--host", "0.0.0.0", "--port", "8786", "--no-dashboard",
              "--dashboard-address", "127.0.0.1:0"]
    networks: [cluster]

  worker:
    <<: *image
    profiles: [cluster]
    command: ["dask", "worker", "tcp://scheduler:8786", "--nworkers", "${UNDERCROFT_CLUSTER_WORKERS:-2}",
              "--nthreads", "1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    networks: [cluster]
    depends_on: [scheduler]

networks:
  store:
    internal: true
  cluster:
    internal: true

volumes:
  library:
  database:
