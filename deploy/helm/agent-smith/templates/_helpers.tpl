{{/*
What each role is given: whose calls it takes, which entries of `secrets` it reads, and which of
`networkPolicy.egress` it may reach.
*/}}
{{- define "agent-smith.roles" -}}
orchestrator:
  callers: []
  secrets: [clients, database, forges]
  egress: [database, temporal, forgeApis, identityProvider]
scanner:
  callers: [orchestrator, master-agent, refuter]
  secrets: [forges, uploads]
  egress: [uploads, git, advisories]
master-agent:
  callers: [orchestrator]
  secrets: [models, database]
  egress: [models, database]
refuter:
  callers: [orchestrator]
  secrets: [models, database]
  egress: [models, database]
reporter:
  callers: [orchestrator]
  secrets: []
  egress: []
{{- end }}

{{/* Each role's grants, name, labels and settings, to range over after fromYaml. */}}
{{- define "agent-smith.services" -}}
{{- range $role, $grants := include "agent-smith.roles" . | fromYaml }}
{{- $settings := mergeOverwrite (deepCopy $.Values.defaults) (get $.Values.services $role | default dict) }}
{{- $identity := dict "name" (printf "%s-%s" $.Release.Name $role) "labels" (include "agent-smith.labels" (list $ $role) | fromYaml) }}
{{ $role }}: {{ merge $grants $identity $settings | toJson }}
{{- end }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "agent-smith.labels" -}}
app.kubernetes.io/name: agent-smith
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "agent-smith.config" -}}
{{- $config := deepCopy .Values.config }}
{{- if .Values.secrets.tls }}
{{- $tls := dict "cert" "/etc/agentsmith-tls/tls.crt" "key" "/etc/agentsmith-tls/tls.key" }}
{{- $config = mergeOverwrite $config (dict "server" (dict "tls" $tls)) }}
{{- end }}
{{- if and .Values.console.enabled .Values.console.ingress.host }}
{{- $web := dict "url" (printf "https://%s" .Values.console.ingress.host) }}
{{- $config = merge $config (dict "server" (dict "web" $web)) }}
{{- end }}
{{- toYaml $config }}
{{- end }}

{{- define "agent-smith.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "agent-smith.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* One list item each, with which a pod trusts `privateCa`. */}}
{{- define "agent-smith.ca-variable" -}}
- {name: SSL_CERT_DIR, value: "/etc/ssl/certs:/etc/agentsmith-ca"}
{{- end }}

{{- define "agent-smith.ca-mount" -}}
- {name: ca, mountPath: /etc/agentsmith-ca, readOnly: true}
{{- end }}

{{- define "agent-smith.ca-volume" -}}
- {name: ca, configMap: {name: {{ quote .Values.privateCa }}}}
{{- end }}
