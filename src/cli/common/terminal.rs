//! Standard output: coloured only for a person, and never steered by a project's text.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use serde::Serialize;
use serde_json::Value;

use crate::analysis::Project;
use crate::analysis::review::Secrets;
use crate::model::{Evidence, Step, Tone};
use crate::text::{Lang, Msg};
use crate::workspace::Location;

const COLUMN: usize = 11;

pub struct Terminal {
    out: BufWriter<StdoutLock<'static>>,
    lang: Lang,
    colour: bool,
    secrets: Secrets,
    failure: Option<io::Error>,
}

/// What can move the cursor, start a new line or reorder the text around it.
fn steers(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: &str, needs_it: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_it) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !needs_it(character) => safe.push(character),
            '\n' => safe.push_str("\\n"),
            '\t' => safe.push_str("\\t"),
            _ => drop(write!(safe, "\\u{:04x}", u32::from(character))),
        }
    }
    safe.into()
}

/// The text on one line, with control characters spelt out.
pub fn clean(text: &str) -> Cow<'_, str> {
    escaped(text, steers)
}

/// Takes JSON. What is left to escape in it can stand only inside a string, where the escape means the same.
struct Tamed<'a>(&'a mut BufWriter<StdoutLock<'static>>);

impl Write for Tamed<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        // The encoder cuts its text only between characters.
        match piece.iter().all(|byte| *byte < 0x7f) {
            true => self.0.write_all(piece),
            false => self.0.write_all(escaped(&String::from_utf8_lossy(piece), steers).as_bytes()),
        }?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Terminal {
    pub fn new(lang: Lang) -> Self {
        let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let capable = io::stdout().is_terminal() && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        let colour = !set("NO_COLOR") && (capable || set("CLICOLOR_FORCE"));
        Self {
            out: BufWriter::with_capacity(64 << 10, io::stdout().lock()),
            lang,
            colour,
            secrets: Secrets::default(),
            failure: None,
        }
    }

    /// Masks the project's secrets in each message, and in what goes through [`Self::hide`].
    #[must_use]
    pub fn hiding(self, project: &Project) -> Self {
        Self { secrets: Secrets::of(project), ..self }
    }

    pub fn hide(&self, mut value: Value) -> Value {
        self.secrets.scrub_json(&mut value);
        value
    }

    pub fn say(&self, message: &Msg) -> String {
        clean(&self.secrets.scrub(&message.text(self.lang))).into_owned()
    }

    pub fn paint(&self, tone: Tone, text: &str) -> String {
        match tone {
            Tone::Plain => clean(text).into_owned(),
            Tone::Good => self.styled("32", text),
            Tone::Caution => self.styled("33", text),
            Tone::Bad => self.styled("31", text),
            Tone::Muted => self.styled("2", text),
        }
    }

    pub fn toned(&self, tone: Tone, message: &Msg) -> String {
        self.paint(tone, &self.say(message))
    }

    /// One of the studio's own labels, padded so that what follows lines up.
    pub fn column(&self, tone: Tone, label: &Msg) -> String {
        let width: usize = self.say(label).chars().map(|character| if character.is_ascii() { 1 } else { 2 }).sum();
        self.toned(tone, label) + &" ".repeat(COLUMN.saturating_sub(width))
    }

    /// Follows other text, if there is a place.
    pub fn place(&self, location: Option<&Location>) -> String {
        location.map_or_else(String::new, |location| self.paint(Tone::Muted, &format!("  {location}")))
    }

    pub fn step(&self, step: &Step) -> String {
        let mut line = self.say(&msg!("cli-step", name = &step.name, detail = &step.detail));
        if step.evidence != Evidence::Rule {
            line += &self.paint(Tone::Muted, &format!("  [{}]", self.say(&step.evidence.label())));
        }
        line + &self.place(step.location.as_ref())
    }

    pub fn heading(&mut self, message: &Msg) {
        self.line(self.strong(&self.say(message)));
    }

    pub fn strong(&self, text: &str) -> String {
        self.styled("1", text)
    }

    fn styled(&self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{}\x1b[0m", clean(text)) } else { clean(text).into_owned() }
    }

    /// Printed as it is: a project's text must have been through [`clean`], or one of the methods above.
    pub fn line(&mut self, text: impl Display) {
        if self.failure.is_none() {
            self.failure = writeln!(self.out, "{text}").err();
        }
    }

    pub fn raw(&mut self, text: &str) {
        if self.failure.is_none() {
            self.failure = self.out.write_all(text.as_bytes()).err();
        }
    }

    pub fn json(&mut self, value: &impl Serialize) {
        self.encoded(|out| serde_json::to_writer_pretty(out, value));
    }

    /// One line, sent at once. Returns whether anyone still reads.
    pub fn json_line(&mut self, value: &impl Serialize) -> bool {
        self.encoded(|out| serde_json::to_writer(out, value));
        self.flush();
        self.failure.is_none()
    }

    fn encoded(&mut self, write: impl FnOnce(Tamed<'_>) -> serde_json::Result<()>) {
        if self.failure.is_none() {
            self.failure = write(Tamed(&mut self.out)).err().map(Into::into);
        }
        self.raw("\n");
    }

    /// What the reader must know before any answer: a refusal, the runtime, and personal settings.
    pub fn preamble(&mut self, project: &Project) {
        let health = project.policy.health();
        if let Some(refusal) = &health.refusal {
            self.remark(Tone::Bad, &msg!("cli-refusal", refusal = refusal));
        }
        self.remark(Tone::Muted, &project.dialect.holds_for());
        if let Some(notice) = &health.notice {
            self.remark(Tone::Muted, notice);
        }
        if !health.personal.is_empty() {
            self.remark(Tone::Caution, &msg!("cli-personal", sources = Msg::names(&health.personal)));
        }
        self.line("");
    }

    pub fn remark(&mut self, tone: Tone, message: &Msg) {
        self.line(self.toned(tone, message));
    }

    fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.out.flush().err();
        }
    }

    /// A reader that stopped early, such as `head`, is no failure.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }
}
