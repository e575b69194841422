//! What only the planner calls.

use super::cluster::{Arguments, ClusterHandle};
use super::convert::plain;
use super::project::ProjectHandle;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::cluster::Kept;
use crate::formats::export;
use crate::model::Pairs;
use crate::project::workbench::{FollowOptions, TopicTrial, TrialOptions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl ProjectHandle {
    #[wasm_bindgen(unchecked_return_type = "[Overview, ClusterHandle]")]
    pub fn overview(&self, cluster: &str, arguments: &Arguments, now: f64) -> Result<js_sys::Array> {
        let kept: Pairs<Text> = arguments.get("kept")?;
        let (overview, cluster) =
            self.0.overview(cluster, |name| Kept::parse(kept.get(name).map(|text| &**text)), now as i64)?;
        Ok(js_sys::Array::of2(&plain(&overview)?, &ClusterHandle(cluster).into()))
    }

    #[wasm_bindgen(unchecked_return_type = "Followed")]
    pub fn follow(&self, before: &ClusterHandle, after: &ClusterHandle, arguments: &Arguments) -> Result<JsValue> {
        plain(&self.0.follow(&before.0, &after.0, arguments.get::<FollowOptions>("options")?)?)
    }

    #[wasm_bindgen(js_name = writtenTopic, unchecked_return_type = "WrittenTopic | null")]
    pub fn written_topic(&self, arguments: &Arguments) -> Result<JsValue> {
        plain(&self.0.written_topic(&arguments.get("options")?)?)
    }

    #[wasm_bindgen(js_name = topicTrial)]
    pub fn topic_trial(&self, arguments: &Arguments, now: f64) -> Result<TrialHandle> {
        self.0.topic_trial(&arguments.get::<TrialOptions>("options")?, now as i64).map(TrialHandle)
    }

    #[wasm_bindgen(unchecked_return_type = "Rehearsal")]
    pub fn rehearse(&self, trial: &TrialHandle, arguments: &Arguments, cluster: &str) -> Result<JsValue> {
        let request = arguments.get::<Option<_>>("request")?.ok_or_else(|| Error::new("request is missing"))?;
        plain(&self.0.rehearse(&trial.0, request, cluster)?)
    }

    #[wasm_bindgen(js_name = editHouseRule, unchecked_return_type = "EditOutcome")]
    pub fn edit_house_rule(&self, id: Option<String>, arguments: &Arguments) -> Result<JsValue> {
        plain(&self.0.edit_house_rule(id.as_deref(), arguments.get::<Option<_>>("changes")?.as_ref()))
    }

    #[wasm_bindgen(unchecked_return_type = "Preview")]
    pub fn preview(&self, arguments: &Arguments, cluster: &str, now: f64) -> Result<JsValue> {
        plain(&self.0.preview(&arguments.get::<Vec<_>>("changes")?, cluster, now as i64)?)
    }

    #[wasm_bindgen(js_name = previewAdvice, unchecked_return_type = "[Advice, Preview]")]
    pub fn preview_advice(&self, arguments: &Arguments, now: f64) -> Result<JsValue> {
        plain(&self.0.preview_advice(&arguments.get("options")?, now as i64)?)
    }

    #[wasm_bindgen(unchecked_return_type = "TopicSpread[]")]
    pub fn spreads(&self) -> Result<JsValue> {
        plain(&self.0.spreads()?)
    }

    #[wasm_bindgen(js_name = sideBySide, unchecked_return_type = "SideBySide")]
    pub fn side_by_side(&self, name: &str) -> Result<JsValue> {
        plain(&self.0.side_by_side(name)?)
    }

    #[wasm_bindgen(js_name = unnamedEnvironments, unchecked_return_type = "UnnamedEnvironment[]")]
    pub fn unnamed_environments(&self) -> Result<JsValue> {
        plain(&self.0.unnamed_environments()?)
    }

    #[wasm_bindgen(js_name = neededFiles, unchecked_return_type = "string[]")]
    pub fn needed_files(&self, now: f64) -> Result<JsValue> {
        plain(&self.0.needed_files(now as i64)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Reduction")]
    pub fn reduced(&self, now: f64) -> Result<JsValue> {
        plain(&self.0.reduced(now as i64)?)
    }

    #[wasm_bindgen(js_name = exportWithNotes, unchecked_return_type = "[text: string, notes: string[]]")]
    pub fn export_with_notes(&self, arguments: &Arguments) -> Result<JsValue> {
        let format = arguments.get("format")?;
        let exported = export::export(&self.0.inventory(format)?, format)?;
        plain(&(exported.text, exported.notes))
    }
}

#[wasm_bindgen]
pub struct TrialHandle(TopicTrial);

#[wasm_bindgen]
impl TrialHandle {
    #[wasm_bindgen(unchecked_return_type = "TopicVerdict")]
    pub fn judge(&self, arguments: &Arguments) -> Result<JsValue> {
        plain(&self.0.judge(&arguments.get("changes")?, arguments.get::<Option<_>>("supplied")?.as_ref()))
    }
}
