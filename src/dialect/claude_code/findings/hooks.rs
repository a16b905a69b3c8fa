//! Handlers that never run, and guards that do not block.

use rustc_hash::FxHashSet;

use super::flaw::meant_tool;
use super::{remove, write};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::hooks::{Code, Hook, Matcher};
use crate::finding;
use crate::model::{Finding, Intent, Key, Proposal, Severity};
use crate::syntax::json::{Editor, Flavour};
use crate::text::{Msg, nearest};
use crate::workspace::{Edit, Location, Splice};

impl Code {
    /// Where one of the phrases is first written outside a comment: in a script, or else in the command.
    pub(super) fn find(&self, hook: &Hook, phrases: &[&str]) -> Option<Location> {
        let within = |text: &str| {
            let mut hits =
                phrases.iter().flat_map(|phrase| text.match_indices(phrase).map(|(at, hit)| at..at + hit.len()));
            hits.find(|hit| {
                let line = text[..hit.start].rsplit('\n').next().unwrap_or_default().trim_start();
                let goes_on = text[hit.end..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
                    && text[..hit.end].ends_with(char::is_alphanumeric);
                !line.starts_with('#') && !line.starts_with("//") && !goes_on
            })
        };
        let in_script = self.files.iter().find_map(|file| Some(file.locate(within(&file.text)?)));
        in_script.or_else(|| within(&self.command).map(|_| hook.location.clone()))
    }

    fn exits(&self, hook: &Hook, status: u8) -> Option<Location> {
        self.find(hook, &[&format!("exit {status}"), &format!("exit({status})"), &format!("exitCode = {status}")])
    }

    /// The code with no spaces, quotes or escapes, to look for JSON however it is written.
    pub(super) fn squeezed(&self) -> String {
        self.texts().flat_map(str::chars).filter(|c| !c.is_whitespace() && !"\"'\\".contains(*c)).collect()
    }
}

impl Hook {
    fn matcher_place(&self) -> Location {
        self.group.matcher.as_ref().map_or(&self.location, |(_, place)| place).clone()
    }
}

impl ClaudeCode {
    pub(super) fn hook_findings(&self, found: &mut Vec<Finding>) {
        self.unknown_events(found);
        let mut rewriters: Vec<&Hook> = Vec::new();
        let mut groups = FxHashSet::default();
        for hook in self.written_hooks().filter(|hook| CATALOG.has_event(&hook.event)) {
            if groups.insert(std::sync::Arc::as_ptr(&hook.group)) {
                found.extend(self.check_matcher(hook));
            }
            if let Some((why, rule)) = hook.dead_condition().zip(hook.condition.as_ref()) {
                let fix = (!CATALOG.event(&hook.event).is_about_tool()).then(|| remove(hook.key_of("if")));
                found.push(
                    finding!(Warning, "cc-hook-never-runs", rule.location.clone(), hook = &hook.name, why = why)
                        .with_fix(fix),
                );
            } else if &*hook.event == "SubagentStart"
                && hook.agent.is_some()
                && self.unregistered(hook).is_none()
                && self.dead(hook).is_some()
            {
                found.push(finding!(
                    Warning,
                    "cc-hook-never-runs",
                    hook.location.clone(),
                    hook = &hook.name,
                    why = msg!("cc-dead-own-start")
                ));
            }
            if hook.is_command() {
                let code = self.code(hook);
                found.extend(self.check_guard(hook, &code));
                if &*hook.event == "PreToolUse"
                    && code.mentions("updatedInput")
                    && !hook.in_background
                    && self.dead(hook).is_none()
                {
                    found.extend(rewriters.iter().find_map(|other| self.race(other, hook)));
                    rewriters.push(hook);
                }
            }
        }
    }

    fn unknown_events(&self, found: &mut Vec<Finding>) {
        let settings = self.settings.iter().filter_map(|file| Some((file.source.clone(), file.written(&["hooks"])?)));
        let agents = self.agents.custom().filter_map(|(_, file)| {
            let hooks = file.front.root.get("hooks")?;
            Some((self.files.read(&file.location.file).ok()?, hooks))
        });
        for (source, hooks) in settings.chain(agents) {
            for member in hooks.members().filter(|member| !CATALOG.has_event(&member.key)) {
                let meant = match member.key.to_lowercase().replace('_', "").as_str() {
                    "pretoolcall" | "beforetoolcall" | "beforetooluse" => Some("PreToolUse"),
                    "posttoolcall" | "aftertoolcall" | "aftertooluse" => Some("PostToolUse"),
                    _ => nearest(&member.key, CATALOG.events.keys().copied()),
                };
                let fix = meant.filter(|meant| hooks.get(meant).is_none()).and_then(|meant| {
                    let splices = match source.path.extension() {
                        "md" => vec![Splice::replace(member.key_range.clone(), meant)],
                        _ => Editor::new(&source, Flavour::Strict).ok()?.rename(&["hooks", &member.key], meant).ok()?,
                    };
                    Some(Proposal::new(
                        msg!("cc-fix-rename", key = meant),
                        Intent::Text(Edit::splice(&source.path, splices)),
                    ))
                });
                found.push(
                    finding!(Warning, "cc-hook-event", source.locate(member.key_range.clone()), event = &member.key)
                        .with_fix(fix),
                );
            }
        }
    }

