//! A new topic, beside a neighbour and in its likeness.

use super::batch::{Batch, NewFile};
use super::draft::Addition;
use super::fresh::{Demand, Fresh, Manner, Patch, Patches};
use super::home::Home;
use super::layout::{Path, SPEC};
use super::render::Spot;
use super::written::Dialect;
use super::{FieldChange, fields_of};
use crate::base::error::Result;
use crate::base::source::path;
use crate::base::text::Text;
use crate::formats::export::terraform::label;
use crate::formats::{Definition, Format, kubernetes, recognise};
use crate::model::{Field, Topic};
use crate::syntax::parts::{Kind, Style};

/// What a Terraform block says of its own topic alone.
const PERSONAL: [&str; 4] = ["description", "tag", "topic_description", "owner_user_group_id"];

impl<'a> Batch<'a> {
    pub fn add_topic(&mut self, topic: &Topic, neighbour: &'a Definition) -> Result<()> {
        let mut changes = fields_of(topic);
        if let Some(sheet) = self.sheet(neighbour)? {
            return sheet.add(neighbour.span, &changes, &topic.config);
        }
        let home = self.editor.home(neighbour)?;
        home.check_is_only_a_topic()?;
        changes.retain(|(field, value): &FieldChange| match field {
            Field::Name => !home.places.is_named_by_file,
            _ if value.as_deref().is_some_and(|value| home.is_given(field, value)) => false,
            _ => value.is_some() || home.own(field).is_some(),
        });
        let mut rewrite = self.editor.rewrite(&home, &changes, &topic.config)?;
        rewrite.encode_config(&home, &topic.config);
        let mut value = match (home.part.text(), neighbour.format) {
            _ if let Some(field) = home.sole_count() => home.count_among(&fields_of(topic), &field)?,
            (None, _) => home.blank().patched(rewrite.patches),
            (_, Format::PlanFile) if !rewrite.patches.0.is_empty() => {
                Fresh::Map(Manner::Usual, vec![("name".into(), Fresh::scalar(&topic.name, Demand::String))])
                    .patched(rewrite.patches)
            }
            _ => Fresh::scalar(rewrite.bare_name.as_deref().unwrap_or(&topic.name), Demand::String),
        };
        let short_name = home.short_name(topic);
        if home.places.is_resource {
            let (legal, editor) = (kubernetes::resource_name(short_name), self.editor);
            let spelled = |number: String| format!("{legal}{}{number}", if number.is_empty() { "" } else { "-" });
            // Another environment may have this very topic, under this very name.
            let is_taken = |name: &str| {
                let bears =
                    |own: &&Definition| own.address.as_deref() == Some(name) && own.namespace == neighbour.namespace;
                editor
                    .estate
                    .definitions
                    .iter()
                    .filter(bears)
                    .filter_map(Definition::topic)
                    .any(|own| own.name != topic.name)
            };
            let name = self.unused(is_taken, spelled);
            value = value.patched(home.resource_name(&name));
            if home.part.child(SPEC).is_some()
                && value.get(SPEC).is_none()
                && let Fresh::Map(_, entries) = &mut value
            {
                entries.push((SPEC.into(), Fresh::empty()));
            }
        }
        if home.collection.kind == Kind::Documents && home.collection.children.len() == 1 {
            return self.add_file(&home, short_name, &value);
        }
        let key = match (&mut value, home.part.name(), rewrite.bare_name) {
            (Fresh::Map(Manner::Block(labels), _), kind, _) => {
                let above = labels.rsplit_once(' ').map_or("", |(above, _)| above).to_owned();
                *labels = format!("{above} \"{}\"", self.unused_label(&home, &label(short_name)));
                kind.map(Text::from)
            }
            (_, None, _) => None,
            (.., Some(name)) => Some(name),
            _ if neighbour.format == Format::CloudFormation => {
                Some(self.unused_key(&home, &logical_id(short_name), ""))
            }
            _ => Some(self.unused_key(&home, &label(short_name), "_")),
        };
        self.draft(home.written).add(home.collection, Addition { after: Some(home.part), key, value });
        Ok(())
    }

    fn unused(&mut self, is_there: impl Fn(&str) -> bool, spelled: impl Fn(String) -> String) -> String {
        let numbers = (1..).map(|number| if number == 1 { String::new() } else { number.to_string() });
        numbers.map(spelled).find(|own| !is_there(own) && self.taken.insert(own.clone())).unwrap_or_default()
    }

    fn unused_key(&mut self, home: &Home, wanted: &str, joint: &str) -> Text {
        let spelled = |number: String| format!("{wanted}{}{number}", if number.is_empty() { "" } else { joint });
        self.unused(|key| home.collection.child(key).is_some(), spelled).into()
    }

    fn unused_label(&mut self, home: &Home, wanted: &str) -> String {
        let sources = &self.editor.estate.sources;
        let folder = sources.get(home.written.file).map(|source| path::folder(&source.project_path));
        let beside: Vec<&str> = sources
            .iter()
            .filter(|(_, own)| {
                recognise::is_terraform_code(&own.path) && Some(path::folder(&own.project_path)) == folder
            })
            .map(|(_, own)| &*own.text)
            .collect();
        let is_there = |label: &str| beside.iter().any(|text| text.contains(&format!("\"{label}\" {{")));
        self.unused(is_there, |number| format!("{wanted}{}{number}", if number.is_empty() { "" } else { "_" }))
    }

