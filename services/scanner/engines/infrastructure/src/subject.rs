//! What readers give the rules to judge.

use smith_finding::Severity;
use smith_source::Role;

use crate::node::Node;
use crate::place::TrailStep;

/// A resource, or a fact about a pipeline.
#[derive(Clone)]
pub(crate) struct Subject {
    /// What a rule's `in` calls it.
    pub(crate) kind: String,
    /// What the platform calls it, such as `module.network.aws_security_group.database`. A subject
    /// that is a whole file has no name.
    pub(crate) name: Option<String>,
    pub(crate) node: Node,
    /// The calls and variables that lead to it, outermost first.
    pub(crate) trail: Vec<TrailStep>,
    pub(crate) caps: Vec<SeverityCap>,
    /// For a flow in a pipeline, a sentence on what flows and who controls it.
    pub(crate) remark: Option<String>,
}

impl Subject {
    pub(crate) fn new(kind: &str, name: impl Into<String>, node: Node) -> Self {
        let name = Some(name.into()).filter(|name| !name.is_empty());
        Self { name, ..Self::unnamed(kind, node) }
    }

    pub(crate) fn unnamed(kind: &str, node: Node) -> Self {
        Self {
            kind: kind.to_owned(),
            name: None,
            node,
            trail: Vec::new(),
            caps: Vec::new(),
            remark: None,
        }
    }
}

/// Why a finding ranks no higher than some severity.
#[derive(Clone, Copy)]
pub(crate) struct SeverityCap {
    pub(crate) at_most: Severity,
    pub(crate) remark: &'static str,
}

impl SeverityCap {
    pub(crate) const CONDITIONAL: Self = Self {
        at_most: Severity::Medium,
        remark: "It depends on a value that is known only when it is deployed.",
    };
    pub(crate) const SWITCHED_OFF: Self = Self {
        at_most: Severity::Low,
        remark: "With the values in the repository, it is not created.",
    };

    pub(crate) fn of_role(role: Role) -> Option<Self> {
        let remark = match role {
            Role::Product | Role::Example => return None,
            Role::Test | Role::Fixture | Role::TestSupport => "The file serves tests.",
            Role::Documentation => "The file is documentation.",
            Role::Vendored => "The file is a copy of another project's code.",
        };
        Some(Self { at_most: Severity::Low, remark })
    }
}
