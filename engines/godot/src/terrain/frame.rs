//! The order of a frame, and its budget.

use std::time::{Duration, Instant};

use godot::prelude::*;
use terrane::StreamSettings;

use super::Terrane3D;
use super::nodes::Nodes;
use crate::feed::Located;

/// The share of the budget that colliders may take. What they leave goes to the view.
const COLLIDERS_SHARE: f64 = 0.5;
/// In metres: the stream's limit.
const MAX_SITE_RANGE: f64 = 4000.0;

/// The main thread's time in streaming: so far in this frame, and in all of the last.
#[derive(Default)]
pub(super) struct Spent(Duration, Duration);

#[godot_api(secondary)]
impl Terrane3D {
    /// For a debug display: `update_time`, the last frame's milliseconds of streaming on the main thread; and the
    /// numbers of `chunks`, `props` and `impostors` that are drawn, and of `colliders`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let shown = self.drawing.views[0].as_ref();
        let [chunks, props, impostors] =
            shown.map_or([0; 3], |own| own.counts().map(|own| own as i64));
        vdict! {
            "update_time" => self.spent.1.as_secs_f64() * 1e3,
            "chunks" => chunks,
            "props" => props,
            "impostors" => impostors,
            "colliders" => self.solid.as_ref().map_or(0, |own| own.1.tile_count() as i64),
        }
    }
}

impl Terrane3D {
    pub(super) fn enter(&mut self) {
        self.nodes = Some(Nodes::new(self.base().clone()));
        {
            let mut base = self.base_mut();
            base.set_process_internal(true);
            base.set_physics_process_internal(true);
        }
        self.follow_recipe();
    }

    /// The world stays, with its edits.
    pub(super) fn leave(&mut self) {
        self.nodes = None;
        self.drop_colliders();
        self.stop_drawing();
    }

    /// After the world has been replaced.
    pub(super) fn restream(&mut self) {
        self.drop_colliders();
        self.outdate_views();
    }

    pub(super) fn on_process(&mut self) {
        let started = Instant::now();
        self.follow_recipe();
        let budget = self.budget().saturating_sub(self.spent.0).max(self.budget() / 8);
        let seconds = self.base().get_process_delta_time();
        self.draw(seconds, Some(budget));
        self.spent = Spent(Duration::ZERO, self.spent.0 + started.elapsed());
    }

    pub(super) fn on_physics_process(&mut self) {
        let (started, seconds) = (Instant::now(), self.base().get_physics_process_delta_time());
        self.follow_origin();
        self.collide(seconds, Some(self.budget().mul_f64(COLLIDERS_SHARE)));
        self.spent.0 += started.elapsed();
        self.keep_water_flowing(seconds);
        self.navigate(seconds);
    }

    fn budget(&self) -> Duration {
        Duration::try_from_secs_f64(self.budget.min(1e3) / 1e3).unwrap_or_default()
    }

    /// What the cameras' stream and the bodies' have in common.
    pub(super) fn stream_settings(&self) -> StreamSettings {
        let (mut settings, range) =
            (StreamSettings::default(), MAX_SITE_RANGE.min(self.site_range.max(0.0)));
        (settings.volumes, settings.site_range, settings.structure_range) = (true, range, range);
        settings
    }

    pub(super) fn locate(&self, nodes: &[Gd<Node3D>]) -> Vec<Located> {
        let locate = |own: &Gd<Node3D>| Located {
            node: own.instance_id(),
            position: self.origin.to_world(own.get_global_position()),
        };
        nodes.iter().map(locate).collect()
    }
}
