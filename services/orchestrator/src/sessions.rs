//! The `Sessions` service, through which the web console keeps its sessions in the store.

use smith_proto::sessions_server::Sessions;
use smith_proto::{Empty, Session, SessionRef};
use tonic::{Request, Response, Status};

use crate::Store;

#[tonic::async_trait]
impl Sessions for Store {
    async fn start(&self, request: Request<Session>) -> Result<Response<Empty>, Status> {
        self.start_session(request.get_ref()).await?;
        Ok(Response::new(Empty {}))
    }

    async fn find(&self, request: Request<SessionRef>) -> Result<Response<Session>, Status> {
        let session = self.session(&request.get_ref().id).await?;
        session.map(Response::new).ok_or_else(|| Status::not_found("the session has ended"))
    }

    async fn end(&self, request: Request<SessionRef>) -> Result<Response<Empty>, Status> {
        self.end_session(&request.get_ref().id).await?;
        Ok(Response::new(Empty {}))
    }
}
