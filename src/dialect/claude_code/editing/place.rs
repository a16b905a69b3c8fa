//! Moves a tool into or out of one circle of the diagram.

use super::write::Writer;
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::Agent;
use crate::dialect::claude_code::catalog::mcp_server;
use crate::dialect::claude_code::rules::List;
use crate::dialect::claude_code::session::Session;
use crate::dialect::claude_code::settings::Scope;
use crate::dialect::claude_code::tools::Withheld;
use crate::model::{Key, Layer};
use crate::text::Msg;

/// The entry stands for this tool alone; `mcp__db` does for `mcp__db__*`.
fn is_only(entry: &str, tool: &str) -> bool {
    entry == tool || tool.ends_with("__*") && mcp_server(tool) == Some(entry)
}

impl ClaudeCode {
    pub(super) fn plan_place(
        &self,
        writer: &mut Writer<'_>,
        session: &Session<'_>,
        tool: &str,
        layer: Layer,
        inside: bool,
    ) -> Result<(), Msg> {
        if self.tool_state(session, tool).region.has(layer) == inside {
            return Ok(());
        }
        match (layer, inside) {
            (Layer::Right, _) => self.place_in_agent(writer, session, tool, inside),
            (_, true) => {
                self.removing_rules(tool).into_iter().filter(|rule| rule.scope.layer() == layer).try_for_each(|rule| {
                    if !is_only(&rule.tool, tool) {
                        return Err(msg!("cc-place-wider-rule", rule = &rule.text, place = &rule.location));
                    }
                    writer.remove(&Key::new(&rule.location.file, List::Deny.path()), &rule.text)
                })
            }
            (_, false) => {
                let scope = match (layer, self.default_scope()) {
                    (Layer::Middle, _) => Scope::Project,
                    (_, Scope::Managed) => Scope::Managed,
                    _ => Scope::User,
                };
                let file = scope.file(self.managed_root);
                if let Some(why) = self.rules_idle_in(scope, &file) {
                    return Err(why);
                } else if self.asks_for_search(session, tool) {
                    return Err(msg!("cc-place-search-stays", tool = tool));
                }
                writer.add(&Key::new(&file, List::Deny.path()), tool)
            }
        }
    }

    fn place_in_agent(
        &self,
        writer: &mut Writer<'_>,
        session: &Session<'_>,
        tool: &str,
        inside: bool,
    ) -> Result<(), Msg> {
        let agent: &Agent = session
            .agent
            .ok_or_else(|| self.withheld(session, tool).map_or(msg!("cc-place-main"), |why| why.describe(tool)))?;
        let file = &self.agent_file(&agent.name)?.location.file;
        let (tools, disallowed) = (Key::new(file, ["tools"]), Key::new(file, ["disallowedTools"]));
        let listing = agent.narrowed_to().into_iter().flatten().filter(|entry| entry.names(tool));
        if !inside {
            let is_for_memory = agent.for_memory.iter().any(|entry| entry.names(tool));
            let is_listed_alone = agent.narrowed_to().is_some()
                && !is_for_memory
                && listing.clone().all(|entry| is_only(&entry.tool, tool));
            return match is_listed_alone {
                true => listing.into_iter().try_for_each(|entry| writer.remove(&tools, &entry.text)),
                false => writer.add(&disallowed, tool),
            };
        }
        let keeps_bash = self.tool_state(session, "Bash").region.layers().count() == Layer::ALL.len();
        match self.withheld(session, tool) {
            _ if matches!(tool, "Grep" | "Glob") && keeps_bash => return Err(Withheld::BashInstead.describe(tool)),
            Some(Withheld::Disallowed(_) | Withheld::NotListed | Withheld::BashInstead) | None => {}
            Some(by_runtime) => return Err(by_runtime.describe(tool)),
        }
        for entry in
            agent.disallowed.iter().filter(|entry| entry.removes(tool) || tool == "Monitor" && entry.removes("Bash"))
        {
            if !is_only(&entry.tool, tool) {
                return Err(Withheld::Disallowed(entry).describe(tool));
            }
            writer.remove(&disallowed, &entry.text)?;
        }
        let must_be_named = matches!(tool, "Grep" | "Glob") && self.removing_rules("Bash").is_empty();
        match agent.narrowed_to() {
            Some(_) if agent.lists(tool).is_none() => writer.add(&tools, tool),
            None if must_be_named => Err(Withheld::BashInstead.describe(tool)),
            _ => Ok(()),
        }
    }
}
