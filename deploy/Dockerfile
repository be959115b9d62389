# From the repository's root: docker build --file deploy/Dockerfile --tag agent-smith .

# Replace these to build from a mirror. The second must have apt, and a C library no older than the first's.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-trixie
ARG RUNTIME_IMAGE=docker.io/library/debian:trixie-slim

FROM ${BUILD_IMAGE} AS build
# `dev` builds far sooner, and scans far more slowly.
ARG CARGO_PROFILE=release
# Further flags for `cargo build`, such as `--jobs 2`.
ARG CARGO_FLAGS=
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --locked --profile "$CARGO_PROFILE" --package agent-smith --features cluster $CARGO_FLAGS \
    && if [ "$CARGO_PROFILE" = dev ]; then folder=debug; else folder=$CARGO_PROFILE; fi \
    && cp "target/$folder/agent-smith" /usr/local/bin

FROM ${RUNTIME_IMAGE}
# ssh refuses to run as a user that has no name.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/agentsmith agentsmith
COPY --from=build /usr/local/bin/agent-smith /usr/local/bin/
USER 10001:10001
WORKDIR /var/lib/agentsmith
ENV AGENTSMITH_STATE_DIR=/var/lib/agentsmith \
    AGENTSMITH_LISTEN=0.0.0.0:50051 \
    AGENTSMITH_LOG_FORMAT=json
EXPOSE 50051
ENTRYPOINT ["agent-smith"]
CMD ["serve", "all"]
