//! What each gate did to one tool, in words.

use super::super::config::Read;
use super::super::inventory::Origin;
use super::super::plugins::Plugin;
use super::super::toolbox::{Entry, Use};
use super::{Gate, Pipeline, Stage};
use crate::model::{Effect, Layer, Step};
use crate::text::Msg;

impl Gate<'_> {
    pub fn name(&self) -> Msg {
        let key = self.path.last().map_or("", String::as_str);
        msg!(format!("oc-stage-{}", self.stage.id()), key = key, value = self.cause.written())
    }
}

impl Pipeline<'_> {
    /// A step for each gate that has a say, and at least one for each layer.
    pub fn trace(&self, plugins: &[Plugin], tool: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for layer in Layer::ALL {
            let before = steps.len();
            for gate in self.gates.iter().filter(|gate| gate.layer == layer) {
                let stopped = steps.iter().any(|step: &Step| step.effect == Effect::Block && step.layer == Some(layer));
                let silent = gate.stage.builds() || gate.stage == Stage::OwnerOnly;
                if !(silent && gate.passes(tool) || gate.stage == Stage::Selection && stopped) {
                    steps.push(self.step(plugins, gate, tool));
                }
            }
            if steps.len() == before {
                let id = format!("oc-no-rules-{}", layer_id(layer));
                let name = msg!(format!("oc-column-{}", layer_id(layer)));
                steps.push(Step::new(msg!("oc-at-tool-policy"), name, Effect::Pass, msg!(id)).in_layer(layer));
            }
        }
        steps
    }

    pub fn step(&self, plugins: &[Plugin], gate: &Gate<'_>, tool: usize) -> Step {
        let name = &self.toolbox.names[tool];
        let effect = if gate.passes(tool) { Effect::Pass } else { Effect::Block };
        let step = |detail| Step::new(msg!("oc-at-tool-policy"), gate.name(), effect, detail).in_layer(gate.layer);
        let own_words = || msg!(format!("oc-stage-{}.stops", gate.stage.id()), tool = name, key = gate.path.join("."));
        let by_entry = |id: &'static str, entry: Entry<'_>| {
            let detail = msg!(id, tool = name, entry = entry.written());
            step(detail).by_rule(entry.written()).at(entry.node.place())
        };
        let first = |purpose| gate.matching(self.toolbox, tool, purpose).next();
        match (gate.stage, effect) {
            (Stage::Plugin, _) => {
                let Origin::Plugin(at) = self.toolbox.origins[tool] else { return step(Msg::default()) };
                let disabled = plugins[at].disabled.as_ref();
                disabled.map_or_else(|| step(Msg::default()), |off| step(off.why.clone()).at(off.location.clone()))
            }
            (Stage::Inherited, _) => self.inherited_step(plugins, tool, step(Msg::default())),
            (stage, _) if stage.builds() || stage == Stage::OwnerOnly => step(own_words()).at(gate.cause.place()),
            (_, Effect::Pass) => match first(Use::Allow) {
                Some(entry) if entry.node.is_some() => by_entry("oc-step-listed", entry),
                _ if gate.stage.is_profile() => step(msg!("oc-step-in-profile", tool = name)).at(gate.cause.place()),
                Some(_) if gate.restricts => step(msg!("oc-step-listed-by-default", tool = name)),
                _ => step(msg!("oc-step-not-denied", tool = name)).at(gate.cause.map(|cause| cause.key_location())),
            },
            _ => match (first(Use::Deny), gate.allow.first().and_then(|list| list.node())) {
                (Some(entry), _) if entry.node.is_some() => by_entry("oc-step-denied", entry),
                (Some(entry), _) => by_entry("oc-step-denied-by-default", entry),
                _ if gate.stage.is_profile() => {
                    step(msg!("oc-step-not-in-profile", tool = name)).at(gate.cause.place())
                }
                (None, Some(list)) => step(msg!("oc-step-not-listed", tool = name)).at(list.location()),
                (None, None) => step(msg!("oc-step-not-listed-by-default", tool = name)),
            },
        }
    }

    fn inherited_step(&self, plugins: &[Plugin], tool: usize, step: Step) -> Step {
        let Some(parent) = &self.parent else { return step };
        let id = parent.session.agent.id;
        match parent.stopper(tool).filter(|_| step.effect == Effect::Block) {
            None => Step { detail: msg!("oc-step-parent-passes", parent = id), ..step },
            Some(gate) => {
                let cause = parent.step(plugins, gate, tool);
                let detail = msg!("oc-step-parent-lacks", parent = id, stage = cause.name, cause = cause.detail);
                Step { detail, rule: cause.rule, location: cause.location, ..step }
            }
        }
    }
}

pub fn layer_id(layer: Layer) -> &'static str {
    ["global", "agent", "session"][layer as usize]
}
