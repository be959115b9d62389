//! What a tool is given and what it gives back.

use std::fmt::Write;

use serde_json::{Map, Value, json};
use smith_finding::{printable, truncated};
use smith_model::{Tool, ToolCall};
use smith_proto::FileText;
use tonic::{Code, Status};

/// The tools of one conversation.
pub trait Toolbox: Send {
    /// What the model may call. It must not change during a conversation.
    fn tools(&self) -> Vec<Tool>;

    /// Runs `call`. Output past `room` bytes is cut.
    fn run(
        &mut self,
        call: &ToolCall,
        room: usize,
    ) -> impl Future<Output = Result<Output, ToolError>> + Send;
}

/// Why a tool gave no output.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    /// Something for the model to read and act on.
    #[error("{0}")]
    Failed(String),
    /// The source cannot be reached, which no other call will mend.
    #[error(transparent)]
    Workspace(Status),
}

impl ToolError {
    /// The model called a tool that it does not have.
    pub fn unknown(call: &ToolCall) -> Self {
        Self::Failed(format!("there is no tool `{}`", printable(&truncated(&call.name, 80))))
    }
}

impl From<Status> for ToolError {
    fn from(status: Status) -> Self {
        match status.code() {
            Code::InvalidArgument | Code::NotFound | Code::OutOfRange | Code::PermissionDenied => {
                Self::Failed(status.message().to_owned())
            }
            _ => Self::Workspace(status),
        }
    }
}

/// What a tool gives the model.
#[derive(Debug, Default)]
pub struct Output {
    /// The text.
    pub text: String,
    /// The source that the text holds.
    pub passages: Vec<Passage>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, passages: Vec::new() }
    }
}

/// How a model came to see some source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeenBy {
    /// It opened the file.
    Reading,
    /// A search matched the line.
    Search,
}

/// Consecutive masked lines of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The file.
    pub path: String,
    /// The number of the first line.
    pub first_line: u32,
    /// The lines.
    pub lines: Vec<String>,
    /// What kind of value each mask in them hides.
    pub masks: Vec<String>,
    /// How the model came to see them.
    pub seen_by: SeenBy,
}

impl Passage {
    /// The number of the line after the last.
    pub fn next_line(&self) -> u32 {
        self.first_line + self.lines.len() as u32
    }

    /// The lines, each after its number, and then what their masks hide.
    pub fn numbered(&self) -> String {
        let mut text = String::new();
        for (number, line) in (self.first_line..).zip(&self.lines) {
            let _ = writeln!(text, "{number}| {line}");
        }
        if !self.masks.is_empty() {
            let _ = writeln!(text, "[masked on {}]", self.masks.join("; "));
        }
        text
    }
}

impl From<FileText> for Passage {
    fn from(file: FileText) -> Self {
        let FileText { path, first_line, lines, masks, .. } = file;
        Self { path, first_line: first_line.max(1), lines, masks, seen_by: SeenBy::Reading }
    }
}

/// One parameter of a tool.
pub struct Parameter {
    name: &'static str,
    schema: Value,
    is_required: bool,
}

impl Parameter {
    /// An optional string.
    pub fn text(name: &'static str, description: &str) -> Self {
        Self::of(name, json!({"type": "string", "description": description}))
    }

    /// An optional whole number.
    pub fn number(name: &'static str, description: &str) -> Self {
        Self::of(name, json!({"type": "integer", "description": description}))
    }

    /// An optional list of objects.
    pub fn list(name: &'static str, fields: Vec<Self>) -> Self {
        Self::of(name, json!({"type": "array", "items": object(fields)}))
    }

    /// The same, but required.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    fn of(name: &'static str, schema: Value) -> Self {
        Self { name, schema, is_required: false }
    }
}

/// Declares a tool.
pub fn tool(name: &'static str, description: &str, parameters: Vec<Parameter>) -> Tool {
    Tool { name, description: description.to_owned(), parameters: object(parameters) }
}

fn object(parameters: Vec<Parameter>) -> Value {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for Parameter { name, schema, is_required } in parameters {
        properties.insert(name.into(), schema);
        if is_required {
            required.push(name);
        }
    }
    json!({"type": "object", "properties": properties, "required": required})
}

/// The fields of an object that a model wrote, read leniently.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a Value);

impl<'a> Arguments<'a> {
    /// The string `name`; empty if there is none.
    pub fn text(self, name: &str) -> &'a str {
        self.0[name].as_str().unwrap_or_default()
    }

    /// The string `name`, which must not be blank.
    pub fn required(self, name: &str) -> Result<&'a str, ToolError> {
        match self.text(name) {
            text if text.trim().is_empty() => {
                Err(ToolError::Failed(format!("`{name}` is required")))
            }
            text => Ok(text),
        }
    }

    /// The number `name`, even if written as a string.
    pub fn decimal(self, name: &str) -> Option<f64> {
        self.0[name].as_f64().or_else(|| self.text(name).trim().parse().ok())
    }

    /// The whole number `name`; 0 if there is none.
    pub fn number(self, name: &str) -> u32 {
        self.decimal(name).unwrap_or(0.0) as u32
    }
}
