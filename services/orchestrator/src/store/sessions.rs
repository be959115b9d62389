//! The web console's sessions.

use jiff::Timestamp;
use prost::Message;
use smith_proto::Session;

use super::runs::decode_all;
use super::{Store, StoreError};

impl Store {
    /// Adds `session`, and deletes those that have run out.
    pub(crate) async fn start_session(&self, session: &Session) -> Result<(), StoreError> {
        let delete = sqlx::query("DELETE FROM sessions WHERE expires_ms <= $1");
        delete.bind(Timestamp::now().as_millisecond()).execute(&self.pool).await?;
        sqlx::query("INSERT INTO sessions (id, expires_ms, session) VALUES ($1, $2, $3)")
            .bind(&session.id)
            .bind(session.expires_ms)
            .bind(session.encode_to_vec())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The session `id`, unless it has ended or run out.
    pub(crate) async fn session(&self, id: &str) -> Result<Option<Session>, StoreError> {
        let query =
            sqlx::query_scalar("SELECT session FROM sessions WHERE id = $1 AND expires_ms > $2");
        let query = query.bind(id).bind(Timestamp::now().as_millisecond());
        Ok(decode_all(&query.fetch_all(&self.pool).await?)?.pop())
    }

    pub(crate) async fn end_session(&self, id: &str) -> Result<(), StoreError> {
        sqlx::query("DELETE FROM sessions WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
