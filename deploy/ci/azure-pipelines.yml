# Copy into the repository and create a pipeline from it. docs/ci.md lists the variables to set.
# In Azure Repos, a build validation policy on the branch runs it for pull requests.
trigger:
  - main

pool:
  vmImage: ubuntu-latest

steps:
  - checkout: self
    fetchDepth: "0" # The history scan and the baseline need it.

  - bash: |
      set -e
      curl --fail --silent --show-error --location --output agent-smith.tar.gz "$AGENTSMITH_DOWNLOAD_URL"
      echo "$AGENTSMITH_SHA256  agent-smith.tar.gz" | sha256sum --check
      sudo tar --extract --file agent-smith.tar.gz --strip-components 1 --directory /usr/local
    displayName: Install Agent Smith
    workingDirectory: $(Agent.TempDirectory)

  # A pull request never gets the folder: an earlier push to it could have saved answers that pass
  # the gate.
  - task: Cache@2
    displayName: Keep the state folder
    condition: and(succeeded(), ne(variables['Build.Reason'], 'PullRequest'))
    inputs:
      key: agent-smith | "$(Build.BuildId)"
      restoreKeys: agent-smith
      path: $(Agent.TempDirectory)/agent-smith-state

  - bash: |
      mkdir -p "$AGENTSMITH_STATE_DIR"
      # A fork gets no secrets, so only the scanners run for it.
      if [ "$SYSTEM_PULLREQUEST_ISFORK" = True ]; then unset AGENTSMITH_SERVER AGENTSMITH_MODEL AGENTSMITH_COMMENT; fi
      set -- --source-path . --output console,sarif,html --output-dir "$BUILD_ARTIFACTSTAGINGDIRECTORY"
      if [ -n "$AGENTSMITH_SERVER" ]; then set -- "$@" --server "$AGENTSMITH_SERVER"; fi
      if [ -n "$AGENTSMITH_MODEL" ]; then set -- "$@" --model "$AGENTSMITH_MODEL"; fi
      base=${SYSTEM_PULLREQUEST_TARGETBRANCH#refs/heads/}
      if [ -n "$base" ]; then
        set -- "$@" --baseline "origin/$base" --fail-on high
        if [ "$AGENTSMITH_COMMENT" = true ]; then set -- "$@" --pr "$SYSTEM_PULLREQUEST_PULLREQUESTID" --comment; fi
      fi
      agent-smith security-scan "$@"
    displayName: Scan
    env: # Secret variables reach a script only when they are mapped.
      AGENTSMITH_STATE_DIR: $(Agent.TempDirectory)/agent-smith-state
      AZURE_DEVOPS_TOKEN: $(System.AccessToken)
      AGENTSMITH_TOKEN: $(AGENTSMITH_TOKEN)
      ANTHROPIC_API_KEY: $(ANTHROPIC_API_KEY)

  # The SARIF SAST Scans Tab extension shows the artifact of this name.
  - task: PublishBuildArtifacts@1
    condition: succeededOrFailed()
    inputs:
      PathtoPublish: $(Build.ArtifactStagingDirectory)
      ArtifactName: CodeAnalysisLogs
