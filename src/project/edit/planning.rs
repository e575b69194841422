//! Finds the definition that each request is about, and the place for what is new.

use super::request::{EditRequest, Identity, Subject, field_changes};
use super::verifying::{Expectations, is_same_value};
use crate::base::error::{Error, Result};
use crate::base::source::{FileId, path};
use crate::base::text::{Map, Set, Text, quoted, units};
use crate::formats::edit::{Batch, Editor, FieldChange, Purpose, applied};
use crate::formats::{Definition, Estate, Format};
use crate::model::{Field, Topic};
use crate::project::Project;
use crate::project::groups::{Group, Member, groups, keep_named};
use crate::syntax::tree::Node;
use std::borrow::Cow;

/// Where what is new goes, if no file of its cluster can take it.
const PLAN_FILE: &str = "topics.plan.yaml";
const EMPTY_PLAN_FILE: &str = "topicwise: 1\n";
/// How many of the likeliest neighbours are looked at.
const MOST_NEIGHBOURS: usize = 200;

/// The project with the changes made. Attempts after the first put new topics into other files.
pub fn attempt(project: &Project, requests: &[&EditRequest], cluster: Option<&str>, number: usize) -> Result<Project> {
    let mut base = Cow::Borrowed(project);
    loop {
        match edited(&base, requests, cluster, number)? {
            Attempt::Made(edited) => return Ok(*edited),
            Attempt::Lacks(path) => base.to_mut().put_text(&path, EMPTY_PLAN_FILE.into())?,
        }
    }
}

enum Attempt {
    Made(Box<Project>),
    /// A plan file of this path must be made first.
    Lacks(String),
}

fn edited(project: &Project, requests: &[&EditRequest], cluster: Option<&str>, number: usize) -> Result<Attempt> {
    let (estate, settings) = (&*project.estate()?, project.settings()?);
    let mut groups = groups(estate, settings)?;
    keep_named(&mut groups, cluster);
    if let Some(name) = cluster
        && groups.is_empty()
        && settings.by_cluster.iter().all(|own| &*own.name != name)
    {
        return Err(Error::new(format!("the files describe no cluster {}", quoted(name))));
    }
    let has_file = |own: &str| project.files.iter().any(|(_, held)| held.source.project_path.eq_ignore_ascii_case(own));
    let editor = Editor::new(estate, settings, Purpose::Request, &has_file);
    let mut planner = Planner::new(project, estate, &editor, &groups, cluster, number);
    // What goes may make room for what comes.
    let (removals, others): (Vec<&EditRequest>, Vec<_>) = requests.iter().partition(|own| own.to.is_none());
    for request in removals.into_iter().chain(others) {
        if let Some(path) = planner.take(request)? {
            return Ok(Attempt::Lacks(path));
        }
    }
    let mut edited = project.clone();
    edited.make(planner.batch.finish()?)?;
    planner.expected.check(estate, &*edited.estate()?, settings, planner.cluster)?;
    Ok(Attempt::Made(Box::new(edited)))
}

struct Planner<'a> {
    project: &'a Project,
    estate: &'a Estate,
    editor: &'a Editor<'a>,
    groups: &'a [Group<'a>],
    cluster: Option<&'a str>,
    attempt: usize,
    defined: Map<Identity, Vec<&'a Member<'a>>>,
    /// What is there once the requests so far are carried out.
    present: Set<Identity>,
    batch: Batch<'a>,
    expected: Expectations,
}

