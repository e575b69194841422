//! What `kustomization.yaml` files do to the resources around them. Patches are recognised, never applied.

mod patched;

pub use patched::Patched;

use super::neighbours::Neighbours;
use super::nodes::{self, items_at};
use super::problems::PATCH;
use super::{Definition, Output, recognise};
use crate::base::source::path::joined;
use crate::base::source::{FileId, Span};
use crate::base::text::{Map, Set, Text};
use crate::model::finding::Finding;
use crate::syntax::tree::Node;

const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];
/// Where one that lists a resource or a patch usually lies.
pub const KUSTOMIZATIONS: [&str; 4] =
    ["kustomization.yaml", "kustomization.yml", "../kustomization.yaml", "../kustomization.yml"];
pub const TOPIC_KINDS: [&str; 2] = ["KafkaTopic", "Topic"];
const HELP: &str = "check the result: pass --render, or set render in topicwise.yaml";

#[derive(Default)]
pub struct Overlays {
    by_folder: Map<String, Node>,
    patch_files: Set<FileId>,
    /// By file, the kustomizations that list it, themselves or through its folder's.
    listed_by: Map<FileId, Vec<FileId>>,
    patches_clusters: bool,
}

pub fn patches(kustomization: &Node) -> impl Iterator<Item = &Node> {
    PATCH_LISTS.iter().flat_map(|list| items_at(kustomization, &[list]))
}

pub fn resources(kustomization: &Node) -> impl Iterator<Item = &str> {
    ["resources", "bases", "components"].iter().flat_map(|list| items_at(kustomization, &[list])).map(nodes::text)
}

/// `None` for a patch that is written in place.
fn patch_file(patch: &Node, neighbours: &Neighbours) -> Option<FileId> {
    neighbours.find(neighbours.folder(patch.span.file), nodes::text(patch.get("path").unwrap_or(patch)))
}

/// Whether a patch is for one of these kinds, by its target or by its own text.
pub fn aims_at(patch: &Node, text: &str, kinds: &[&str]) -> bool {
    let written = text.lines().filter_map(|line| line.trim().strip_prefix("kind:"));
    let mut aimed = written.map(|kind| kind.trim_matches([' ', '"', '\''])).chain(patch.text_at(&["target", "kind"]));
    aimed.any(|kind| kinds.contains(&kind))
}

pub fn inline_text(patch: &Node) -> &str {
    nodes::text(patch.get("patch").unwrap_or(patch))
}

fn listed_files<'a>(layers: &'a [&Node], neighbours: &'a Neighbours) -> impl Iterator<Item = FileId> + 'a {
    layers.iter().flat_map(|layer| {
        let folder = neighbours.folder(layer.span.file);
        resources(layer).filter_map(|resource| neighbours.find(folder, resource))
    })
}

impl Overlays {
    pub fn new(neighbours: &Neighbours) -> Self {
        let mut overlays = Self::default();
        for (file, _) in neighbours.files().iter().filter(|(_, source)| recognise::is_kustomization(&source.path)) {
            let Some(kustomization) = neighbours.documents(*file).first().cloned() else { continue };
            for patch in patches(&kustomization) {
                let own_file = patch_file(patch, neighbours);
                let text = own_file.map_or(inline_text(patch), |file| neighbours.text(file));
                overlays.patch_files.extend(own_file);
                overlays.patches_clusters |= aims_at(patch, text, &["Kafka", "KafkaNodePool"]);
            }
            overlays.by_folder.insert(neighbours.folder(*file).into(), kustomization);
        }
        for (folder, kustomization) in &overlays.by_folder {
            for resource in resources(kustomization) {
                let base = || Some(overlays.by_folder.get(&joined(folder, resource))?.span.file);
                if let Some(listed) = neighbours.find(folder, resource).or_else(base) {
                    overlays.listed_by.entry(listed).or_default().push(kustomization.span.file);
                }
            }
        }
        overlays
    }

