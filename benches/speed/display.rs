//! Real windows on an X server of our own, watched from outside.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

const PATIENCE: Duration = Duration::from_secs(3);

/// Ended when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Display {
    name: String,
    connection: RustConnection,
    _server: Process,
}

impl Display {
    /// `None` without Xvfb or xdotool.
    pub fn start() -> Option<Self> {
        Command::new("xdotool").arg("version").output().ok()?;
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"]);
        let mut server = Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?);
        let name = format!(":{}", BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?);
        let (connection, screen) = RustConnection::connect(Some(&name)).ok()?;
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        connection.change_window_attributes(connection.setup().roots[screen].root, &events).ok()?.check().ok()?;
        Some(Self { name, connection, _server: server })
    }

    /// Returns once the window is shown, which eframe does when it has painted the first frame.
    pub fn launch(&self, mut command: Command) -> Window<'_> {
        let began = Instant::now();
        let process = Process(command.env("DISPLAY", &self.name).spawn().unwrap());
        loop {
            assert!(began.elapsed() < 10 * PATIENCE, "no window appeared");
            match self.connection.poll_for_event().unwrap() {
                Some(Event::MapNotify(shown)) => {
                    let first_frame_ms = began.elapsed().as_secs_f64() * 1e3;
                    return Window { display: self, id: shown.window, process, first_frame_ms };
                }
                Some(_) => {}
                None => std::thread::sleep(Duration::from_micros(500)),
            }
        }
    }
}

pub struct Window<'a> {
    display: &'a Display,
    id: u32,
    process: Process,
    pub first_frame_ms: f64,
}

impl Window<'_> {
    /// The text of one file for each entry of a folder in the process's part of `/proc`.
    fn read_each(&self, folder: &str, file: &str) -> impl Iterator<Item = String> {
        let entries = std::fs::read_dir(format!("/proc/{}/{folder}", self.process.0.id())).unwrap().flatten();
        entries.filter_map(move |entry| std::fs::read_to_string(format!("{}{file}", entry.path().display())).ok())
    }

    /// Of the threads that are alive.
    pub fn cpu_ms(&self) -> f64 {
        let nanoseconds = |stat: String| stat.split(' ').next()?.parse::<f64>().ok();
        self.read_each("task", "/schedstat").filter_map(nanoseconds).sum::<f64>() / 1e6
    }

    pub fn cpu_ms_during(&self, time: Duration) -> f64 {
        let before = self.cpu_ms();
        std::thread::sleep(time);
        (self.cpu_ms() - before).abs()
    }

    pub fn peak_megabytes(&self) -> f64 {
        let status = self.read_each("task", "/status").next().unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
        peak.unwrap_or(f64::NAN) / 1024.0
    }

    pub fn watched_folders(&self) -> usize {
        self.read_each("fdinfo", "").map(|info| info.matches("inotify wd:").count()).sum()
    }

    /// Waits until the process stops working, or for a few seconds.
    pub fn settle(&self) {
        let began = Instant::now();
        while self.cpu_ms_during(Duration::from_millis(250)) > 0.5 && began.elapsed() < PATIENCE {}
    }

    pub fn press(&self, keys: &str) {
        let mut command = Command::new("xdotool");
        command.args(["windowfocus", "--sync", &self.id.to_string(), "key", keys]).env("DISPLAY", &self.display.name);
        assert!(command.status().unwrap().success());
        self.settle();
    }
}
