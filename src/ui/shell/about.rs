//! The product's icon, version and keys.

use eframe::egui::{IconData, Sense, Shape, Stroke, Ui, Vec2, vec2};

use crate::analysis::venn::Circles;
use crate::model::{Layer, Region};
use crate::ui::Command;
use crate::ui::kit::{self, tr};

pub fn icon() -> IconData {
    let drawn = kit::rasterise(include_str!("../../../assets/policy-studio.svg"), 1.0);
    drawn
        .map(|icon| IconData { width: icon.width(), height: icon.height(), rgba: icon.take_demultiplied() })
        .unwrap_or_default()
}

pub fn logo(ui: &mut Ui, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    let circles =
        Circles { middle: (rect.center() + vec2(0.0, side * 0.04)).into(), radius: [side * 0.3; 2], spread: 0.58 };
    let centre = circles.outline(Region::CENTRE).map(Into::into).collect();
    ui.painter().add(Shape::convex_polygon(centre, kit::colors().good.text, Stroke::NONE));
    for layer in Layer::ALL {
        let stroke = Stroke::new((side / 20.0).max(1.4), kit::colors().layer(layer));
        ui.painter().circle_stroke(circles.centre(layer).into(), circles.radius[0], stroke);
    }
}

pub fn about(ui: &Ui) -> bool {
    kit::dialog(ui, concat!("Policy Studio ", env!("CARGO_PKG_VERSION")), 440.0, |ui| {
        logo(ui, 56.0);
        kit::paragraph(ui, t!("start-tagline"));
        for dialect in crate::dialect::ALL {
            kit::bar(ui, |ui| ui.label(kit::code(dialect.id)), |ui| ui.label(kit::muted(tr(&dialect.holds_for()))));
        }
        kit::paragraph(ui, kit::small(t!("about-licences")));
    })
}

pub fn shortcuts(ui: &Ui) -> bool {
    kit::dialog(ui, &tr(&Command::Shortcuts.label()), 620.0, |ui| {
        let bound: Vec<Command> = Command::all().filter(|command| command.shortcuts().next().is_some()).collect();
        kit::dialog_body(ui, |ui| {
            ui.columns(2, |columns| {
                for (column, commands) in columns.iter_mut().zip(bound.chunks(bound.len().div_ceil(2))) {
                    column.spacing_mut().item_spacing.y = 0.0;
                    for command in commands {
                        let keys = |ui: &mut Ui| ui.label(kit::small(command.keys(ui)));
                        kit::bar(column, |ui| kit::line(ui, tr(&command.label())), keys);
                    }
                }
            });
            kit::rule(ui);
            kit::paragraph(ui, kit::small(t!("about-keyboard")));
        });
    })
}