    pub fn is_patch_file(&self, file: FileId) -> bool {
        self.patch_files.contains(&file)
    }

    pub fn is_patch(&self, resource: &Node) -> bool {
        self.is_patch_file(resource.span.file) || resource.get("$patch").is_some()
    }

    pub fn patches_clusters(&self) -> bool {
        self.patches_clusters
    }

    pub fn patch_note(resource: &Node) -> Finding {
        note(
            "this is a Kustomize patch, so it was not checked",
            resource.at(&["metadata", "name"]).unwrap_or(resource).span,
        )
    }

    /// Notes what a kustomization does to topics. Answers whether it does anything.
    pub fn report(&self, file: FileId, neighbours: &Neighbours, output: &mut Output) -> bool {
        let Some(kustomization) = self.by_folder.get(neighbours.folder(file)) else { return false };
        let before = output.findings.len();
        for patch in patches(kustomization) {
            // A patch file that names its kind has its own note.
            let is_noted = patch_file(patch, neighbours)
                .is_some_and(|own| !neighbours.is_supporting(own) && recognise::bears_marker(neighbours.text(own)));
            if !is_noted && aims_at(patch, inline_text(patch), &TOPIC_KINDS) {
                let span = patch.at(&["target", "kind"]).unwrap_or(patch).span;
                output.findings.push(note("this patch changes topics, and was not applied", span));
            }
        }
        let renames = ["namePrefix", "nameSuffix"].iter().find_map(|key| kustomization.entry(key));
        if let Some(rename) = renames
            && self.reaches_topics(kustomization, neighbours)
        {
            let message =
                format!("{} renames the topics that are named after their resource, and was not applied", rename.key);
            output.findings.push(note(&message, rename.key_span));
        }
        output.findings.len() > before
    }

    fn reaches_topics(&self, kustomization: &Node, neighbours: &Neighbours) -> bool {
        let layers = self.layers(kustomization, neighbours);
        listed_files(&layers, neighbours).any(|file| recognise::bears_marker(neighbours.text(file)))
    }

    /// The kustomization, and its bases and components at any depth.
    fn layers<'a>(&'a self, kustomization: &'a Node, neighbours: &Neighbours) -> Vec<&'a Node> {
        let (mut layers, mut queue) = (Vec::new(), vec![kustomization]);
        let mut seen = Set::from_iter([kustomization.span.file]);
        while let Some(next) = queue.pop() {
            let folder = neighbours.folder(next.span.file);
            let bases = resources(next).filter_map(|resource| self.by_folder.get(&joined(folder, resource)));
            queue.extend(bases.filter(|base| seen.insert(base.span.file)));
            layers.push(next);
        }
        layers
    }

    /// Gives a file's definitions the namespace that Kustomize would, so that overlays are not taken for one cluster.
    pub fn place(&self, file: FileId, neighbours: &Neighbours, definitions: &mut [Definition]) {
        if !self.listed_by.contains_key(&file) {
            return;
        }
        let mut namespace: Option<&Text> = None;
        let mut current = file;
        for _ in 0..crate::base::limits::NESTING {
            let Some(&[parent]) = self.listed_by.get(&current).map(Vec::as_slice) else { break };
            let kustomization = self.by_folder.get(neighbours.folder(parent));
            namespace = kustomization.and_then(|own| own.get("namespace")?.text()).or(namespace);
            current = parent;
        }
        // Overlays that nothing joins are built apart, each for its own environment.
        let top = neighbours.folder(current);
        let is_overlay = current != file && top.split('/').any(|part| part == "overlays");
        let namespace = if is_overlay { Some(top.into()) } else { namespace.cloned() };
        if namespace.is_some() {
            for definition in definitions.iter_mut().filter(|own| !own.format.is_command()) {
                definition.namespace.clone_from(&namespace);
            }
        }
    }
}

fn note(message: &str, span: Span) -> Finding {
    PATCH.finding(message.to_owned()).at(span).help(HELP)
}
