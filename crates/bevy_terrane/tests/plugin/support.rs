use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_terrane::prelude::*;
use terrane::Recipe;

/// Quick to build: low hills, and a few trees and rocks.
pub const HILLS: &str = r#"
[[noise]]
wavelength = 200
amplitude = 8
octaves = 2

[[scatter]]
prop = "tree"
density = 12
clumping = 0

[[scatter]]
prop = "rock"
density = 4
clumping = 0
"#;

pub fn recipe(text: &str) -> Recipe {
    Recipe::from_toml(text).unwrap()
}

/// A short view, and a budget that no build of a test can miss.
pub fn small_view() -> TerrainSettings {
    let mut settings = TerrainSettings::default();
    settings.budget = Duration::from_millis(200);
    settings.stream.lod_distances = Some(vec![40.0, 100.0]);
    settings.stream.view_range = Some(250.0);
    settings
}

/// Every message of a type that has been sent.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

impl Game {
    pub fn with(plugins: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        plugins(app.add_plugins((MinimalPlugins, TransformPlugin)));
        Self::of(app)
    }

    /// With Bevy's renderer, and no window.
    #[cfg(feature = "render")]
    pub fn rendering(settings: bevy::render::settings::WgpuSettings, assets: AssetPlugin) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: bevy::window::ExitCondition::DontExit,
                ..default()
            })
            .set(bevy::render::RenderPlugin {
                render_creation: settings.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..assets })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins);
        // Bevy leaves this out when it has no adapter, and then cannot despawn a light.
        if app.get_sub_app(bevy::render::RenderApp).is_none() {
            app.add_plugins(bevy::render::sync_world::SyncWorldPlugin);
        }
        Self::of(app)
    }

    /// A frame is a sixtieth of a second, however long it takes.
    pub fn of(mut app: App) -> Self {
        app.add_plugins(TerranePlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        while app.plugins_state() == PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
        let mut game = Self(app);
        game.listen::<TerrainFailed>();
        game
    }

    /// With a terrain, and a camera whose view is complete.
    pub fn looking_at(text: &str) -> (Self, Entity, Entity) {
        let mut game = Self::with(|_| {});
        let terrain = game.spawn((Terrain::from_recipe(recipe(text)), small_view()));
        let camera = game.spawn((TerrainObserver, Transform::from_xyz(10.0, 20.0, 10.0)));
        game.settle();
        (game, terrain, camera)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn send(&mut self, message: impl Message) {
        self.world_mut().write_message(message);
    }

    pub fn listen<M: Message + Clone>(&mut self) {
        let hear = |mut sent: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(sent.read().cloned());
        };
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, hear);
    }

    /// Those since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    #[track_caller]
    pub fn run_until<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            self.update();
            if let Some(found) = found(self) {
                return found;
            }
            let failures = &self.world().resource::<Heard<TerrainFailed>>().0;
            assert!(started.elapsed() < Duration::from_secs(90), "it never happened; {failures:?}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    pub fn next<M: Message>(&mut self) -> M {
        self.run_until(|game| game.heard::<M>().pop())
    }

    pub fn terrain(&mut self) -> &Terrain {
        let entity = self.all::<Terrain>()[0];
        self.get(entity)
    }

    pub fn ground(&mut self) -> terrane::World {
        self.terrain().world().unwrap().clone()
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.run_until(|game| game.terrain().is_complete().then_some(()));
    }

    #[cfg(feature = "render")]
    #[track_caller]
    pub fn refine(&mut self) {
        self.run_until(|game| game.terrain().is_refined().then_some(()));
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        let world = self.world_mut();
        world.query_filtered::<Entity, With<C>>().iter(world).collect()
    }

    /// Those that neither they nor an ancestor hide.
    pub fn shown<C: Component>(&mut self) -> Vec<Entity> {
        let mut all = self.all::<C>();
        all.retain(|&entity| {
            let parent = |&own: &Entity| Some(self.world().get::<ChildOf>(own)?.parent());
            std::iter::successors(Some(entity), parent)
                .all(|own| self.get::<Visibility>(own) != Visibility::Hidden)
        });
        all
    }

    pub fn ask<T: Send + Sync + 'static>(
        &mut self,
        question: impl Fn(TerrainQuery) -> T + Send + Sync + 'static,
    ) -> T {
        self.world_mut()
            .run_system_once(move |ground: TerrainQuery| Some(question(ground)))
            .map(|own: Option<T>| own.unwrap())
            .unwrap()
    }

    pub fn mesh(&self, entity: Entity) -> &Mesh {
        self.world().resource::<Assets<Mesh>>().get(self.get::<Mesh3d>(entity)).unwrap()
    }

    /// The heights of the shown triangles over a point, read from the mesh assets and transforms.
    pub fn drawn_heights(&mut self, point: Vec2) -> Vec<f32> {
        let mut heights = Vec::new();
        for chunk in self.shown::<TerrainChunk>() {
            let local = point - self.get::<GlobalTransform>(chunk).translation().xz();
            let side = self.get::<TerrainChunk>(chunk).mesh().side() as f32;
            if local.min_element() < 0.0 || local.max_element() > side {
                continue;
            }
            for Triangle3d { vertices: [a, b, c] } in self.mesh(chunk).triangles().unwrap() {
                let shares =
                    Mat2::from_cols((b - a).xz(), (c - a).xz()).inverse() * (local - a.xz());
                if shares.min_element() >= 0.0 && shares.element_sum() <= 1.0 {
                    heights.push(a.y + shares.dot(vec2(b.y - a.y, c.y - a.y)));
                }
            }
        }
        heights
    }
}
