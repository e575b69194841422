//! What `helm` or `kustomize` printed. It is held as a file whose first line says what it was made from, so that it
//! travels like any other.

mod leaves;
mod origins;
mod unknown;

pub use unknown::UnknownPart;

use super::format::Surroundings;
use super::kustomize::Overlays;
use super::neighbours::Neighbours;
use super::problems::PATCH;
use super::{Output, read_file, recognise, template};
use crate::base::source::{FileId, Source, Span, path};
use crate::base::text::{Set, Text};
use crate::model::settings::Vars;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// No walk opens a file whose name ends so.
pub const ENDING: &str = ".rendered";
const MARK: &str = "# topicwise rendering 1: ";

/// Its paths are project paths.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rendering {
    /// Of the file that holds it.
    pub path: Text,
    /// What reports call it, and its cluster unless the settings name that.
    pub label: Text,
    /// The `clusters` entry that asks for it.
    pub cluster: Option<Text>,
    /// Of the resources that name none.
    pub namespace: Option<Text>,
    /// The chart's `Chart.yaml`, or the kustomization.
    pub manifest: Text,
    /// The files that give its values. A later one wins.
    pub inputs: Vec<Text>,
    /// The files and folders that it stands for, which are not read by themselves.
    pub covers: Vec<Text>,
    /// A file that changes it further, and the key that does.
    pub unapplied: Option<(Text, Text)>,
    /// The cluster that Argo CD or Flux sends a chart to, as they name it.
    pub destination: Option<Text>,
    /// What Flux puts in place of `${NAME}` afterwards, as a YAML map.
    pub substitutes: Option<Text>,
    /// The tool's message, if it printed nothing.
    pub failure: Option<Text>,
}

impl Rendering {
    pub fn of(source: &Source) -> Option<Self> {
        let header = source.path.ends_with(ENDING).then(|| source.text.lines().next())??;
        serde_json::from_str(header.strip_prefix(MARK)?).ok()
    }

    /// Keeps only the documents that may bear on topics, since the others hold secrets and other tools' templates.
    pub fn with_output(&self, printed: &str) -> String {
        let printed = format!("\n{}", printed.replace("\r\n", "\n"));
        let documents = printed.split("\n---\n").filter(|document| {
            let is_of = |kind: &str| document.lines().any(|line| line.strip_prefix("kind: ") == Some(kind));
            recognise::is_candidate("rendered.yaml", document) && !is_of("Secret") && !is_of("CustomResourceDefinition")
        });
        let header = MARK.to_owned() + &serde_json::to_string(self).unwrap_or_default();
        [&*header].into_iter().chain(documents).collect::<Vec<_>>().join("\n---\n") + "\n"
    }

    fn vars(&self) -> Vars {
        let Some(map) = &self.substitutes else { return Vars::default() };
        let documents = template::parse(0, &format!("vars: {map}")).0.documents;
        documents.first().and_then(|own| Vars::of(own).ok()).unwrap_or_default()
    }

    /// Whether the chart or the kustomization with this file is a part of it.
    pub fn takes_in(&self, manifest: &str) -> bool {
        let is_part = |own: &Text| path::ancestors(manifest).any(|above| above == &**own);
        self.inputs.iter().chain(&self.covers).any(is_part) || *self.manifest == *manifest
    }

    pub fn is_chart(&self) -> bool {
        path::file_name(&self.manifest) == "Chart.yaml"
    }
}

/// The files and folders that some rendering stands for.
pub struct Covered(Set<Text>);

impl Covered {
    pub fn by<'a>(renderings: impl IntoIterator<Item = &'a Rendering>) -> Self {
        Self(renderings.into_iter().flat_map(|own| own.covers.iter().cloned()).collect())
    }

    pub fn holds(&self, project_path: &str) -> bool {
        !self.0.is_empty()
            && !project_path.ends_with(ENDING)
            && path::ancestors(project_path).any(|own| self.0.contains(own))
    }
}

/// Adds what a rendering defines to `output`, with each place moved to where its value can be changed.
pub fn read(
    rendering: Rendering,
    file: FileId,
    source: &Source,
    neighbours: &Neighbours,
    overlays: &Overlays,
    output: &mut Output,
) -> Vec<UnknownPart> {
    let (rendering, mut read) = (Rc::new(rendering), Output::default());
    for filling in neighbours.settings.fillings_of(&rendering) {
        let (vars, mut own) = (&rendering.vars().over(filling.vars), Output::default());
        read_file(file, &Surroundings::new(source, neighbours, overlays, vars), &mut own);
        filling.claim(&mut own);
        read.append(own);
    }
    let texts: Vec<_> = read.findings.iter().map(|finding| unknown::text_behind(finding, file, &source.text)).collect();
    origins::trace(&rendering, file, &mut read, neighbours);
    let parts = read.findings.iter().zip(texts).filter_map(|(finding, text)| {
        Some(UnknownPart {
            rendering: rendering.label.clone(),
            topic: finding.topic.clone(),
            text: text?,
            span: finding.span?,
        })
    });
    let parts = parts.collect();
    for definition in &mut read.definitions {
        definition.rendering = Some(rendering.clone());
        if definition.address.is_some() && definition.declared_namespace.is_none() {
            definition.declared_namespace.clone_from(&rendering.namespace);
            definition.namespace.clone_from(&rendering.namespace);
        }
    }
    for user in &mut read.users {
        user.rendering = Some(rendering.clone());
        user.namespace = user.namespace.take().or(rendering.namespace.clone());
    }
    if let Some((pointer, key)) = &rendering.unapplied {
        let own = neighbours.follow(file, &path::relative(neighbours.folder(file), pointer)).unwrap_or(file);
        let start = neighbours.text(own).find(&format!("{key}:")).unwrap_or_default();
        let message = format!("{key} changes what is deployed from {}, and was not applied", rendering.label);
        read.findings.push(PATCH.finding(message).at(Span::new(own, start..start + key.len())));
    }
    output.append(read);
    parts
}
