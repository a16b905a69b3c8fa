//! The guards of `before_tool_run`.

use serde_json::Value;
use url::Url;

use super::rule_file::List;
use super::session::Session;
use super::settings::{GLOBAL_BLOCKLIST, NETWORK, RUNTIME, SANDBOX, VARIABLES, WORKSPACE};
use super::trial::{Outcome, Refusal, TOOL_RUN, Trial, guard};
use crate::model::{Call, Layer, Status};
use crate::workspace::FilePath;

impl Trial<'_> {
    /// `age` is how many seconds the session has run.
    pub fn guard_call(&mut self, session: &Session<'_>, call: &Call, age: u64) -> Outcome {
        self.hook = TOOL_RUN;
        if session.is_subagent() {
            let limit = session.policy.global_value(&RUNTIME);
            let most = limit.count();
            let step = guard!("runtime", age <= most, seconds = age, limit = most).in_layer(Layer::Left);
            self.take(step.at(limit.location), || "max_runtime_seconds exceeded".into())
                .ending_as(Status::Terminated)
                .with_field("max_runtime_seconds", || most)?;
        }
        let brief = self.run.brief;
        let allowed = || if brief { Vec::new() } else { session.effective() };
        self.guard_lists(session, &call.tool).with_field("allowed_tools", allowed)?;
        if session.is_subagent() {
            self.guard_workspace(session, &call.input)?;
            self.guard_network(session, &call.input)?;
            self.guard_secrets(session, &call.input)?;
        }
        self.hold_for_approval(session, &call.tool);
        Ok(())
    }

    /// The blocklists, then the allowlists.
    pub fn guard_lists(&mut self, session: &Session<'_>, tool: &str) -> Outcome {
        let brief = self.run.brief;
        let of_kind = |blocks: bool| {
            session.gates.iter().filter(move |gate| gate.blocks == blocks && !(brief && gate.passes(tool)))
        };
        of_kind(true).chain(of_kind(false)).try_for_each(|gate| {
            self.take(gate.step(tool), || match gate.layer {
                _ if !gate.blocks => format!("tool {tool} not in subagent allowlist"),
                _ if *gate.list.setting == GLOBAL_BLOCKLIST => format!("tool {tool} is in global blocklist"),
                Layer::Right => format!("tool {tool} is in subagent blocklist"),
                _ => format!("tool {tool} is in parent blocklist"),
            })
        })
    }

    fn guard_workspace(&mut self, session: &Session<'_>, input: &Value) -> Outcome {
        let writes = texts(&input["access"]).iter().any(|access| !access.eq_ignore_ascii_case("read"));
        for path in texts(&input["path"]) {
            let (sandbox, access) = (session.value(&SANDBOX), session.value(&WORKSPACE));
            let step = match sandbox.is("off") {
                true => guard!("unconfined", true),
                false => guard!("path", is_inside(&path), path = &path),
            };
            self.take(step.at(sandbox.location).in_layer(Layer::Right), || {
                format!("path {path} is outside workspace")
            })?;
            let step = match writes {
                true => guard!("write", access.is("rw"), access = &access.text),
                false => guard!("read", !access.is("none"), access = &access.text),
            };
            let reason = || format!("workspace access is {}", access.text);
            self.take(step.at(access.location.clone()).in_layer(Layer::Right), reason)?;
        }
        Ok(())
    }

    fn guard_network(&mut self, session: &Session<'_>, input: &Value) -> Outcome {
        for address in texts(&input["host"]).into_iter().chain(texts(&input["url"])) {
            let host = host_of(&address);
            let shown = host.as_deref().unwrap_or("?");
            let lists: Vec<List<'_>> = session.agent.lists(&NETWORK).collect();
            if lists.is_empty() {
                self.note(guard!("any-host", true).in_layer(Layer::Right));
            }
            for list in lists {
                let found = list.entry.words().find(|word| host.is_some() && host_of(&word.text) == host);
                let step = guard!("host", found.is_some(), host = shown).in_layer(Layer::Right);
                let step = match found {
                    Some(word) => step.at(list.file.locate(&word.span)).by_rule(shown),
                    None => step.at(list.location()),
                };
                self.take(step, || format!("host {shown} not in networkWhitelist"))?;
            }
        }
        Ok(())
    }

    fn guard_secrets(&mut self, session: &Session<'_>, input: &Value) -> Outcome {
        for name in texts(&input["env"]) {
            let Some(keeper) = session.secrets_kept_by() else {
                self.note(guard!("any-variable", true).in_layer(Layer::Right));
                continue;
            };
            let lists: Vec<List<'_>> = session.agent.lists(&VARIABLES).collect();
            let step = match (lists.iter().find(|list| !list.has(&name)), lists.first()) {
                (Some(lacking), _) => guard!("variable", false, name = &name).at(lacking.location()),
                (None, Some(list)) => guard!("variable", true, name = &name).at(list.find(&name)).by_rule(&name),
                (None, None) => guard!("variable", false, name = &name).at(keeper.location),
            };
            self.take(step.in_layer(Layer::Right), || format!("env {name} not in envAllowlist"))?;
        }
        Ok(())
    }
}

/// What an input field holds, however it is shaped, so that no shape slips past a guard.
fn texts(field: &Value) -> Vec<String> {
    match field {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => members.keys().cloned().collect(),
        other => vec![other.to_string()],
    }
}

fn is_inside(path: &str) -> bool {
    let path = path.trim_start();
    !path.starts_with('~') && !path.contains("://") && FilePath::default().join(path).is_some()
}

/// The host of a URL or of a bare address, spelt as a resolver would take it.
pub fn host_of(address: &str) -> Option<String> {
    let url = if address.contains("://") { Url::parse(address) } else { Url::parse(&format!("http://{address}")) };
    Some(url.ok()?.host_str()?.trim_end_matches('.').to_lowercase())
}
