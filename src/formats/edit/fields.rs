//! From changes to a topic's fields to patches of its map, in the format's own terms.

use super::fresh::{Demand, Fresh, Manner, Patch, Patches};
use super::home::Home;
use super::layout::{Path, Words};
use super::{Editor, FieldChange, Purpose};
use crate::base::error::{Error, Result};
use crate::base::text::{Text, escaped, quoted};
use crate::formats::terraform::configs::Spelling;
use crate::formats::{Format, kubernetes};
use crate::model::{Config, Field};
use crate::syntax::parts::Kind;

/// How many other topics are asked where they keep a field.
const MOST_NEIGHBOURS: usize = 100;

#[derive(Default)]
pub struct Rewrite {
    pub patches: Patches,
    /// The new name, where that is the topic's key or all there is to it.
    pub bare_name: Option<Text>,
}

impl<'a> Editor<'a> {
    /// `config` is what the topic is to end up with.
    pub fn rewrite(&'a self, home: &Home<'a>, changes: &[FieldChange], config: &Config) -> Result<Rewrite> {
        let mut rewrite = Rewrite::default();
        for (field, value) in changes {
            let value = value.as_deref();
            let (path, manner, patch) = match field {
                Field::Name => {
                    rewrite.rename(home, value.unwrap_or_default())?;
                    continue;
                }
                Field::ConfigValue(key) => self.setting(home, key, value, config)?,
                Field::Partitions | Field::ReplicationFactor => {
                    (self.path(home, field)?, Manner::Usual, patch(value, Demand::Number))
                }
                _ => (self.path(home, field)?, Manner::Usual, patch(value, Demand::String)),
            };
            rewrite.patches.add(&path, &manner, patch);
        }
        Ok(rewrite)
    }

    fn path(&'a self, home: &Home<'a>, field: &Field) -> Result<Path> {
        let usual = match field {
            Field::Partitions => home.places.partitions.clone(),
            Field::ReplicationFactor => home.places.replicas.clone(),
            Field::Label(key) => home.places.labels.as_ref().map(|path| within(path, key)),
            Field::Other(key) if home.definition.format == Format::PlanFile => Some(vec![(*key).into()]),
            _ => None,
        };
        self.find_path(home, field, usual, |other| Some(other.own(field)?.0))
    }

    /// Where the topic has the field; else where its format does; in foreign data, where its neighbours do.
    fn find_path(
        &'a self,
        home: &Home<'a>,
        field: &Field,
        usual: Option<Path>,
        of: impl Fn(&Home) -> Option<Path>,
    ) -> Result<Path> {
        if let Some((path, _)) = home.own(field) {
            return Ok(path);
        }
        let path = if home.is_foreign {
            let is_beside = |other: &Home| std::ptr::eq(other.collection, home.collection);
            let others = self.neighbours(home.definition).take(MOST_NEIGHBOURS).filter_map(|own| self.home(own).ok());
            let learnt = of(home).or_else(|| others.filter(is_beside).find_map(|other| of(&other)));
            // A request is read back, which shows whether the guess was right.
            if self.purpose == Purpose::Request { learnt.or(usual) } else { learnt }
        } else {
            usual
        };
        path.ok_or_else(|| {
            home.refusal(format!("there is no place for {} here", escaped(&field.path().unwrap_or_default())))
        })
    }

    fn setting(
        &'a self,
        home: &Home<'a>,
        key: &Text,
        value: Option<&str>,
        config: &Config,
    ) -> Result<(Path, Manner, Patch)> {
        let (field, words) = (Field::ConfigValue(key.clone()), home.places.words);
        let own = home.own(&field);
        let written_as = own.as_ref().and_then(|(_, part)| part.name());
        let setting = words.spell(key, value, written_as).map_err(|error| error.at(home.written.span(home.part)))?;
        let beside = |other: &Home| {
            let mut keys = other.definition.topic()?.config.iter().map(|(key, _)| key);
            let path = keys.find_map(|key| {
                let (path, _) = other.own(&Field::ConfigValue(key.clone()))?;
                let (word, above) = path.split_last()?;
                (*word == words.spell(key, None, None).ok()?.word && !above.is_empty()).then(|| above.to_vec())
            });
            Some(within(&path?, &setting.word))
        };
        if written_as != Some(key)
            && beside(home).is_none()
            && !home.is_foreign
            && let Some(path) = &home.places.config
            && let Some(whole) = encoded(words, config)
        {
            return Ok((
                path.clone(),
                Manner::Usual,
                if config.is_empty() { Patch::Remove } else { Patch::Put(whole) },
            ));
        }
        let of_key = home.places.keys.iter().find(|(own, _)| own == key).map(|(_, path)| path.clone());
        let usual =
            of_key.or_else(|| beside(home)).or_else(|| Some(within(home.places.config.as_ref()?, &setting.word)));
        let path = self.find_path(home, &field, usual, |other| {
            other.own(&field).map(|(path, _)| path).or_else(|| beside(other))
        })?;
        let manner = if home.is_foreign { Manner::Usual } else { words.manner() };
        Ok((path, manner, patch(setting.value.as_deref(), setting.demand)))
    }
}