impl<'a> Planner<'a> {
    fn new(
        project: &'a Project,
        estate: &'a Estate,
        editor: &'a Editor<'a>,
        groups: &'a [Group<'a>],
        cluster: Option<&'a str>,
        attempt: usize,
    ) -> Self {
        let mut defined: Map<Identity, Vec<&Member>> = Map::default();
        for (group, member) in groups.iter().flat_map(|group| group.members.iter().map(move |member| (group, member))) {
            let in_stream = member
                .definition
                .topic()
                .zip(group.context.settings.default_stream.as_ref())
                .filter(|(topic, _)| !topic.name.starts_with('/'));
            let full = in_stream
                .map(|(topic, stream)| Identity::new(Subject::Topic, &format!("{stream}:{}", topic.name), None));
            for identity in Identity::of(&member.definition.item).into_iter().chain(full) {
                let members = defined.entry(identity).or_default();
                if members.iter().all(|own| own.index != member.index) {
                    members.push(member);
                }
            }
        }
        let cluster = cluster.or(if let [only] = groups { only.name.as_deref() } else { None });
        let (present, batch) = (defined.keys().cloned().collect(), Batch::new(editor));
        Self {
            project,
            estate,
            editor,
            groups,
            cluster,
            attempt,
            defined,
            present,
            batch,
            expected: Expectations::default(),
        }
    }

    /// Answers with the path of a plan file, if it needs one that is not there.
    fn take(&mut self, request: &EditRequest) -> Result<Option<String>> {
        let Some(from) = &request.from else { return request.to.as_ref().map_or(Ok(None), |to| self.add(request, to)) };
        let identity = request.kind.identity(from)?;
        let Member { definition, index, .. } = *self.find(&identity, request.file.as_deref())?;
        if !self.expected.touched.insert(index) {
            return Err(Error::new(format!("{} is changed twice", quoted(&identity.name))).at(definition.span));
        }
        self.present.remove(&identity);
        match (definition.topic(), &request.to) {
            (Some(_), None) => self.batch.remove_topic(definition)?,
            (Some(topic), Some(to)) => self.change_topic(definition, topic, to)?,
            (None, to) => {
                self.batch.change_item(definition, to.as_ref())?;
                self.expected.items += usize::from(to.is_some());
            }
        }
        Ok(None)
    }

    fn is_in(&self, definition: &Definition, file: Option<&str>) -> bool {
        let source = self.estate.sources.get(definition.span.file);
        file.is_none_or(|file| source.is_some_and(|own| path::normalize(&own.path) == path::normalize(file)))
    }

    fn find(&self, identity: &Identity, file: Option<&str>) -> Result<&'a Member<'a>> {
        let mut found = self.defined.get(identity).into_iter().flatten().filter(|own| self.is_in(own.definition, file));
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(Error::new(format!("{} is not defined in these files", quoted(&identity.name)))),
            (_, Some(other)) => {
                let message =
                    format!("{} is defined more than once; say in which cluster or file", quoted(&identity.name));
                Err(Error::new(message).at(other.definition.span))
            }
        }
    }

    fn claim(&mut self, identity: Identity) -> Result<()> {
        let place =
            self.defined.get(&identity).and_then(|members| members.first()).map(|member| member.definition.span);
        let error = Error::new(format!("{} is defined already", quoted(&identity.name))).at(place.unwrap_or_default());
        if self.present.insert(identity) { Ok(()) } else { Err(error) }
    }

    fn change_topic(&mut self, definition: &'a Definition, topic: &Topic, to: &Node) -> Result<()> {
        let mut changes = in_units_of(definition.format, field_changes(to, topic)?);
        changes.retain(|(field, value)| {
            let old = if *field == Field::Other("vCluster") {
                topic.v_cluster.as_deref().map(Into::into)
            } else {
                definition.text_of(field)
            };
            let is_hidden = field.path().is_some_and(|own| topic.hides(&own));
            match (field, old, value) {
                (Field::ConfigValue(key), Some(old), Some(new)) => !is_same_value(key, &old, new),
                (Field::ConfigValue(key), None, None) => is_hidden || topic.null_keys.contains(key),
                (_, old, new) => is_hidden || old.as_deref() != new.as_deref(),
            }
        });
        let wanted = applied(topic, &changes);
        self.claim(Identity::new(Subject::Topic, &wanted.name, wanted.v_cluster.as_ref()))?;
        if !changes.is_empty() {
            self.batch.change_topic(definition, &changes)?;
        }
        self.expected.change(definition, wanted, &changes);
        Ok(())
    }

    fn add(&mut self, request: &EditRequest, to: &Node) -> Result<Option<String>> {
        if self.cluster.is_none()
            && self.groups.iter().any(|group| group.name != self.groups.first().and_then(|own| own.name.clone()))
        {
            return Err(Error::new("the files describe several clusters; say which"));
        }
        self.claim(request.kind.identity(to)?)?;
        let file = request.file.as_deref();
        if request.kind == Subject::Topic {
            let changes = field_changes(to, &Topic::default())?;
            let topic = applied(&Topic::default(), &changes);
            if let Some(neighbour) = self.neighbour(&topic, file)? {
                let topic = applied(&Topic::default(), &in_units_of(neighbour.format, changes));
                self.batch.add_topic(&topic, neighbour)?;
                self.expected.add(topic, Some(neighbour));
                return Ok(None);
            }
            self.expected.add(topic, None);
        } else {
            self.expected.items += 1;
        }
        let (file, cluster) = match self.plan_file(file) {
            Ok(found) => found,
            Err(path) => return Ok(Some(path)),
        };
        self.batch.add_item(file, request.kind.section(), &to.with("cluster", cluster.map(|name| Node::quoted(&name))));
        Ok(None)
    }

    fn definitions(&self) -> impl Iterator<Item = &'a Definition> + use<'a> {
        self.groups.iter().flat_map(|group| &group.members).map(|member| member.definition)
    }

    /// Of the topics that can be edited, the one whose name starts most like the new one's.
    fn neighbour(&self, topic: &Topic, file: Option<&str>) -> Result<Option<&'a Definition>> {
        let fits = |own: &&Definition| {
            self.is_in(own, file)
                && (topic.v_cluster.is_none() || matches!(own.format, Format::PlanFile | Format::Spreadsheet))
        };
        let likeness = |own: &'a Definition| {
            Some((
                own.named_topic()?.name.bytes().zip(topic.name.bytes()).take_while(|(one, other)| one == other).count(),
                own,
            ))
        };
        let mut ranked: Vec<(usize, &Definition)> = self.definitions().filter(fits).filter_map(likeness).collect();
        ranked.sort_by_key(|(likeness, _)| *likeness);
        let mut files = Set::default();
        let editable = ranked
            .into_iter()
            .rev()
            .take(MOST_NEIGHBOURS)
            .map(|(_, own)| own)
            .filter(|own| self.editor.can_change(own).is_ok());
        match editable.filter(|own| files.insert(own.span.file)).nth(self.attempt) {
            None if self.attempt > 0 => Err(Error::new("there is no other file for it")),
            found => Ok(found),
        }
    }

    /// With what its items call the cluster; or the path of one that is to be made.
    fn plan_file(&self, wanted: Option<&str>) -> std::result::Result<(FileId, Option<Text>), String> {
        let is_own = |own: &&Definition| {
            own.format == Format::PlanFile
                && own.rendering.is_none()
                && own.topic().is_some()
                && self.is_in(own, wanted)
        };
        if let Some(definition) = self.definitions().find(is_own) {
            return Ok((definition.span.file, definition.cluster.clone()));
        }
        let file_path = wanted.map_or_else(|| self.project.beside_settings(PLAN_FILE), path::normalize);
        let mut files = self.project.files.iter();
        let (file, _) = files.find(|(_, held)| path::normalize(&held.source.path) == file_path).ok_or(file_path)?;
        Ok((file, self.cluster.filter(|name| !name.is_empty()).map(Text::from)))
    }
}

/// Only a plan file takes `7d`.
fn in_units_of(format: Format, mut changes: Vec<FieldChange>) -> Vec<FieldChange> {
    for (field, value) in &mut changes {
        if let (Field::ConfigValue(key), Some(text)) = (field, &value)
            && format != Format::PlanFile
            && let Some(plain) = units::expand(key, text)
        {
            *value = Some(plain.into());
        }
    }
    changes
}
