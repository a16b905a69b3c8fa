//! What subagents are told when they start, and what is recorded when they end.

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::hooks::{ADD_HOOK, Hook, Moment, TOKEN_BUDGET};
use crate::dialect::claude_code::settings::Scope;
use crate::finding;
use crate::model::{Finding, Intent, Key, Proposal, Subject};
use crate::text::{Msg, estimate_tokens};
use crate::workspace::{Edit, Location, Splice};

/// In how many agent files a sentence stands before it counts as a general rule.
const REPEATS: usize = 3;
const MAX_REPEATED: usize = 10;

/// A command that gives a subagent the text.
fn injecting(text: &str) -> String {
    let output = json!({ "hookSpecificOutput": { "hookEventName": "SubagentStart", "additionalContext": text } });
    format!("printf '%s' '{}'", output.to_string().replace('\'', r"'\''"))
}

/// Whether a line of an agent's file orders or forbids something.
fn is_general_rule(line: &str) -> bool {
    const OPENINGS: [&str; 7] = ["never ", "always ", "do not ", "don't ", "you must ", "you should never ", "must "];
    const CHINESE: [&str; 6] = ["不要", "不得", "禁止", "必须", "始终", "绝不"];
    let opens = |word: &&str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    line.len() >= 24 && !line.ends_with([':', '：']) && OPENINGS.iter().chain(&CHINESE).any(opens)
}

impl ClaudeCode {
    pub(super) fn subagent_text_findings(&self, found: &mut Vec<Finding>) {
        for hook in self.written_hooks().filter(|hook| matches!(&*hook.event, "SubagentStart" | "SubagentStop")) {
            found.extend(self.not_injected(hook));
            found.extend(self.missing_field(hook));
        }
        self.budget_and_audit(found);
        self.repeated_rules(found);
    }

