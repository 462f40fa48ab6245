//! What the cameras see of one world. A view starts hidden, and can load behind the one on screen.

mod art;
mod canvas;
mod chunk;
mod forest;
mod globals;
mod ground;
mod kinds;
mod mesh;
mod own_art;
mod pages;
mod props;
mod scenes;
mod shaders;
mod sky;
mod structures;
mod texture;

use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::{DirectionalLight3D, Environment};
use godot::prelude::*;
use terrane::{Change, Observer, StreamSettings, World};
use terrane_look::live::{
    Air, Drape, Lighting, Limits, Scene, Spawner, Stage, Task, collect, textured_cell,
};

use self::art::{Art, upload_land};
use self::canvas::Canvas;
use self::chunk::Kit;
use self::forest::Forest;
use self::globals::{Globals, Lights};
use self::ground::Ground;
use self::kinds::{Kinds, Models};
use self::own_art::{OwnProp, OwnTexture};
use self::props::Props;
use self::scenes::Scenes;
use self::shaders::{Features, Shaders, is_cpu};
use self::sky::{SkyNodes, SkySettings, follow_project};
use self::structures::Structures;
use crate::feed::{Feed, Located};
use crate::origin::Origin;

pub use self::canvas::Handle;
pub use self::own_art::{TerraneProp, TerraneTexture};
pub use self::sky::TerraneSky;

/// The stream's share of the budget while the look has nothing to upload, and while it has.
const STREAM_SHARES: [f32; 2] = [0.35, 0.25];
/// No upload starts after this much of the budget.
const LAST_SHARE: f32 = 0.6;
/// Likewise for the light on the land, whose levels have megabytes each.
const LAND_SHARE: f32 = 0.4;
/// After this many frames with no time for that, each kind of upload gets `RELIEF`. So a tiny budget still gets there.
const PATIENCE: u32 = 60;
const RELIEF: Duration = Duration::from_millis(1);

/// A change of any of these takes a new view.
#[derive(Clone, PartialEq)]
pub struct ViewSettings {
    pub stream: StreamSettings,
    pub quality: usize,
    pub layers: u32,
    /// If there is a sky, the environment that it builds on.
    pub sky: Option<Option<Gd<Environment>>>,
    pub textures: Vec<OwnTexture>,
    pub props: Vec<OwnProp>,
}

/// What may change in every frame.
pub struct Frame {
    pub cameras: Vec<Located>,
    pub air: Air,
    pub has_cover: bool,
    pub sky: Option<SkySettings>,
    pub sun: Option<Gd<DirectionalLight3D>>,
}

/// Fields are dropped in order, so each comes before what it draws with.
pub struct View {
    pub settings: ViewSettings,
    /// Whether the terrain has another world by now.
    pub is_stale: bool,
    pub feed: Feed,
    pub scenes: Scenes,
    sky: Option<SkyNodes>,
    ground: Ground,
    props: Props,
    forest: Forest,
    structures: Structures,
    kinds: Option<Kinds>,
    making_kinds: Option<Task<Models>>,
    art: Art,
    lighting: Lighting,
    globals: Globals,
    lights: Lights,
    scene: Box<Scene>,
    stage: Stage,
    /// The frames since there was last time to upload.
    starved: u32,
    canvas: Canvas,
    shaders: Rc<Shaders>,
}

impl View {
    /// It takes over the shaders of `before`, if they suit it.
    pub fn new(
        world: &World,
        settings: ViewSettings,
        (spawner, origin): (Spawner, Origin),
        before: Option<&Self>,
    ) -> terrane::Result<Self> {
        let feed = Feed::new(world, settings.stream.clone(), Observer::camera, spawner.clone())?;
        let features =
            Features { has_sky: settings.sky.is_some(), has_drape: Drape::exists(world) };
        let known = before.map(|own| own.shaders.clone()).filter(|own| own.features == features);
        let shaders = known.unwrap_or_else(|| Rc::new(Shaders::new(features)));
        let (stage, canvas) = (
            Stage::new(spawner, Limits::of(settings.quality)),
            Canvas::new(origin, settings.layers),
        );
        let names = Vec::from_iter(world.materials().iter().map(|own| &*own.name));
        let names = if names.is_empty() { vec!["ground", "cliff"] } else { names };
        for OwnTexture { material, .. } in
            settings.textures.iter().filter(|own| !names.contains(&&*own.material))
        {
            godot_warn!(
                "Terrane: there is no material `{material}`; {}",
                terrane::internals::suggest(material, &names)
            );
        }
        let textures = Vec::from_iter(settings.textures.iter().filter_map(OwnTexture::read));
        let kit = Kit::new(
            world,
            canvas.clone(),
            shaders.clone(),
            textured_cell(world, !textures.is_empty()),
        );
        let (own, taken) =
            (world.clone(), Vec::from_iter(settings.props.iter().map(|own| own.kind.clone())));
        let mut view = Self {
            is_stale: false,
            feed,
            scenes: Scenes::default(),
            sky: None,
            art: Art::new(world, &stage, textures),
            making_kinds: Some(stage.spawner.spawn(move || Models::new(&own, &taken))),
            ground: Ground::new(kit, &stage),
            props: Props::default(),
            forest: Forest::new(&shaders),
            structures: Structures::new(&shaders),
            kinds: None,
            lighting: Lighting::default(),
            globals: Globals::default(),
            lights: Lights::default(),
            scene: bytemuck::zeroed_box(),
            settings,
            stage,
            starved: 0,
            canvas,
            shaders,
        };
        view.scene.fine[3] = is_cpu().into();
        view.scenes.set_origin(origin);
        Ok(view)
    }

