//! Pages for browsers, on a port of their own.

use std::future::ready;
use std::io;
use std::sync::Arc;

use axum::Router;
use futures::{FutureExt, Stream, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};
use tokio_rustls::server::TlsStream;
use tonic::service::Routes;
use tonic::transport;

use crate::server::{HANDSHAKE_TIMEOUT, accept};
use crate::{Identity, ServeError};

/// Prepares to serve `pages` on `listener`, with TLS if there is an `identity`. The future that it
/// returns serves them for as long as it is polled.
pub fn serve_pages(
    listener: TcpListener,
    identity: Option<Identity>,
    pages: Router,
) -> Result<impl Future<Output = Result<(), transport::Error>>, ServeError> {
    let server = transport::Server::builder().accept_http1(true).add_routes(Routes::from(pages));
    let Some(identity) = identity else {
        return Ok(server.serve_with_incoming(accept(listener)).left_future());
    };
    let acceptor = acceptor(&identity).map_err(ServeError::Tls)?;
    Ok(server.serve_with_incoming(handshakes(listener, acceptor)).right_future())
}

/// Tonic's own TLS offers only HTTP/2, and so refuses the proxies and scripts that ask for HTTP/1.1.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is a far lighter build")]
fn acceptor(identity: &Identity) -> Result<TlsAcceptor, Box<dyn std::error::Error + Send + Sync>> {
    let chain = CertificateDer::pem_slice_iter(&identity.cert).collect::<Result<_, _>>()?;
    let key = PrivateKeyDer::from_pem_slice(&identity.key)?;
    let mut config = ServerConfig::builder_with_provider(crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

/// The connections whose handshake succeeds. Any number may be under way, so that silent callers
/// hold nobody up.
fn handshakes(
    listener: TcpListener,
    acceptor: TlsAcceptor,
) -> impl Stream<Item = io::Result<TlsStream<TcpStream>>> {
    let attempts = accept(listener).map(move |connection| {
        let acceptor = acceptor.clone();
        async move { timeout(HANDSHAKE_TIMEOUT, acceptor.accept(connection.ok()?)).await.ok()?.ok() }
    });
    attempts.buffer_unordered(usize::MAX).filter_map(ready).map(Ok)
}
