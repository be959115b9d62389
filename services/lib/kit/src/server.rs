//! Services on a port, from the first call to the last.

use std::io;
use std::num::NonZeroU16;
use std::pin::pin;
use std::time::Duration;

use futures::{Stream, StreamExt};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{self, ServerTlsConfig};
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};

use crate::layers::shed::Capacity;
use crate::{Admission, layers};

pub(crate) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// A frozen caller's work is dropped after these two, before its step is given to another.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const PING_TIMEOUT: Duration = Duration::from_secs(10);

/// After the last job, callers get this long to fetch its results and see their streams end.
const LINGER: Duration = Duration::from_secs(1);

/// Why a server stopped, or could not start.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The certificate or its key is unusable.
    #[error("cannot use `server.tls`")]
    Tls(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The API's descriptors are unusable.
    #[error(transparent)]
    Reflection(#[from] tonic_reflection::server::Error),
    /// The listener failed.
    #[error(transparent)]
    Listener(#[from] io::Error),
    /// The transport failed.
    #[error(transparent)]
    Transport(#[from] transport::Error),
}

/// What a server proves its name with.
#[derive(Clone)]
pub struct Identity {
    /// The certificate and its chain, in PEM format.
    pub cert: Vec<u8>,
    /// The certificate's key, in PEM format.
    pub key: Vec<u8>,
}

/// A gRPC server with health and reflection, both of which need no token.
pub struct Server {
    /// Where the services are called.
    pub listener: TcpListener,
    /// Where health alone is served without TLS, for probes that have none.
    pub health_listener: Option<TcpListener>,
    /// The certificate and key to serve with.
    pub identity: Option<Identity>,
    /// Who may call.
    pub admission: Admission,
    /// The full names of the services.
    pub services: &'static [&'static str],
    /// Their encoded file descriptor set.
    pub descriptors: &'static [u8],
    /// How many jobs it works on at a time; more are turned away as [`busy`](crate::busy).
    pub max_calls: NonZeroU16,
    /// How long jobs get to finish after a request to stop.
    pub grace: Duration,
}

impl Server {
    /// Serves `routes` until asked to stop, and then drains; a second request waits for nothing.
    ///
    /// `own_work` is first polled when draining, and ends with the work that no call is waiting for.
    pub async fn serve(
        self,
        routes: Routes,
        mut stop_requests: impl Stream<Item = ()> + Unpin,
        own_work: impl Future<Output = ()>,
    ) -> Result<(), ServeError> {
        let capacity = Capacity::new(self.max_calls);
        let (reporter, health) = health_reporter();
        report(&reporter, self.services, ServingStatus::Serving).await;
        let reflection = || {
            let builder = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(self.descriptors)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .with_service_name(tonic_health::pb::health_server::SERVICE_NAME);
            self.services.iter().fold(builder, |builder, name| builder.with_service_name(*name))
        };
        let routes = layers::shed::around(layers::span::around(routes), capacity.clone());
        // A layer wraps only the services that were there before it.
        let routes = layers::auth::around(routes, self.admission)
            .add_service(health.clone())
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?);

        let mut server = transport::Server::builder()
            .http2_keepalive_interval(Some(PING_INTERVAL))
            .http2_keepalive_timeout(Some(PING_TIMEOUT));
        let scheme = if self.identity.is_some() { "https" } else { "http" };
        if let Some(identity) = self.identity {
            server =
                server.tls_config(tls(identity)).map_err(|error| ServeError::Tls(error.into()))?;
        }
        if let Some(listener) = self.health_listener {
            tracing::info!("Answering health checks on http://{}", listener.local_addr()?);
            tokio::spawn(
                transport::Server::builder().serve_with_incoming(health, accept(listener)),
            );
        }
        tracing::info!("Listening on {scheme}://{}", self.listener.local_addr()?);
        let mut serving =
            pin!(server.add_routes(routes).serve_with_incoming(accept(self.listener)));
        tokio::select! {
            outcome = &mut serving => return Ok(outcome?),
            _ = stop_requests.next() => {}
        }

        // The port stays open, so that probes see the change and callers can collect results.
        let draining = async {
            let finishing = async {
                let not_serving = report(&reporter, self.services, ServingStatus::NotServing);
                tokio::join!(biased; capacity.drain(), own_work, not_serving);
            };
            tracing::info!("draining");
            match timeout(self.grace, finishing).await {
                Ok(()) => sleep(LINGER).await,
                Err(_) => tracing::warn!("stopping with work unfinished"),
            }
        };
        tokio::select! {
            outcome = serving => outcome?,
            () = draining => {}
            _ = stop_requests.next() => {}
        }
        Ok(())
    }
}

fn tls(Identity { cert, key }: Identity) -> ServerTlsConfig {
    let identity = transport::Identity::from_pem(cert, key);
    ServerTlsConfig::new().identity(identity).timeout(HANDSHAKE_TIMEOUT)
}

pub(crate) fn accept(listener: TcpListener) -> TcpIncoming {
    TcpIncoming::from(listener).with_nodelay(Some(true))
}

/// The empty name stands for the whole server.
async fn report(reporter: &HealthReporter, services: &[&str], status: ServingStatus) {
    for service in services.iter().chain(&[""]) {
        reporter.set_service_status(service, status).await;
    }
}
