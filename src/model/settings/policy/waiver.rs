use super::{Policy, Several};
use crate::base::text::{Text, date::Date};
use crate::model::finding::{Finding, FindingClass};
use serde::Deserialize;
use std::rc::Rc;

/// Sets findings aside for a stated reason and time.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// Globs of topic names.
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    pub topic: Several,
    /// Rule ids. Unless given, every rule of the classes `policy` and `risk`.
    #[serde(default, alias = "rule")]
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    #[cfg_attr(test, schemars(skip_serializing))]
    pub rules: Several,
    /// Globs of cluster names.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(type = "string | string[]"))]
    #[cfg_attr(test, schemars(skip_serializing))]
    pub cluster: Option<Several>,
    pub reason: Rc<str>,
    /// Its last day, such as 2027-03-01, in UTC.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    #[cfg_attr(test, schemars(with = "String"))]
    pub until: Date,
}

/// What a target would refuse is set aside only by naming its rule.
pub fn covers(rules: &[Text], finding: &Finding) -> bool {
    match rules {
        [] => matches!(finding.rule.class, FindingClass::Policy | FindingClass::Risk),
        _ => {
            let mut own = finding.stopped_rule.into_iter().chain([finding.rule]);
            own.any(|rule| rules.iter().any(|glob| crate::base::text::glob_matches(glob, rule.id)))
        }
    }
}

impl Policy {
    /// The first waiver that sets the finding aside at this time.
    pub fn waiver_of(&self, finding: &Finding, cluster_names: &[Text], now: i64) -> Option<&Waiver> {
        self.waivers.iter().find(|waiver| !waiver.until.is_over(now) && waiver.covers(finding, cluster_names))
    }
}

impl Waiver {
    fn covers(&self, finding: &Finding, cluster_names: &[Text]) -> bool {
        covers(&self.rules.0, finding)
            && finding.topic.as_ref().is_some_and(|topic| self.topic.any_glob_matches(topic))
            && self.cluster.as_ref().is_none_or(|globs| cluster_names.iter().any(|name| globs.any_glob_matches(name)))
    }
}
