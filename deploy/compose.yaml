# The five services, PostgreSQL and Temporal on one machine. docs/kubernetes.md lists the variables.
name: agent-smith

x-environment: &environment
  AGENTSMITH_SERVICE_TOKEN: ${AGENTSMITH_SERVICE_TOKEN:?set it to a random string}
  AGENTSMITH_TRUSTED_NETWORK: "true" # These networks do not leave the machine.
  AGENTSMITH_SCANNER_URL: http://scanner:50051
  CONFIG_PATH: /etc/agentsmith/agentsmith.yml
  OTEL_EXPORTER_OTLP_ENDPOINT:

x-database: &database
  AGENTSMITH_DATABASE_URL: postgres://agentsmith:${POSTGRES_PASSWORD:?set it to a random string}@postgres/agentsmith

x-forges: &forges
  AZURE_DEVOPS_TOKEN:
  GITHUB_API_URL:
  GITHUB_SERVER_URL:
  GITHUB_TOKEN:
  GITLAB_TOKEN:
  GITLAB_URL:
  SYSTEM_COLLECTIONURI:

x-agent-environment: &agent-environment
  <<: [*environment, *database]
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:
  ANTHROPIC_BEDROCK_BASE_URL:
  ANTHROPIC_FOUNDRY_API_KEY:
  ANTHROPIC_FOUNDRY_BASE_URL:
  ANTHROPIC_VERTEX_BASE_URL:
  ANTHROPIC_VERTEX_PROJECT_ID:
  ANTHROPIC_WORKSPACE_ID:
  AWS_ACCESS_KEY_ID:
  AWS_BEARER_TOKEN_BEDROCK:
  AWS_DEFAULT_REGION:
  AWS_EC2_METADATA_SERVICE_ENDPOINT:
  AWS_REGION:
  AWS_SECRET_ACCESS_KEY:
  AWS_SESSION_TOKEN:
  AZURE_OPENAI_API_KEY:
  AZURE_OPENAI_ENDPOINT:
  CLOUDSDK_AUTH_ACCESS_TOKEN:
  CLOUD_ML_REGION:
  GCE_METADATA_HOST:
  GEMINI_API_KEY:
  GOOGLE_API_KEY:
  GOOGLE_CLOUD_LOCATION:
  GOOGLE_CLOUD_PROJECT:
  GOOGLE_GEMINI_BASE_URL:
  GOOGLE_OAUTH_ACCESS_TOKEN:
  OLLAMA_HOST:
  OPENAI_API_KEY:
  OPENAI_BASE_URL:

x-service: &service
  image: ${AGENTSMITH_IMAGE:-agent-smith}
  pull_policy: never # The orchestrator's entry builds it.
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  tmpfs: [/tmp]
  volumes:
    - /var/lib/agentsmith
    - ${AGENTSMITH_CONFIG:-./agentsmith.yml}:/etc/agentsmith/agentsmith.yml:ro

services:
  orchestrator:
    <<: *service
    # Only here: services that build one tag side by side race to write it.
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [serve, orchestrator]
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    networks: [services, storage, outside]
    environment:
      <<: [*environment, *database, *forges]
      JIRA_EMAIL:
      JIRA_TOKEN:
      JIRA_URL:
      AGENTSMITH_TOKEN: ${AGENTSMITH_TOKEN:?set it to a random string}
      AGENTSMITH_WEB: 0.0.0.0:8080
      OIDC_CLIENT_SECRET: # For `server.web.oidc` to name.
      AGENTSMITH_TEMPORAL_URL: http://temporal:7233
      AGENTSMITH_MASTER_AGENT_URL: http://master-agent:50051
      AGENTSMITH_REFUTER_URL: http://refuter:50051
      AGENTSMITH_REPORTER_URL: http://reporter:50051
    depends_on:
      migrate: {condition: service_completed_successfully}
      temporal: {condition: service_healthy}

  scanner:
    <<: *service
    command: [serve, scanner]
    mem_limit: ${AGENTSMITH_SCANNER_MEMORY:-4g} # It admits only the work that fits.
    networks: [services, outside]
    environment:
      <<: [*environment, *forges]
      AGENTSMITH_KEV_URL:
      AGENTSMITH_OSV_DUMPS_URL:
      AGENTSMITH_OSV_URL:

  master-agent:
    <<: *service
    command: [serve, master-agent]
    networks: [services, storage, outside]
    environment: *agent-environment
    depends_on:
      migrate: {condition: service_completed_successfully}

  refuter:
    <<: *service
    command: [serve, refuter]
    networks: [services, storage, outside]
    environment: *agent-environment
    depends_on:
      migrate: {condition: service_completed_successfully}

  reporter:
    <<: *service
    command: [serve, reporter]
    networks: [services]
    environment: *environment

  migrate:
    <<: *service
    command: [migrate]
    restart: "no"
    networks: [storage]
    environment: *database
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    networks: [storage]
    environment:
      POSTGRES_USER: agentsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agentsmith]
      interval: 2s
      retries: 30

  # Temporal's development server, which keeps its state in one file.
  temporal:
    image: docker.io/temporalio/temporal
    command: [server, start-dev, --headless, --ip, 0.0.0.0, --db-filename, /home/temporal/state.db]
    restart: unless-stopped
    networks: [storage]
    volumes: [temporal:/home/temporal]
    healthcheck:
      # For the default, `localhost`, the client waits on DNS, which this network may not reach.
      test: [CMD, temporal, operator, cluster, health, --address, "127.0.0.1:7233"]
      interval: 2s
      retries: 30

networks:
  services: {internal: true}
  storage: {internal: true}
  outside:

volumes:
  postgres:
  temporal:
