# Copy to .github/workflows/security-scan.yml, and fill in `env`. docs/ci.md has the other settings.
name: Security scan

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1" # Advisories appear while the code stands still.

# These stand in the file because a fork's pull request gets no repository variables.
env:
  AGENTSMITH_DOWNLOAD_URL: ""
  AGENTSMITH_SHA256: ""

permissions:
  actions: read
  contents: read
  pull-requests: write # For AGENTSMITH_COMMENT.
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    env:
      # Forks and Dependabot get no secrets and cannot comment, so only the scanners run for them.
      TRUSTED: >-
        ${{ github.event_name != 'pull_request' ||
        (github.event.pull_request.head.repo.full_name == github.repository &&
        github.actor != 'dependabot[bot]') }}
    steps:
      - name: Install Agent Smith
        working-directory: ${{ runner.temp }}
        run: |
          : "${AGENTSMITH_DOWNLOAD_URL:?set it in the workflow}" "${AGENTSMITH_SHA256:?set it in the workflow}"
          curl --fail --silent --show-error --location --output agent-smith.tar.gz "$AGENTSMITH_DOWNLOAD_URL"
          echo "$AGENTSMITH_SHA256  agent-smith.tar.gz" | sha256sum --check
          sudo tar --extract --file agent-smith.tar.gz --strip-components 1 --directory /usr/local

      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }} # Alerts and comments then share their lines.
          fetch-depth: 0 # The history scan and the baseline need it.
          persist-credentials: false

      # A pull request never gets the folder: an earlier push to it could have saved answers that
      # pass the gate.
      - uses: actions/cache/restore@v5
        id: state
        if: ${{ github.event_name != 'pull_request' }}
        with:
          path: ${{ runner.temp }}/agent-smith-state
          key: agent-smith-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: agent-smith-

      - name: Scan
        id: scan
        env:
          AGENTSMITH_STATE_DIR: ${{ runner.temp }}/agent-smith-state
          AGENTSMITH_SERVER: ${{ vars.AGENTSMITH_SERVER }}
          AGENTSMITH_MODEL: ${{ vars.AGENTSMITH_MODEL }}
          AGENTSMITH_COMMENT: ${{ vars.AGENTSMITH_COMMENT }}
          AGENTSMITH_TOKEN: ${{ secrets.AGENTSMITH_TOKEN }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_WORKSPACE_ID: ${{ vars.ANTHROPIC_WORKSPACE_ID }}
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          if [ "$TRUSTED" != true ]; then unset AGENTSMITH_SERVER AGENTSMITH_MODEL AGENTSMITH_COMMENT; fi
          set -- --source-path . --output console,sarif,html --output-dir "$RUNNER_TEMP/reports"
          if [ -n "$AGENTSMITH_SERVER" ]; then set -- "$@" --server "$AGENTSMITH_SERVER"; fi
          if [ -n "$AGENTSMITH_MODEL" ]; then set -- "$@" --model "$AGENTSMITH_MODEL"; fi
          if [ -n "$GITHUB_BASE_REF" ]; then
            set -- "$@" --baseline "origin/$GITHUB_BASE_REF" --fail-on high
            if [ "$AGENTSMITH_COMMENT" = true ]; then set -- "$@" --pr "$PULL_REQUEST" --comment; fi
          fi
          status=0
          agent-smith security-scan "$@" || status=$?
          echo "status=$status" >> "$GITHUB_OUTPUT"
          exit "$status"

      # Also after a failure, so that the next run does not pay for the same answers.
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.state.outcome == 'success' }}
        with:
          path: ${{ runner.temp }}/agent-smith-state
          key: ${{ steps.state.outputs.cache-primary-key }}

      # Only a finished scan is uploaded: GitHub closes every alert that an upload lacks.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && (steps.scan.outputs.status == '0' || steps.scan.outputs.status == '3') }}
        # GitHub refuses the upload in a private repository that lacks Code Security.
        continue-on-error: ${{ github.event.repository.private == true }}
        with:
          sarif_file: ${{ runner.temp }}/reports/findings.sarif
          category: agent-smith

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: security-reports
          path: ${{ runner.temp }}/reports
