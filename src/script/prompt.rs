//! Which hook added each part of a text.

use serde_json::Value;

use crate::model::{Effect, PromptPart, Step};
use crate::text::Msg;
use crate::workspace::Source;

/// A file that an agent reads as its own instructions.
pub fn instructions(source: &Source) -> PromptPart {
    let text = Some(source.text.trim_start_matches('\u{feff}').trim().to_owned());
    PromptPart { origin: msg!("hook-prompt-agent"), location: Some(source.locate(0..0)), text, injected: false }
}

/// The parts of one field of an event's data once `steps` have run. `base` is what the field held before them.
pub fn contributions(steps: &[Step], field: &str, base: Option<PromptPart>) -> Vec<PromptPart> {
    let mut whole = base.as_ref().and_then(|part| part.text.clone()).unwrap_or_default();
    let mut parts = Vec::from_iter(base);
    for step in steps {
        let text = match step.after.as_ref().map(|data| &data[field]) {
            None | Some(Value::Null) => continue,
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let added = |text: &str| {
            let origin = msg!("hook-prompt-added", hook = &step.name, field = field);
            (!text.trim().is_empty()).then(|| part(step, origin, Some(text.trim())))
        };
        match text.split_once(&whole) {
            Some((before, after)) => {
                parts.splice(..0, added(before));
                parts.extend(added(after));
            }
            None => {
                parts = vec![part(step, msg!("hook-prompt-replaced", hook = &step.name, field = field), Some(&text))]
            }
        }
        whole = text;
    }
    parts
}

/// A part without text for each hook that could not be run.
pub fn unrun_parts(steps: &[Step]) -> impl Iterator<Item = PromptPart> {
    let unrun = steps.iter().filter(|step| step.effect == Effect::Unknown);
    unrun.map(|step| part(step, msg!("hook-prompt-unrun", hook = &step.name, why = &step.detail), None))
}

fn part(step: &Step, origin: Msg, text: Option<&str>) -> PromptPart {
    PromptPart { origin, location: step.location.clone(), text: text.map(str::to_owned), injected: true }
}
