//! Runs the readers over a set of files.

use super::cache::{Cache, Sight, Unit, Visibility};
use super::file_set::{FileSet, HeldFile, Standing};
use super::format::Surroundings;
use super::kustomize::{Overlays, Patched};
use super::neighbours::{Neighbours, Want};
use super::rendered::{self, Covered, Rendering, UnknownPart};
use super::uses::User;
use super::{
    Definition, Format, Item, Output, ReaderSettings, Remark, check_topic_count, problems, read_file, recognise,
    terraform, unread,
};
use crate::base::error::Result;
use crate::base::source::{FileId, Source, Sources, Span, path};
use crate::base::text::{Map, Set};
use crate::model::Topic;
use crate::model::finding::Finding;
use crate::syntax::parts::Parts;
use std::cell::RefCell;
use std::rc::Rc;

/// Everything that a set of files defines.
#[derive(Debug, Clone, Default)]
pub struct Estate {
    pub sources: Sources,
    /// Terraform's first, then in the order of the files and of their text.
    pub definitions: Vec<Definition>,
    pub findings: Vec<Finding>,
    pub remarks: Vec<Remark>,
    pub users: Vec<User>,
    /// Files that were read.
    pub files: usize,
    /// Files that were found and have nothing to do with topics.
    pub passed_over: usize,
    pub wants: Vec<Want>,
    /// The files that a reader made something of.
    pub understood: Set<FileId>,
    pub renderings: Vec<Rc<Rendering>>,
    pub unknown_parts: Vec<UnknownPart>,
    pub patched: Patched,
    /// The files that have been parsed for editing. `None` in a project that is read once, to save the memory.
    pub editable: Option<RefCell<Map<FileId, Rc<Parts>>>>,
}

impl Estate {
    /// `own_files` are the settings and the files that they name.
    pub fn read(
        files: &FileSet,
        is_excluded: &dyn Fn(&str) -> bool,
        own_files: &Set<FileId>,
        settings: &ReaderSettings,
        cache: &RefCell<Cache>,
    ) -> Result<Self> {
        let is_passed_over = |held: &HeldFile| {
            let is_described = || held.standing == Standing::PassedOver && settings.describes(&held.source);
            let is_candidate = held.standing == Standing::Candidate || is_described();
            held.source.discovered && (!is_candidate || is_excluded(&held.source.project_path))
        };
        let renderings: Vec<Rc<Rendering>> =
            files.iter().filter_map(|(_, held)| Rendering::of(&held.source)).map(Rc::new).collect();
        let covered = Covered::by(renderings.iter().map(|own| &**own));
        let (mut sights, mut passed_over) = (Vec::new(), files.unopened);
        for (file, held) in files.iter().filter(|(file, _)| !own_files.contains(file)) {
            let visibility = if covered.holds(&held.source.project_path) {
                Visibility::OnRequest
            } else if is_passed_over(held) {
                passed_over += 1;
                Visibility::OnRequest
            } else if held.standing == Standing::Supporting {
                Visibility::Supporting
            } else {
                Visibility::Read
            };
            if held.has_text() || (held.standing == Standing::Binary && visibility == Visibility::Read) {
                sights.resize(file as usize, None);
                sights.push(Some(Sight { source: held.source.clone(), visibility }));
            }
        }
        let neighbours = Neighbours::new(&sights, settings, cache);
        let mut output = Output::default();
        let mut unknown_parts = Vec::new();
        let Tally { read, with_uses_only, unrelated, patched } =
            read_all(files, &neighbours, &mut output, &mut unknown_parts)?;
        let (consulted, wants) = neighbours.finish();
        let sources = files.sources(|file, held| {
            let is_listed = match held.standing {
                Standing::Candidate | Standing::Supporting => true,
                Standing::Binary => !held.source.discovered,
                Standing::PassedOver => settings.describes(&held.source),
                Standing::Dropped => false,
            };
            !own_files.contains(&file) && (is_listed || consulted.contains(&file))
        });
        let Output { definitions, findings, remarks, users, .. } = output;
        let of_renderings = definitions.iter().filter(|own| own.rendering.is_some());
        let origins: Set<FileId> = of_renderings.map(|own| own.span.file).collect();
        let is_data = |file: &&FileId| files.get(**file).is_some_and(|held| held.standing != Standing::Candidate);
        let rendered = files.iter().filter(|(_, held)| covered.holds(&held.source.project_path)).map(|(file, _)| file);
        let understood = read.iter().chain(consulted.iter().filter(is_data)).copied().chain(rendered).collect();
        Ok(Self {
            sources,
            definitions,
            findings,
            remarks,
            users,
            files: read.len() - renderings.len().min(read.len()) + origins.len() + with_uses_only,
            passed_over: passed_over + unrelated,
            wants,
            understood,
            renderings,
            unknown_parts,
            patched,
            editable: cache.borrow().keeps_readings.then(RefCell::default),
        })
    }

    /// The topics that a program passes.
    pub fn of_topics(topics: Vec<Topic>) -> Result<Self> {
        check_topic_count(topics.len())?;
        let define = |topic: Topic| Definition {
            cluster: topic.cluster.clone(),
            ..Definition::new(Item::Topic(topic), Format::Object, Span::NOWHERE)
        };
        Ok(Self { definitions: topics.into_iter().map(define).collect(), ..Self::default() })
    }

    /// The topics whose names are known, each with the cluster that its file declares.
    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        let definitions = self.definitions.iter();
        definitions.filter_map(|definition| {
            Some(Topic { cluster: definition.cluster.clone(), ..definition.named_topic()?.clone() })
        })
    }
}

#[derive(Default)]
struct Tally {
    read: Vec<FileId>,
    /// These define nothing, so a plan does not take them for understood.
    with_uses_only: usize,
    /// Discovered files that turned out to have nothing to do with topics.
    unrelated: usize,
    patched: Patched,
}

fn read_all(
    files: &FileSet,
    neighbours: &Neighbours,
    output: &mut Output,
    unknown_parts: &mut Vec<UnknownPart>,
) -> Result<Tally> {
    let read_by_terraform = terraform::read(neighbours, output);
    output.check_limits()?;
    let overlays = Overlays::new(neighbours);
    let with_acls: Set<FileId> = output.users.iter().map(|user| user.span.file).collect();
    let mut tally = Tally { patched: Patched::of(&overlays, neighbours), ..Tally::default() };
    for &(file, source) in neighbours.files().iter().filter(|(file, _)| !neighbours.is_supporting(*file)) {
        let (start, users) = (Span::new(file, 0..0), output.users.len());
        if files.get(file).is_some_and(|held| held.standing == Standing::Binary) {
            let is_workbook = matches!(&*path::extension(&source.path), "xlsx" | "xls" | "ods" | "numbers");
            let finding = problems::SYNTAX.finding("this is a binary file, not text").at(start);
            output.findings.push(if is_workbook { finding.help("save the sheet as CSV") } else { finding });
        } else if read_by_terraform.contains(&file) {
            output.findings.extend(unread::findings(file, &source.text, recognise::Syntax::Terraform, Vec::new()));
        } else if let Some(rendering) = Rendering::of(source) {
            unknown_parts.extend(rendered::read(rendering, file, source, neighbours, &overlays, output));
        } else if !read_one(file, source, neighbours, &overlays, output) {
            output.check_limits()?;
            if output.users.iter().skip(users).any(|user| !user.is_unreadable) || with_acls.contains(&file) {
                tally.with_uses_only += 1;
                continue;
            }
            if source.discovered {
                tally.unrelated += 1;
                continue;
            }
            let message = "this file defines no topics in a format that topicwise reads";
            output.findings.push(problems::UNRECOGNISED.finding(message).at(start));
        }
        tally.read.push(file);
        output.check_limits()?;
    }
    Ok(tally)
}

/// Answers whether the file has anything to do with topics.
fn read_one(file: FileId, source: &Source, neighbours: &Neighbours, overlays: &Overlays, output: &mut Output) -> bool {
    if recognise::is_kustomization(&source.path) {
        return overlays.report(file, neighbours, output);
    }
    let first = output.definitions.len();
    let unit =
        Unit::File { file, is_patch: overlays.is_patch_file(file), are_clusters_patched: overlays.patches_clusters() };
    let used = neighbours.read_unit(unit, output, |output| {
        let mut is_read = false;
        for filling in neighbours.settings.fillings(&[&source.project_path]) {
            let mut own = Output::default();
            is_read |= read_file(file, &Surroundings::new(source, neighbours, overlays, filling.vars), &mut own);
            filling.claim(&mut own);
            output.append(own);
            if output.is_past_limits() {
                break;
            }
        }
        if is_read { vec![file] } else { Vec::new() }
    });
    overlays.place(file, neighbours, output.definitions.get_mut(first..).unwrap_or_default());
    !used.is_empty()
}