impl Home<'_> {
    /// The value for a topic whose entry is only this count.
    pub fn count_among(&self, changes: &[FieldChange], count: &Field) -> Result<Fresh> {
        let value = changes.iter().find(|(field, _)| field == count).and_then(|(_, value)| value.as_deref());
        value.map(|text| Fresh::scalar(text, Demand::Number)).ok_or_else(|| self.only_a_count(count))
    }

    pub fn only_a_count(&self, count: &Field) -> Error {
        self.refusal(format!("a topic here is a name and its {}, no more and no less", count.in_words()))
    }
}

impl Rewrite {
    /// A new topic has no encoded config yet, into which a key could go.
    pub fn encode_config(&mut self, home: &Home, config: &Config) {
        if !home.is_foreign
            && !config.is_empty()
            && let (Some(path), Some(whole)) = (&home.places.config, encoded(home.places.words, config))
        {
            self.patches.add(path, &Manner::Usual, Patch::Put(whole));
        }
    }

    fn rename(&mut self, home: &Home, new: &str) -> Result<()> {
        let old = home.definition.topic().map_or("", |topic| &topic.name);
        let own = home.own(&Field::Name);
        let first_name = || home.places.names.first().cloned();
        if let Some(written) = home.bare_name() {
            self.bare_name = Some(shortened(home, old, written, new)?);
            return Ok(());
        }
        let (path, value) = match own {
            Some((path, part))
                if part.kind == Kind::Computed
                    && let Some((start, tail)) = literal_tail(home.written.slice(part.value.clone())) =>
            {
                let tail = shortened(home, old, tail, new)?;
                let quoted = crate::formats::export::yaml::double_quoted(&tail);
                (path, Fresh::Raw(format!("{start}{}", quoted.get(1..).unwrap_or_default())))
            }
            Some((path, part)) => {
                let name = shortened(home, old, part.text().unwrap_or(old), new)?;
                let is_refused = home.places.is_resource && !kubernetes::is_resource_name(&name);
                (if is_refused { first_name().unwrap_or(path) } else { path }, Fresh::scalar(&name, Demand::String))
            }
            None if home.is_foreign || home.places.is_named_by_file => {
                return Err(home.refusal("its name is not written here".into()));
            }
            None => (first_name().unwrap_or_default(), Fresh::scalar(new, Demand::String)),
        };
        self.patches.add(&path, &Manner::Usual, Patch::Put(value));
        Ok(())
    }
}

/// What to write for a new name, where the tool puts something around what is `written`.
fn shortened(home: &Home, old: &str, written: &str, new: &str) -> Result<Text> {
    let (prefix, suffix) = old.rsplit_once(written).unwrap_or_default();
    let short = new
        .strip_prefix(prefix)
        .and_then(|rest| rest.strip_suffix(suffix))
        .filter(|rest| !rest.is_empty() || new.is_empty());
    short
        .map(Text::from)
        .ok_or_else(|| home.refusal(format!("a name here has the form {}", quoted(&format!("{prefix}NAME{suffix}")))))
}

/// A quoted template up to its last brace, and the text that follows.
fn literal_tail(template: &str) -> Option<(&str, &str)> {
    let inner = template.strip_suffix('"')?;
    inner.split_at_checked(inner.rfind('}')? + 1).filter(|(_, tail)| !tail.is_empty())
}

/// The whole config, for a format that keeps it in one value.
fn encoded(words: Words, config: &Config) -> Option<Fresh> {
    let entries = config.iter().map(|(key, value)| (key.clone(), Fresh::scalar(value, Demand::String)));
    match words {
        Words::Provider(Spelling::Json) => {
            Some(Fresh::Call("jsonencode", Box::new(Fresh::Map(Manner::Usual, entries.collect()))))
        }
        Words::Base64 => {
            let json = serde_json::to_string(config).ok()?;
            Some(Fresh::Map(
                Manner::Usual,
                vec![(
                    "Fn::Base64".into(),
                    Fresh::Scalar { text: json.into(), demand: Demand::String, like: Some("'".into()) },
                )],
            ))
        }
        _ => None,
    }
}

fn patch(value: Option<&str>, demand: Demand) -> Patch {
    value.map_or(Patch::Remove, |text| Patch::Put(Fresh::scalar(text, demand)))
}

fn within(path: &[Text], key: &Text) -> Path {
    path.iter().chain([key]).cloned().collect()
}
