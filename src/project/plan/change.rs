//! The steps of a plan, as users get them.

use crate::base::source::Location;
use crate::model::finding::Severity;
use crate::project::uses::Use;
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    /// Only deleting the topic and creating another gets there.
    Replace,
    Delete,
}

impl Action {
    pub const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Replace, Self::Delete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// Its name before the change, if it had one.
    pub topic: Rc<str>,
    pub action: Action,
    /// It loses records, or could.
    pub destructive: bool,
    /// It is destructive, and let through.
    pub allowed: bool,
    /// The cluster's name, or the addresses that its files give.
    #[serde(rename = "cluster", skip_serializing_if = "Option::is_none")]
    pub cluster_id: Option<Rc<str>>,
    /// What reports call the cluster.
    #[serde(rename = "clusterLabel", skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v_cluster: Option<Rc<str>>,
    /// The topic that takes its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<Rc<str>>,
    /// Of a deletion, in the earlier version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub differences: Vec<Difference>,
    /// What is lost, and what the deploy tool would do.
    pub effects: Vec<String>,
    /// Of a topic that is deleted, renamed, repartitioned or cut: those of the later version, then those that it drops.
    pub used_by: Vec<Use>,
    /// What `--allow` takes for it: with its cluster, where another has a topic of this name.
    #[serde(skip)]
    pub(crate) allowance: String,
    #[serde(skip)]
    pub(crate) is_located_earlier: bool,
    /// For each effect that is a finding, its grade and rule.
    #[serde(skip)]
    pub(crate) grades: Vec<Option<(Severity, &'static str)>>,
}

impl Change {
    pub fn is_blocked(&self) -> bool {
        self.destructive && !self.allowed
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Difference {
    /// As `Diagnostic.field` spells it.
    pub field: String,
    /// As written; absent if it was not set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Rc<str>>,
    /// Such as `retention.ms: 604800000 (7 d) -> 60480000 (16 h 48 min)`.
    pub text: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct OtherChange {
    /// `stream`, `concentration rule`, `virtual cluster` or `ACL`.
    pub kind: &'static str,
    pub name: String,
    pub action: Action,
}
