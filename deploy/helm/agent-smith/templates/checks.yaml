{{- /* Renders nothing: it stops an installation that could not work. */}}
{{- $_ := required "set image.repository" .Values.image.repository }}
{{- $_ = required "set temporal.url" .Values.temporal.url }}
{{- $_ = required "set uploads.url" .Values.uploads.url }}
{{- range list "services" "database" "clients" }}
{{- $_ = required (printf "set secrets.%s to the name of a Secret" .) (get $.Values.secrets .) }}
{{- end }}
{{- if not (or .Values.secrets.tls .Values.trustedNetwork) }}
{{- fail "set secrets.tls, or trustedNetwork if the network itself encrypts" }}
{{- end }}
{{- if and .Values.console.ingress.host (not .Values.console.enabled) }}
{{- fail "set console.enabled, or console.ingress leads nowhere" }}
{{- end }}
{{- $hasOidc := and .Values.console.enabled (dig "server" "web" "oidc" "" .Values.config) }}
{{- if and $hasOidc .Values.networkPolicy.enabled (not .Values.networkPolicy.egress.identityProvider) }}
{{- fail "set networkPolicy.egress.identityProvider, or nobody can sign in" }}
{{- end }}
{{- range list "database" "temporal" "uploads" }}
{{- if and $.Values.networkPolicy.enabled (not (get $.Values.networkPolicy.egress .)) }}
{{- fail (printf "set networkPolicy.egress.%s, or nothing can reach it" .) }}
{{- end }}
{{- end }}
