//! Names of files that are the same on every system and cannot leave their root.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::text::Arg;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Root {
    #[default]
    Project,
    Home,
    /// The folder of managed settings.
    Managed,
}

/// A path under a root, with `/` between its parts and no `.` or `..`. The default is the project folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilePath {
    root: Root,
    relative: Arc<str>,
}

impl FilePath {
    /// For a path known to be clean; one from a user goes through [`Self::join`].
    pub fn new(root: Root, relative: impl Into<Arc<str>>) -> Self {
        Self { root, relative: relative.into() }
    }

    pub fn project(relative: impl Into<Arc<str>>) -> Self {
        Self::new(Root::Project, relative)
    }

    /// Resolves `relative` from this folder; `None` if it is absolute or climbs out of the root.
    pub fn join(&self, relative: &str) -> Option<Self> {
        if relative.starts_with(['/', '\\']) || relative.get(1..2) == Some(":") {
            return None;
        }
        let mut parts: Vec<&str> = self.relative.split('/').filter(|part| !part.is_empty()).collect();
        for part in relative.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(Self::new(self.root, parts.join("/")))
    }

    /// The entry `name` of this folder, as a listing gave it.
    pub fn child(&self, name: &str) -> Self {
        match &*self.relative {
            "" => Self::new(self.root, name),
            folder => Self::new(self.root, format!("{folder}/{name}")),
        }
    }

    pub fn parent(&self) -> Self {
        Self::new(self.root, self.relative.rsplit_once('/').map_or("", |(folder, _)| folder))
    }

    /// The rest of this path below `folder`.
    pub fn under(&self, folder: &Self) -> Option<&str> {
        let rest = self.relative.strip_prefix(&*folder.relative).filter(|_| self.root == folder.root)?;
        if folder.relative.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    pub fn root(&self) -> Root {
        self.root
    }

    pub fn relative(&self) -> &str {
        &self.relative
    }

    pub fn name(&self) -> &str {
        self.relative.rsplit('/').next().unwrap_or_default()
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.root {
            Root::Project => "",
            Root::Home => "~/",
            Root::Managed => "<managed>/",
        };
        write!(f, "{prefix}{}", self.relative)
    }
}

impl Serialize for FilePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<&FilePath> for Arg {
    fn from(path: &FilePath) -> Self {
        path.to_string().into()
    }
}
