image:
  # Built from deploy/Dockerfile. Required.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullSecrets: []

# The content of agentsmith.yml. Write each credential as ${NAME}, and put NAME in a Secret below.
config: {}

# The names of Secrets that exist already. The chart holds and makes none.
secrets:
  # AGENTSMITH_SERVICE_TOKEN, for calls between the services. Required.
  services: ""
  # AGENTSMITH_DATABASE_URL, for the orchestrator and for the agents' cache. Required.
  database: ""
  # AGENTSMITH_TOKEN or the variables of config.server.tokens, webhook secrets, and the console's
  # OpenID client secret. Required.
  clients: ""
  # The providers' keys. Only the agents get them.
  models: ""
  # Forge and registry tokens, for the scanner and the orchestrator.
  forges: ""
  # ssh-privatekey and known_hosts, with which the scanner clones ssh URLs.
  ssh: ""
  # The object store's credentials, for the scanner.
  uploads: ""
  # tls.crt, tls.key and ca.crt, which every service serves with and trusts.
  tls: ""

# The name of a ConfigMap of PEM certificates, which every pod trusts beside the public roots.
privateCa: ""

# Run without secrets.tls, where a service mesh or the network itself encrypts.
trustedNetwork: false

temporal:
  # Required.
  url: ""
  namespace: default

uploads:
  # Where scanners share uploads, such as s3://bucket/prefix. Required.
  url: ""

telemetry:
  # An OTLP collector, such as http://collector.observability:4318.
  endpoint: ""
  protocol: http/protobuf

# The orchestrator's Service.
service:
  type: ClusterIP
  annotations: {}

# Also take the forges' webhooks, on port 8081.
webhooks: false

# The web console, which the orchestrators serve on port 8080. Sign-in is set in config.server.web.
console:
  enabled: false
  service:
    type: ClusterIP
    annotations: {}
  ingress:
    # Naming a host makes an Ingress, and gives config.server.web.url its default.
    host: ""
    className: ""
    # The Secret with the host's certificate. Without it, the controller's default serves.
    tlsSecret: ""
    # With secrets.tls the pods speak HTTPS, which some controllers must be told here.
    annotations: {}

# What every service has, unless its entry under `services` says otherwise.
defaults:
  minReplicas: 2
  maxReplicas: 6
  targetCpuPercent: 70
  # Jobs at a time in one pod; callers of more are told to retry.
  maxCalls: 64
  # How long work gets to finish in a pod that is being stopped.
  drainSeconds: 60
  # The most that checkouts and caches may take on a node's disk.
  stateSize: 1Gi
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}
  env: []
  # Further files, such as Google credentials or a projected token for the agents.
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # Give the agents one of their own for a cloud's workload identity.
  serviceAccountName: default

services:
  orchestrator:
    resources:
      requests: {cpu: 250m, memory: 256Mi}
  scanner:
    maxReplicas: 20
    maxCalls: 16
    stateSize: 20Gi
    resources:
      requests: {cpu: "2", memory: 2Gi}
      # A scanner admits only the work that fits under this.
      limits: {memory: 4Gi}
  master-agent:
    drainSeconds: 600
  refuter:
    drainSeconds: 300
  reporter: {}

# Everything is denied but DNS, the calls between the services, and what is named here.
networkPolicy:
  enabled: true
  # Peers that may call the orchestrator. Empty lets anyone try a token.
  clients: []
  # Peers that may reach the console, such as the ingress controller. Empty lets anyone try to sign in.
  consoleClients: []
  # Each is a list of NetworkPolicy egress rules.
  egress:
    dns:
      - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
        ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # Every service.
    telemetry: []
    # The orchestrator and the agents. Required.
    database: []
    # The orchestrator. The first is required.
    temporal: []
    forgeApis: []
    # The console's OpenID provider.
    identityProvider: []
    # The scanner. The first is required.
    uploads: []
    git: []
    advisories: []
    # The master agent and the refuter: the providers, and any cloud's token service.
    models: []
