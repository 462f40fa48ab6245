//! A drawn frame: the view on screen, and the one that is loading behind it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::node::InternalMode;
use godot::prelude::*;
use terrane_look::live::{Air, Stage};

use super::Terrane3D;
use super::places::Source;
use crate::engine::{is_editor, is_headless};
use crate::view::{Frame, View, ViewSettings};

/// In seconds: the longest that a view loads unseen, since a fast camera may never have all of it.
const PATIENCE: f64 = 10.0;
/// The least budget in the editor, where a slider should show its effect soon.
const EDITOR_BUDGET: Duration = Duration::from_millis(12);

thread_local! {
    /// The shaders' globals serve one terrain at a time.
    static DRAWN: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct Drawing {
    /// The one on screen, and the one that is loading behind it.
    pub views: [Option<View>; 2],
    /// In seconds: how long that one has been.
    waited: f64,
    /// Settings that the stream refused, so that it is said once.
    refused: Option<ViewSettings>,
    is_announced: bool,
    air: Air,
}

#[godot_api(secondary)]
impl Terrane3D {
    /// Whether all that the cameras see has arrived, with its finest shading and its distant trees.
    #[func]
    fn is_view_loaded(&self) -> bool {
        let [shown, next] = &self.drawing.views;
        next.is_none() && shown.as_ref().is_some_and(|own| !own.is_stale && own.is_refined())
    }

    /// Waits until the bodies have their colliders and the cameras their whole view. It is for a loading screen,
    /// and may take seconds.
    #[func]
    fn finish_loading(&mut self) {
        /// In case a task has failed.
        const LONGEST: Duration = Duration::from_secs(300);

        let started = Instant::now();
        self.apply_recipe();
        self.collide(0.0, None);
        while self.draw(0.0, None) && !self.is_view_loaded() && started.elapsed() < LONGEST {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Terrane3D {
    /// Says whether there is anything to draw, and a camera to draw it for.
    pub(super) fn draw(&mut self, seconds: f64, budget: Option<Duration>) -> bool {
        let Some((frame, settings)) = self.plan_frame(seconds) else { return false };
        let (started, budget) =
            (Instant::now(), budget.map(|own| own.max(EDITOR_BUDGET * u32::from(is_editor()))));
        self.follow_settings(settings);
        let drawing = &mut self.drawing;
        let share = drawing.views.iter().flatten().count().max(1) as u32;
        drawing
            .views
            .iter_mut()
            .flatten()
            .for_each(|own| own.update(&frame, budget.map(|own| own / share)));
        drawing.waited = drawing.views[1].as_ref().map_or(0.0, |_| drawing.waited + seconds);
        let is_due = drawing.views[0].is_none() || drawing.waited > PATIENCE;
        let next = drawing.views[1].take_if(|own| is_due || own.is_complete());
        let is_fresh = next.is_some();
        if let Some(view) = next {
            self.reveal(view, &frame);
        }

        let Some(view) = &mut self.drawing.views[0] else { return false };
        view.send(&frame);
        let (events, is_loaded) =
            (std::mem::take(&mut view.feed.events), !view.is_stale && view.is_complete());
        while self.make_scene() && budget.is_none_or(|own| started.elapsed() < own / 2) {}
        self.announce(Source::Cameras, events, is_fresh);
        if is_loaded && !std::mem::replace(&mut self.drawing.is_announced, true) {
            self.emit(|own| own.signals().view_loaded().emit());
        }
        true
    }

    /// Frees all that is drawn.
    pub(super) fn stop_drawing(&mut self) {
        self.drawing.views = [None, None];
        if DRAWN.get() == Some(self.base().instance_id()) {
            DRAWN.set(None);
        }
    }

    /// After the world has been replaced.
    pub(super) fn outdate_views(&mut self) {
        let drawing = &mut self.drawing;
        (drawing.views[1], drawing.refused, drawing.is_announced) = (None, None, false);
        drawing.views[0].iter_mut().for_each(|own| own.is_stale = true);
    }

    /// `None` on a server, and while there is no world or no camera.
    fn plan_frame(&mut self, seconds: f64) -> Option<(Frame, ViewSettings)> {
        let (id, is_visible) = (self.base().instance_id(), self.base().is_visible_in_tree());
        if !is_visible || is_headless() {
            self.stop_drawing();
            return None;
        }
        let (nodes, world) = (self.nodes.as_ref()?, self.world.as_ref()?);
        let cameras = self.locate(&nodes.cameras());
        if cameras.is_empty() || DRAWN.get().is_some_and(|own| own != id) {
            return None;
        }
        DRAWN.set(Some(id));
        self.drawing.air.blow(self.wind.to_array(), seconds);
        let sky = self
            .sky
            .as_mut()
            .map(|own| own.bind_mut().advance(seconds as f32 * f32::from(!is_editor())));

        let mut stream = self.stream_settings();
        // The haze must hide the end of the ground before the camera cuts it off.
        let far = nodes.main_camera().map_or(f64::MAX, |own| own.get_far().into());
        let range = Some(self.view_range).filter(|&own| own > 0.0);
        stream.view_range = range.or((far < Stage::usual_range(world, None)).then_some(far));
        (stream.prop_detail, stream.water_updates) = (self.prop_detail, true);
        stream.detail = self.detail;
        let settings = ViewSettings {
            stream,
            quality: self.quality.max(0) as usize,
            layers: self.render_layers,
            sky: sky.as_ref().map(|own| own.environment.clone()),
            textures: self
                .textures
                .iter_shared()
                .filter_map(|own| own?.bind().settings())
                .collect(),
            props: self
                .prop_scenes
                .iter_shared()
                .flatten()
                .map(|own| own.bind().settings())
                .collect(),
        };
        let sun = sky.is_none().then(|| nodes.brightest_sun()).flatten();
        Some((
            Frame { cameras, air: self.drawing.air, has_cover: self.ground_cover, sky, sun },
            settings,
        ))
    }

    /// Starts another view if the world or the settings have changed.
    fn follow_settings(&mut self, settings: ViewSettings) {
        let [shown, next] = &self.drawing.views;
        // NaN is equal to nothing, so settings that have one would be refused in every frame.
        let is_same = |own: &ViewSettings| {
            *own == settings || *own != own.clone() && settings != settings.clone()
        };
        if next.is_some()
            || shown.as_ref().is_some_and(|own| !own.is_stale && own.settings == settings)
            || self.drawing.refused.as_ref().is_some_and(is_same)
        {
            return;
        }
        let made = self.spawner().and_then(|spawner| {
            let (context, shown) = ((spawner, self.origin), self.drawing.views[0].as_ref());
            View::new(self.world()?, settings.clone(), context, shown)
                .map_err(|error| error.to_string())
        });
        match made {
            Ok(view) => self.drawing.views[1] = Some(view),
            Err(error) => {
                self.drawing.refused = Some(settings);
                self.fail(error);
            }
        }
    }

    fn reveal(&mut self, mut view: View, frame: &Frame) {
        if let Some(mut old) = self.drawing.views[0].take().filter(|own| !own.is_stale) {
            view.scenes.take_over(&mut old.scenes);
        }
        let scenario = self.base().get_world_3d().map_or(Rid::Invalid, |own| own.get_scenario());
        let nodes = view.reveal(scenario);
        view.light(frame);
        self.drawing.views[0] = Some(view);
        nodes.iter().for_each(|own| self.adopt(own));
    }

    /// As a child that is not saved, and not among `get_children`.
    fn adopt(&mut self, node: &Gd<Node>) {
        self.base_mut().add_child_ex(node).internal(InternalMode::BACK).done();
    }

    /// Makes a node of one of the project's scenes, and says whether one was wanted.
    fn make_scene(&mut self) -> bool {
        let Some(order) = self.drawing.views[0].as_mut().and_then(|own| own.scenes.next_order())
        else {
            return false;
        };
        let made = {
            let _reentrant = self.base_mut();
            order.make()
        };
        if let Some(node) = made {
            self.adopt(&node.clone().upcast());
            let spare = match &mut self.drawing.views[0] {
                Some(view) => view.scenes.fill(&order, node),
                None => Some(node),
            };
            spare.filter(Gd::is_instance_valid).into_iter().for_each(|mut own| own.queue_free());
        }
        true
    }
}
