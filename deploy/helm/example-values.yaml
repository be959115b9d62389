# A whole installation, with names and addresses that are only examples.
image:
  repository: registry.example/agent-smith

config:
  agents:
    reviewer: {type: claude, model: claude-sonnet-5-6}
  server:
    git_hosts: [git.example]
    tokens:
      - {name: ci, token: "${CI_TOKEN}", scopes: [submit, read]}
      - {name: dashboard, token: "${DASHBOARD_TOKEN}", scopes: [read]}

secrets:
  services: agent-smith-services
  database: agent-smith-database
  clients: agent-smith-clients
  models: agent-smith-models
  forges: agent-smith-forges
  ssh: agent-smith-ssh
  uploads: agent-smith-uploads
  tls: agent-smith-tls

privateCa: company-ca

temporal:
  url: http://temporal-frontend.temporal:7233

uploads:
  url: s3://agent-smith/uploads

telemetry:
  endpoint: http://collector.observability:4318

webhooks: true

console:
  enabled: true
  ingress: {host: security.example, tlsSecret: security-example-tls}

networkPolicy:
  egress:
    telemetry:
      - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: observability}}}]
        ports: [{port: 4318}]
    database:
      - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: postgres}}}]
        ports: [{port: 5432}]
    temporal:
      - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: temporal}}}]
        ports: [{port: 7233}]
    forgeApis: [{to: [{ipBlock: {cidr: 192.0.2.0/28}}], ports: [{port: 443}]}]
    git: [{to: [{ipBlock: {cidr: 192.0.2.16/28}}], ports: [{port: 443}, {port: 22}]}]
    uploads: [{to: [{ipBlock: {cidr: 198.51.100.0/28}}], ports: [{port: 443}]}]
    advisories: [{to: [{ipBlock: {cidr: 198.51.100.16/28}}], ports: [{port: 443}]}]
    models: [{to: [{ipBlock: {cidr: 203.0.113.0/24}}], ports: [{port: 443}]}]
