//! The intersection rule, for all tools at once and for one tool step by step.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::session::{Gate, Session};
use super::settings::{self, Kind};
use super::trial::TOOL_RUN;
use super::{SPAWN_TOOLS, ThreeLayer};
use crate::model::{Access, Effect, Layer, Region, Step, ToolSet, ToolState};
use crate::syntax::markdown::Entry;
use crate::text::Msg;

/// Every tool that the project names.
pub struct Tools {
    /// Sorted.
    pub names: Arc<[Arc<str>]>,
    index: IndexSet<Arc<str>, FxBuildHasher>,
    /// The tools that each entry names. Entries outlive this and never move, so an address names one.
    masks: Mutex<FxHashMap<usize, Arc<FixedBitSet>>>,
}

impl Tools {
    pub fn index(&self, name: &str) -> Option<usize> {
        self.index.get_index_of(name)
    }

    fn mask(&self, entry: &Entry) -> Arc<FixedBitSet> {
        let make = || {
            let mut mask = FixedBitSet::with_capacity(self.names.len());
            mask.extend(entry.words().filter_map(|word| self.index(&word.text)));
            Arc::new(mask)
        };
        self.masks.lock().entry(std::ptr::from_ref(entry).addr()).or_insert_with(make).clone()
    }
}

pub fn lists_tools(entry: &Entry) -> bool {
    settings::in_rule_files().any(|setting| setting.kind == Kind::Tools && *entry.key.text == *setting.key)
}

impl ThreeLayer {
    pub(super) fn named_tools(&self) -> &Tools {
        self.tools.get_or_init(|| {
            let entries = self.rule_files().flat_map(|file| file.entries()).filter(|entry| lists_tools(entry));
            // Where most names are known from before an edit, they are already in order.
            let mut index: IndexSet<Arc<str>, FxBuildHasher> = self.earlier_tools.iter().cloned().collect();
            let mut named = FixedBitSet::with_capacity(index.len());
            for word in entries.flat_map(Entry::words) {
                let known = index.get_index_of(&*word.text);
                named.grow_and_insert(known.unwrap_or_else(|| index.insert_full(word.text.clone()).0));
            }
            let mut places = 0..;
            index.retain(|_| places.next().is_some_and(|place| named.contains(place)));
            index.sort();
            Tools { names: index.iter().cloned().collect(), index, masks: Mutex::default() }
        })
    }
}

impl Gate<'_> {
    pub fn step(&self, tool: &str) -> Step {
        let found = self.list.find(tool);
        let passes = found.is_some() != self.blocks;
        let part = if found.is_some() { "listed" } else { "unlisted" };
        let detail = msg!(format!("{}.{part}", self.list.setting.id), tool = tool, agent = self.owner);
        let effect = if passes { Effect::Pass } else { Effect::Block };
        let step = Step::new(Msg::verbatim(TOOL_RUN), msg!(self.list.setting.id), effect, detail).in_layer(self.layer);
        match found {
            Some(location) => step.at(location).by_rule(tool),
            None => step.at(self.list.location()),
        }
    }
}

impl Session<'_> {
    pub fn tool_set(&self) -> ToolSet {
        let tools = self.policy.named_tools();
        let mut all = FixedBitSet::with_capacity(tools.names.len());
        all.insert_range(..);
        let mut circles = [all.clone(), all.clone(), all];
        for gate in &self.gates {
            let (circle, listed) = (&mut circles[gate.layer as usize], &*tools.mask(gate.list.entry));
            if gate.blocks { circle.difference_with(listed) } else { circle.intersect_with(listed) }
        }
        let mut set =
            ToolSet::of_circles(tools.names.clone(), circles.each_ref(), Access::Allowed, self.is_unbounded());
        let centre = set.inside(Region::CENTRE);
        for tool in SPAWN_TOOLS.iter().filter_map(|tool| tools.index(tool)).filter(|tool| centre.contains(*tool)) {
            set.put(tool, ToolState { region: Region::CENTRE, access: Access::Conditional });
        }
        for (_, list) in self.approvals() {
            let mut held = centre.clone();
            held.intersect_with(&tools.mask(list.entry));
            set.put_all(&held, ToolState { region: Region::CENTRE, access: Access::Ask });
        }
        set
    }

    /// The step that holds a tool for approval, if one does.
    pub fn approval_step(&self, tool: &str) -> Option<Step> {
        let (owner, location) = self.approvals().find_map(|(owner, list)| Some((owner, list.find(tool)?)))?;
        let detail = msg!("tl-approval.listed", tool = tool, agent = &owner.name);
        let is_own = self.is_subagent() && owner.name == self.agent.name;
        let step = Step::new(Msg::verbatim(TOOL_RUN), msg!("tl-approval"), Effect::Ask, detail);
        Some(step.at(location).by_rule(tool).in_layer(if is_own { Layer::Right } else { Layer::Middle }))
    }

    pub fn why(&self, tool: &str) -> Vec<Step> {
        let mut steps = Vec::new();
        for layer in Layer::ALL {
            let before = steps.len();
            steps.extend(self.gates.iter().filter(|gate| gate.layer == layer).map(|gate| gate.step(tool)));
            if steps.len() == before {
                let applies = self.is_subagent() || layer == Layer::Middle;
                let detail = if applies { msg!("tl-layer-has-no-list") } else { msg!("tl-layer-binds-subagents") };
                steps.push(Step::new(Msg::verbatim(TOOL_RUN), layer_name(layer), Effect::Pass, detail).in_layer(layer));
            }
        }
        steps.extend(self.approval_step(tool).filter(|_| self.has(tool)));
        steps
    }
}

pub fn layer_name(layer: Layer) -> Msg {
    match layer {
        Layer::Left => msg!("tl-layer-global"),
        Layer::Middle => msg!("tl-layer-parent"),
        Layer::Right => msg!("tl-layer-subagent"),
    }
}
