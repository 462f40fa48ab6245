//! What foragers are thinking, what walkers are doing, and how a path came out.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Ui};
use bevy_terrane::prelude::*;
use terrane::agents::Forager;
use terrane::nav::{AgentState, PathStatus};

use super::layout::{Layout, Named};
use crate::document::Document;
use crate::input::WorldView;
use crate::land::{ForagerSpawner, Preferences, Route};

/// Of the nearest foragers.
const MAX_LABELS: usize = 12;

#[derive(SystemParam)]
pub struct PlayPanel<'w, 's> {
    spawner: ResMut<'w, ForagerSpawner>,
    foragers: Query<'w, 's, Entity, With<Foraging>>,
    walkers: Query<'w, 's, Entity, With<NavAgent>>,
    preferences: ResMut<'w, Preferences>,
    route: Query<'w, 's, &'static Route>,
    navigator: Navigator<'w>,
    document: ResMut<'w, Document>,
    commands: Commands<'w, 's>,
}

impl PlayPanel<'_, '_> {
    pub fn foragers(&mut self, ui: &mut Ui) {
        ui.add(
            egui::Slider::new(&mut self.spawner.per_click, 1..=100)
                .logarithmic(true)
                .text("At once"),
        );
        let all: Vec<&Forager> =
            self.foragers.iter().filter_map(|own| self.navigator.forager(own)).collect();
        if all.is_empty() {
            return;
        }
        let alive = all.iter().filter(|forager| forager.is_alive()).count();
        let meals: u32 = all.iter().map(|forager| forager.meals()).sum();
        ui.label(format!("{alive} of {} alive, {meals} meals", all.len()));
        if ui.button("Remove all").clicked() {
            self.foragers.iter().for_each(|forager| self.commands.entity(forager).despawn());
            self.navigator.regrow();
            self.document.revision += 1;
        }
    }

    fn preferences(&mut self, ui: &mut Ui) {
        let mut chosen = *self.preferences;
        ui.checkbox(&mut chosen.prefers_roads, "Prefer roads").named("Prefer roads");
        ui.checkbox(&mut chosen.avoids_zones, "Avoid zones").named("Avoid zones");
        self.preferences.set_if_neq(chosen);
    }

    pub fn walkers(&mut self, ui: &mut Ui) {
        self.preferences(ui);
        if self.walkers.is_empty() {
            return;
        }
        let count = |states: &[AgentState]| {
            let agents = self.walkers.iter().filter_map(|own| self.navigator.agent(own));
            agents.filter(|agent| states.contains(&agent.state())).count()
        };
        let walking = count(&[AgentState::Planning, AgentState::Moving, AgentState::OnLink]);
        let blocked = count(&[AgentState::Blocked, AgentState::OffMesh]);
        let all = self.walkers.iter().len();
        ui.label(format!("{walking} of {all} walking, {blocked} blocked"));
        if ui.button("Remove all").clicked() {
            self.walkers.iter().for_each(|walker| self.commands.entity(walker).despawn());
            self.document.revision += 1;
        }
    }

    pub fn route(&mut self, ui: &mut Ui) {
        self.preferences(ui);
        let Some(path) = self.route.iter().find_map(|route| route.path.as_ref()) else { return };
        ui.strong(match path.status {
            PathStatus::Found => {
                let turns = path.corners.len().saturating_sub(2);
                format!(
                    "{:.0} m, with {turns} turn{}",
                    path.length,
                    if turns == 1 { "" } else { "s" }
                )
            }
            PathStatus::Unreachable => "No way leads there. This is the nearest.".into(),
            PathStatus::StartOffMesh => "Nobody can stand at the start.".into(),
            PathStatus::GoalOffMesh => "Nobody can stand at the goal.".into(),
            _ => "The search gave up here.".into(),
        });
    }
}

/// Writes each near forager's plan over it, above a bar of how well fed it is.
pub fn plans(
    (mut contexts, layout): (EguiContexts, Res<Layout>),
    foragers: Query<(Entity, &Transform), With<Foraging>>,
    (camera, navigator): (WorldView, Navigator),
) -> Result {
    let (context, (camera, eye)) = (contexts.ctx_mut()?, *camera);
    let painter = layout.painter(context);
    let seen = foragers.iter().filter_map(|(entity, transform)| {
        let at = camera.world_to_viewport(eye, transform.translation + Vec3::Y * 1.4).ok()?;
        let at = egui::pos2(at.x, at.y) / context.zoom_factor();
        let distance = transform.translation.distance(eye.translation());
        Some((distance, at, navigator.forager(entity)?)).filter(|_| layout.free.contains(at))
    });
    let mut seen: Vec<_> = seen.collect();
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken: Vec<egui::Rect> = Vec::new();
    for (_, at, forager) in seen {
        let text = match forager.goal() {
            _ if !forager.is_alive() => "starved".into(),
            Some(goal) => format!("{goal}: {}", forager.plan().collect::<Vec<_>>().join(", ")),
            None => "thinking".into(),
        };
        let text = painter.layout_no_wrap(text, egui::FontId::proportional(11.5), Color32::WHITE);
        let rect =
            Align2::CENTER_BOTTOM.anchor_size(at - egui::vec2(0.0, 8.0), text.size()).expand(3.0);
        if taken.iter().any(|other| other.intersects(rect)) {
            continue;
        }
        painter.rect_filled(rect, 3.0, Color32::from_black_alpha(160));
        painter.galley(rect.shrink(3.0).min, text, Color32::WHITE);
        let fed = (1.0 - forager.hunger() as f32).clamp(0.0, 1.0);
        let bar = rect.left()..=rect.left() + fed * rect.width();
        painter.hline(bar, rect.bottom(), (2.0, Color32::from_rgb(130, 220, 90)));
        taken.push(rect);
        if taken.len() == MAX_LABELS {
            break;
        }
    }
    Ok(())
}
