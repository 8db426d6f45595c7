# Holdpoint on Postgres. docs/deployment.md says what to put in .env.
services:
  holdpoint:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://holdpoint@postgres/holdpoint
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      HOLDPOINT_SECRET: ${HOLDPOINT_SECRET:?Set HOLDPOINT_SECRET in .env}
      HOLDPOINT_URL: ${HOLDPOINT_URL:-http://127.0.0.1:3000}
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: holdpoint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server that only sets up a new volume does not answer.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, holdpoint]
      interval: 2s
      retries: 30

volumes:
  postgres:
