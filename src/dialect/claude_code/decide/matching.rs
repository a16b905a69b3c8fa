//! One rule against one call, apart from all other rules.

use serde_json::json;

use super::targets::{host_of, target};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::bash::{allow_spellings, deny_spellings, is_matched_whole};
use crate::dialect::claude_code::catalog::main_field;
use crate::dialect::claude_code::rules::{Base, CommandPattern, List, Pattern, Rule, host_matches};
use crate::model::Call;
use crate::syntax::shell::{self, Command, Construct};

/// A call of a tool on a command, path, address or name.
pub fn call_on(tool: &str, target: &str) -> Call {
    Call::new(tool, main_field(tool).map_or_else(|| json!({}), |field| json!({ field: target })))
}

fn sees(pattern: &CommandPattern, spellings: fn(&Command) -> Vec<String>, command: &Command) -> bool {
    spellings(command).iter().any(|spelling| pattern.matches(spelling))
}

impl ClaudeCode {
    pub fn rule_matches(&self, rule: &Rule, call: &Call) -> bool {
        let Some((specifier, pattern)) = rule.scoped() else { return rule.is_whole() && rule.names(&call.tool) };
        let on_target = target(call).is_some_and(|target| match pattern {
            Pattern::Command(pattern) => match shell::parse(target) {
                Ok(line) if rule.list == List::Allow => {
                    pattern.is_exact && pattern.matches(target)
                        || line.constructs.is_empty()
                            && line.commands.iter().all(|part| sees(pattern, allow_spellings, part))
                }
                Ok(line) => {
                    (pattern.is_exact || is_matched_whole(&line)) && pattern.matches(target)
                        || line.commands.iter().any(|part| sees(pattern, deny_spellings, part))
                }
                Err(_) => (pattern.is_exact || rule.list != List::Allow) && pattern.matches(target),
            },
            Pattern::Path(_) => rule.depth_in(&self.places.resolve(target), &self.places).is_some(),
            Pattern::Host(pattern) => host_of(target).is_some_and(|host| host_matches(pattern, &host)),
            Pattern::Plain => matches!(&*rule.tool, "Agent" | "Skill") && specifier == target,
        });
        on_target || rule.matches_parameter(&call.input)
    }

    /// A handler's `if`. Where a command cannot be known beforehand, the runtime runs the handler to be safe.
    pub fn condition_holds(&self, rule: &Rule, call: &Call) -> bool {
        let Some((pattern, command)) = rule.command().zip(target(call)) else {
            return rule.names(&call.tool) && self.rule_matches(rule, call);
        };
        let is_open = |construct: &Construct| matches!(construct, Construct::Substitution | Construct::Variable);
        rule.names(&call.tool)
            && shell::parse(command).map_or(true, |line| {
                line.commands.iter().any(|part| sees(pattern, deny_spellings, part))
                    || pattern.head().contains(' ') && line.constructs.iter().any(is_open)
            })
    }

    /// A call that the rule is meant to match.
    pub fn example_call(&self, rule: &Rule) -> Call {
        let target = match rule.pattern() {
            Some(Pattern::Command(pattern)) => pattern.glob.replace('*', "x"),
            Some(Pattern::Host(pattern)) => format!("https://{}/", pattern.replace('*', "www")),
            Some(Pattern::Path(pattern)) => {
                let [shallow, _] = pattern.examples("x");
                let folder = pattern.folders(rule.list, rule.scope, &self.places).swap_remove(0);
                let path = self.places.resolve_from(&folder, &shallow.replace('?', "x"));
                if pattern.base == Base::Root { path } else { self.places.shown(&path) }
            }
            Some(Pattern::Plain) => match rule.parameter() {
                Some((field, value)) => return Call::new(&*rule.tool, json!({ field: value.replace('*', "x") })),
                None => rule.specifier().unwrap_or_default().to_owned(),
            },
            None => return Call::new(&*rule.tool, json!({})),
        };
        call_on(&rule.tool, &target)
    }
}
