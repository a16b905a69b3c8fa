//! A Bash command line as the simple commands that it would run.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand, IoRedirect};
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};

pub const MAX_BYTES: usize = 32 << 10;
/// The parser recurses and backtracks on brackets, so their depth is checked before it starts.
pub const MAX_NESTING: usize = 8;
const MAX_BLOCKS: usize = 48;
const MAX_BRACKETS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Syntax,
    /// Past [`MAX_BYTES`] or [`MAX_NESTING`], or in a form that the parser cannot take.
    TooComplex,
}

/// What a line uses beyond plain commands joined by `&&`, `||`, `;`, `|` and `if`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Substitution,
    /// Any but `$HOME`.
    Variable,
    Assignment,
    Loop,
    Group,
    BraceExpansion,
    Background,
    /// `|&`.
    PipeWithErrors,
    /// `case`, a function, `[[ ]]`, `(( ))` or a coprocess.
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// In the order written, with those inside substitutions, groups and loops.
    pub commands: Vec<Command>,
    pub constructs: Vec<Construct>,
    pub is_one_pipeline: bool,
    subshell_count: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// As written, with its redirections.
    pub text: String,
    /// The `NAME=value` words before the program.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// It has a redirection of any kind, `2>&1` included.
    pub is_redirected: bool,
    pub has_here_document: bool,
    /// The numbers of the subshells that it runs in, outermost first.
    pub subshells: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub written: String,
    /// Without quotes and escapes. Expansions stay as written, but `$HOME` at the start becomes `~`.
    pub value: String,
    /// Part of it is only known when it runs.
    pub expands: bool,
    /// It starts with the home folder.
    pub from_home: bool,
    pub has_glob: bool,
}

/// A file that is opened for a command.
#[derive(Clone, Debug)]
pub struct Redirect {
    pub writes: bool,
    pub target: Word,
}

pub fn parse(text: &str) -> Result<Line, Error> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooComplex);
    }
    let masked = mask_literal_documents(text);
    if is_too_nested(&masked) || has_huge_descriptor(&masked) || has_blank_tag(&masked) {
        return Err(Error::TooComplex);
    }
    let mut line = Line::default();
    line.is_one_pipeline = Reader::read(&mut line, text, &masked, 0)?;
    Ok(line)
}

/// The parser takes the brackets and quotes in the text of `"$(cat <<'EOF' … EOF)"` for the line's own, so that
/// text is overwritten, one character for each.
fn mask_literal_documents(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut lines = text.split_inclusive('\n');
    while let Some(line) = lines.next() {
        masked.push_str(line);
        let tag = line.rsplit_once("\"$(").and_then(|(_, command)| literal_tag(command));
        let length = tag.and_then(|tag| lines.clone().position(|line| line.trim() == tag));
        let body = lines.by_ref().take(length.unwrap_or(0)).flat_map(str::chars);
        masked.extend(body.map(|sign| if sign == '\n' { sign } else { '.' }));
    }
    masked
}

/// The parser panics on a number before `<` or `>`, or after `~`, that does not fit its type.
fn has_huge_descriptor(text: &str) -> bool {
    let is_huge = |digits: &mut dyn Iterator<Item = char>| digits.take_while(char::is_ascii_digit).nth(9).is_some();
    text.match_indices(['<', '>']).any(|(at, _)| is_huge(&mut text[..at].chars().rev()))
        || text.split('~').skip(1).any(|rest| is_huge(&mut rest.trim_start_matches(['+', '-']).chars()))
}

/// The parser never ends on a here-document whose tag it reads as empty, as it can when an expansion follows the tag.
fn has_blank_tag(text: &str) -> bool {
    text.split("<<").skip(1).any(|rest| {
        let rest = rest.strip_prefix('-').unwrap_or(rest);
        let tag = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
        let line = tag.lines().next().unwrap_or_default();
        ["$(", "$[", "${"].iter().any(|opening| line.contains(opening))
            || tag.starts_with(char::is_whitespace)
            || ["''", "\"\"", "$", "\\\n"].iter().any(|start| tag.starts_with(start))
    })
}

