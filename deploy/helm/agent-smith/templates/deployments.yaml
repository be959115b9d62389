{{- $scheme := .Values.secrets.tls | empty | ternary "http" "https" }}
{{- $services := include "agent-smith.services" . | fromYaml }}
{{- range $role, $service := $services }}
{{- $hasConsole := and (eq $role "orchestrator") $.Values.console.enabled }}
{{- $hasSsh := and (eq $role "scanner") $.Values.secrets.ssh }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .name }}
  labels: {{- toYaml .labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- toYaml .labels | nindent 6 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {{- toYaml .labels | nindent 8 }}
      annotations:
        checksum/config: {{ include "agent-smith.config" $ | sha256sum }}
        {{- with .podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "agent-smith.pod" $ | nindent 6 }}
      serviceAccountName: {{ .serviceAccountName }}
      terminationGracePeriodSeconds: {{ add .drainSeconds 20 }}
      nodeSelector: {{ toJson .nodeSelector }}
      tolerations: {{ toJson .tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- toYaml .labels | nindent 14 }}
      containers:
        - name: {{ $role }}
          {{- include "agent-smith.container" $ | nindent 10 }}
          args:
            - serve
            - {{ $role }}
            - --config=/etc/agentsmith/agentsmith.yml
            - --listen=0.0.0.0:50051
            - --health-listen=0.0.0.0:50050
            - --max-calls={{ int .maxCalls }}
            - --drain-seconds={{ int .drainSeconds }}
            - --log-format=json
            {{- range $callee, $_ := $services }}
            {{- if has $role .callers }}
            - --{{ $callee }}={{ $scheme }}://{{ .name }}.{{ $.Release.Namespace }}.svc:50051
            {{- end }}
            {{- end }}
            {{- if and (eq $role "orchestrator") $.Values.webhooks }}
            - --webhooks=0.0.0.0:8081
            {{- end }}
          envFrom:
            {{- range prepend .secrets "services" }}
            {{- with get $.Values.secrets . }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
            {{- end }}
          env:
            - {name: AGENTSMITH_STATE_DIR, value: /var/lib/agentsmith}
            - {name: TMPDIR, value: /var/lib/agentsmith}
            {{- if $.Values.secrets.tls }}
            - {name: AGENTSMITH_CA_CERT, value: /etc/agentsmith-tls/ca.crt}
            {{- else }}
            - {name: AGENTSMITH_TRUSTED_NETWORK, value: "true"}
            {{- end }}
            {{- if eq $role "orchestrator" }}
            - {name: AGENTSMITH_TEMPORAL_URL, value: {{ quote $.Values.temporal.url }}}
            - {name: AGENTSMITH_TEMPORAL_NAMESPACE, value: {{ quote $.Values.temporal.namespace }}}
            {{- else if eq $role "scanner" }}
            - {name: AGENTSMITH_UPLOADS_URL, value: {{ quote $.Values.uploads.url }}}
            {{- end }}
            {{- if $hasConsole }}
            - {name: AGENTSMITH_WEB, value: "0.0.0.0:8080"}
            {{- end }}
            {{- with $.Values.telemetry.endpoint }}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: OTEL_RESOURCE_ATTRIBUTES, value: service.instance.id=$(POD_NAME)}
            - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }}}
            - {name: OTEL_EXPORTER_OTLP_PROTOCOL, value: {{ quote $.Values.telemetry.protocol }}}
            {{- end }}
            {{- if $hasSsh }}
            - name: GIT_SSH_COMMAND
              value: >-
                ssh -o BatchMode=yes -o IdentitiesOnly=yes -i /etc/agentsmith-ssh/ssh-privatekey
                -o StrictHostKeyChecking=yes -o UserKnownHostsFile=/etc/agentsmith-ssh/known_hosts
            {{- end }}
            {{- if $.Values.privateCa }}{{ include "agent-smith.ca-variable" $ | nindent 12 }}{{ end }}
            {{- with .env }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50050}
            {{- if $hasConsole }}
            - {name: console, containerPort: 8080}
            {{- end }}
          startupProbe: {grpc: {port: 50050}, periodSeconds: 2, failureThreshold: 60}
          readinessProbe: {grpc: {port: 50050}, periodSeconds: 5, timeoutSeconds: 3}
          livenessProbe: {grpc: {port: 50050}, periodSeconds: 20, timeoutSeconds: 10}
          resources: {{- toYaml .resources | nindent 12 }}
          volumeMounts:
            - {name: state, mountPath: /var/lib/agentsmith}
            - {name: config, mountPath: /etc/agentsmith, readOnly: true}
            {{- if $.Values.secrets.tls }}
            - {name: tls, mountPath: /etc/agentsmith-tls, readOnly: true}
            {{- end }}
            {{- if $hasSsh }}
            - {name: ssh, mountPath: /etc/agentsmith-ssh, readOnly: true}
            {{- end }}
            {{- if $.Values.privateCa }}{{ include "agent-smith.ca-mount" $ | nindent 12 }}{{ end }}
            {{- with .volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: state, emptyDir: {sizeLimit: {{ .stateSize }}}}
        - {name: config, configMap: {name: {{ $.Release.Name }}-config}}
        {{- with $.Values.secrets.tls }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- if $hasSsh }}
        # Mode 0440. The files belong to root, and ssh objects to a group's access only on its user's own.
        - {name: ssh, secret: {secretName: {{ quote $.Values.secrets.ssh }}, defaultMode: 288}}
        {{- end }}
        {{- if $.Values.privateCa }}{{ include "agent-smith.ca-volume" $ | nindent 8 }}{{ end }}
        {{- with .volumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
