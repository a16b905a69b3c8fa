//! Colours for source text.

use eframe::egui::text::LayoutJob;
use eframe::egui::{TextFormat, Ui};
use egui_extras::syntax_highlighting::{CodeTheme, TokenType, highlight};

use crate::model::Layer;
use crate::ui::kit::{colors, font};

pub fn highlighted(ui: &Ui, text: &str, extension: &str) -> LayoutJob {
    if extension == "md" {
        return markdown(text);
    }
    let colors = colors();
    let mut theme = CodeTheme::from_style(ui.style());
    for (token, color) in [
        (TokenType::Comment, colors.muted),
        (TokenType::Function, colors.accent.text),
        (TokenType::Keyword, colors.layer(Layer::Right)),
        (TokenType::Literal, colors.text),
        (TokenType::StringLiteral, colors.good.text),
        (TokenType::Punctuation, colors.muted),
        (TokenType::Whitespace, colors.text),
    ] {
        *theme.format_mut(token) = TextFormat::simple(font::CODE, color);
    }
    let language = if matches!(extension, "cjs" | "mts" | "cts") { "js" } else { extension };
    highlight(ui, ui.style(), &theme, text, language)
}

/// Headings, `key:` and bullets, which is all that policy files make of Markdown.
fn markdown(text: &str) -> LayoutJob {
    let (colors, mut job) = (colors(), LayoutJob::default());
    let is_key = |word: &str| word.trim_start().chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let (length, lead, rest) = match line.find([':', '：']) {
            _ if content.starts_with('#') => (line.len(), colors.layer(Layer::Right), colors.text),
            _ if ["<!--", "```", "---"].iter().any(|sign| content.starts_with(sign)) => (0, colors.text, colors.muted),
            _ if content.starts_with("- ") || content.starts_with("* ") => {
                (line.len() - content.len() + 1, colors.muted, colors.good.text)
            }
            Some(colon) if is_key(&line[..colon]) => (colon, colors.accent.text, colors.good.text),
            _ => (0, colors.text, colors.text),
        };
        for (part, color) in [(&line[..length], lead), (&line[length..], rest)] {
            if !part.is_empty() {
                job.append(part, 0.0, TextFormat::simple(font::CODE, color));
            }
        }
    }
    if job.sections.is_empty() {
        job.append("", 0.0, TextFormat::simple(font::CODE, colors.text));
    }
    job
}
