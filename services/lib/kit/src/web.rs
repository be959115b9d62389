//! Pages for browsers, on a port of their own.

use axum::Router;
use tokio::net::TcpListener;
use tonic::service::Routes;
use tonic::transport::{self, Identity};

use crate::ServeError;
use crate::server::{accept, tls};

/// Prepares to serve `pages` on `listener`, with TLS if there is an `identity`. The future that it
/// returns serves them for as long as it is polled.
pub fn serve_pages(
    listener: TcpListener,
    identity: Option<Identity>,
    pages: Router,
) -> Result<impl Future<Output = Result<(), transport::Error>>, ServeError> {
    // Without TLS, browsers speak only HTTP/1.
    let mut server = transport::Server::builder().accept_http1(true);
    if let Some(identity) = identity {
        server = server.tls_config(tls(identity)).map_err(ServeError::Tls)?;
    }
    Ok(server.add_routes(Routes::from(pages)).serve_with_incoming(accept(listener)))
}
