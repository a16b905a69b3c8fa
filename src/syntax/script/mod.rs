//! JavaScript and TypeScript: where hooks are registered, and the code in a form that the engine can run.

mod body;
mod edit;
mod memory;
mod runnable;
mod sites;

use std::ops::Range;
use std::sync::Arc;

use oxc::allocator::Allocator;
use oxc::parser::{ParseOptions, Parser, ParserReturn};
use oxc::span::{SourceType, Span};
use oxc::syntax::identifier::is_identifier_name;
use oxc::syntax::keyword::is_reserved_keyword_or_global_object;

use crate::text::Msg;
use crate::workspace::{FilePath, Source};

pub use body::Body;
pub use memory::Memory;
pub use runnable::Import;
pub use sites::{Method, Site};

pub const EXTENSIONS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];

const MAX_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 1000;

pub fn is_script(file: &FilePath) -> bool {
    EXTENSIONS.contains(&file.extension()) && !file.name().ends_with(".d.ts")
}

pub fn is_function_name(name: &str) -> bool {
    is_identifier_name(name) && !is_reserved_keyword_or_global_object(name)
}

#[derive(Debug, Default)]
pub struct Script {
    /// Without types, and with each site made to announce itself to the engine.
    pub code: String,
    /// It uses `import` or `export`; otherwise it is CommonJS.
    pub is_module: bool,
    pub imports: Vec<Import>,
    /// What it passes to `require`.
    pub required: Vec<String>,
    pub sites: Vec<Site>,
    /// It calls a method such as `registerTool`, and so has a purpose other than hooks.
    pub registers_more: bool,
    pub memory: Memory,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub range: Range<usize>,
    pub message: Msg,
    /// The file may be fine, but it is past what the studio reads.
    pub past_limit: bool,
}

impl Script {
    pub fn of(source: &Source) -> Arc<Self> {
        source.parsed(|source| {
            let read = with_room_for(&source.text, || Self::read(source));
            read.flatten().unwrap_or_else(|problem| Self { problem: Some(problem), ..Self::default() })
        })
    }

    fn read(source: &Source) -> Result<Self, Problem> {
        let arena = Allocator::default();
        let language = if source.path.extension().ends_with("ts") { SourceType::ts() } else { SourceType::mjs() };
        let parsed = parse(&arena, &source.text, language)?;
        let found = sites::find(&parsed.program);
        Ok(Self {
            code: runnable::code(source, &parsed, &found.sites, language)?,
            is_module: parsed.module_record.has_module_syntax,
            imports: runnable::imports(&parsed),
            required: found.required,
            sites: found.sites,
            registers_more: found.registers_more,
            memory: memory::of(&parsed.program),
            problem: None,
        })
    }
}

fn parse<'a>(arena: &'a Allocator, text: &'a str, language: SourceType) -> Result<ParserReturn<'a>, Problem> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(arena, text, language.with_unambiguous(true)).with_options(options).parse();
    let problem = parsed.diagnostics.errors().next().map(|error| Problem {
        range: error.labels.first().map_or(0..0, |label| range(label.span())),
        message: Msg::verbatim(&*error.message),
        past_limit: false,
    });
    problem.map_or(Ok(parsed), Err)
}

/// Does `work` on a stack deep enough for any tree that `text` can hold, since oxc recurses without a limit.
fn with_room_for<T: Send>(text: &str, work: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    let past = |message| Problem { range: 0..0, message, past_limit: true };
    let too_large = || past(msg!("hook-script-too-large", kib = MAX_BYTES >> 10));
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut depth = 0_usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' if depth == MAX_NESTING => {
                return Err(past(msg!("hook-script-too-deep", levels = MAX_NESTING)));
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let stack = (16 << 20) + text.len() * if cfg!(debug_assertions) { 4096 } else { 1024 };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, work).ok()?.join().ok()
    })
    .ok_or_else(too_large)
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