    /// Puts it on screen, and gives the nodes to add for its sky.
    pub fn reveal(&mut self, scenario: Rid) -> Vec<Gd<Node>> {
        self.canvas.reveal(scenario);
        let nodes = |base: &Option<_>| {
            SkyNodes::new(&self.shaders, base.as_ref(), self.stage.quality.shadows)
        };
        self.sky = self.settings.sky.as_ref().map(nodes);
        self.sky
            .iter()
            .flat_map(|own| [own.sun.clone().upcast(), own.holder.clone().upcast()])
            .collect()
    }

    pub fn set_origin(&mut self, origin: Origin) {
        self.canvas.set_origin(origin);
        self.scenes.set_origin(origin);
        self.ground.follow_origin();
    }

    /// Does a frame's work. With no budget, it waits for all that the stream has to give.
    pub fn update(&mut self, frame: &Frame, budget: Option<Duration>) {
        let (started, is_busy) =
            (Instant::now(), self.stage.is_refining || !self.props.is_complete());
        self.feed.follow(&frame.cameras, 0.0);
        let share = budget
            .map(|own| own.mul_f32(STREAM_SHARES[usize::from(is_busy && self.stage.has_ground)]));
        self.feed.take(share, |change: &Change| {
            self.ground.apply(change);
            self.props.apply(change);
            self.structures.apply(
                change,
                (&self.stage, &self.settings.props),
                (&self.canvas, &mut self.scenes),
            );
        });
        let (world, is_streamed) = (self.feed.stream().world(), self.feed.stream().is_complete());
        let eyes = Vec::from_iter(frame.cameras.iter().map(|own| own.position));
        let (stream, quality) = (&self.settings.stream, self.stage.quality);
        self.stage.advance(world, stream, &eyes, is_streamed);
        let is_starved = self.starved >= PATIENCE;
        let left = |share: f32| match budget {
            Some(_) if is_starved => RELIEF,
            Some(budget) => budget.mul_f32(share).saturating_sub(started.elapsed()),
            None => Duration::MAX,
        };
        self.stage.limit_uploads(left(LAST_SHARE));

        if let Some(models) = collect(&mut self.making_kinds) {
            let settings = (stream, quality, &*self.settings.props);
            self.kinds =
                Some(Kinds::new((world, models), settings, (&self.shaders, &mut self.scene)));
        }
        let (stage, scene, [x, z]) = (&mut self.stage, &mut *self.scene, self.canvas.origin().0);
        self.art.update(
            (stage, scene, &mut self.globals),
            self.kinds.as_ref().map(|own| &own.art),
            [x, 0.0, z],
        );
        // What cannot wait comes first, and props take what is left.
        self.ground.update((stage, scene), frame.has_cover);
        self.structures.update(stage, &mut self.scenes, is_streamed);
        self.light(frame);
        let (stage, scene) = (&mut self.stage, &mut *self.scene);
        stage.limit_uploads(left(LAND_SHARE));
        self.starved = if stage.may_upload() { 0 } else { self.starved + 1 };
        self.lighting
            .update((stage, scene), [x, 0.0, z], |upload| upload_land(&mut self.globals, upload));
        stage.limit_uploads(left(LAST_SHARE));
        if let Some(kinds) = &self.kinds {
            self.forest.update((stage, scene), &kinds.art, &self.canvas);
            self.props.update(stage, kinds, (&self.canvas, &mut self.scenes));
        }
    }

    /// Follows the sky, or the project's own sun.
    pub fn light(&mut self, frame: &Frame) {
        let look = (&self.stage, &mut *self.scene);
        self.lights =
            match (&mut self.sky, frame.sky.as_ref().filter(|_| self.settings.sky.is_some())) {
                (Some(nodes), Some(sky)) => nodes.follow(sky, look),
                (None, Some(sky)) => sky.light(look).1,
                // Its sky has been cleared, and stays as it was until the next view is there.
                (Some(_), None) => self.lights,
                (None, None) => follow_project(frame.sun.as_ref(), look.1),
            };
    }

    /// Tells the shaders of this frame. Only the view that is on screen may.
    pub fn send(&mut self, frame: &Frame) {
        let [x, z] = self.canvas.origin().0;
        self.scene
            .follow(&self.stage, (&frame.air, [x, 0.0, z]), |eye| self.ground.water_level(eye));
        self.globals.send(&self.scene, &self.lights);
    }

    /// Whether it has its ground, props and textures.
    pub fn is_complete(&self) -> bool {
        self.feed.stream().is_complete()
            && self.kinds.is_some()
            && self.props.is_complete()
            && !self.stage.awaits_textures
    }

    /// Whether it has finer shading, the shadows of mountains and distant trees too.
    pub fn is_refined(&self) -> bool {
        self.is_complete() && !self.stage.is_refining && self.scenes.is_complete()
    }

    /// Of chunks on screen, of props, and of impostors.
    pub fn counts(&self) -> [usize; 3] {
        [self.feed.stream().stats().chunks_shown, self.props.count(), self.forest.tree_count()]
    }
}
