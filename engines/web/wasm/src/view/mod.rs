//! The look of a world, as packets for the three.js layer. Its parts can be shared out between workers.

mod air;
mod art;
mod forest;
mod geometry;
mod ground;
mod light;
mod props;
mod structures;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use terrane::{Observer, ObserverId, Stream, StreamSettings, World};
use terrane_base::jobs::{Budget, lock};
use terrane_look::art::KindArt;
use terrane_look::live::{Limits, Scene, Spawner, Stage, Task, Textures, Work, collect};
use wasm_bindgen::prelude::*;

use self::forest::Forest;
use self::ground::Ground;
use self::light::Light;
use self::props::Props;
use self::structures::Structures;
use crate::given::{self, read};
use crate::host::Outcome;
use crate::stream::{self, Packet};
use crate::value::{object, typed};
use crate::world::RawWorld;

/// While the stream has work, the rest of the look gets one task in this many steps.
const PATIENCE: u32 = 6;
/// In a tree's heights: how far its mesh reaches where no forest takes over.
const LONE_REACH: f32 = 15.0;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Part {
    /// Chunks, water, volumes, cover, props and structures.
    Ground,
    /// Fine shading. It needs the ground beside it.
    Pages,
    Art,
    Forest,
    Light,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Look {
    quality: usize,
    has_cover: bool,
    has_forest: bool,
    parts: Vec<Part>,
}

impl Look {
    fn limits(&self) -> Limits {
        let mut limits = Limits::of(self.quality);
        if !self.has_forest {
            limits.models[1] = LONE_REACH;
        }
        limits
    }
}

#[derive(Default, Deserialize)]
struct Frame {
    eye: [f64; 3],
    /// Towards it.
    light: [f32; 3],
}

struct Near {
    stream: Stream,
    camera: Option<ObserverId>,
    ground: Ground,
    props: Props,
    structures: Structures,
}

#[wasm_bindgen]
pub struct RawView {
    world: World,
    settings: StreamSettings,
    frame: Frame,
    stage: Stage,
    scene: Box<Scene>,
    /// The scene as the host has it.
    sent: Box<Scene>,
    tasks: Arc<Mutex<VecDeque<Work>>>,
    /// Steps since a task last ran.
    starved: u32,
    kinds: Option<Arc<[KindArt]>>,
    making_kinds: Option<Task<Vec<KindArt>>>,
    near: Option<Near>,
    textures: Option<Textures>,
    forest: Option<Forest>,
    light: Option<Light>,
}

#[wasm_bindgen]
impl RawView {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &RawWorld, options: &JsValue, look: &JsValue) -> Outcome<Self> {
        let (world, settings, look): (_, _, Look) =
            (&world.0, stream::settings(options)?, read("the look", look)?);
        let tasks = Arc::<Mutex<VecDeque<Work>>>::default();
        let queue = Arc::clone(&tasks);
        let stage =
            Stage::new(Spawner::new(move |work| lock(&queue).push_back(work)), look.limits());
        let has = |part| look.parts.contains(&part);
        let near = || -> Outcome<_> {
            Ok(Near {
                stream: Stream::new(world, settings.clone())?,
                camera: None,
                ground: Ground::new(world, look.has_cover, has(Part::Pages)),
                props: Props::default(),
                structures: Structures::default(),
            })
        };
        let (own, needs_kinds) = (world.clone(), look.parts != [Part::Light]);
        Ok(Self {
            near: has(Part::Ground).then(near).transpose()?,
            textures: has(Part::Art).then(|| Textures::new(world, &stage, Vec::new())),
            making_kinds: needs_kinds
                .then(|| stage.spawner.spawn(move || KindArt::all(&own, |_| true))),
            forest: has(Part::Forest).then(Forest::new),
            light: has(Part::Light).then(Light::default),
            kinds: None,
            world: world.clone(),
            frame: Frame::default(),
            scene: bytemuck::zeroed_box(),
            sent: bytemuck::zeroed_box(),
            starved: 0,
            settings,
            stage,
            tasks,
        })
    }

    pub fn follow(&mut self, frame: &JsValue) -> Outcome<()> {
        self.frame = read("the camera", frame)?;
        if let Some(Near { stream, camera, .. }) = &mut self.near {
            match *camera {
                Some(id) => stream.move_observer(id, self.frame.eye)?,
                None => *camera = Some(stream.add_observer(Observer::camera(self.frame.eye))?),
            }
        }
        Ok(())
    }

    /// A task of the look cannot pause, so it may overrun the budget.
    pub fn step(&mut self, budget: f64) -> Outcome {
        let (length, mut packet) = (given::budget(budget)?, Packet::default());
        let budget = Budget::new(length);
        if let Some(Near { stream, ground, props, structures, .. }) = &mut self.near {
            for change in stream.update(length) {
                ground.apply(&change, &mut packet);
                props.apply(&change);
                structures.apply(&change, &mut packet);
                if let terrane::Change::Failed { error, .. } = &change {
                    packet.fail(error);
                }
            }
        }
        let is_streamed = self.near.as_ref().is_none_or(|own| own.stream.is_complete());
        self.run_tasks(is_streamed, &budget);
        self.stage.advance(&self.world, &self.settings, &[self.frame.eye], is_streamed);
        self.update_parts(is_streamed, &mut packet);
        self.send_scene(&mut packet);

        let has_props = self.making_kinds.is_none()
            && self.near.as_ref().is_none_or(|own| own.props.is_sorted());
        let is_complete = is_streamed && has_props && !self.stage.awaits_textures;
        let is_final = is_complete && !self.stage.is_refining && lock(&self.tasks).is_empty();
        let status = self.near.as_ref().map(|Near { stream, ground, props, .. }| {
            let stats = stream.stats();
            object! {
                "chunks": stats.chunks_shown, "chunksQueued": stats.chunks_queued, "props": props.count(),
                "waterLevel": ground.water_level(self.frame.eye),
            }
        });
        Ok(packet.finish(is_complete, is_final, status.unwrap_or_else(|| object! {})))
    }
}

