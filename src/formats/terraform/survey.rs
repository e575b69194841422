//! Which Terraform folders there are, which of them are worth parsing, and which other files they need.

use super::folder::{self, Folder};
use super::module::relative_source;
use super::{manifest, resources, variables};
use crate::base::limits;
use crate::base::source::FileId;
use crate::base::source::path::{self, joined};
use crate::base::text::{Map, Set, holds};
use crate::formats::Output;
use crate::formats::cache::{TerraformLayout, Unit};
use crate::formats::neighbours::Neighbours;
use crate::formats::recognise::{self, Syntax};
use crate::syntax::hcl::Body;

const FOLDER_FILES: [&str; 6] = ["*.tf", "*.tofu", "*.tf.json", "*.tofu.json", "*.tfvars", "*.tfvars.json"];

/// The files of one folder, each list in the order of their ids.
#[derive(Default)]
pub struct Listed {
    pub code: Vec<FileId>,
    pub variable_files: Vec<FileId>,
}

/// The folders in the order of the files. A `.tfvars` file belongs to the nearest folder at or above it that has code.
pub fn list<'a>(neighbours: &Neighbours<'a>) -> (Vec<&'a str>, Map<&'a str, Listed>) {
    let (mut order, mut listed) = (Vec::new(), Map::<&str, Listed>::default());
    let files = || neighbours.files().iter().copied();
    for (file, source) in files().filter(|(_, source)| !variables::is_variable_file(&source.path)) {
        if recognise::syntax(&source.path, &source.text) == Syntax::Terraform && is_loaded(file, neighbours) {
            let folder = neighbours.folder(file);
            if !listed.contains_key(folder) {
                order.push(folder);
            }
            listed.entry(folder).or_default().code.push(file);
        }
    }
    let is_sample = |file_path: &str| {
        let name = path::file_name(file_path);
        !name.contains(".auto.tfvars") && ["example", "sample"].iter().any(|word| name.contains(word))
    };
    let variable_files = files().filter(|(_, source)| variables::is_variable_file(&source.path));
    for (file, _) in variable_files.filter(|(file, source)| is_loaded(*file, neighbours) && !is_sample(&source.path)) {
        let mut above =
            std::iter::successors(Some(neighbours.folder(file)), |own| (!own.is_empty()).then(|| path::folder(own)));
        if let Some(owner) = above.find(|folder| listed.contains_key(folder)).and_then(|folder| listed.get_mut(folder))
        {
            owner.variable_files.push(file);
        }
    }
    (order, listed)
}

/// Terraform skips a file whose name starts with a dot, and OpenTofu takes `x.tofu` in place of `x.tf`.
fn is_loaded(file: FileId, neighbours: &Neighbours) -> bool {
    let name = path::file_name(neighbours.path(file));
    let twin = [(".tf", ".tofu"), (".tf.json", ".tofu.json")]
        .iter()
        .find_map(|(own, other)| Some(name.strip_suffix(own)?.to_owned() + other));
    (variables::is_variable_file(name) || !name.starts_with('.'))
        && twin.is_none_or(|twin| neighbours.find(neighbours.folder(file), &twin).is_none())
}

fn is_topic_kind(kind: &str) -> bool {
    resources::attributes(kind).is_some() || resources::is_topic_like(kind)
}

/// Configuration in the JSON syntax has each kind of resource as a key.
pub fn defines_topics_in_json(text: &str) -> bool {
    let keys = || text.split("\":").filter_map(|before| before.rsplit('"').next());
    text.trim_start().starts_with('{') && holds(text, "\"resource\":") && keys().any(is_topic_kind)
}

pub fn defines_topics(text: &str) -> bool {
    let mut kinds = text.lines().filter_map(|line| {
        line.trim_start().strip_prefix("resource")?.split([' ', '\t', '"']).find(|word| !word.is_empty())
    });
    kinds.any(is_topic_kind) || defines_topics_in_json(text)
}

pub fn bears_marker(text: &str) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
    defines_topics(text)
        || (text.contains("removed") && has_any(&["_topic", "destroy"]))
        || has_any(&["KafkaTopic", "conduktor_generic"])
        || (text.contains("yandex_mdb_kafka_cluster") && has_any(&["topic {", "\"topic\""]))
        || (text.contains(manifest::KIND) && has_any(&manifest::TOPIC_KINDS))
        || (text.contains("module")
            && text.contains("topic")
            && has_any(&["kafka", "partition", "confluent", "redpanda", "msk"]))
}