    /// Where each topic has a file, so does a new one. It is listed wherever its neighbour is.
    fn add_file(&mut self, home: &Home<'a>, name: &str, value: &Fresh) -> Result<()> {
        let (written, sources) = (home.written, &self.editor.estate.sources);
        let own_path = sources.get(written.file).map_or("", |source| &source.project_path);
        let stem: String =
            name.chars().map(|c| if crate::rules::naming::broker::is_legal(c) { c } else { '-' }).collect();
        let ending = Some(path::extension(own_path)).filter(|own| !own.is_empty()).unwrap_or("yaml".into());
        let is_there = |own: &str| (self.editor.has_file)(&path::joined(path::folder(own_path), own));
        let spelled = |number: String| {
            format!("{}{}{number}.{ending}", stem.trim_start_matches('.'), if number.is_empty() { "" } else { "-" })
        };
        let name = self.unused(is_there, spelled);
        let style = if written.dialect == Dialect::Json { Style::Flow } else { Style::Block };
        let marker = if home.part.start < home.part.tagged { "---\n" } else { "" };
        let text = format!("{marker}{}\n", written.value(value, &Spot::new(style, String::new())));
        for (kustomization, list, item) in self.listings(written.file) {
            let listed = item.text().unwrap_or_default();
            let entry = format!("{}{name}", listed.strip_suffix(path::file_name(listed)).unwrap_or_default());
            let value = Fresh::scalar(&entry, Demand::String).like(Some(kustomization.slice(item.value.clone())));
            let value = if entry.starts_with('.') && !entry.contains(' ') { Fresh::Raw(entry) } else { value };
            self.draft(kustomization).add(list, Addition { after: Some(item), key: None, value });
        }
        self.created.push(NewFile { beside: written.file, name, text: text.replace('\n', written.line_end) });
        Ok(())
    }
}

impl Home<'_> {
    /// Whether the code around it gives it this value, and so will a copy. That code may take no argument for it.
    fn is_given(&self, field: &Field, value: &str) -> bool {
        // A copy loses the config, whatever expression gives it.
        let has_config = self.places.config.as_ref().and_then(|path| self.part.child(path.first()?)).is_some();
        self.is_foreign
            && self.own(field).is_none()
            && !(has_config && matches!(field, Field::ConfigValue(_)))
            && self.definition.text_of(field).as_deref() == Some(value)
    }

    /// A copy without what is the neighbour's own. Its name and counts stay, to keep their place and their quotes.
    fn blank(&self) -> Fresh {
        let copy = self.written.copy(self.part);
        let own = |field: Field| self.own(&field).map(|(path, _)| path);
        if !self.is_foreign
            && let Some(shared) = &self.places.shared
        {
            let kept: Vec<Path> =
                [Field::Name, Field::Partitions, Field::ReplicationFactor].into_iter().filter_map(own).collect();
            let of_resource = self.resource_name_path();
            return copy
                .keeping(&shared.iter().chain(&kept).chain(&of_resource).map(Vec::as_slice).collect::<Vec<_>>());
        }
        let keys = self.definition.topic().into_iter().flat_map(|topic| topic.config.iter());
        let settings = keys.filter_map(|(key, _)| own(Field::ConfigValue(key.clone())));
        let maps = [&self.places.config, &self.places.labels].into_iter().flatten().cloned();
        let mut removals = Patches::default();
        for path in settings.chain(maps).chain(PERSONAL.map(|key| vec![key.into()])) {
            removals.add(&path, &Manner::Usual, Patch::Remove);
        }
        copy.patched(removals)
    }

    /// Without the prefix that the tool puts before it.
    fn short_name<'b>(&self, topic: &'b Topic) -> &'b str {
        let old = self.definition.topic().map_or("", |own| &own.name);
        let prefix = self.own(&Field::Name).and_then(|(_, part)| old.strip_suffix(part.text()?));
        prefix.and_then(|prefix| topic.name.strip_prefix(prefix)).unwrap_or(&topic.name)
    }

    fn resource_name_path(&self) -> Option<Path> {
        let above = self.definition.terraform.as_ref().map(|_| "manifest");
        self.places.is_resource.then(|| above.into_iter().chain(["metadata", "name"]).map(Text::from).collect())
    }

    fn resource_name(&self, name: &str) -> Patches {
        let mut patches = Patches::default();
        // Where the resource names the topic, a name that Kubernetes refuses is for a check to report.
        if let Some(path) = self.resource_name_path().filter(|path| self.places.names.first() != Some(path)) {
            patches.add(&path, &Manner::Usual, Patch::Put(Fresh::scalar(name, Demand::String)));
        }
        patches
    }
}

fn logical_id(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| word.split_at_checked(1));
    words.map(|(initial, rest)| initial.to_ascii_uppercase() + rest).collect::<String>() + "Topic"
}