    fn check_matcher(&self, hook: &Hook) -> Option<Finding> {
        let (text, facts) = (hook.matcher_text()?, CATALOG.event(&hook.event));
        let report =
            |why: Msg| finding!(Warning, "cc-hook-matcher", hook.matcher_place(), event = &hook.event, why = why);
        let rewrite = |names: Vec<String>| (!names.is_empty()).then(|| write(hook.matcher_key(), names.join("|")));
        if let Some(why) = hook.dead_matcher() {
            return Some(report(why).with_fix(self.rule_as_condition(hook).or_else(|| rewrite(meant_by(text)))));
        }
        match &*hook.matcher {
            Matcher::TooCostly => Some(report(msg!("cc-matcher-too-costly"))),
            Matcher::Names(names) if facts.is_about_tool() => {
                let is_real = |name: &str| {
                    CATALOG.knows_tool(CATALOG.canonical(name))
                        || name.strip_prefix("mcp__").is_some_and(|rest| rest.contains("__"))
                };
                let is_harmless = |name: &str| CATALOG.old_names_that_resolve_to_nothing.contains(&name);
                let name = names.iter().find(|name| !is_real(name) && !is_harmless(name))?;
                Some(
                    report(msg!("cc-matcher-name-idle", name = name))
                        .with_fix(rewrite(meant_by(text)).filter(|_| meant_by(name).len() == 1)),
                )
            }
            Matcher::Names(names) if facts.is_about_agent() => {
                let name = names.iter().find(|name| self.agents.get(name).is_none())?;
                let explores = name.eq_ignore_ascii_case("explorer").then_some("Explore");
                let meant = explores.or_else(|| nearest(name, self.agents.all().map(|agent| &*agent.name)));
                let fix = meant.and_then(|meant| {
                    rewrite(names.iter().map(|old| if old == name { meant } else { old }.to_owned()).collect())
                });
                // It may name an agent of the user's own, or of a plugin.
                let severity = if meant.is_some() { Severity::Warning } else { Severity::Note };
                Some(Finding { severity, ..report(msg!("cc-matcher-no-agent", name = name)).with_fix(fix) })
            }
            _ => None,
        }
    }

    /// Moves a rule that was written as a matcher into the `if` of each handler.
    fn rule_as_condition(&self, hook: &Hook) -> Option<Proposal> {
        let text = hook.matcher_text()?;
        let tool = text.split_once('(').filter(|(_, rest)| rest.find(')') == rest.len().checked_sub(1))?.0;
        let group = hook.key_above(4);
        let conditions = (0..hook.group.handlers).map(|number| {
            Intent::Set(
                Key::new(&group.file, group.path.iter().cloned().chain([number.to_string(), "if".to_owned()])),
                text.into(),
            )
        });
        let intents = [Intent::Set(hook.matcher_key(), tool.into())].into_iter().chain(conditions).collect();
        (hook.condition.is_none() && CATALOG.knows_tool(CATALOG.canonical(tool)))
            .then(|| Proposal::new(msg!("cc-fix-matcher-if", tool = tool, rule = text), Intent::All(intents)))
    }

