//! The mistakes that custom hooks make.

use super::events::{EVENTS, Kind, VERDICT_FIELDS};
use super::{ThreeLayer, is_critical};
use crate::finding;
use crate::model::{Finding, Flow, Proposal};
use crate::script::{self, Hook};

impl ThreeLayer {
    pub(in crate::dialect::three_layer) fn hook_findings(&self) -> Vec<Finding> {
        let scripts = self.scripts();
        let mut findings: Vec<Finding> = (0..scripts.entries.len()).filter_map(|it| scripts.load_finding(it)).collect();
        let names = Kind::all_names();
        let unknown = scripts.hooks.iter().filter(|hook| Kind::named(&hook.event).is_none());
        findings.extend(unknown.map(|hook| script::unknown_event(hook, &names)));
        for kind in &EVENTS {
            let chain: Vec<&Hook> = self.registry().chain(kind).map(|link| link.hook).collect();
            if kind.flow == Flow::Void {
                findings.extend(chain.iter().filter_map(|hook| script::ignored_result(hook)));
                continue;
            }
            findings.extend(chain.iter().flat_map(|hook| [script::no_effect(hook), fails_open(hook)]).flatten());
            findings.extend(script::crowding(&chain, |_, _| true));
            findings.extend(script::same_field(&chain, |_, later, field| {
                let builds_on_it = later.body().is_some_and(|body| body.read.contains(field));
                (!builds_on_it && !VERDICT_FIELDS.contains(&field)).then_some(later)
            }));
        }
        findings
    }
}

fn fails_open(hook: &Hook) -> Option<Finding> {
    // A handler that returns nothing and throws can only mean to refuse.
    hook.body().filter(|body| !is_critical(hook) && (body.blocks || (body.throws && !body.returns)))?;
    let (place, name) = (hook.location.clone(), &hook.name);
    let fix = hook.set("critical", true).map(|intent| Proposal::new(msg!("hook-fix-critical"), intent));
    Some(finding!(Warning, "hook-guard-not-critical", place, hook = name, event = &hook.event).with_fix(fix))
}