fn is_too_nested(text: &str) -> bool {
    let deepest = |open: u8, close: u8| {
        let step = |depth: &mut usize, byte: u8| {
            *depth = (*depth + usize::from(byte == open)).saturating_sub(usize::from(byte == close));
            Some(*depth)
        };
        text.bytes().scan(0, step).max().unwrap_or(0)
    };
    let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '!');
    let blocks =
        words.filter(|word| matches!(*word, "if" | "while" | "until" | "do" | "case" | "coproc" | "!")).count();
    // A bracket in quotes can make the depth look smaller than it is, so their number is limited too.
    blocks > MAX_BLOCKS
        || text.matches(['(', '{']).count() > MAX_BRACKETS
        || deepest(b'(', b')') + deepest(b'{', b'}') + deepest(b'[', b']') > MAX_NESTING
}

struct Reader<'a> {
    line: &'a mut Line,
    text: &'a str,
    /// The parser counts characters; this gives each one's byte offset.
    offsets: Vec<usize>,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Adds the commands of `text` to the line, and says whether they form a single pipeline.
    /// The parser is given `masked`, which has as many characters.
    fn read(line: &'a mut Line, text: &'a str, masked: &str, depth: usize) -> Result<bool, Error> {
        if depth > MAX_NESTING {
            return Err(Error::TooComplex);
        }
        let program = Parser::new(masked.as_bytes(), &ParserOptions::default()).parse_program();
        let lists = program.map_err(|_| Error::Syntax)?.complete_commands;
        let offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let mut reader = Self { line, text, offsets, depth };
        lists.iter().try_for_each(|list| reader.list(list))?;
        Ok(matches!(lists.as_slice(), [list] if matches!(list.0.as_slice(), [item] if item.0.additional.is_empty())))
    }

    fn note(&mut self, construct: Construct) {
        if !self.line.constructs.contains(&construct) {
            self.line.constructs.push(construct);
        }
    }

    fn subshell(&mut self, read: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let (first, number) = (self.line.commands.len(), self.line.subshell_count);
        self.line.subshell_count += 1;
        read(self)?;
        self.line.commands[first..].iter_mut().for_each(|command| command.subshells.insert(0, number));
        Ok(())
    }

    fn list(&mut self, list: &ast::CompoundList) -> Result<(), Error> {
        for ast::CompoundListItem(pipelines, separator) in &list.0 {
            if matches!(separator, ast::SeparatorOperator::Async) {
                self.note(Construct::Background);
            }
            for (_, pipeline) in pipelines {
                match pipeline.seq.as_slice() {
                    [command] => self.command(command)?,
                    piped => piped.iter().try_for_each(|command| self.subshell(|reader| reader.command(command)))?,
                }
            }
        }
        Ok(())
    }

    fn command(&mut self, command: &ast::Command) -> Result<(), Error> {
        let redirects = match command {
            ast::Command::Simple(simple) => return self.simple(simple),
            ast::Command::Compound(compound, redirects) => self.compound(compound).map(|()| redirects)?,
            ast::Command::Function(function) => {
                self.note(Construct::Other);
                self.compound(&function.body.0).map(|()| &function.body.1)?
            }
            ast::Command::ExtendedTest(test, redirects) => {
                self.note(Construct::Other);
                self.embedded(&test.expr.to_string()).map(|()| redirects)?
            }
        };
        // The redirections of a block are kept as a command without a program.
        let mut holder = Command::default();
        for redirect in redirects.iter().flat_map(|list| &list.0) {
            holder.text = redirect.to_string();
            self.redirect(redirect, &mut holder)?;
        }
        self.line.commands.extend(Some(holder).filter(|holder| !holder.redirects.is_empty()));
        Ok(())
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Result<(), Error> {
        let (construct, lists) = match compound {
            CompoundCommand::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|other| other.condition.iter().chain([&other.body]));
                return [&clause.condition, &clause.then].into_iter().chain(elses).try_for_each(|list| self.list(list));
            }
            CompoundCommand::BraceGroup(group) => (Construct::Group, vec![&group.list]),
            CompoundCommand::Subshell(group) => {
                self.note(Construct::Group);
                return self.subshell(|reader| reader.list(&group.list));
            }
            CompoundCommand::ForClause(clause) => {
                clause.values.iter().flatten().try_for_each(|value| self.word(value).map(drop))?;
                (Construct::Loop, vec![&clause.body.list])
            }
            CompoundCommand::ArithmeticForClause(clause) => (Construct::Loop, vec![&clause.body.list]),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                (Construct::Loop, vec![&clause.0, &clause.1.list])
            }
            CompoundCommand::CaseClause(clause) => {
                self.word(&clause.value)?;
                (Construct::Other, clause.cases.iter().filter_map(|case| case.cmd.as_ref()).collect())
            }
            CompoundCommand::Arithmetic(sum) => self.embedded(&sum.expr.value).map(|()| (Construct::Other, vec![]))?,
            CompoundCommand::Coprocess(process) => self.command(&process.body).map(|()| (Construct::Other, vec![]))?,
        };
        self.note(construct);
        lists.into_iter().try_for_each(|list| self.list(list))
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Result<(), Error> {
        let place = self.line.commands.len();
        let mut command = Command::default();
        let mut written: Vec<&ast::Word> = Vec::new();
        let name = simple.word_or_name.clone().map(Item::Word);
        let before = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        for item in before.chain(&name).chain(simple.suffix.iter().flat_map(|suffix| &suffix.0)) {
            match item {
                Item::AssignmentWord(_, word) if command.words.is_empty() => {
                    written.push(word);
                    command.assignments.push(self.word(word)?);
                }
                Item::Word(word) | Item::AssignmentWord(_, word) => {
                    written.push(word);
                    command.words.push(self.word(word)?);
                }
                Item::IoRedirect(redirect) => written.extend(self.redirect(redirect, &mut command)?),
                Item::ProcessSubstitution(_, process) => self.process(process)?,
            }
        }
        if command.words.is_empty() && !command.assignments.is_empty() {
            self.note(Construct::Assignment);
        }
        command.text = self.covering(&written).map_or_else(|| simple.to_string(), |text| text.replace("\\\n", ""));
        self.line.commands.insert(place, command);
        Ok(())
    }

    fn covering(&self, words: &[&ast::Word]) -> Option<&str> {
        let (start, end) = (words.first()?.loc.as_ref()?.start.index, words.last()?.loc.as_ref()?.end.index);
        self.text.get(*self.offsets.get(start)?..*self.offsets.get(end)?).map(str::trim)
    }

    fn process(&mut self, process: &ast::SubshellCommand) -> Result<(), Error> {
        self.note(Construct::Substitution);
        self.subshell(|reader| reader.list(&process.list))
    }

    /// Returns the word with which the redirection ends.
    fn redirect<'r>(&mut self, redirect: &'r IoRedirect, into: &mut Command) -> Result<Option<&'r ast::Word>, Error> {
        use ast::{IoFileRedirectKind as Kind, IoFileRedirectTarget as Target};
        into.is_redirected = true;
        let (writes, word) = match redirect {
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, process)) => {
                return self.process(process).map(|()| None);
            }
            // The parser writes `|&` out as this.
            IoRedirect::File(_, _, Target::Fd(_)) => {
                self.note(Construct::PipeWithErrors);
                return Ok(None);
            }
            IoRedirect::File(_, _, Target::Duplicate(word))
                if word.value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') =>
            {
                return Ok(Some(word));
            }
            IoRedirect::File(_, kind, Target::Filename(word) | Target::Duplicate(word)) => {
                (!matches!(kind, Kind::Read | Kind::DuplicateInput), word)
            }
            IoRedirect::OutputAndError(word, _) => (true, word),
            IoRedirect::HereString(_, word) => {
                into.has_here_document = true;
                return self.word(word).map(|_| Some(word));
            }
            IoRedirect::HereDocument(_, document) => {
                into.has_here_document = true;
                if document.requires_expansion {
                    self.embedded(&document.doc.value)?;
                }
                return Ok(Some(&document.here_end));
            }
        };
        into.redirects.push(Redirect { writes, target: self.word(word)? });
        Ok(Some(word))
    }

    /// Finds the expansions in text that is not a word.
    fn embedded(&mut self, text: &str) -> Result<(), Error> {
        let pieces = word::parse_heredoc(text, &ParserOptions::default()).map_err(|_| Error::Syntax)?;
        self.pieces(text, &pieces, true, &mut Word::default())
    }

    fn word(&mut self, word: &ast::Word) -> Result<Word, Error> {
        let text = &word.value;
        let mut read = Word { written: text.clone(), ..Word::default() };
        if !text.contains(['$', '`', '\'', '"', '\\', '~', '{', '*', '?', '[']) {
            read.value.clone_from(text);
            return Ok(read);
        }
        let pieces = word::parse(text, &ParserOptions::default()).map_err(|_| Error::Syntax)?;
        let unquoted = pieces.iter().filter_map(|piece| match &piece.piece {
            WordPiece::Text(plain) => Some(plain.as_str()),
            _ => None,
        });
        if expands_braces(&unquoted.collect::<String>()) {
            self.note(Construct::BraceExpansion);
        }
        self.pieces(text, &pieces, false, &mut read)?;
        Ok(read)
    }

    fn pieces(
        &mut self,
        text: &str,
        pieces: &[WordPieceWithSource],
        quoted: bool,
        into: &mut Word,
    ) -> Result<(), Error> {
        for piece in pieces {
            let written = text.get(piece.start_index..piece.end_index).unwrap_or_default();
            match &piece.piece {
                WordPiece::Text(plain) => {
                    into.has_glob |= !quoted && (plain.contains(['*', '?']) || plain.len() > 2 && plain.contains('['));
                    into.value.push_str(plain);
                }
                WordPiece::SingleQuotedText(plain) | WordPiece::AnsiCQuotedText(plain) => into.value.push_str(plain),
                WordPiece::EscapeSequence(escape) => into.value.push_str(escape.get(1..).unwrap_or_default()),
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(text, inner, true, into)?;
                }
                WordPiece::CommandSubstitution(inner) if quoted && is_literal_document(inner) => {
                    into.value.push_str(written);
                }
                _ if matches!(written, "~" | "$HOME" | "${HOME}") && into.value.is_empty() => {
                    into.from_home = true;
                    into.value.push('~');
                }
                expansion => {
                    into.expands = true;
                    into.value.push_str(written);
                    self.expansion(expansion, written)?;
                }
            }
        }
        Ok(())
    }

    fn expansion(&mut self, piece: &WordPiece, written: &str) -> Result<(), Error> {
        match piece {
            WordPiece::CommandSubstitution(inner) | WordPiece::BackquotedCommandSubstitution(inner) => {
                self.note(Construct::Substitution);
                self.subshell(|reader| Reader::read(reader.line, inner, inner, reader.depth + 1).map(drop))
            }
            WordPiece::ParameterExpansion(_) if !matches!(written, "$HOME" | "${HOME}") => {
                self.note(Construct::Variable);
                written.strip_prefix("${").map_or(Ok(()), |inner| self.embedded(inner))
            }
            WordPiece::ArithmeticExpression(sum) => self.embedded(&sum.value),
            _ => Ok(()),
        }
    }
}

fn expands_braces(text: &str) -> bool {
    let mut insides = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.any(|inside| inside.contains(',') || inside.contains(".."))
}

/// `cat <<'EOF' … EOF` and nothing else, which only stands for its text.
fn is_literal_document(command: &str) -> bool {
    let mut lines = command.trim().lines();
    let end = lines.next().and_then(literal_tag);
    end.is_some_and(|end| lines.by_ref().any(|line| line.trim() == end) && lines.next().is_none())
}

/// The `EOF` of `cat <<'EOF'`.
fn literal_tag(opening: &str) -> Option<&str> {
    let rest = opening.trim_start().strip_prefix("cat")?.trim_start().strip_prefix("<<")?;
    rest.trim_start_matches('-').trim().strip_prefix('\'')?.strip_suffix('\'')
}
