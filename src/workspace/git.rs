//! A project as it stands at a git revision.
//!
//! Objects are read raw, so no filter, text conversion, hook or monitor of the repository runs.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Backend, Disk, Entry, FilePath, MAX_FILE_BYTES, Machine, ReadError, Root, Snapshot};
use crate::text::Msg;

const MAX_LINKS: usize = 40;
/// So few names always fit into the pipe, so asking never waits for git while git waits to be heard.
const READ_AHEAD: usize = 60;

impl Snapshot {
    /// The project `folder`, which may be any folder of a repository, at `revision`.
    /// Files outside the repository are read from the disk.
    pub fn of_revision(folder: &Path, revision: &str, machine: Machine) -> Result<Self, Msg> {
        let folder = Self::of_folder(folder, Machine::default())?.folder(Root::Project).to_owned();
        let name = folder.display().to_string();
        let place = git(&folder).args(["rev-parse", "--show-toplevel", "--show-prefix"]).output();
        let place = place.map_err(|error| not_started(&error))?;
        if !place.status.success() {
            let complaint = String::from_utf8_lossy(&place.stderr);
            return Err(msg!("git-no-repository", folder = name, cause = complaint.lines().next().unwrap_or_default()));
        }
        let place = String::from_utf8_lossy(&place.stdout);
        let mut lines = place.lines();
        let (top, prefix) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default().to_owned());

        let mut objects = Objects::start(&folder).map_err(|error| not_started(&error))?;
        // In two steps, since a name such as `:/words` would take the suffix for more words.
        let tree = objects.object(revision).and_then(|(id, _)| objects.object(&format!("{id}^{{tree}}")));
        let (tree, _) = tree.map_err(|_| msg!("git-no-revision", revision = revision, folder = &name))?;
        let objects = Mutex::new(objects);
        Ok(Self::new(Arc::new(Revision { top: top.into(), prefix, tree, objects }), folder, machine))
    }
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-pager", "--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C"]);
    git.arg(folder).stdin(Stdio::null());
    // A partial clone would fetch a missing object, through a transport that its configuration names.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none").env("GIT_TERMINAL_PROMPT", "0");
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git
}

fn not_started(error: &io::Error) -> Msg {
    msg!("git-missing", cause = error.to_string())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

type Tree = Arc<BTreeMap<String, (Kind, String)>>;

/// One running `git cat-file --batch`.
struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
    /// The objects whose answers are still to be read.
    asked: VecDeque<String>,
    last_file: String,
    trees: FxHashMap<String, Tree>,
}