    fn check_guard(&self, hook: &Hook, code: &Code) -> Option<Finding> {
        let (facts, squeezed) = (CATALOG.event(&hook.event), code.squeezed());
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| squeezed.contains(phrase));
        let denies = says(&["permissionDecision:deny", "decision:block", "behavior:deny"]);
        let blocks = code.exits(hook, 2);
        let named = |finding: Finding, place: Option<Location>| match place.filter(|place| *place != hook.location) {
            Some(place) => finding.also_at(place, msg!("cc-here-in-script")),
            None => finding,
        };
        let idle = |why: Msg, place| {
            named(
                finding!(Warning, "cc-guard-cannot-block", hook.location.clone(), hook = &hook.name, why = why),
                place,
            )
        };
        // One script often serves several events, and blocks only at one of them.
        let is_shared = code.mentions("hook_event_name");
        match &*hook.event {
            event if let Some(path) = code.missing.first() => {
                let finding = finding!(Warning, "cc-guard-missing", hook.location.clone(), event = event, file = path);
                let is_sure =
                    event == "PreToolUse" && !hook.in_background && !self.files.list(&path.parent()).is_empty();
                (!hook.fails_closed).then_some(Finding {
                    severity: if is_sure { Severity::Warning } else { Severity::Note },
                    ..finding
                })
            }
            "PreToolUse" | "PermissionRequest" if hook.in_background && (blocks.is_some() || denies) => {
                Some(idle(msg!("cc-guard-in-background"), blocks).with_fix(remove(hook.key_of("async"))))
            }
            "PreToolUse" if says(&["permissionDecision:block", "decision:deny"]) => {
                Some(idle(msg!("cc-guard-wrong-word"), None))
            }
            "PreToolUse"
                if code.is_complete()
                    && says(&["permissionDecision"])
                    && !(says(&["hookSpecificOutput"]) && says(&["hookEventName"]))
                    && blocks.is_none() =>
            {
                Some(idle(msg!("cc-guard-wrong-shape"), code.find(hook, &["permissionDecision"])))
            }
            "PreToolUse"
                if code.is_complete()
                    && blocks.is_none()
                    && !denies
                    && !hook.fails_closed
                    && !says(&["permissionDecision"]) =>
            {
                let place = code.exits(hook, 1)?;
                let fix = self.files.read(&place.file).ok().and_then(|source| {
                    let written = source.text.get(place.range.clone())?;
                    let mended = Splice::replace(
                        place.range.clone(),
                        written.replace("exit 1", "exit 2").replace("exit(1)", "exit(2)"),
                    );
                    (mended.text != written).then(|| {
                        Proposal::new(msg!("cc-fix-exit-two"), Intent::Text(Edit::splice(&place.file, [mended])))
                    })
                });
                Some(
                    named(
                        finding!(Warning, "cc-guard-exits-one", hook.location.clone(), hook = &hook.name),
                        Some(place),
                    )
                    .with_fix(fix),
                )
            }
            "PermissionRequest" if blocks.is_some() && !denies && !is_shared => {
                Some(idle(msg!("cc-guard-request-exit"), blocks))
            }
            // After a tool has run, exit 2 is the way to hand the model a remark.
            "PostToolUse" | "PostToolUseFailure"
                if !says(&["permissionDecision"]) && !looks_like_guard(hook, &squeezed) =>
            {
                None
            }
            event
                if CATALOG.events.contains_key(event)
                    && !facts.can_block
                    && (blocks.is_some() || denies)
                    && !is_shared =>
            {
                Some(idle(msg!("cc-guard-event", event = event), blocks))
            }
            _ => None,
        }
    }

    fn race(&self, first: &Hook, second: &Hook) -> Option<Finding> {
        let together = first.stage() == second.stage()
            && first.identity() != second.identity()
            && (first.agent.is_none() || second.agent.is_none() || first.agent == second.agent);
        let takes = |hook: &Hook, tool: &str| {
            hook.matcher.takes_tool(tool) == Some(true) && hook.condition.as_ref().is_none_or(|rule| rule.names(tool))
        };
        let tool = self.roster().names.iter().find(|tool| together && takes(first, tool) && takes(second, tool))?;
        let finding = finding!(
            Warning,
            "cc-hook-race",
            second.location.clone(),
            first = &first.name,
            second = &second.name,
            tool = tool
        );
        Some(finding.also_at(first.location.clone(), msg!("cc-here-also-rewrites")))
    }
}

fn looks_like_guard(hook: &Hook, code: &str) -> bool {
    let (name, code) = (hook.name.to_lowercase(), code.to_lowercase());
    ["guard", "block", "deny", "protect"].iter().any(|word| name.contains(word))
        || ["blocked", "notallowed", "denied", "forbidden"].iter().any(|word| code.contains(word))
}

/// The tools that a matcher which takes none was probably meant to take; none unless all can be told.
fn meant_by(matcher: &str) -> Vec<String> {
    let meant = |name: &str| match name.strip_prefix("mcp__") {
        Some(rest) if rest.contains("__") => Some(name.to_owned()),
        Some(_) => Some(format!("{name}__.*")),
        None if name.starts_with('*') => Some(format!(".{name}")),
        None if CATALOG.knows_tool(CATALOG.canonical(name)) => Some(name.to_owned()),
        None => meant_tool(name).map(str::to_owned),
    };
    let names = matcher.split(['|', ',', ' ']).filter(|name| !name.is_empty());
    let mut names: Vec<String> = names.map(meant).collect::<Option<_>>().unwrap_or_default();
    names.dedup();
    names
}
