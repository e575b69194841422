use crate::base::source::{Sources, Span};
use crate::base::text::{Map, Text, counted};
use crate::cluster::ops::clients::{ClientRole, ReferenceFate};
use crate::formats::Estate;
use crate::model::finding::{Description, Diagnostic, Finding, FindingClass, Severity};
use crate::model::target::Target;
use crate::project::groups::{Group, TargetSource};
use crate::project::suppressions::SetAside;
use crate::rules::LIMIT;
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// No errors, and under `strict` nothing unchecked.
    pub ok: bool,
    pub summary: Summary,
    /// The target that was used; the first, if there were several.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub target: Target,
    /// Each cluster's target, and why.
    pub targets: Vec<TargetUsed>,
    /// Files that were found and have nothing to do with topics.
    pub passed_over: usize,
    #[serde(default, skip_serializing_if = "SetAside::is_none")]
    pub set_aside: SetAside,
    /// What becomes of each reference of each declared client.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clients: Vec<ClientReference>,
    /// What `--fix` did before this check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<Fixed>,
    /// By file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// What the settings say of their own rules.
    #[serde(skip)]
    pub(crate) house_rules: Vec<Description>,
}

#[derive(Debug, Clone, Copy, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Fixed {
    pub findings: usize,
    /// Whether unsafe fixes were made too.
    #[serde(rename = "unsafe")]
    pub is_unsafe: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Summary {
    pub files: usize,
    pub topics: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Findings of the class `unchecked`.
    pub unchecked: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TargetUsed {
    /// The cluster's name, or the addresses that its files give.
    #[serde(rename = "cluster", skip_serializing_if = "Option::is_none")]
    pub cluster_id: Option<Rc<str>>,
    /// What reports call the cluster.
    #[serde(rename = "clusterLabel", skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Rc<str>>,
    /// The name or the addresses that the files give, where `clusterLabel` differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_as: Option<Rc<str>>,
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub target: Target,
    pub chosen_by: TargetSource,
}

impl TargetUsed {
    pub(crate) fn of(group: &Group) -> Self {
        Self {
            cluster_id: group.id.clone(),
            cluster: group.name.clone(),
            declared_as: group.declared.clone().filter(|declared| Some(declared) != group.name.as_ref()),
            target: group.context.target,
            chosen_by: group.target_source,
        }
    }
}

/// From a cluster's label to what JSON calls it.
pub fn cluster_ids(targets: &[TargetUsed]) -> impl Fn(&Option<Text>) -> Option<Text> {
    let ids: Map<Text, Text> =
        targets.iter().filter_map(|used| used.cluster.clone().zip(used.cluster_id.clone())).collect();
    move |label| label.as_ref().map(|label| ids.get(label).unwrap_or(label).clone())
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ClientReference {
    pub client: Rc<str>,
    pub role: ClientRole,
    pub reference: Rc<str>,
    pub fate: ReferenceFate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Rc<str>>,
}

/// Graded findings that have not yet become a report.
#[derive(Debug, Default)]
pub struct Verdicts {
    pub findings: Vec<Finding>,
    pub house_rules: Vec<Description>,
    pub set_aside: SetAside,
    pub targets: Vec<TargetUsed>,
    pub clients: Vec<ClientReference>,
}

impl Verdicts {
    pub fn into_report(self, estate: &Estate, is_strict: bool) -> Report {
        let topics = estate.definitions.iter().filter(|definition| definition.named_topic().is_some()).count();
        let mut report = Report {
            ok: true,
            summary: Summary { files: estate.files, topics, ..Summary::default() },
            target: self.targets.first().map(|used| used.target).unwrap_or_default(),
            targets: self.targets,
            passed_over: estate.passed_over,
            set_aside: self.set_aside,
            clients: self.clients,
            fixed: None,
            diagnostics: diagnostics(self.findings, &estate.sources),
            house_rules: self.house_rules,
        };
        if cfg!(feature = "files") {
            report.identify_clusters();
        }
        report.recount(is_strict);
        report
    }
}

/// Sorts by path and position. A finding that several clusters raise on a shared definition appears once.
pub fn diagnostics(mut findings: Vec<Finding>, sources: &Sources) -> Vec<Diagnostic> {
    keep_one_for_all(&mut findings);
    let mut diagnostics: Vec<Diagnostic> =
        findings.into_iter().map(|finding| finding.into_diagnostic(sources)).collect();
    if cfg!(feature = "files") {
        sort(&mut diagnostics);
        diagnostics.dedup_by(|later, earlier| later.location.is_some() && is_same(later, earlier));
    }
    diagnostics
}

fn keep_one_for_all(findings: &mut Vec<Finding>) {
    let key = |finding: &Finding| Some((finding.one_for_all.clone()?, finding.severity));
    let mut counts: Map<(Text, Severity), usize> = Map::default();
    for key in findings.iter().filter_map(key) {
        *counts.entry(key).or_default() += 1;
    }
    findings.retain_mut(|finding| {
        let Some(key) = key(finding) else { return true };
        let count = counts.remove(&key);
        if let Some(count @ 2..) = count {
            finding.message = format!("{} (and {})", finding.message, counted(count - 1, "more time")).into();
        }
        count.is_some()
    });
}

pub fn sort(diagnostics: &mut [Diagnostic]) {
    fn key(diagnostic: &Diagnostic) -> Option<(&str, Span, Severity, &str)> {
        diagnostic.location.as_ref().map(|place| (&*place.file, place.span, diagnostic.severity, diagnostic.rule))
    }
    diagnostics.sort_by(|left, right| key(left).cmp(&key(right)));
}

pub fn is_same(one: &Diagnostic, other: &Diagnostic) -> bool {
    (one.rule, one.severity, &one.location, &one.topic, &one.message)
        == (other.rule, other.severity, &other.location, &other.topic, &other.message)
}

impl Report {
    pub(crate) fn identify_clusters(&mut self) {
        let id_of = cluster_ids(&self.targets);
        for diagnostic in &mut self.diagnostics {
            diagnostic.cluster_id = id_of(&diagnostic.cluster);
        }
    }

    /// Brings `ok` and the summary in line with the diagnostics.
    pub(crate) fn recount(&mut self, is_strict: bool) {
        let count = |is_counted: &dyn Fn(&Diagnostic) -> bool| {
            self.diagnostics.iter().filter(|diagnostic| is_counted(diagnostic)).count()
        };
        self.summary.errors = count(&|diagnostic| diagnostic.severity == Severity::Error);
        self.summary.warnings = count(&|diagnostic| diagnostic.severity == Severity::Warning);
        self.summary.unchecked = count(&|diagnostic| diagnostic.class == FindingClass::Unchecked);
        self.ok = self.summary.errors == 0 && !(is_strict && self.summary.unchecked > 0);
    }

    /// 0 for no errors, 1 for errors, 2 if a limit kept part of the input from being judged.
    pub fn exit_code(&self) -> u8 {
        if self.diagnostics.iter().any(|diagnostic| diagnostic.rule == LIMIT.id) { 2 } else { u8::from(!self.ok) }
    }
}
