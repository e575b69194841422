//! The topic resources that patches name, and that an edit therefore must not rename or remove.

use super::{Overlays, TOPIC_KINDS, aims_at, inline_text, listed_files, patch_file, patches};
use crate::base::source::path::joined;
use crate::base::source::{FileId, Span};
use crate::base::text::{Map, Set, Text};
use crate::formats::neighbours::Neighbours;
use crate::formats::nodes::{self, items_at};
use crate::syntax::tree::{Node, yaml};

#[derive(Debug, Clone, Default)]
pub struct Patched(Vec<Overlay>);

#[derive(Debug, Clone)]
struct Overlay {
    /// The kustomizations that it is built from, itself included.
    layers: Vec<FileId>,
    /// What those list.
    files: Set<FileId>,
    /// With the place where a patch gives each.
    names: Map<Text, Span>,
}

impl Patched {
    pub fn of(overlays: &Overlays, neighbours: &Neighbours) -> Self {
        let overlay = |kustomization: &Node| {
            // A component's patches are for the resources of whatever takes it in.
            let folder = neighbours.folder(kustomization.span.file);
            let components = items_at(kustomization, &["components"]).iter();
            let components = components.filter_map(|own| overlays.by_folder.get(&joined(folder, nodes::text(own))));
            let all = components.chain([kustomization]).flat_map(patches);
            let names: Map<Text, Span> = all.flat_map(|patch| names_in(patch, neighbours)).collect();
            if names.is_empty() {
                return None;
            }
            let layers = overlays.layers(kustomization, neighbours);
            let files = listed_files(&layers, neighbours).collect();
            Some(Overlay { layers: layers.iter().map(|own| own.span.file).collect(), files, names })
        };
        Self(overlays.by_folder.values().filter_map(overlay).collect())
    }

    pub fn patch_of(&self, file: FileId, resource_name: &str) -> Option<Span> {
        let overlays = self.0.iter().filter(|own| own.files.contains(&file));
        overlays.filter_map(|own| own.names.get(resource_name)).min().copied()
    }

    /// The kustomizations and patches without which `patch_of` could miss one for these files.
    pub fn files_bearing_on(&self, files: &Set<FileId>) -> Vec<FileId> {
        let overlays = self.0.iter().filter(|own| !own.files.is_disjoint(files));
        overlays.flat_map(|own| own.layers.iter().copied().chain(own.names.values().map(|span| span.file))).collect()
    }
}

/// The names of the topic resources that a patch is for, each with its place.
fn names_in(patch: &Node, neighbours: &Neighbours) -> Vec<(Text, Span)> {
    let named = |name: &Node| Some((name.text()?.clone(), name.span));
    let is_of_topic = |kind: &str| TOPIC_KINDS.contains(&kind);
    if let Some(target) = patch.get("target") {
        let may_be_topic = target.text_at(&["kind"]).is_none_or(is_of_topic);
        return if may_be_topic { Vec::from_iter(target.get("name").and_then(named)) } else { Vec::new() };
    }
    let of_resource = |resource: &Node| {
        let name = resource.at(&["metadata", "name"]).and_then(named);
        if resource.text_at(&["kind"]).is_some_and(is_of_topic) { name } else { None }
    };
    let own_file = patch_file(patch, neighbours);
    match own_file {
        _ if !aims_at(patch, own_file.map_or(inline_text(patch), |file| neighbours.text(file)), &TOPIC_KINDS) => {
            Vec::new()
        }
        Some(file) => neighbours.documents(file).iter().filter_map(of_resource).collect(),
        None => {
            let documents = yaml::parse(patch.span.file, inline_text(patch)).documents;
            documents.iter().filter_map(of_resource).map(|(name, _)| (name, patch.span)).collect()
        }
    }
}