impl Objects {
    fn start(folder: &Path) -> io::Result<Self> {
        let mut command = git(folder);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, answers, asked: VecDeque::new(), last_file: String::new(), trees: FxHashMap::default() })
    }

    fn bytes(&mut self, id: &str) -> io::Result<Vec<u8>> {
        self.object(id).map(|(_, bytes)| bytes)
    }

    /// While a folder is read from file to file, git is asked for the next ones too. That spares a wait for each.
    fn file(&mut self, folder: &Tree, name: &str) -> io::Result<Vec<u8>> {
        let (id, last) = (&folder[name].1, std::mem::replace(&mut self.last_file, name.to_owned()));
        let before = folder.range::<str, _>((Unbounded, Excluded(name))).next_back();
        if self.asked.is_empty() && before.is_some_and(|(before, _)| *before == last) {
            let next = folder.range::<str, _>((Included(name), Unbounded)).map(|(_, entry)| entry);
            self.ask(next.take(READ_AHEAD).take_while(|(kind, _)| *kind == Kind::File).map(|(_, id)| &**id))?;
        }
        self.bytes(id)
    }

    fn ask<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let mut lines = String::new();
        for name in names {
            lines.extend([name, "\n"]);
            self.asked.push_back(name.to_owned());
        }
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(lines.as_bytes())
    }

    /// The id and contents of the object that git knows by this name.
    fn object(&mut self, name: &str) -> io::Result<(String, Vec<u8>)> {
        if name.contains('\n') {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        while let Some(asked) = self.asked.pop_front() {
            let answer = self.answer(&asked);
            if asked == name {
                return answer;
            }
        }
        self.ask([name].into_iter())?;
        self.object(name)
    }

    fn answer(&mut self, name: &str) -> io::Result<(String, Vec<u8>)> {
        let missing = || io::Error::other(format!("git has no object {name}"));
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        // `ID TYPE SIZE`, or the name and a word of complaint.
        let (described, size) = header.trim_end().rsplit_once(' ').ok_or_else(missing)?;
        let size: u64 = size.parse().map_err(|_| missing())?;
        let id = described.split(' ').next().unwrap_or_default().to_owned();
        // A line end follows the contents.
        let mut contents = self.answers.by_ref().take(size + 1);
        if size > MAX_FILE_BYTES {
            io::copy(&mut contents, &mut io::sink())?;
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = vec![0; size as usize + 1];
        contents.read_exact(&mut bytes)?;
        bytes.pop();
        Ok((id, bytes))
    }

    /// Each entry of a tree object is `MODE NAME\0` and then an id in binary.
    fn tree(&mut self, id: &str) -> io::Result<Tree> {
        if let Some(known) = self.trees.get(id) {
            return Ok(known.clone());
        }
        let bytes = self.bytes(id)?;
        let (mut rest, mut entries) = (bytes.as_slice(), BTreeMap::new());
        while let Some(end) = rest.iter().position(|byte| *byte == 0) {
            let (child, after) = rest[end + 1..].split_at_checked(id.len() / 2).ok_or(io::ErrorKind::UnexpectedEof)?;
            if let Some((mode, name)) = str::from_utf8(&rest[..end]).ok().and_then(|head| head.split_once(' ')) {
                let kind = match mode.trim_start_matches('0') {
                    "40000" => Kind::Folder,
                    "120000" => Kind::Link,
                    "160000" => Kind::Submodule,
                    _ => Kind::File,
                };
                entries.insert(name.to_owned(), (kind, child.iter().map(|byte| format!("{byte:02x}")).collect()));
            }
            rest = after;
        }
        Ok(self.trees.entry(id.to_owned()).or_insert(Arc::new(entries)).clone())
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // It only reads, and may be stuck on answers that nobody wants.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Revision {
    top: PathBuf,
    /// The project folder within the repository.
    prefix: String,
    tree: String,
    objects: Mutex<Objects>,
}

enum Found {
    /// By its folder and name.
    File(Tree, String),
    /// With the path that leads to it through no link.
    Folder(String, PathBuf),
    /// Not in the repository.
    Outside(PathBuf),
}

impl Revision {
    fn find(&self, path: &FilePath, absolute: &Path) -> io::Result<Found> {
        if path.root() != Root::Project {
            return Ok(Found::Outside(absolute.to_owned()));
        }
        let mut objects = self.objects.lock();
        let mut parts: VecDeque<String> =
            self.prefix.split('/').chain(path.relative().split('/')).map(Into::into).collect();
        let (mut here, mut tree, mut above, mut links) = (self.top.clone(), self.tree.clone(), Vec::new(), 0);
        let outside = |start: PathBuf, rest: VecDeque<String>| {
            Found::Outside(rest.iter().fold(start, |path, part| path.join(part)))
        };
        while let Some(part) = parts.pop_front() {
            match part.as_str() {
                "" | "." => {}
                ".." => {
                    here.pop();
                    let Some(parent) = above.pop() else { return Ok(outside(here, parts)) };
                    tree = parent;
                }
                name => match objects.tree(&tree)?.get(name).cloned().ok_or(io::ErrorKind::NotFound)? {
                    (Kind::File, _) if parts.is_empty() => return Ok(Found::File(objects.tree(&tree)?, part)),
                    (Kind::File, _) => return Err(io::ErrorKind::NotFound.into()),
                    (Kind::Submodule, _) => return Err(io::Error::other("it is in a submodule")),
                    (Kind::Folder, id) => {
                        here.push(name);
                        above.push(std::mem::replace(&mut tree, id));
                    }
                    (Kind::Link, _) if links == MAX_LINKS => return Err(io::Error::other("too many levels of links")),
                    (Kind::Link, id) => {
                        links += 1;
                        let target = String::from_utf8_lossy(&objects.bytes(&id)?).into_owned();
                        if Path::new(&target).is_absolute() {
                            return Ok(outside(target.into(), parts));
                        }
                        target.rsplit('/').for_each(|part| parts.push_front(part.to_owned()));
                    }
                },
            }
        }
        Ok(Found::Folder(tree, here))
    }
}

impl Backend for Revision {
    fn read(&self, path: &FilePath, absolute: &Path) -> Result<String, ReadError> {
        let failed = |error| ReadError::of(path, &error);
        match self.find(path, absolute).map_err(failed)? {
            Found::Outside(real) => Disk.read(path, &real),
            Found::Folder(..) => Err(ReadError::Unreadable(msg!("file-not-regular", file = path))),
            Found::File(folder, name) => {
                self.objects.lock().file(&folder, &name).and_then(|bytes| io::read_to_string(&*bytes)).map_err(failed)
            }
        }
    }

    fn list(&self, folder: &FilePath, absolute: &Path) -> Vec<Entry> {
        let tree = match self.find(folder, absolute) {
            Ok(Found::Outside(real)) => return Disk.list(folder, &real),
            Ok(Found::Folder(id, _)) => self.objects.lock().tree(&id).unwrap_or_default(),
            _ => return Vec::new(),
        };
        let leads_to_folder = |name: &str| match self.find(&folder.child(name), absolute) {
            Ok(Found::Outside(real)) => real.is_dir(),
            found => matches!(found, Ok(Found::Folder(..))),
        };
        let entry = |(name, (kind, _)): (&String, &(Kind, String))| Entry {
            name: name.clone(),
            is_folder: if *kind == Kind::Link { leads_to_folder(name) } else { *kind != Kind::File },
        };
        tree.iter().map(entry).collect()
    }

    fn real_path(&self, folder: &FilePath, absolute: &Path) -> PathBuf {
        match self.find(folder, absolute) {
            Ok(Found::Folder(_, real)) => real,
            Ok(Found::Outside(real)) => Disk.real_path(folder, &real),
            _ => absolute.to_owned(),
        }
    }
}