impl RawView {
    fn run_tasks(&mut self, is_streamed: bool, budget: &Budget) {
        self.starved += 1;
        while self.starved >= PATIENCE || is_streamed && (self.starved > 0 || !budget.is_spent()) {
            self.starved = 0;
            let Some(work) = lock(&self.tasks).pop_front() else { break };
            work();
        }
    }

    fn update_parts(&mut self, is_streamed: bool, packet: &mut Packet) {
        let (stage, scene) = (&mut self.stage, &mut *self.scene);
        if let Some(kinds) = collect(&mut self.making_kinds) {
            if let Some(near) = &mut self.near {
                near.props.dress(
                    (&self.world, &kinds),
                    (&self.settings, stage.quality),
                    scene,
                    packet,
                );
            }
            self.kinds = Some(kinds.into());
        }
        if let Some(textures) = &mut self.textures {
            for made in textures.poll(stage, self.kinds.as_ref()) {
                art::upload(made, scene, packet);
            }
            stage.awaits_textures |= textures.is_painting();
            stage.is_refining |= textures.is_baking();
        }
        if let Some(near) = &mut self.near {
            near.ground.update((stage, scene), packet);
            near.props.update(self.frame.eye, is_streamed, packet);
            near.structures.update(is_streamed, packet);
        }
        if let Some(light) = &mut self.light {
            light.update(stage, self.frame.light, packet);
        }
        if let Some((forest, kinds)) = self.forest.as_mut().zip(self.kinds.as_ref()) {
            forest.update((stage, scene), kinds, packet);
        }
    }

    /// Each part sets numbers of its own, so those of several workers make one scene.
    fn send_scene(&mut self, packet: &mut Packet) {
        let [now, before] = [&self.scene, &self.sent]
            .map(|own| bytemuck::cast_slice::<_, f32>(bytemuck::bytes_of(&**own)));
        let changed = (0_u16..).zip(now).zip(before).filter(|((_, now), before)| now != before);
        let (places, values): (Vec<u16>, Vec<f32>) =
            changed.map(|((at, &value), _)| (at, value)).unzip();
        if !places.is_empty() {
            packet.commit(
                object! { "type": "scene", "places": typed(&places), "values": typed(&values) },
            );
            *self.sent = *self.scene;
        }
    }
}
