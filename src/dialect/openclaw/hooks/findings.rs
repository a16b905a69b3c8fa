//! The mistakes that plugins and hook folders make.

use serde_json::Value;

use super::OpenClaw;
use super::events::{EVENTS, Style, TOOL_CALL, Typed};
use super::merge::{Keep, result_fields};
use super::owners::{Owner, Standing};
use super::registry::{Flaw, Refusal, Registry, matcher, typed};
use crate::dialect::openclaw::catalog::canonical;
use crate::dialect::openclaw::config::{Config, Read};
use crate::dialect::openclaw::validate::key;
use crate::finding;
use crate::model::{Finding, Intent, Proposal, Severity};
use crate::script::{self, Hook};
use crate::syntax::script::Method;
use crate::text::{Msg, nearest};

const OPTIONS: [&str; 7] = [
    "priority",
    "matcher",
    "timeoutMs",
    "registrationId",
    "eligibleTriggers",
    "eligibleDispatchKinds",
    "requiresToolAuthority",
];

/// The three-layer format's events, each with the one that does its work here.
const FOREIGN_EVENTS: [(&str, &str); 7] = [
    ("before_tool_run", TOOL_CALL),
    ("onSubAgentDispatch", TOOL_CALL),
    ("subagent_spawning", TOOL_CALL),
    ("before_memory_rw", TOOL_CALL),
    ("onSessionCreate", "session_start"),
    ("after_subagent_finish", "subagent_ended"),
    ("session:after_close", "session_end"),
];

fn switch_on(owner: &Owner, dotted: &str, label: Msg) -> Proposal {
    Proposal::new(label, Intent::Set(key(&owner.path(dotted)), true.into()))
}

impl OpenClaw {
    /// What the config switches off on purpose is left alone.
    pub(in crate::dialect::openclaw) fn hook_findings(&self) -> Vec<Finding> {
        let (registry, config) = (self.registry(), &self.config);
        let is_meant = |script: &usize| !matches!(registry.owner(*script).standing, Standing::Off(_));
        let scripts = (0..registry.scripts.entries.len()).filter(is_meant);
        let mut findings: Vec<Finding> = scripts.filter_map(|script| registry.scripts.load_finding(script)).collect();
        let folders = registry.scripts.entries.iter().filter_map(|entry| entry.declared.as_ref());
        let unsubscribed = folders.filter(|folder| folder.events.is_empty());
        findings.extend(unsubscribed.map(|it| finding!(Warning, "hook-no-events", it.location.clone())));
        for hook in registry.scripts.hooks.iter().filter(|hook| is_meant(&hook.script)) {
            if hook.slot == 0 {
                findings.extend(self.overlooked(registry.owner(hook.script)));
            }
            findings.extend(refused(registry, hook).or_else(|| flawed(registry, config, hook)));
            findings.extend(typed(hook).into_iter().flat_map(|typed| ignored(typed, hook)));
        }
        for typed in EVENTS.typed.values().filter(|typed| typed.flow().is_ordered()) {
            let chain: Vec<&Hook> = registry.chain(&typed.name).collect();
            findings.extend(script::crowding(&chain, meet));
            let fields = result_fields(&typed.name).unwrap_or_default();
            findings.extend(script::same_field(&chain, |earlier, later, field| {
                match fields.iter().find(|(name, _)| *name == field && meet(earlier, later))?.1 {
                    Keep::First => Some(earlier),
                    Keep::Last => Some(later),
                    _ => None,
                }
            }));
        }
        findings
    }

    fn overlooked(&self, owner: &Owner) -> Option<Finding> {
        let (id, place) = (&owner.id, owner.location.clone());
        if owner.standing != Standing::Overlooked {
            return None;
        }
        let enable = switch_on(owner, "enabled", msg!("hook-fix-enable", name = id));
        if !owner.is_plugin {
            // A first entry would make the list exclusive, and so switch the other hooks off.
            let narrows = self.config.at("hooks.internal.entries").members().next().is_none()
                && self.config.at("hooks.internal.enabled").is_on();
            return Some(
                finding!(Warning, "hook-not-selected", place, hook = id).with_fix((!narrows).then_some(enable)),
            );
        }
        let fix = owner.can_be_enabled.then_some(enable);
        Some(finding!(Warning, "hook-plugin-not-started", place, plugin = id).with_fix(fix))
    }
}

/// Whether two hooks ever see the same call.
fn meet(a: &Hook, b: &Hook) -> bool {
    matcher(a).zip(matcher(b)).is_none_or(|(a, b)| a.iter().any(|tool| b.contains(tool)))
}

/// The matcher with the tools that were probably meant.
fn mended_matcher(registry: &Registry, hook: &Hook) -> Option<Proposal> {
    let mend = |name: &str| {
        let name = canonical(name);
        let known = registry.tools.iter().map(String::as_str);
        if registry.may_be_tool(&name) { Some(name.into_owned()) } else { nearest(&name, known).map(str::to_owned) }
    };
    let names: Vec<String> = match hook.options.get("matcher")? {
        Value::String(name) => vec![mend(name)?],
        list => list.as_array()?.iter().map(|name| mend(name.as_str()?)).collect::<Option<_>>()?,
    };
    let label = msg!("hook-fix-matcher", tools = Msg::names(&names));
    (!names.is_empty()).then_some(Proposal::new(label, hook.set("matcher", names)?))
}