    fn not_injected(&self, hook: &Hook) -> Option<Finding> {
        let code = Some(hook)
            .filter(|hook| &*hook.event == "SubagentStart" && hook.agent.is_none())
            .map(|hook| self.code(hook))?;
        let output = code.fixed_output();
        let prints = |line: &&str| {
            ["echo ", "printf ", "cat <<", "print(", "console.log("]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let (why, text) = match output {
            _ if hook.is_unsupported() => {
                (msg!("cc-dead-type", kind = &hook.kind, event = &hook.event), Some(hook.action.clone()))
            }
            _ if !code.is_complete() => return None,
            Some(_) if self.fixed_context(hook).is_some() => return None,
            None if code.mentions("additionalContext") && code.mentions("hookEventName") => return None,
            _ if code.mentions("additionalContext") => (msg!("cc-inject-wrong-shape"), None),
            Some(text) if !text.trim().is_empty() => (msg!("cc-inject-plain"), Some(text.trim().to_owned())),
            _ => code
                .texts()
                .flat_map(str::lines)
                .filter(prints)
                .find(|line| !line.contains(['>', '|']))
                .map(|_| (msg!("cc-inject-plain"), None))?,
        };
        let fix = text.map(|text| {
            let working = json!({ "type": "command", "command": injecting(&text) });
            Proposal::new(msg!("cc-fix-inject"), Intent::Set(hook.key.clone(), working))
        });
        Some(finding!(Warning, "cc-text-not-injected", hook.location.clone(), why = why).with_fix(fix))
    }

    fn missing_field(&self, hook: &Hook) -> Option<Finding> {
        let (field, instead) =
            if &*hook.event == "SubagentStart" { ("task", None) } else { ("result", Some("last_assistant_message")) };
        let reads = ["'.#", "\".#", " .#", "[\"#\"]", "['#']", "get(\"#\"", "get('#'", "input.#", "data.#"]
            .map(|form| form.replace('#', field));
        let code = self.code(hook);
        let place = code
            .find(hook, &reads.each_ref().map(String::as_str))
            .filter(|_| !instead.is_some_and(|real| code.mentions(real)))?;
        let fix = instead.zip(self.files.read(&place.file).ok()).and_then(|(real, source)| {
            let written = source.text.get(place.range.clone())?;
            let mended = if place == hook.location {
                written.replace(&format!(".{field}"), &format!(".{real}"))
            } else {
                written.replace(field, real)
            };
            let edit = Edit::splice(&place.file, [Splice::replace(place.range.clone(), &mended)]);
            (mended != written).then(|| Proposal::new(msg!("cc-fix-write", text = real), Intent::Text(edit)))
        });
        let advice = msg!(format!("cc-field-instead-of-{field}"));
        Some(
            finding!(Warning, "cc-hook-stdin-field", place, event = &hook.event, field = field, advice = advice)
                .with_fix(fix),
        )
    }

    fn budget_and_audit(&self, found: &mut Vec<Finding>) {
        let main = self.session(&Subject::default());
        let mut tokens: FxHashMap<&str, usize> = FxHashMap::default();
        let mut over: Vec<(&Hook, usize, Vec<&str>)> = Vec::new();
        let mut unrecorded: Vec<(&str, Location)> = Vec::new();
        for agent in self.agents.all() {
            let session = main.child(agent);
            let starting = self.called(&session, &Moment::of("SubagentStart"));
            for hook in &starting {
                tokens
                    .entry(&hook.id)
                    .or_insert_with(|| self.fixed_context(hook).map_or(0, |text| estimate_tokens(&text)));
            }
            let total: usize = starting.iter().map(|hook| tokens[&*hook.id]).sum();
            if let Some(largest) = starting.iter().max_by_key(|hook| tokens[&*hook.id]).filter(|_| total > TOKEN_BUDGET)
            {
                match over.iter_mut().find(|(hook, ..)| hook.id == largest.id) {
                    Some((_, most, agents)) => {
                        *most = total.max(*most);
                        agents.push(&agent.name);
                    }
                    None => over.push((largest, total, vec![&agent.name])),
                }
            }
            let is_recorded = || ["SubagentStop", "PostToolUse"].iter().any(|event| self.is_heard(&session, event));
            if let Some(file) = agent.file.as_ref().filter(|file| file.scope == Scope::Project && !is_recorded()) {
                unrecorded.push((&agent.name, file.location.clone()));
            }
        }
        for (hook, total, agents) in over {
            found.push(finding!(
                Warning,
                "cc-text-over-budget",
                hook.location.clone(),
                agents = Msg::names(agents),
                tokens = total,
                budget = TOKEN_BUDGET
            ));
        }
        if let Some((_, place)) = unrecorded.first() {
            let command = r#"{ cat; echo; } >> "$CLAUDE_PROJECT_DIR/.claude/subagent-audit.jsonl""#;
            let add =
                Intent::Set(Key::new(&place.file, [ADD_HOOK]), json!({ "event": "SubagentStop", "command": command }));
            let finding = finding!(
                Note,
                "cc-agent-no-audit",
                place.clone(),
                agents = Msg::names(unrecorded.iter().map(|(name, _)| name))
            );
            found.push(
                finding.with_fix(self.disabling_setting().is_none().then(|| Proposal::new(msg!("cc-fix-audit"), add))),
            );
        }
    }

    fn repeated_rules(&self, found: &mut Vec<Finding>) {
        let files = self.agents.custom().filter(|(_, file)| file.scope == Scope::Project);
        let sources: Vec<_> =
            files.filter_map(|(_, file)| Some((self.files.read(&file.location.file).ok()?, file.front.body))).collect();
        let mut places: indexmap::IndexMap<&str, Vec<Location>> = indexmap::IndexMap::new();
        for (source, body) in &sources {
            let mut end = *body;
            for line in source.text[*body..].split_inclusive('\n') {
                let start = end;
                end += line.len();
                let sentence =
                    line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.)".contains(c)).trim_end();
                if is_general_rule(sentence) {
                    let seen = places.entry(sentence).or_default();
                    if seen.last().is_none_or(|last| last.file != source.path) {
                        seen.push(source.locate(start..start + line.trim_end().len()));
                    }
                }
            }
        }
        // A rule for a few of the agents is theirs; one for most of them is general.
        let is_general = |places: &Vec<Location>| places.len() >= REPEATS && places.len() * 2 > sources.len();
        for (sentence, places) in places.into_iter().filter(|(_, places)| is_general(places)).take(MAX_REPEATED) {
            let mut finding =
                finding!(Note, "cc-agent-rule-repeated", places[0].clone(), rule = sentence, count = places.len());
            finding
                .related
                .extend(places[1..].iter().take(MAX_REPEATED).map(|place| (place.clone(), msg!("cc-here-again"))));
            let add = Intent::Set(
                Key::new(&places[0].file, [ADD_HOOK]),
                json!({ "event": "SubagentStart", "command": injecting(sentence) }),
            );
            let is_told =
                self.written_hooks().any(|hook| &*hook.event == "SubagentStart" && hook.action == injecting(sentence));
            found.push(finding.with_fix((!is_told).then(|| Proposal::new(msg!("cc-fix-tell-all"), add))));
        }
    }
}
