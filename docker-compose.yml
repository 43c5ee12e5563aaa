name: corruption-bot

services:
  bot:
    build: .
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    environment:
      HEALTH_HOST: 127.0.0.1
      HEALTH_PORT: "8080"
    volumes:
      - data:/app/data
    # Commands in hand get 20 seconds, and then a round of dawns may have to finish.
    stop_grace_period: 2m
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open("http://127.0.0.1:8080/health")
      interval: 30s
      timeout: 10s
      start_period: 2m
    depends_on:
      postgres:
        condition: service_healthy
        required: false
    logging: &rotated
      driver: local

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: corruption
      POSTGRES_DB: corruption
      # With no password the image refuses to start, and says so.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the socket already answers while the database is first being made.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, corruption]
      interval: 5s
      retries: 12
    logging: *rotated

volumes:
  data:
  postgres:
