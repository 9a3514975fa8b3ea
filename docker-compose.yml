# Put VITRINE_SECRET_KEY, POSTGRES_PASSWORD and VITRINE_URL in a file named .env first: see docs/deploying.md.
name: vitrine

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 2m

x-vitrine: &vitrine
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://vitrine@db/vitrine
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
    VITRINE_SECRET_KEY: ${VITRINE_SECRET_KEY:?Set VITRINE_SECRET_KEY in .env}
    VITRINE_URL: ${VITRINE_URL:-}
    VITRINE_PROXIES: ${VITRINE_PROXIES:-}
    VITRINE_ENCODER: ${VITRINE_ENCODER:-}
    VITRINE_MUSEUM_NAME: ${VITRINE_MUSEUM_NAME:-}
    VITRINE_MUSEUM_LOGO: ${VITRINE_MUSEUM_LOGO:-}
    VITRINE_MUSEUM_ACCENT: ${VITRINE_MUSEUM_ACCENT:-}
    VITRINE_LANGUAGE: ${VITRINE_LANGUAGE:-}
    VITRINE_TIME_ZONE: ${VITRINE_TIME_ZONE:-}
    VITRINE_REQUESTS_PER_MINUTE: ${VITRINE_REQUESTS_PER_MINUTE:-}
    VITRINE_LOG_LEVEL: ${VITRINE_LOG_LEVEL:-}
  volumes:
    - cache:/data
    - ${VITRINE_FILES:-./files}:/files:ro
  depends_on:
    db:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *vitrine
    command: [vitrine, serve]
    ports:
      - ${VITRINE_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *health
      test: [CMD, vitrine, health, web]

  # Imports, regions and words: a process on each core.
  worker:
    <<: *vitrine
    command: [vitrine, worker, default]
    healthcheck:
      <<: *health
      test: [CMD, vitrine, health, default]

  trainer:
    <<: *vitrine
    command: [vitrine, worker, training]
    healthcheck:
      <<: *health
      test: [CMD, vitrine, health, training]

  encoder:
    <<: *vitrine
    command: [vitrine, worker, encoding]
    healthcheck:
      <<: *health
      test: [CMD, vitrine, health, encoding]

  scheduler:
    <<: *vitrine
    command: [vitrine, scheduler]
    healthcheck:
      <<: *health
      test: [CMD, vitrine, health, scheduler]

  db:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: vitrine
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, vitrine]
      interval: 5s

  # It holds only wake-up calls, so it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  cache:
  database:
