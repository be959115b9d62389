{{- if .Values.console.enabled }}
{{- $name := printf "%s-console" .Release.Name }}
{{- $labels := include "agent-smith.labels" (list . "console") }}
# Apart from the orchestrator's Service, so that exposing the API does not expose the console.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{ toJson .Values.console.service.annotations }}
spec:
  type: {{ .Values.console.service.type }}
  selector: {{- include "agent-smith.labels" (list . "orchestrator") | nindent 4 }}
  ports:
    - {name: console, port: 8080, appProtocol: {{ .Values.secrets.tls | empty | ternary "http" "https" }}}
{{- with .Values.console.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: {{ $name }}, port: {name: console}}}
{{- end }}
{{- end }}
{{- end }}
