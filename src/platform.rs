//! All that differs between operating systems.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
#[cfg(unix)]
pub use std::os::unix::fs::symlink;
#[cfg(windows)]
pub use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

/// Where Claude Code's managed settings are.
pub fn managed_folder() -> PathBuf {
    PathBuf::from(match std::env::consts::OS {
        "macos" => "/Library/Application Support/ClaudeCode",
        "windows" => r"C:\Program Files\ClaudeCode",
        _ => "/etc/claude-code",
    })
}

/// Whether a window can be opened.
pub fn has_display() -> bool {
    let named = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || named("DISPLAY") || named("WAYLAND_DISPLAY")
}

/// A child and all that it starts. They end when this is dropped, and on Unix also if this process is killed.
pub struct ProcessGroup {
    pub child: Child,
    /// Leads the group, and ends it once its input closes.
    #[cfg(unix)]
    keeper: Child,
}

impl ProcessGroup {
    #[cfg(unix)]
    pub fn start(command: &mut Command) -> std::io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut keeper = Command::new("/bin/sh");
        keeper
            .args(["-c", "read _; kill -s KILL 0"])
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null());
        let mut keeper = keeper.process_group(0).spawn()?;
        match command.process_group(keeper.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, keeper }),
            Err(error) => keeper.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    pub fn start(command: &mut Command) -> std::io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Those that have already ended are no error.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.keeper), Signal::KILL);
            let _ = self.keeper.wait();
        }
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.child.id().to_string()]).output();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Makes a file that is created readable by its owner alone. On Windows the user's folders already are.
pub fn owner_only(options: &mut OpenOptions) -> &mut OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options
}

/// Creates a folder, and those on the way to it, that only their owner can enter.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes a file that is created executable, as far as the user's mask allows.
pub fn executable(options: &mut atomic_write_file::OpenOptions) -> &mut atomic_write_file::OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o777);
    options
}

/// Whether a read-only folder refuses new files. On Windows that flag means something else.
pub const FOLDERS_CAN_BE_READ_ONLY: bool = cfg!(unix);

/// What to lock while saving in these folders: the folders themselves, which leaves no file behind,
/// or where they cannot be locked, one file for all.
pub fn lock_handles(folders: impl IntoIterator<Item = PathBuf>) -> Vec<File> {
    if cfg!(unix) {
        folders.into_iter().flat_map(File::open).collect()
    } else {
        File::create(std::env::temp_dir().join("policy-studio-save.lock")).into_iter().collect()
    }
}

/// Lets the owner run a file as a program. On Windows any file can be.
pub fn make_runnable(_path: &std::path::Path) -> std::io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(_path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}
