# A team's site. Put COGNATEWEB_URL and POSTGRES_PASSWORD in a file named .env: see docs/deployment.md.
name: cognateweb

x-site: &site
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # which rotates its files
  environment:
    COGNATEWEB_URL: ${COGNATEWEB_URL:-} # without it, the site answers only to localhost
    COGNATEWEB_PROXIES: ${COGNATEWEB_PROXIES:-}
    COGNATEWEB_SMTP_URL: ${COGNATEWEB_SMTP_URL:-}
    COGNATEWEB_MAIL_FROM: ${COGNATEWEB_MAIL_FROM:-}
    DATABASE_URL: postgres://cognateweb@postgres/cognateweb
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    CELERY_BROKER_URL: redis://redis/0

x-worker: &worker
  <<: *site
  volumes: ["kernels:/kernels"]
  cpu_shares: 128 # pages come first; a process’s own low priority counts only inside its container
  depends_on:
    web: {condition: service_healthy} # which upgrades the database
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, cognateweb, worker, --check]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *site
    command: [cognateweb, web, --host, 0.0.0.0]
    # Only for a proxy on this machine, which adds TLS.
    ports: ["127.0.0.1:${PORT:-8000}:8000"]
    volumes: ["data:/data", "kernels:/kernels"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 10s
      start_period: 120s

  quick-worker:
    <<: *worker
    command: [cognateweb, worker, --queue, quick]

  long-worker:
    <<: *worker
    command: [cognateweb, worker, --queue, long]

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    logging: *logging
    # The locks of a worker whose machine has vanished then go after a minute, and not after two hours.
    command: [postgres, -c, tcp_keepalives_idle=30, -c, tcp_keepalives_interval=5, -c, tcp_keepalives_count=6]
    shm_size: 256mb
    environment:
      POSTGRES_USER: cognateweb
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cognateweb]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, ""] # it holds nothing that cannot be sent again
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  kernels:
  postgres:
