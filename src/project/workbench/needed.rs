//! Which of a repository's files bear on its topics.

use super::sifting::Sifter;
use crate::base::error::Result;
use crate::base::source::{FileId, path};
use crate::base::text::{Set, Text};
use crate::formats::{FileRole, HeldFile, recognise};
use crate::project::Project;

impl Project {
    /// The paths of the files without which it would define or report something else, and of those that an edit keeps
    /// in step with them.
    pub(crate) fn needed_files(&self, now: i64) -> Result<Vec<Text>> {
        let estate = self.estate()?;
        let mut read: Set<FileId> = estate.definitions.iter().map(|definition| definition.span.file).collect();
        let is_kustomization =
            |file: &FileId| self.files.get(*file).is_some_and(|held| recognise::is_kustomization(&held.source.path));
        read.extend(estate.understood.iter().filter(|file| !is_kustomization(file)));
        read.extend(estate.users.iter().map(|user| user.span.file));
        let paths: Vec<&str> =
            read.iter().filter_map(|file| Some(&*self.files.get(*file)?.source.project_path)).collect();
        let folders: Set<&str> = paths.iter().flat_map(|own| path::ancestors(path::folder(own))).collect();
        // A new topic's file is added to the kustomization that lists its neighbour.
        let may_list_one = |held: &HeldFile| {
            let (folder, text) = (path::folder(&held.source.project_path), &held.source.text);
            let lists = |line: &str| {
                let listed =
                    path::joined(folder, line.trim_start_matches([' ', '-']).trim_end().trim_matches(['"', '\'']));
                paths.contains(&&*listed)
            };
            folders.contains(folder) || text.lines().filter(|line| line.contains("../")).any(lists)
        };
        let patching = Set::from_iter(estate.patched.files_bearing_on(&read));
        let own_files = &self.configuration()?.own_files;
        let is_needed = |(file, held): &(FileId, &HeldFile)| {
            read.contains(file)
                || patching.contains(file)
                || own_files.contains(file)
                || held.role() == FileRole::Named
                || (is_kustomization(file) && may_list_one(held))
        };
        let others: Vec<Text> =
            self.files.iter().filter(|own| !is_needed(own)).map(|(_, held)| held.source.path.clone()).collect();
        let mut sifter = Sifter::new(self, now)?;
        sifter.sift(&others, |project, _, batch| {
            for path in batch {
                project.remove_file(path);
            }
            Ok(())
        });
        Ok(sifter.project.files.iter().map(|(_, held)| held.source.path.clone()).collect())
    }
}
