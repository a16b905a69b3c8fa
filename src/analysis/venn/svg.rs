//! The diagram as a picture for a report or a slide.

use super::layout::text_width;
use super::{CHIP_FONT, Content, Frame, Layout, Sheet};
use crate::model::{Layer, Policy, Region, Subject, Tone};
use crate::palette::LIGHT;
use crate::text::Lang;

const MARGIN: f32 = 10.0;
const LEGEND_FONT: f32 = 12.0;
pub const SANS: &str = "Inter, 'Noto Sans CJK SC', system-ui, sans-serif";
pub const MONO: &str = "'JetBrains Mono', 'Noto Sans CJK SC', ui-monospace, monospace";

/// Text as it can stand in an SVG element or attribute.
pub fn escape(text: &str) -> String {
    minijinja::HtmlEscape(&crate::text::visible(text)).to_string()
}

/// The subject's diagram, as the window would lay it out on this sheet.
pub fn svg(policy: &dyn Policy, subject: &Subject, sheet: &mut Sheet, lang: Lang) -> String {
    let layout = Layout::new(&policy.tools(subject), sheet, None, lang);
    let circles = layout.circles;
    let ([width, height], [rx, ry]) = (sheet.size.map(|side| side + 2.0 * MARGIN), circles.radius);
    let title = escape(&msg!("venn-title", agent = subject.name()).text(lang));
    let mut parts = vec![format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-{MARGIN} -{MARGIN} {width} {height}" width="{width}" height="{height}" role="img" font-family="{MONO}" font-size="{CHIP_FONT}"><title>{title}</title><rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" fill="{}"/>"#,
        LIGHT.card
    )];
    let ellipse = |layer: Layer, paint: String| {
        let [x, y] = circles.centre(layer);
        format!(r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{rx:.1}" ry="{ry:.1}" {paint}/>"#)
    };
    let arcs = |region: Region, corners: &[[f32; 2]]| {
        let [x, y] = corners[corners.len() - 1];
        let arcs: String = corners.iter().map(|[x, y]| format!("A{rx:.1} {ry:.1} 0 0 1 {x:.1} {y:.1}")).collect();
        format!(r#"<path d="M{x:.1} {y:.1}{arcs}" fill="{}"/>"#, LIGHT.region(region))
    };
    let alone = |layer| LIGHT.region(Region::OUTSIDE.with(layer, true));
    parts.extend(Layer::ALL.map(|layer| ellipse(layer, format!(r#"fill="{}""#, alone(layer)))));
    parts.extend(Layer::ALL.map(|layer| arcs(Region::CENTRE.with(layer, false), &circles.crossings(layer))));
    parts.push(arcs(
        Region::CENTRE,
        &[Layer::Left, Layer::Right, Layer::Middle].map(|layer| circles.crossings(layer)[0]),
    ));
    for (layer, name) in Layer::ALL.into_iter().zip(policy.circles(subject)) {
        parts.push(ellipse(layer, format!(r#"fill="none" stroke="{}" stroke-width="1.5""#, LIGHT.layer(layer))));
        parts.push(legend(layer, layout.legends[layer as usize], &name.text(lang)));
    }
    for chip in &layout.chips {
        let Frame { x, y, width, height } = chip.frame;
        let ink = LIGHT.tone(chip.tone());
        let (baseline, text) = (y + 14.0, escape(&chip.text));
        if chip.content != Content::Caption {
            let edge = if chip.tone() == Tone::Plain { LIGHT.strong_line } else { ink.text };
            parts.push(format!(
                r#"<rect x="{x:.1}" y="{y:.1}" width="{width}" height="{height}" rx="10" fill="{}" stroke="{edge}"/>"#,
                LIGHT.card
            ));
        }
        let middle = x + width / 2.0;
        parts.push(format!(
            r#"<text x="{middle:.1}" y="{baseline}" text-anchor="middle" fill="{}">{text}</text>"#,
            ink.text
        ));
    }
    parts.concat() + "</svg>"
}

/// Up to two lines, set against the circle.
fn legend(layer: Layer, frame: Frame, text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(|character: char| character == ' ' || !character.is_ascii()) {
        match lines.last_mut() {
            Some(line)
                if line.is_empty() || text_width(line, LEGEND_FONT) + text_width(word, LEGEND_FONT) <= frame.width =>
            {
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    if lines.len() > 2 {
        lines.truncate(2);
        lines[1].push('…');
    }
    let (x, anchor) = if layer == Layer::Middle { (frame.x + frame.width, "end") } else { (frame.x, "start") };
    let line = |(line, y): (&String, f32)| {
        format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" font-family="{SANS}" font-size="{LEGEND_FONT}" font-weight="600" fill="{}">{}</text>"#,
            LIGHT.layer(layer),
            escape(line.trim())
        )
    };
    lines.iter().zip([frame.y + 13.0, frame.y + 28.0]).map(line).collect()
}