/// Those with topics or a named file, and those that call them. The rest of a large repository is never parsed.
pub fn relevant_folders<'a>(listed: &Map<&'a str, Listed>, neighbours: &Neighbours<'a>) -> Set<&'a str> {
    with_callers(listed, neighbours, |file, text| bears_marker(text) || neighbours.is_named(file))
}

/// The folders that have a wanted file, and those that call them.
pub fn with_callers<'a>(
    listed: &Map<&'a str, Listed>,
    neighbours: &Neighbours<'a>,
    is_wanted: impl Fn(FileId, &str) -> bool,
) -> Set<&'a str> {
    let mut callers: Map<String, Vec<&str>> = Map::default();
    let mut queue = Vec::new();
    for &(file, source) in neighbours.files() {
        let folder = neighbours.folder(file);
        if listed.get(folder).is_none_or(|own| own.code.binary_search(&file).is_err()) {
            continue;
        }
        if is_wanted(file, &source.text) {
            queue.push(folder);
        }
        for relative in relative_paths(&source.text) {
            callers.entry(joined(folder, relative)).or_default().push(folder);
        }
    }
    let mut relevant = Set::default();
    while let Some(folder) = queue.pop() {
        if relevant.insert(folder) {
            queue.extend(callers.get(folder).into_iter().flatten());
        }
    }
    relevant
}

/// The strings that could be a local module's source.
fn relative_paths(text: &str) -> impl Iterator<Item = &str> {
    let quotes = memchr::memmem::find_iter(text.as_bytes(), "\".");
    let strings = quotes.filter_map(|quote| text.get(quote + 1..)?.split('"').next());
    strings.filter(|string| string.starts_with("./") || string.starts_with("../"))
}

fn bodies<'a>(parsed: &'a [Folder]) -> Map<FileId, Option<&'a Body>> {
    let sound = parsed.iter().flat_map(|folder| &folder.bodies).map(|(file, body)| (*file, Some(&**body)));
    sound.chain(parsed.iter().flat_map(|folder| &folder.faults).map(|(file, _)| (*file, None))).collect()
}

pub fn layout(order: &[&str], listed: &Map<&str, Listed>, parsed: &[Folder]) -> TerraformLayout {
    let bodies = bodies(parsed);
    let files = order.iter().filter_map(|folder| listed.get(folder)).flat_map(|own| &own.code);
    files.map(|file| (*file, bodies.get(file).map(Option::is_some))).collect()
}

/// Asks for the rest of a named file's folder, and for every local module: only its files tell whether it has topics.
pub fn want_files(order: &[&str], listed: &Map<&str, Listed>, parsed: &[Folder], neighbours: &Neighbours) {
    for (file, _) in neighbours.files().iter().filter(|(_, source)| variables::is_variable_file(&source.path)) {
        neighbours.want_around(*file, &FOLDER_FILES);
    }
    let bodies = bodies(parsed);
    for &file in order.iter().filter_map(|folder| listed.get(folder)).flat_map(|own| &own.code) {
        neighbours.want_around(file, &FOLDER_FILES);
        match bodies.get(&file) {
            Some(Some(body)) => want_modules(file, body, neighbours),
            Some(None) => {}
            None => {
                neighbours.read_unit(Unit::ModuleCalls(file), &mut Output::default(), |_| {
                    let text = neighbours.text(file);
                    if relative_paths(text).next().is_some()
                        && let Ok(body) = folder::parse(file, text, &mut { limits::TERRAFORM_VALUES })
                    {
                        want_modules(file, &body, neighbours);
                    }
                    Vec::new()
                });
            }
        }
    }
}

fn want_modules(file: FileId, body: &Body, neighbours: &Neighbours) {
    for source in body.blocks().filter(|block| &*block.kind.text == "module").filter_map(relative_source) {
        want_module(file, source, neighbours);
    }
}

pub fn want_module(asker: FileId, source: &str, neighbours: &Neighbours) {
    for pattern in FOLDER_FILES.iter().filter(|pattern| !pattern.contains("tfvars")) {
        neighbours.want(asker, format!("{source}/{pattern}"));
    }
}
