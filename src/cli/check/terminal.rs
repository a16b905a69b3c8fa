//! Findings with their source lines.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use crate::analysis::Project;
use crate::analysis::review::{Findings, Group, Secrets};
use crate::cli::common::{Terminal, clean};
use crate::model::{Finding, Severity, Tone};
use crate::text::Msg;
use crate::workspace::Location;

/// Further repeats of one cause get a line each.
const SNIPPETS_PER_GROUP: usize = 3;

pub fn print(out: &mut Terminal, project: &Project, found: &Findings, fixed: &[Finding]) {
    out.preamble(project);
    for finding in fixed {
        let Some(fix) = &finding.fix else { continue };
        out.remark(Tone::Good, &msg!("review-fixed", place = &finding.location, fix = &fix.label));
    }
    let coloured = !out.strong("").is_empty();
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    let page = Page { out, project, secrets: Secrets::of(project), renderer };
    let mut blocks = Vec::new();
    for group in found.groups.iter().filter(|group| !group.accepted) {
        page.group(group, &mut blocks);
    }
    blocks.push(out.strong(&out.say(&found.summary())));
    out.line(blocks.join("\n\n"));
}

struct Page<'a> {
    out: &'a Terminal,
    project: &'a Project,
    secrets: Secrets,
    renderer: Renderer,
}

impl Page<'_> {
    fn group(&self, group: &Group, blocks: &mut Vec<String>) {
        let mut findings = group.items.iter().map(|listed| &listed.finding);
        let shown = findings.by_ref().take(SNIPPETS_PER_GROUP).enumerate();
        blocks.extend(shown.map(|(index, finding)| self.finding(finding, index == 0)));
        if findings.len() > 0 {
            let mut lines = vec![self.out.say(&msg!("review-more-of-kind", count = findings.len(), id = group.id))];
            let line = |finding: &Finding| {
                format!("  {}: {}", clean(&finding.location.to_string()), self.out.say(&finding.message))
            };
            lines.extend(findings.map(line));
            blocks.push(lines.join("\n"));
        }
    }

    fn finding(&self, finding: &Finding, with_why: bool) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let line = |message: &Msg| self.out.say(message);
        let related =
            finding.related.iter().map(|(at, label)| self.place(at, AnnotationKind::Context, Some(line(label))));
        let report = level
            .primary_title(line(&finding.message))
            .id(finding.id)
            .element(self.place(&finding.location, AnnotationKind::Primary, None))
            .elements(related)
            .elements(
                with_why.then(|| Level::NOTE.with_name(line(&msg!("review-why-label"))).message(line(&finding.why()))),
            )
            .elements(
                finding
                    .fix
                    .iter()
                    .map(|fix| Level::HELP.with_name(line(&msg!("review-fix-label"))).message(line(&fix.label))),
            );
        self.renderer.render(&[report])
    }

    fn place(&self, location: &Location, kind: AnnotationKind, label: Option<String>) -> Element<'static> {
        let path = clean(&location.file.to_string()).into_owned();
        let source = self.project.files.read(&location.file).ok().filter(|_| location.range != (0..0));
        let Some(source) = source else { return Origin::path(path).into() };
        let (text, mark) = self.secrets.excerpt(&source, source.lines_of(&location.range), &location.range);
        Snippet::source(text).path(path).line_start(location.line).annotation(kind.span(mark).label(label)).into()
    }
}
