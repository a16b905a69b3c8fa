//! The edit that puts a tool into another region.

use crate::analysis::Project;
use crate::model::{Column, Effect, Intent, Layer, Region, Subject};
use crate::text::{Lang, Msg};

/// A region in words.
pub fn region_name(region: Region, columns: &[Column; 3], lang: Lang) -> Msg {
    let title = |layer: Layer| columns[layer as usize].layer_name(lang);
    let stopping: Vec<Layer> = Layer::ALL.into_iter().filter(|layer| !region.has(*layer)).collect();
    match stopping[..] {
        [] => msg!("region-centre"),
        [one] => msg!("region-stopped-by-one", layer = title(one)),
        [first, second] => msg!("region-stopped-by-two", first = title(first), second = title(second)),
        _ => msg!("venn-outside"),
    }
}

/// Changes only the layers that differ, and checks with the evaluator that the tool arrives.
/// Gives the intent with the project after it, or the reason why the region cannot be reached.
pub fn move_tool(project: &Project, subject: &Subject, tool: &str, target: Region) -> Result<(Intent, Project), Msg> {
    let region_in = |project: &Project| match project.policy.tools(subject).get(tool) {
        Some(state) => state.region,
        // An edit took away the last mention of it.
        None => {
            let steps = project.policy.why(subject, tool);
            let stops = |layer| steps.iter().any(|step| step.layer == Some(layer) && step.effect == Effect::Block);
            Region::new(Layer::ALL.map(|layer| !stops(layer)))
        }
    };
    let mut moved = project.clone();
    let mut intents = Vec::new();
    // Twice round, since one layer's edit can change what another lets through.
    for layer in Layer::ALL.into_iter().chain(Layer::ALL) {
        let inside = target.has(layer);
        let intent = Intent::Place { subject: subject.clone(), tool: tool.to_owned(), layer, inside };
        if region_in(&moved).has(layer) != inside && !intents.contains(&intent) {
            moved = moved.after(&intent)?;
            intents.push(intent);
        }
    }
    let reached = region_in(&moved);
    match Layer::ALL.into_iter().find(|layer| reached.has(*layer) != target.has(*layer)) {
        None => Ok((Intent::All(intents), moved)),
        Some(layer) => {
            let steps = moved.policy.why(subject, tool).into_iter().filter(|step| step.layer == Some(layer));
            let telling = steps.min_by_key(|step| step.effect != Effect::Block);
            Err(msg!("region-unreachable", tool = tool, reason = telling.map(|step| step.detail).unwrap_or_default()))
        }
    }
}
