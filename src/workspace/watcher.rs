//! Notices changes on disk to what a snapshot read or looked for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::base::Base;
use super::{FilePath, Root, Snapshot};

/// A change is reported once the files have been quiet this long…
const QUIET: Duration = Duration::from_millis(80);
/// …or this long after it began, if they never are.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often to look where the system gives no watches.
const POLL: Duration = Duration::from_secs(2);

pub struct Watcher {
    signals: Sender<Signal>,
    changed: Arc<AtomicBool>,
    followed: (Weak<Base>, usize),
}

enum Signal {
    Follow(Option<Arc<Base>>),
    Touched,
    Stop,
}

impl Watcher {
    /// `wake` is called from another thread when [`Self::take_change`] has something to report.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (signals, received) = mpsc::channel();
        let changed = Arc::new(AtomicBool::new(false));
        let (sender, flag) = (signals.clone(), changed.clone());
        std::thread::spawn(move || {
            watch(&received, &sender, &|| {
                flag.store(true, Ordering::Release);
                wake();
            });
        });
        Self { signals, changed, followed: (Weak::new(), 0) }
    }

    /// Watches what the snapshot has read so far, and nothing else. Cheap enough for every frame.
    pub fn follow(&mut self, files: &Snapshot) {
        let now = (Arc::downgrade(&files.base), files.base.reach());
        if !now.0.ptr_eq(&self.followed.0) || now.1 != self.followed.1 {
            self.followed = now;
            self.send(Signal::Follow(Some(files.base.clone())));
        }
    }

    /// For when no folder is open.
    pub fn follow_nothing(&mut self) {
        if !std::mem::take(&mut self.followed).0.ptr_eq(&Weak::new()) {
            self.send(Signal::Follow(None));
        }
    }

    /// Whether something may have changed since the last call; [`Workspace::reload`](super::Workspace::reload) knows.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::AcqRel)
    }

    fn send(&self, signal: Signal) {
        // The thread outlives this end of the channel.
        let _ = self.signals.send(signal);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.send(Signal::Stop);
    }
}

fn watch(signals: &Receiver<Signal>, sender: &Sender<Signal>, report: &dyn Fn()) {
    let mut followed: Option<Arc<Base>> = None;
    let mut watches: Option<RecommendedWatcher> = None;
    loop {
        let polling = followed.is_some() && watches.is_none();
        let mut next = if polling { signals.recv_timeout(POLL) } else { signals.recv().map_err(Into::into) };
        let (began, mut touched) = (Instant::now(), false);
        loop {
            match next {
                Ok(Signal::Follow(base)) => followed = base,
                Ok(Signal::Touched) => touched = true,
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
            if began.elapsed() > LONGEST_WAIT {
                break;
            }
            next = signals.recv_timeout(QUIET);
        }
        // A watch dies with its folder, which a change of branch may have replaced: so all are made anew.
        watches = followed.as_ref().and_then(|base| Interest::of(base).watch(sender.clone()));
        // Reading again catches what changed before the watches were in place.
        let differs = |base: &Arc<Base>| base.folder(Root::Project).is_dir() && base.read_again().is_some();
        if touched || followed.as_ref().is_some_and(differs) {
            report();
        }
    }
}

#[derive(Default)]
struct Interest {
    /// What was asked for, and the folders on the way to it.
    paths: BTreeSet<PathBuf>,
    /// The folders in which any new entry matters.
    listed: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
}

impl Interest {
    fn of(base: &Base) -> Self {
        let mut interest = Self::default();
        let folders: Vec<FilePath> = base.listings().into_iter().map(|listing| listing.folder).collect();
        for folder in folders.iter().chain([&FilePath::default()]) {
            interest.add(base, folder);
        }
        for folder in folders.iter().flat_map(|folder| base.absolute(folder).canonicalize()) {
            interest.watched.insert(folder.clone());
            interest.listed.insert(folder);
        }
        for file in base.files() {
            interest.add(base, &file);
        }
        interest
    }

    /// Real paths throughout, since a folder has one watch however many names it has.
    fn add(&mut self, base: &Base, path: &FilePath) {
        let (absolute, root) = (base.absolute(path), base.folder(path.root()));
        if let Ok(real) = absolute.canonicalize()
            && absolute.is_symlink()
        {
            self.watched.extend(real.parent().map(Path::to_owned));
            self.paths.insert(real);
        }
        for step in absolute.ancestors() {
            let (Some(Ok(folder)), Some(name)) = (step.parent().map(Path::canonicalize), step.file_name()) else {
                continue;
            };
            let known = !self.paths.insert(folder.join(name));
            self.watched.insert(folder);
            if known || root.starts_with(step) {
                break;
            }
        }
    }

    fn concerns(&self, event: &Event) -> bool {
        let matters = |path: &PathBuf| {
            self.paths.contains(path) || path.parent().is_some_and(|folder| self.listed.contains(folder))
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
    }

    /// `None` if the system refuses a watch.
    fn watch(mut self, sender: Sender<Signal>) -> Option<RecommendedWatcher> {
        let folders = std::mem::take(&mut self.watched);
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| self.concerns(&event)) {
                let _ = sender.send(Signal::Touched);
            }
        };
        let mut watches = notify::recommended_watcher(on_event).ok()?;
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watches.watch(folder, RecursiveMode::NonRecursive).ok()?;
        }
        Some(watches)
    }
}
