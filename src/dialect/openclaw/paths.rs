//! Whether a file tool reaches a path, given the sandbox, its binds and `fs.workspaceOnly`.

use super::config::{Node, Read};
use super::ruling::{Ruling, check, pass_if};
use super::session::Session;
use crate::model::Effect;

const SYSTEM_FOLDERS: [&str; 10] =
    ["/etc", "/private/etc", "/proc", "/sys", "/dev", "/root", "/boot", "/run", "/var/run", "/private/var/run"];
const CREDENTIAL_FOLDERS: [&str; 8] = [".aws", ".cargo", ".config", ".docker", ".gnupg", ".netrc", ".npm", ".ssh"];

/// `host:container[:ro]`.
pub struct Bind<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub read_only: bool,
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

impl<'a> Bind<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        let colon = text.match_indices(':').nth(has_drive(text).into()).map_or(text.len(), |(at, _)| at);
        let rest = text.get(colon + 1..).unwrap_or_default();
        let (target, options) = rest.split_once(':').unwrap_or((rest, ""));
        Self { source: &text[..colon], target, read_only: options.split(',').any(|option| option.trim() == "ro") }
    }

    pub fn has_absolute_source(&self) -> bool {
        self.source.starts_with('/') || has_drive(self.source)
    }

    /// It shows the container system files or credentials.
    pub fn is_dangerous(&self) -> bool {
        let source = parts(self.source);
        let in_home = match source.as_slice() {
            ["/", "home" | "Users", rest @ ..] => rest.get(1).is_none_or(|top| CREDENTIAL_FOLDERS.contains(top)),
            _ => false,
        };
        in_home || SYSTEM_FOLDERS.iter().any(|folder| is_within(self.source, folder) || is_within(folder, self.source))
    }
}

/// A path without `.` and inner `..`. An absolute one starts with the part `/`.
fn parts(path: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = path.starts_with('/').then_some("/").into_iter().collect();
    for part in path.split(['/', '\\']) {
        match (part, parts.last().copied()) {
            ("" | ".", _) | ("..", Some("/")) => {}
            ("..", Some(last)) if last != ".." && last != "~" => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let (path, folder) = (parts(path), parts(folder));
    !folder.is_empty() && path.strip_prefix(folder.as_slice()).is_some_and(|rest| !rest.contains(&".."))
}

fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '~']) && !has_drive(path)
}

impl<'a> Session<'a> {
    pub fn workspace(self) -> String {
        let is_default = self.config.default_agent().is_some_and(|agent| agent.id == self.agent.id);
        match (self.agent.get("workspace").text(), self.config.at("agents.defaults.workspace").text()) {
            (Some(own), _) => own.to_owned(),
            (None, Some(shared)) if is_default => shared.to_owned(),
            (None, Some(shared)) => format!("{shared}/{}", self.agent.id),
            (None, None) if is_default => "~/.openclaw/workspace".to_owned(),
            (None, None) => format!("~/.openclaw/workspace-{}", self.agent.id),
        }
    }

    /// Whether a host path lies in the workspace; `None` if that turns on a folder which the config does not give.
    pub fn in_workspace(self, path: &str) -> Option<bool> {
        let workspace = self.workspace();
        let full = if is_relative(path) { format!("{workspace}/{path}") } else { path.to_owned() };
        if is_within(&full, &workspace) {
            return Some(true);
        }
        let fixed = |path: &str| !is_relative(path) && !path.starts_with('~');
        let unrelated =
            parts(&workspace).last().is_some_and(|name| !name.contains(['$', '~']) && !parts(&full).contains(name));
        (is_relative(path) || fixed(&workspace) && fixed(path) || unrelated).then_some(false)
    }

    /// The setting that keeps a file tool in the workspace, by name, and where it is written.
    pub fn confinement(self, tool: &str) -> Option<(&'static str, Option<&'a Node>)> {
        let (all, patch) = ("tools.fs.workspaceOnly", "tools.exec.applyPatch.workspaceOnly");
        match self.setting(all) {
            set if set.is_on() => Some((all, set)),
            _ => (tool == "apply_patch" && !self.setting(patch).is_off()).then(|| (patch, self.setting(patch))),
        }
    }

    pub fn check_path(self, tool: &str, path: &str, ruling: &mut Ruling) {
        if self.is_sandboxed() {
            return self.check_sandboxed_path(tool, path, ruling);
        }
        let Some((setting, cause)) = self.confinement(tool) else {
            let detail = msg!("oc-path-anywhere", path = path);
            ruling.step(check("tool-checks", "tools.fs.workspaceOnly", Effect::Pass, detail, None));
            return;
        };
        ruling.reads(self.setting("workspace"));
        let (effect, id) = match self.in_workspace(path) {
            Some(true) => (Effect::Pass, "oc-path-in-workspace"),
            Some(false) if tool != "ls" => (Effect::Block, "oc-path-outside-workspace"),
            _ => (Effect::Unknown, "oc-path-uncertain"),
        };
        ruling.step(check("tool-checks", setting, effect, msg!(id, path = path), cause));
    }

    fn check_sandboxed_path(self, tool: &str, path: &str, ruling: &mut Ruling) {
        let writes = !matches!(tool, "read" | "ls");
        let workdir = self.setting("sandbox.docker.workdir").text().unwrap_or("/workspace");
        let inside = if is_relative(path) { format!("{workdir}/{path}") } else { path.to_owned() };
        self.binds().for_each(|bind| ruling.reads(Some(bind)));
        let binds = self.binds().filter_map(|node| Some((Bind::parse(node.text()?), node)));
        let covering = binds.filter(|(bind, _)| is_within(&inside, bind.target) || is_within(&inside, bind.source));
        let access = self.setting("sandbox.workspaceAccess");
        let backend = self.setting("sandbox.backend").filter(|backend| backend.text() != Some("docker"));
        let (setting, effect, id, cause) = match covering.max_by_key(|(bind, _)| bind.target.len()) {
            _ if backend.is_some() => ("backend", Effect::Unknown, "oc-path-uncertain", backend),
            Some((bind, node)) if writes && bind.read_only => {
                ("docker.binds", Effect::Block, "oc-path-read-only", Some(node))
            }
            Some((_, node)) if self.confinement(tool).is_some() => {
                ("docker.binds", Effect::Unknown, "oc-path-uncertain", Some(node))
            }
            Some((_, node)) => ("docker.binds", Effect::Pass, "oc-path-bound", Some(node)),
            None => {
                let in_workspace = self.in_workspace(path).filter(|_| !is_relative(path));
                let (effect, id) = match self.workspace_access() {
                    "none" if is_within(&inside, workdir) => (Effect::Pass, "oc-path-private"),
                    _ if is_within(&inside, workdir) => (Effect::Pass, "oc-path-in-workspace"),
                    "ro" if is_within(&inside, "/agent") => (pass_if(!writes), "oc-path-read-only"),
                    "rw" if in_workspace == Some(true) => (Effect::Pass, "oc-path-in-workspace"),
                    "ro" | "rw" if in_workspace != Some(false) && !is_relative(path) => {
                        (Effect::Unknown, "oc-path-uncertain")
                    }
                    _ => (Effect::Block, "oc-path-not-mounted"),
                };
                ("workspaceAccess", effect, id, access.or(self.setting("sandbox.mode")))
            }
        };
        ruling.step(check("tool-checks", &format!("sandbox.{setting}"), effect, msg!(id, path = path), cause));
    }
}
