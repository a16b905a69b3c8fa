//! What each of the runtime's tools can do.

use serde_json::json;

use crate::dialect::openclaw::catalog::{CATALOG, WRITING_TOOLS};
use crate::dialect::openclaw::config::Read;
use crate::dialect::openclaw::paths::Bind;
use crate::dialect::openclaw::session::Session;
use crate::model::Capability::{
    self, ChangeFiles, PrivateData, ReachNetwork, ReadSecrets, RunCommands, SendMessages, UntrustedInput,
};
use crate::model::Use;

const OF_A_SHELL: &[Capability] = &[RunCommands, ChangeFiles, ReadSecrets, ReachNetwork, PrivateData, UntrustedInput];

/// Whom an agent can start shows in its links.
pub fn of(tool: &str) -> Option<Vec<Use>> {
    Some(Use::any(match tool {
        "exec" => {
            return Some(OF_A_SHELL.iter().map(|gives| Use::with(*gives, [json!({ "command": "id" })])).collect());
        }
        "read" => {
            let secrets = ["~/.openclaw/openclaw.json", "~/.ssh/id_rsa"].map(|path| json!({ "path": path }));
            return Some(vec![Use::with(PrivateData, []), Use::with(ReadSecrets, secrets)]);
        }
        "terminal" | "computer" | "nodes" => OF_A_SHELL,
        "code_execution" => &[RunCommands],
        "write" | "edit" | "apply_patch" | "file_write" => &[ChangeFiles],
        "secrets" | "onepassword" => &[ReadSecrets],
        "web_fetch" | "web_search" | "x_search" | "browser" => &[ReachNetwork, UntrustedInput],
        "message" | "conversations_send" | "conversations_turn" | "github_publish" => &[SendMessages],
        "memory_get" | "memory_search" | "sessions_history" | "sessions_search" | "file_fetch" | "dir_fetch" => {
            &[PrivateData]
        }
        _ if CATALOG.core_tools.contains(&tool) => &[],
        _ if CATALOG.bundled_plugin_tools.values().any(|tools| tools.contains(&tool)) => &[],
        _ => return None,
    }))
}

/// A sandbox reaches the host's files and the network only where it is told to.
pub fn sandbox_rules_out(session: Session<'_>, tool: &str, capability: Capability) -> bool {
    let is_confined = match tool {
        "exec" => session.runs_commands_in_sandbox() && !session.may_elevate().0,
        _ => WRITING_TOOLS.contains(&tool) && session.is_sandboxed(),
    };
    if !is_confined || session.own_backend().is_some() {
        return false;
    }
    let mut binds = session.binds().filter_map(Read::text).map(Bind::parse);
    let is_docker = session.setting("sandbox.backend").text().is_none_or(|backend| backend == "docker");
    is_docker
        && match capability {
            ChangeFiles => session.workspace_access() != "rw" && binds.all(|bind| bind.read_only),
            PrivateData => session.workspace_access() == "none" && binds.next().is_none(),
            ReadSecrets => binds.next().is_none() && session.setting("sandbox.docker.env").is_none(),
            ReachNetwork | UntrustedInput => {
                session.setting("sandbox.docker.network").text().is_none_or(|network| network == "none")
            }
            _ => false,
        }
}
