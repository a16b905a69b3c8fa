//! Finds the entries, line by line.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Bullet, Document, Entry, Form, Item, Stray, Word};

const QUOTES: [(char, char); 5] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
const COMMAS: [char; 3] = [',', '，', '、'];
const COLONS: [char; 2] = [':', '：'];

pub(super) fn document(text: &str, is_key: fn(&str) -> bool) -> Document {
    let mut document = Document::default();
    let text = without_comments(text, &mut document.unclosed);
    let mut reader = Reader { text: &text, is_key, document, fence: None, listing: false };
    let mut at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    while at < text.len() {
        at = reader.read_line(reader.line_from(at));
    }
    reader.document
}

/// The text with each `<!-- -->` turned into as many spaces, so that offsets still hold.
fn without_comments<'a>(text: &'a str, unclosed: &mut Vec<Range<usize>>) -> Cow<'a, str> {
    let last_close = text.rfind("-->");
    let mut blanked = String::new();
    for (open, mark) in text.match_indices("<!--") {
        if open < blanked.len() || text[..open].ends_with('`') {
            continue;
        }
        let close = last_close.filter(|last| *last >= open + 2).and_then(|_| text[open + 2..].find("-->"));
        let before = text[..open].trim_end_matches([' ', '\t', '\u{feff}']);
        let end = match close {
            Some(close) => open + 2 + close + "-->".len(),
            // As in Markdown, only a comment that starts a line can run to the end of the file.
            None if before.is_empty() || before.ends_with(['\n', '\r']) => {
                unclosed.push(open..open + mark.len());
                text.len()
            }
            None => continue,
        };
        blanked.push_str(&text[blanked.len()..open]);
        blanked.extend(std::iter::repeat_n(' ', end - open));
    }
    if blanked.is_empty() {
        return text.into();
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked.into()
}

struct Reader<'a> {
    text: &'a str,
    is_key: fn(&str) -> bool,
    document: Document,
    /// The mark that opened the current fenced block.
    fence: Option<&'a str>,
    /// Bullets belong to the last entry.
    listing: bool,
}

impl<'a> Reader<'a> {
    fn line_from(&self, start: usize) -> Range<usize> {
        let rest = &self.text[start..];
        let length = match rest.bytes().position(|byte| byte == b'\n' || byte == b'\r') {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        start..start + length
    }

    /// Where a slice of the text lies in it.
    fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn word(&self, outer: &str) -> Word {
        let inner = unquoted(outer);
        Word { text: inner.into(), span: self.span(inner), outer: self.span(outer) }
    }

    /// Returns where the next line starts.
    fn read_line(&mut self, line: Range<usize>) -> usize {
        let whole: &'a str = &self.text[line.clone()];
        let content = whole.trim();
        let is_comment = content.starts_with('#') && (self.fence.is_some() || whole.starts_with("  "));
        if content.is_empty() || is_comment || self.read_fence(content) {
            return line.end;
        }
        if let Some(body) = after_bullet(content).filter(|_| self.listing) {
            let bullet = Some(Bullet { marker: self.span(content).start, line: line.clone() });
            let word = self.word(before_comment(body));
            if let Some((key, ..)) = split_key(body).filter(|(key, ..)| (self.is_key)(unquoted(key))) {
                self.document.strays.push(Stray { key: self.word(key), dressed: true });
            }
            if let Some(entry) = self.document.entries.last_mut().filter(|_| !word.text.is_empty()) {
                entry.items.push(Item { word, bullet });
            }
            return line.end;
        }
        let touches_list = self.listing && self.document.entries.last().is_some_and(|last| last.end() == line.start);
        let is_key_line = split_key(content).is_some_and(|(key, ..)| key.contains('.') || (self.is_key)(unquoted(key)));
        if touches_list && !is_key_line && after_bullet(self.text[self.line_from(line.end)].trim()).is_some() {
            self.document.interruptions.push(self.span(content));
        }
        self.listing = false;
        match split_key(content) {
            Some((key, colon, value)) if (self.is_key)(unquoted(key)) => {
                return self.read_entry(line, key, colon, value);
            }
            Some((key, ..)) => self.document.strays.push(Stray { key: self.word(key), dressed: false }),
            None => {
                let stray = dressed_key(content).filter(|key| (self.is_key)(key));
                self.document.strays.extend(stray.map(|key| Stray { key: self.word(key), dressed: true }));
            }
        }
        line.end
    }

    fn read_fence(&mut self, content: &'a str) -> bool {
        let Some(sign) = ['`', '~'].into_iter().find(|sign| content.starts_with([*sign])) else { return false };
        let (mark, info) = content.split_at(content.len() - content.trim_start_matches(sign).len());
        match self.fence {
            None if mark.len() >= 3 && !info.contains('`') => {
                self.fence = Some(mark);
                self.listing &= self.document.entries.last().is_some_and(|entry| entry.items.is_empty());
            }
            Some(open) if mark.starts_with(open) && info.is_empty() => (self.fence, self.listing) = (None, false),
            _ => return false,
        }
        true
    }

    fn read_entry(&mut self, mut line: Range<usize>, key: &str, colon: &str, value: &'a str) -> usize {
        let mut items = Vec::new();
        let value = before_comment(value);
        let form = if value.is_empty() {
            self.listing = true;
            Form::Bullets
        } else if value.starts_with('[') {
            Form::Brackets(self.read_brackets(value, &mut line, &mut items))
        } else {
            self.read_items(value, &mut items);
            Form::Plain(self.word(value))
        };
        let (key, colon, end, fenced) = (self.word(key), self.span(colon), line.end, self.fence.is_some());
        self.document.entries.push(Entry { key, form, items, colon, line, fenced, index: OnceLock::new() });
        end
    }

    /// Extends `line` over all the lines that the brackets take.
    fn read_brackets(&mut self, value: &'a str, line: &mut Range<usize>, items: &mut Vec<Item>) -> Range<usize> {
        let open = self.span(value).start;
        let mut rest = &value[1..];
        loop {
            if let Some(close) = find_unquoted(rest, |_, sign| sign == ']') {
                self.read_items(&rest[..close], items);
                return open..self.span(rest).start + close + 1;
            }
            self.read_items(rest, items);
            let next = self.line_from(line.end);
            let content = self.text[next.clone()].trim();
            if content.is_empty() || content.starts_with("```") || split_key(content).is_some() {
                self.document.unclosed.push(open..open + 1);
                return open..self.span(rest).end;
            }
            (rest, line.end) = (before_comment(content), next.end);
        }
    }

    fn read_items(&self, mut rest: &str, items: &mut Vec<Item>) {
        while !rest.is_empty() {
            let (first, others) = rest.split_at(find_unquoted(rest, |_, c| COMMAS.contains(&c)).unwrap_or(rest.len()));
            let word = self.word(first.trim());
            if !word.text.is_empty() {
                items.push(Item { word, bullet: None });
            }
            rest = others.trim_start_matches(COMMAS);
        }
    }
}

fn unquoted(text: &str) -> &str {
    let inside =
        |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close).filter(|s| !s.contains(close));
    let is_bare = text.starts_with(|first: char| first.is_ascii_alphanumeric());
    if is_bare { text } else { QUOTES.into_iter().find_map(inside).unwrap_or(text) }
}

/// The first character outside quotes that is `wanted`, which is also given the character before it.
fn find_unquoted(text: &str, wanted: impl Fn(char, char) -> bool) -> Option<usize> {
    let (mut previous, mut closing) = (' ', None);
    for (at, sign) in text.char_indices() {
        match closing {
            Some(close) if close == sign => closing = None,
            Some(_) => {}
            None if wanted(previous, sign) => return Some(at),
            None if previous.is_alphanumeric() => {}
            None => closing = QUOTES.into_iter().find(|(open, _)| *open == sign).map(|(_, close)| close),
        }
        previous = sign;
    }
    None
}

fn before_comment(text: &str) -> &str {
    if !text.as_bytes().contains(&b'#') {
        return text.trim();
    }
    let comment = find_unquoted(text, |previous, sign| sign == '#' && previous.is_whitespace());
    text[..comment.unwrap_or(text.len())].trim()
}

/// What follows the marker, if the line is an item of a list.
fn after_bullet(content: &str) -> Option<&str> {
    if content.len() >= 3 && content.chars().all(|sign| matches!(sign, '-' | '*' | ' ')) {
        return None;
    }
    let unnumbered = content.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let body = if unnumbered.len() < content.len() {
        unnumbered.strip_prefix(['.', ')'])?
    } else {
        content.strip_prefix(['-', '*', '+', '•', '–', '－'])?
    };
    let spaced = body.is_empty() || body.starts_with(char::is_whitespace);
    let tight = || content.starts_with('-') && !body.starts_with('-') && !before_comment(body).contains(' ');
    (spaced || tight()).then(|| body.trim_start())
}

/// A line's key as written, its colon, and the rest.
fn split_key(content: &str) -> Option<(&str, &str, &str)> {
    let first = content.bytes().position(|byte| byte == b':' || !byte.is_ascii())?;
    let (at, colon) = content[first..].match_indices(COLONS).next().map(|(at, colon)| (first + at, colon))?;
    let key = content[..at].trim_end();
    let name = unquoted(key);
    let is_name = !name.is_empty() && !name.starts_with('-') && name.chars().all(is_key_sign);
    is_name.then(|| (key, colon, &content[at + colon.len()..]))
}

fn is_key_sign(sign: char) -> bool {
    sign.is_alphanumeric() || matches!(sign, '.' | '_' | '-') || crate::text::is_invisible(sign)
}

/// The name in `## name`, `**name:**`, `- name: …` or `name = …`.
fn dressed_key(content: &str) -> Option<&str> {
    let bare = content.trim_start_matches(|sign: char| !sign.is_alphabetic());
    let (key, rest) = bare.split_at(bare.find(|sign| !is_key_sign(sign)).unwrap_or(bare.len()));
    let rest = rest.trim_start_matches(['*', '`', ' ']);
    (rest.is_empty() || rest.starts_with([':', '：', '='])).then_some(key)
}
