//! The room that the panels leave, and where named widgets are.

use bevy::prelude::Resource;
use bevy_egui::egui;

#[derive(Resource)]
pub struct Layout {
    /// What the panels so far have left of the window.
    pub free: egui::Rect,
    pub has_panels: bool,
    /// Where named widgets were in the last frame, for `--status`.
    pub widgets: Vec<(String, egui::Rect)>,
}

impl Layout {
    /// Runs `show` on what is left of the window, and keeps what that leaves.
    pub fn within<T>(
        &mut self,
        context: &egui::Context,
        id: &str,
        show: impl FnOnce(&mut egui::Ui) -> T,
    ) -> T {
        let builder =
            egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.free);
        let mut ui = egui::Ui::new(context.clone(), egui::Id::new(id), builder);
        let result = show(&mut ui);
        self.free = ui.available_rect_before_wrap();
        result
    }

    /// Paints over the view, and nowhere else.
    pub fn painter(&self, context: &egui::Context) -> egui::Painter {
        context.layer_painter(egui::LayerId::background()).with_clip_rect(self.free)
    }
}

pub type Names = Vec<(String, egui::Rect)>;

pub trait Named {
    /// Lists a widget in `--status`, under a name that no earlier one has.
    fn named(self, name: &str) -> Self;
}

impl Named for egui::Response {
    fn named(self, name: &str) -> Self {
        self.ctx.data_mut(|data| {
            let names = data.get_temp_mut_or_default::<Names>(egui::Id::NULL);
            if self.interact_rect.is_positive() && names.iter().all(|(own, _)| own != name) {
                names.push((name.into(), self.interact_rect));
            }
        });
        self
    }
}
