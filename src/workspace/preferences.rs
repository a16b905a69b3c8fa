//! What the window remembers between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use serde::{Deserialize, Serialize};

use super::{Backend, Disk, FilePath, write_new};
use crate::text::{Lang, Msg};

const FILE: &str = "preferences.toml";
const VERSION: i64 = 1;
const MAX_RECENT: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// `None` follows the system.
    pub language: Option<Lang>,
    pub theme: Theme,
    pub zoom: f32,
    /// Each setting's help is shown under it, rather than as a tooltip.
    pub help_lines: bool,
    /// Width and height.
    pub window: Option<[f32; 2]>,
    pub panels: BTreeMap<String, f32>,
}

impl Default for Preferences {
    fn default() -> Self {
        let (recent, language, theme, window, panels) = Default::default();
        Self { recent, language, theme, zoom: 1.0, help_lines: true, window, panels }
    }
}

pub(super) fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "policy-studio")
}

fn stored(folder: &Path) -> Option<toml::Table> {
    Disk.read(&FilePath::project(FILE), &folder.join(FILE)).ok()?.parse().ok()
}

impl Preferences {
    /// `None` for a user with no home folder.
    pub fn default_folder() -> Option<PathBuf> {
        user_folders().map(|folders| folders.config_dir().to_owned())
    }

    /// Whatever is missing, unreadable or absurd takes its default: preferences never keep the window shut.
    pub fn load(folder: &Path) -> Self {
        let mut table = stored(folder).unwrap_or_default();
        table.retain(|key, value| toml::Table::from_iter([(key.to_owned(), value.clone())]).try_into::<Self>().is_ok());
        let mut loaded: Self = table.try_into().unwrap_or_default();
        if !(0.5..=4.0).contains(&loaded.zoom) {
            loaded.zoom = 1.0;
        }
        loaded.window.take_if(|size| !size.iter().all(|side| (200.0..=16_384.0).contains(side)));
        loaded.panels.retain(|_, size| (0.0..=16_384.0).contains(size));
        loaded
    }

    /// Leaves the file of a newer version alone.
    pub fn store(&self, folder: &Path) -> Result<(), Msg> {
        let path = folder.join(FILE);
        let name = path.display().to_string();
        if stored(folder).and_then(|table| table.get("version")?.as_integer()).is_some_and(|found| found > VERSION) {
            return Err(msg!("file-from-newer-version", file = name));
        }
        let text =
            toml::to_string(self).map_err(|error| msg!("save-failed", file = name, cause = error.to_string()))?;
        write_new(&path, format!("version = {VERSION}\n{text}").as_bytes(), true)
    }

    /// Puts a folder at the top of the recent list.
    pub fn remember(&mut self, folder: &Path) {
        // TOML cannot hold a name that is not Unicode.
        if folder.to_str().is_some() {
            self.recent.retain(|known| known != folder);
            self.recent.insert(0, folder.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }
}
