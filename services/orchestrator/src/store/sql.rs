//! Statements that are put together at run time.
//!
//! Their text is made of constants and numbered placeholders alone. Every value is bound.

use prost::Message;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, AnyConnection, AnyPool, Arguments, AssertSqlSafe, Executor, FromRow};

use super::StoreError;

/// SQLite looks each placeholder up among all the others, so longer statements get slower.
const ROWS_PER_STATEMENT: usize = 100;

/// A value to bind. PostgreSQL needs the type of a null too.
#[derive(Clone)]
pub(super) enum Value {
    Text(Option<String>),
    Number(Option<i64>),
    Bytes(Option<Vec<u8>>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(Some(text.to_owned()))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(Some(text))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(Some(number))
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        i64::from(number).into()
    }
}

/// An enum's number on the wire.
impl From<i32> for Value {
    fn from(number: i32) -> Self {
        i64::from(number).into()
    }
}

impl From<bool> for Value {
    fn from(is_true: bool) -> Self {
        i64::from(is_true).into()
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(Some(bytes))
    }
}

/// The values of one statement.
#[derive(Clone, Default)]
pub(super) struct Bindings(Vec<Value>);

impl Bindings {
    /// Adds a value, and returns the placeholder that stands for it.
    pub(super) fn bind(&mut self, value: impl Into<Value>) -> String {
        self.0.push(value.into());
        format!("${}", self.0.len())
    }

    /// Adds several values, and returns their placeholders as a list in brackets.
    pub(super) fn list<V: Into<Value>>(&mut self, values: impl IntoIterator<Item = V>) -> String {
        let placeholders: Vec<_> = values.into_iter().map(|value| self.bind(value)).collect();
        format!("({})", placeholders.join(", "))
    }

    /// The condition that `column` matches `glob`, in which `*` stands for any text.
    pub(super) fn matches(&mut self, column: &str, glob: &str) -> String {
        if !glob.contains('*') {
            return format!("{column} = {}", self.bind(glob));
        }
        let escaped = glob.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        format!("{column} LIKE {} ESCAPE '!'", self.bind(escaped.replace('*', "%")))
    }

    /// Runs a query. It is planned anew each time, since the best plan depends on its values.
    pub(super) async fn rows<Row>(
        self,
        statement: String,
        executor: impl Executor<'_, Database = Any>,
    ) -> Result<Vec<Row>, StoreError>
    where
        Row: for<'row> FromRow<'row, AnyRow> + Send + Unpin,
    {
        let query = sqlx::query_as_with(AssertSqlSafe(statement), self.arguments()?);
        Ok(query.persistent(false).fetch_all(executor).await?)
    }

    /// Runs a query for one column of messages, which ends with the clause of `window`. Also returns
    /// whether there are more.
    pub(super) async fn page<M: Message + Default>(
        self,
        statement: String,
        window: Window,
        pool: &AnyPool,
    ) -> Result<(Vec<M>, bool), StoreError> {
        let mut rows: Vec<(Vec<u8>,)> = self.rows(statement, pool).await?;
        let has_more = window.trim(&mut rows);
        let messages = rows.iter().map(|(row,)| M::decode(row.as_slice()));
        Ok((messages.collect::<Result<_, _>>()?, has_more))
    }

    fn arguments(self) -> Result<AnyArguments, sqlx::Error> {
        let mut arguments = AnyArguments::default();
        for value in self.0 {
            let added = match value {
                Value::Text(text) => arguments.add(text),
                Value::Number(number) => arguments.add(number),
                Value::Bytes(bytes) => arguments.add(bytes),
            };
            added.map_err(sqlx::Error::Encode)?;
        }
        Ok(arguments)
    }
}

/// Runs `template` for all of `rows`, in batches. Its `{rows}` becomes `($1, $2), ($3, $4)` and so on.
/// Returns how many rows it changed.
pub(super) async fn for_rows<const COLUMNS: usize>(
    connection: &mut AnyConnection,
    template: &'static str,
    rows: Vec<[Value; COLUMNS]>,
) -> Result<u64, StoreError> {
    let mut changed = 0;
    let mut rows = rows.into_iter();
    while rows.len() > 0 {
        let mut bindings = Bindings::default();
        let batch = rows.by_ref().take(ROWS_PER_STATEMENT);
        let lists: Vec<_> = batch.map(|row| bindings.list(row)).collect();
        let statement = AssertSqlSafe(template.replace("{rows}", &lists.join(", ")));
        let query = sqlx::query_with(statement, bindings.arguments()?);
        changed += query.execute(&mut *connection).await?.rows_affected();
    }
    Ok(changed)
}

/// Which part of a list to return.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    limit: u32,
    offset: u32,
}

impl Window {
    /// A `limit` of 0 stands for 100.
    pub(crate) fn new(limit: u32, offset: u32, max_limit: u32) -> Self {
        Self { limit: if limit == 0 { 100 } else { limit.min(max_limit) }, offset }
    }

    /// One more than is wanted, which tells whether there are more.
    pub(super) fn rows_to_read(self) -> u32 {
        self.limit + 1
    }

    pub(super) fn clause(self) -> String {
        format!("LIMIT {} OFFSET {}", self.rows_to_read(), self.offset)
    }

    /// Drops the row that was not wanted, and says whether there was one.
    pub(super) fn trim<Row>(self, rows: &mut Vec<Row>) -> bool {
        let has_more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        has_more
    }
}
