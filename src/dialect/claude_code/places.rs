//! The folders that paths are judged against. A path here is absolute, with `/` and without `.` or `..`.

use super::catalog::CATALOG;
use crate::workspace::{Root, Snapshot};

pub struct Places {
    pub project: String,
    pub home: String,
    /// The project, then the additional directories.
    pub working: Vec<String>,
}

impl Places {
    pub fn new(files: &Snapshot) -> Self {
        let folder = |root| join("/", &files.folder(root).to_string_lossy());
        let project = folder(Root::Project);
        Self { working: vec![project.clone()], project, home: folder(Root::Home) }
    }

    /// A path as written in a setting or a tool's input.
    pub fn resolve(&self, path: &str) -> String {
        self.resolve_from(&self.project, path)
    }

    pub fn resolve_from(&self, folder: &str, path: &str) -> String {
        match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => join(&self.home, rest.trim_start_matches('/')),
            None => join(folder, path),
        }
    }

    pub fn is_working(&self, path: &str) -> bool {
        self.working.iter().any(|folder| below(folder, path).is_some())
    }

    /// Removing it always needs approval: the project, a folder above it, home, the root or a top-level folder.
    pub fn is_critical(&self, path: &str) -> bool {
        below(path, &self.project).is_some() || path == self.home || path.matches('/').count() <= 1
    }

    /// The path as short as it can be shown.
    pub fn shown(&self, path: &str) -> String {
        match (below(&self.project, path), below(&self.home, path)) {
            (Some(""), _) => ".".to_owned(),
            (Some(rest), _) => rest.to_owned(),
            (None, Some(rest)) => format!("~/{rest}"),
            (None, None) => path.to_owned(),
        }
    }
}

fn join(folder: &str, path: &str) -> String {
    // The runtime spells `C:\Users` as `/c/Users`.
    let path = match path.split_once(':').filter(|(drive, _)| cfg!(windows) && drive.len() == 1) {
        Some((drive, rest)) => format!("/{}/{rest}", drive.to_lowercase()),
        None => path.to_owned(),
    };
    let start = if path.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(path.split(std::path::is_separator)) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

/// The rest of `path` below `folder`: empty for the folder itself.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Writing there needs approval whatever the rules allow.
pub fn is_protected(path: &str) -> bool {
    let path = format!("/{}/", path.to_lowercase()).replace("/.claude/worktrees/", "/");
    let has = |name: &str| {
        path.match_indices(name).any(|(at, _)| path[..at].ends_with('/') && path[at + name.len()..].starts_with('/'))
    };
    // The catalog names a folder by a file `x` in it.
    CATALOG.writes.ask.iter().any(|tried| match tried.strip_suffix("/x") {
        Some(folder) => has(folder),
        None => path.trim_end_matches('/').strip_suffix(tried).is_some_and(|above| above.ends_with('/')),
    })
}
