{{- if .Values.networkPolicy.enabled }}
{{- $services := include "agent-smith.services" . | fromYaml }}
{{- range $role, $service := $services }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .name }}
  labels: {{- toYaml .labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- toYaml .labels | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- if eq $role "orchestrator" }}
    - from: {{ toJson $.Values.networkPolicy.clients }}
      ports: [{port: 50051}{{ if $.Values.webhooks }}, {port: 8081}{{ end }}]
    {{- if $.Values.console.enabled }}
    - from: {{ toJson $.Values.networkPolicy.consoleClients }}
      ports: [{port: 8080}]
    {{- end }}
    {{- end }}
    {{- range .callers }}
    - from: [{podSelector: {matchLabels: {{ (get $services .).labels | toJson }}}}]
      ports: [{port: 50051}]
    {{- end }}
  egress:
    {{- range $services }}
    {{- if has $role .callers }}
    - to: [{podSelector: {matchLabels: {{ toJson .labels }}}}]
      ports: [{port: 50051}]
    {{- end }}
    {{- end }}
    {{- range concat (list "dns" "telemetry") .egress }}
    {{- with get $.Values.networkPolicy.egress . }}{{ toYaml . | nindent 4 }}{{ end }}
    {{- end }}
{{- end }}
{{- end }}