fn refused(registry: &Registry, hook: &Hook) -> Option<Finding> {
    let (place, name, plugin) = (hook.location.clone(), &hook.name, &registry.owner(hook.script).id);
    Some(match registry.refusal(hook)? {
        Refusal::Matcher(entry) => finding!(Error, "hook-matcher-refused", place, entry = entry, plugin = plugin)
            .with_fix(mended_matcher(registry, hook)),
        Refusal::Unnamed => finding!(Error, "hook-unnamed", place, hook = name, plugin = plugin),
    })
}

fn flawed(registry: &Registry, config: &Config, hook: &Hook) -> Option<Finding> {
    let (place, name, event, owner) = (hook.location.clone(), &hook.name, &hook.event, registry.owner(hook.script));
    Some(match registry.flaw(config, hook) {
        Some(Flaw::UnknownEvent) => unknown_event(hook),
        Some(Flaw::WrongSystem) if owner.is_plugin => {
            let fix = hook.set("method", "on").map(|intent| Proposal::new(msg!("hook-fix-on"), intent));
            finding!(Warning, "hook-wrong-system", place, hook = name, event = event).with_fix(fix)
        }
        Some(Flaw::WrongSystem) => finding!(Warning, "hook-folder-typed", place, hook = name, event = event),
        Some(Flaw::NeedsAccess) => {
            let label = msg!("hook-fix-access", plugin = &owner.id);
            finding!(Warning, "hook-needs-access", place, hook = name, event = event, plugin = &owner.id)
                .with_fix(switch_on(owner, "hooks.allowConversationAccess", label))
        }
        Some(Flaw::NoInjection) => finding!(Note, "hook-no-injection", place, hook = name, plugin = &owner.id),
        Some(Flaw::InternalOff) => return None,
        Some(Flaw::NoTool) | None => {
            let unknown = Vec::from_iter(matcher(hook)?.into_iter().filter(|tool| !registry.may_be_tool(tool)));
            unknown.first()?;
            finding!(Warning, "hook-matcher-unknown", place, hook = name, tools = Msg::names(unknown))
                .with_fix(mended_matcher(registry, hook))
        }
    })
}

fn unknown_event(hook: &Hook) -> Finding {
    if let Some((event, right)) = FOREIGN_EVENTS.into_iter().find(|(foreign, _)| *foreign == hook.event) {
        let fix = hook.rename_event(right).filter(|_| event == "before_tool_run");
        return finding!(Warning, "hook-event-foreign", hook.location.clone(), event = event, right = right)
            .with_fix(fix);
    }
    let known: Vec<&str> = match hook.method {
        Method::On => EVENTS.typed.keys().map(String::as_str).collect(),
        Method::RegisterHook => EVENTS.internal.iter().map(String::as_str).collect(),
    };
    script::unknown_event(hook, &known)
}

/// The options, results and changes of a typed hook that the runtime does not look at.
fn ignored(typed: &Typed, hook: &Hook) -> Vec<Finding> {
    let (place, name, event) = (|| hook.location.clone(), &hook.name, &hook.event);
    let is_read = |option: &str| OPTIONS.contains(&option) && (option != "matcher" || typed.takes_matcher());
    let unread = hook.options.keys().filter(|option| !is_read(option)).map(|option| {
        let policy = typed.on_failure().label();
        let fix = hook.key(option).map(|key| Proposal::new(msg!("hook-fix-drop", option = option), Intent::Unset(key)));
        finding!(Warning, "hook-option-ignored", place(), option = option, event = event, policy = policy).with_fix(fix)
    });
    let mut findings: Vec<Finding> = unread.collect();
    let Some(body) = hook.body() else { return findings };
    if typed.style == Style::Void {
        findings.extend(script::ignored_result(hook));
    } else if typed.style == Style::Sync && body.is_async {
        findings.push(finding!(Warning, "hook-async-ignored", place(), hook = name, event = event));
    } else if let Some(fields) = result_fields(event) {
        let known = || fields.iter().map(|(field, _)| *field);
        let unknown = Vec::from_iter(body.returned.iter().filter(|field| known().all(|it| it != *field)));
        if !unknown.is_empty() {
            let (fields, known) = (Msg::names(unknown), Msg::names(known()));
            findings.push(finding!(
                Warning,
                "hook-field-ignored",
                place(),
                hook = name,
                fields = fields,
                known = known
            ));
        }
        // Only a modifying event sees a call before it runs, so a handler that just watches there is ordinary.
        let severity = if body.changed.is_empty() { Severity::Note } else { Severity::Warning };
        findings.extend(script::no_effect(hook).map(|finding| Finding { severity, ..finding }));
    }
    findings
}
