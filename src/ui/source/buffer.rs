//! A page of a file as the editor shows it: without BOM and carriage returns, and with secrets masked.
//! Each keystroke is carried out on the real text, so nothing that is not shown can be lost.

use std::any::TypeId;
use std::ops::Range;

use eframe::egui::TextBuffer;
use eframe::egui::text::CharIndex;

use crate::analysis::review::Secrets;
use crate::workspace::{Source, Splice};

const MASK: char = '•';
const PAGE_LINES: usize = 400;
const PAGE_BYTES: usize = 32 << 10;

pub struct Buffer {
    pub shown: String,
    /// Where the page lies in the file.
    pub page: Range<usize>,
    /// For each shown character, where its bytes start in the file; then the end of the page.
    starts: Vec<usize>,
    newline: &'static str,
    /// The keystrokes since the last [`Self::take_splices`], each for the text as the one before left it.
    splices: Vec<Splice>,
    /// Masked text was pasted, which would have written the mask itself.
    pub refused: bool,
}

impl Buffer {
    /// The page that starts at the byte `start`.
    pub fn new(source: &Source, start: usize, secrets: &Secrets) -> Self {
        let text = &source.text;
        let bom = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let start = text.floor_char_boundary(start.max(bom));
        let by_lines = source.line_starts().get(source.locate(start..start).line - 1 + PAGE_LINES).copied();
        let end = by_lines.unwrap_or(text.len()).min(text.floor_char_boundary(start + PAGE_BYTES));
        let end = end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'));

        let secrets = secrets.ranges(source, &(start..end));
        let (mut shown, mut starts) = (String::with_capacity(end - start), Vec::with_capacity(end - start + 1));
        for (at, character) in text[start..end].char_indices().map(|(at, character)| (start + at, character)) {
            let hidden = secrets.get(secrets.partition_point(|secret| secret.end <= at)).is_some_and(|s| s.start <= at);
            shown.push(match character {
                '\n' if text[..at].ends_with('\r') => continue,
                '\r' if text[at..].starts_with("\r\n") => '\n',
                '\n' => '\n',
                _ if hidden => MASK,
                '\t' => '\t',
                _ if crate::text::is_invisible(character) => '¤',
                _ => character,
            });
            starts.push(at);
        }
        starts.push(end);
        Self { shown, page: start..end, starts, newline: source.newline(), splices: Vec::new(), refused: false }
    }

    /// The start of the page before the one that starts at `start`.
    pub fn page_before(source: &Source, start: usize) -> usize {
        let line = source.locate(start..start).line - 1;
        source.line_starts()[line.saturating_sub(PAGE_LINES)].max(start.saturating_sub(PAGE_BYTES))
    }

    pub fn take_splices(&mut self) -> Vec<Splice> {
        std::mem::take(&mut self.splices)
    }

    /// The shown characters of a range of the file, if it touches the page.
    pub fn characters(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let index = |at: usize| self.starts.partition_point(|start| *start < at).min(self.starts.len() - 1);
        (bytes.start <= self.page.end && bytes.end + 3 >= self.page.start).then(|| index(bytes.start)..index(bytes.end))
    }

    pub fn byte_of(&self, character: usize) -> usize {
        self.starts[character.min(self.starts.len() - 1)]
    }

    fn splice(&mut self, characters: Range<usize>, typed: &str) {
        let bytes = self.byte_of(characters.start)..self.byte_of(characters.end);
        let real = typed.replace('\n', self.newline);
        let shown = |index| self.shown.char_indices().nth(index).map_or(self.shown.len(), |(at, _)| at);
        self.shown.replace_range(shown(characters.start)..shown(characters.end), typed);

        let width = |character: char| if character == '\n' { self.newline.len() } else { character.len_utf8() };
        let typed_starts = typed.chars().scan(bytes.start, |at, c| Some(std::mem::replace(at, *at + width(c))));
        let later = self.starts.iter().skip(characters.end).map(|start| start - bytes.len() + real.len());
        self.starts = self.starts.iter().copied().take(characters.start).chain(typed_starts).chain(later).collect();
        self.splices.push(Splice::replace(bytes, real));
    }
}

impl TextBuffer for Buffer {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        &self.shown
    }

    fn insert_text(&mut self, text: &str, at: CharIndex) -> usize {
        self.refused |= text.contains(&MASK.to_string().repeat(4));
        if self.refused {
            return 0;
        }
        let (typed, at) = (text.replace("\r\n", "\n"), at.0.min(self.starts.len() - 1));
        self.splice(at..at, &typed);
        typed.chars().count()
    }

    fn delete_char_range(&mut self, range: Range<CharIndex>) {
        let end = range.end.0.min(self.starts.len() - 1);
        if range.start.0 < end {
            self.splice(range.start.0..end, "");
        }
    }

    /// The widget's own undo would come this way, with masked text. The window's undo serves instead.
    fn replace_with(&mut self, _text: &str) {}

    fn type_id(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}
