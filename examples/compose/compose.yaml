# querygate in front of PostgreSQL. Not yet tested under Docker. See "In a container" in docs/install.md.
services:
  database:
    image: postgres:18
    environment:
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Choose a password of letters and digits}
    volumes:
      - ./schema.sql:/docker-entrypoint-initdb.d/schema.sql:ro
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 1s
      retries: 60

  querygate:
    image: querygate:0.2.0
    depends_on:
      database: {condition: service_healthy}
    environment:
      DATABASE_URL: postgres://postgres:${DATABASE_PASSWORD}@database/postgres
      JWT_SECRET: ${JWT_SECRET:?Choose a secret of 32 bytes or more}
    volumes:
      - ./querygate.yaml:/etc/querygate/querygate.yaml:ro
    ports: ["127.0.0.1:8080:8080"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
