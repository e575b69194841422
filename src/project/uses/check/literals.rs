//! Topic names that a program spells out in its calls, as a linter finds them.

use super::defined::{Defined, Known};
use super::names::{NEAR_MISS, UNDEFINED, is_turned_on};
use crate::base::error::Result;
use crate::base::text::{Text, name_matches, quoted};
use crate::cluster::Cluster;
use crate::formats::problems::SYNTAX;
use crate::model::finding::{Diagnostic, FindingClass, Severity};
use crate::model::settings::Settings;
use crate::project::groups::{Group, groups};
use crate::project::names::validate_name;
use crate::project::uses::full_name;
use crate::project::{Project, setup};
use crate::rules::naming::is_system_topic;

impl Project {
    /// The errors and warnings on each name in the source file at this project path.
    ///
    /// A name that is defined has none, since `check` judges its definition. Unless an entry of `clusters` holds the file,
    /// the program may talk to any cluster, so a name has findings only if it has some in every one.
    pub(crate) fn check_literals(&self, path: &str, names: &[Text], now: i64) -> Result<Vec<Vec<Diagnostic>>> {
        let (estate, settings) = (self.estate()?, self.settings()?);
        let entry = settings.by_cluster.iter().find(|entry| entry.holds(path));
        let mut groups = groups(&estate, settings)?;
        groups.retain(|group| entry.is_none_or(|entry| group.declared.as_ref() == Some(&entry.name)));
        let defined = Defined::of(&groups);
        let is_defined = |name| groups.iter().any(|group| defined.named(&full_name(group, name)).next().is_some());
        if names.iter().all(is_defined) {
            return Ok(vec![Vec::new(); names.len()]);
        }
        // A file that cannot be parsed may define the others.
        if let Some(fault) = estate.findings.iter().find(|own| own.rule.id == SYNTAX.id) {
            return Err(fault.to_error().located(&estate.sources));
        }

        let mut candidates: Vec<&Settings> = groups.iter().map(|group| &group.context.settings).collect();
        if candidates.is_empty() {
            candidates.push(entry.map_or(settings, |entry| &entry.settings));
        }
        let mut clusters = candidates.into_iter().map(|own| setup::cluster(own, now)).collect::<Result<Vec<_>>>()?;
        let findings = names.iter().map(|name| {
            if is_defined(name) {
                return Vec::new();
            }
            let meant = nearest(name, &groups, &defined);
            let mut verdicts = clusters.iter_mut().map(|cluster| judge(name, meant, cluster));
            let first = verdicts.next().unwrap_or_default();
            if verdicts.any(|own| own.is_empty()) { Vec::new() } else { first }
        });
        Ok(findings.collect())
    }
}

fn nearest<'a>(name: &Text, groups: &[Group], defined: &'a Defined) -> Option<&'a Text> {
    let name = full_name(groups.first()?, name);
    let closeness = |own: &&Known| (!own.name.eq_ignore_ascii_case(&name), own.name.clone());
    defined.resembling(&name).min_by_key(closeness).map(|own| &own.name)
}

/// A name that is not defined. `meant` is a defined one that it may be a slip for.
fn judge(name: &Text, meant: Option<&Text>, cluster: &mut Cluster) -> Vec<Diagnostic> {
    let is_reported = |own: &Diagnostic| own.severity != Severity::Note;
    let mut of_name = validate_name(cluster, name).diagnostics;
    of_name.retain(is_reported);
    let settings = &cluster.context().settings;
    // Somebody else chose the name, so only what no broker could hold counts.
    if is_system_topic(name) || settings.external_topics.iter().any(|glob| name_matches(glob, name)) {
        of_name.retain(|own| own.class == FindingClass::Broker);
        return of_name;
    }
    // What is to be rendered has not been, and may define it.
    let is_complete = settings.render.is_empty();
    let finding = match meant {
        Some(meant) => {
            let mut finding = NEAR_MISS.finding(format!("{} is not defined, and {} is", quoted(name), quoted(meant)));
            finding.suggestion = Some((**meant).into());
            Some(finding.help("if both are real, list this one in externalTopics"))
        }
        None if is_complete && is_turned_on(&UNDEFINED, settings) => Some(
            UNDEFINED
                .finding(format!("{} is not defined", quoted(name)))
                .help("define it, or list it in externalTopics"),
        ),
        None => None,
    };
    let findings = finding.into_iter().map(|own| own.about(name.clone())).collect();
    of_name.extend(Diagnostic::unplaced(cluster.graded(findings)).into_iter().filter(is_reported));
    of_name
}
