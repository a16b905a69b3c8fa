//! Fonts, colours and language: set once a frame, read by every widget.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use eframe::egui::style::{ScrollAnimation, ScrollStyle, WidgetVisuals};
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, Margin, Shadow, Stroke, Style, TextStyle, Theme, vec2,
};

use crate::palette::{DARK, LIGHT, Palette};
use crate::text::Lang;

/// Between cards, and between the controls of a row.
pub const GAP: f32 = 8.0;
pub const PADDING: f32 = 12.0;
/// The height of a button, an input and a row of a list.
pub const ROW: f32 = 26.0;
pub const CORNER: u8 = 6;

pub(super) static FACES: [(&str, &[u8]); 4] = [
    ("sans", include_bytes!("../../../assets/fonts/Inter-Medium.otf")),
    ("bold", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
    ("mono", include_bytes!("../../../assets/fonts/JetBrainsMono-Regular.ttf")),
    ("chinese", include_bytes!("../../../assets/fonts/NotoSansSC-Subset.otf")),
];

pub mod font {
    use eframe::egui::{FontFamily, FontId};

    pub const BODY: FontId = FontId::proportional(13.0);
    pub const SMALL: FontId = FontId::proportional(11.5);
    pub const CODE: FontId = FontId::monospace(12.0);

    pub fn bold(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name("bold".into()))
    }

    pub fn icon(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name("icons".into()))
    }
}

thread_local! {
    static LOOK: Cell<(Lang, Theme)> = const { Cell::new((Lang::English, Theme::Light)) };
}

/// The language of the frame being drawn. Only the UI thread knows it: hand it to a job.
pub fn lang() -> Lang {
    LOOK.get().0
}

pub fn colors() -> &'static Palette<Color32> {
    colors_of(LOOK.get().1)
}

fn colors_of(theme: Theme) -> &'static Palette<Color32> {
    static PALETTES: LazyLock<[Palette<Color32>; 2]> = LazyLock::new(|| {
        [LIGHT, DARK].map(|palette| {
            palette.map(|rgb| {
                let [red, green, blue] = rgb.channels();
                Color32::from_rgb(red, green, blue)
            })
        })
    });
    &PALETTES[usize::from(theme == Theme::Dark)]
}

pub fn hairline() -> Stroke {
    Stroke::new(1.0, colors().line)
}

pub fn begin_frame(ctx: &Context, lang: Lang) {
    LOOK.set((lang, ctx.theme()));
}

/// Call before the first frame.
pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in FACES.into_iter().chain([("icons", lucide_icons::LUCIDE_FONT_BYTES)]) {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    for (family, faces) in [
        (FontFamily::Proportional, ["sans", "chinese", "mono"]),
        (FontFamily::Monospace, ["mono", "chinese", "sans"]),
        (font::bold(1.0).family, ["bold", "chinese", "mono"]),
        (font::icon(1.0).family, ["icons", "sans", "chinese"]),
    ] {
        fonts.families.entry(family).or_default().splice(..0, faces.map(str::to_owned));
    }
    ctx.set_fonts(fonts);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    for theme in [Theme::Light, Theme::Dark] {
        ctx.style_mut_of(theme, |style| restyle(style, colors_of(theme)));
    }
}

fn restyle(style: &mut Style, colors: &Palette<Color32>) {
    style.text_styles = [
        (TextStyle::Small, font::SMALL),
        (TextStyle::Body, font::BODY),
        (TextStyle::Button, font::BODY),
        (TextStyle::Heading, font::bold(16.0)),
        (TextStyle::Monospace, font::CODE),
    ]
    .into();
    style.interaction.selectable_labels = false;
    // An animated scroll ends without a last repaint.
    style.scroll_animation = ScrollAnimation::none();
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 380.0;
    spacing.scroll = ScrollStyle { floating_width: 4.0, bar_width: 8.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.3;
    spacing.scroll.active_background_opacity = 0.0;

    let visuals = &mut style.visuals;
    let widget = |fill, edge| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, edge),
        corner_radius: CORNER.into(),
        fg_stroke: Stroke::new(1.2, colors.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(colors.card, colors.line);
    visuals.widgets.inactive = widget(colors.well, colors.line);
    visuals.widgets.hovered = widget(colors.hover, colors.strong_line);
    visuals.widgets.open = widget(colors.hover, colors.strong_line);
    visuals.widgets.active = widget(colors.hover, colors.accent.text);
    visuals.selection.bg_fill = colors.accent.text.gamma_multiply(0.25);
    visuals.selection.stroke = Stroke::new(1.0, colors.accent.text);
    visuals.text_cursor.stroke = Stroke::new(1.5, colors.accent.text);
    // A blinking cursor would keep an idle window repainting.
    visuals.text_cursor.blink = false;
    visuals.weak_text_color = Some(colors.muted);
    visuals.hyperlink_color = colors.accent.text;
    (visuals.warn_fg_color, visuals.error_fg_color) = (colors.caution.text, colors.bad.text);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (colors.well, colors.well);
    (visuals.panel_fill, visuals.window_fill) = (colors.card, colors.card);
    visuals.window_stroke = Stroke::new(1.0, colors.strong_line);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (12.into(), 8.into());
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 30 });
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
}
