//! The camera, the brushes and the files, in an app with no window.

mod building;
mod digging;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowCloseRequested;
use bevy_egui::input::EguiWantsInput;
use bevy_terrane::prelude::*;
use clap::Parser;
use terrane::{Area, Recipe};

use crate::args::Args;
use crate::document::Document;
use crate::input::{Action, Pointer};
use crate::land::{Brush, Builder, CameraStart, Piece, Rig, Tool};
use crate::notices::Notices;
use crate::recovery::Recovery;
use crate::schedule::StudioSet;
use crate::{files, gpu, input, land};

const HILLS: &str = "size = [128, 128]\n[[biome]]\nheight = 20\n\
    [[biome.noise]]\nwavelength = 30\namplitude = 3\noctaves = 4\n\
    [[biome.scatter]]\nprop = 'tree'\ndensity = 150\nclumping = 0";
const MIDDLE: [f64; 2] = [64.0, 64.0];

struct Studio {
    app: App,
    folder: tempfile::TempDir,
}

impl Studio {
    /// Over the middle of the hills. A frame is a tenth of a second.
    fn looking(look: &str) -> Self {
        Self::over(HILLS, look)
    }

    fn over(text: &str, look: &str) -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        let [recipe, recovery] = ["hills.toml", "recovery"].map(|name| folder.path().join(name));
        std::fs::write(&recipe, text).unwrap();
        let mut args = Args::parse_from(["", "--at", "64,64", "--look", look]);
        (args.world, args.recovery) = (Some(recipe), Some(recovery));
        let sets = (StudioSet::Input, StudioSet::Files, StudioSet::Move, StudioSet::Tools).chain();
        app.insert_resource(args)
            .insert_resource(gpu::Adapter { name: String::new(), is_software: true })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .add_plugins((MinimalPlugins, TransformPlugin, TerranePlugin, GizmoPlugin))
            .init_asset::<StandardMaterial>()
            .init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>()
            .init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<EguiWantsInput>()
            .init_resource::<Notices>()
            .add_message::<FileDragAndDrop>()
            .add_message::<WindowCloseRequested>()
            .configure_sets(Update, (sets, StudioSet::Draw.run_if(|| false)))
            .add_plugins((input::plugin, files::plugin, land::plugin))
            .finish();
        let mut studio = Self { app, folder };
        studio.until(|studio| studio.terrain().is_some_and(|terrain| terrain.is_complete()));
        studio
    }

    fn frame(&mut self) {
        self.app.update();
        self.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
        self.app.insert_resource(Pointer::default());
    }

    #[track_caller]
    fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < Duration::from_secs(90), "it never happened");
            self.frame();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn terrain(&mut self) -> Option<Mut<'_, Terrain>> {
        let ecs = self.app.world_mut();
        ecs.query::<&mut Terrain>().single_mut(ecs).ok()
    }

    fn world(&mut self) -> terrane::World {
        self.terrain().unwrap().world().unwrap().clone()
    }

    /// In the world's coordinates.
    fn eye(&mut self) -> Transform {
        let ecs = self.app.world_mut();
        let own = *ecs.query_filtered::<&Transform, With<Rig>>().single(ecs).unwrap();
        own.with_translation(own.translation + ecs.resource::<TerrainOrigin>().0.as_vec3())
    }

    fn above_ground(&mut self) -> f32 {
        let eye = self.eye().translation;
        eye.y - self.world().height([eye.x.into(), eye.z.into()]).unwrap().unwrap() as f32
    }

    fn hold(&mut self, key: KeyCode, frames: u32) {
        self.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
        (0..frames).for_each(|_| self.frame());
        self.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset(key);
    }

    fn point(&mut self, pointer: Pointer) {
        self.app.insert_resource(pointer);
        self.frame();
    }

    /// One stroke, in the middle of the view.
    fn brush(&mut self, tool: Tool, frames: u32) {
        self.stroke(tool, frames, None);
    }

    /// Clicks where a position of the world is seen.
    fn click(&mut self, tool: Tool, position: [f64; 3]) {
        self.stroke(tool, 1, Some(position));
    }

    fn build(&mut self, piece: Piece, positions: &[[f64; 3]]) {
        self.app.world_mut().resource_mut::<Builder>().choose(piece);
        positions.iter().for_each(|&position| self.click(Tool::Build, position));
    }

    fn on_ground(&mut self, x: f64, z: f64) -> [f64; 3] {
        [x, self.world().height([x, z]).unwrap().unwrap(), z]
    }

    fn walkers(&mut self) -> Vec<[f64; 3]> {
        let ecs = self.app.world_mut();
        let (origin, mut all) =
            (*ecs.resource::<TerrainOrigin>(), ecs.query_filtered::<&Transform, With<NavAgent>>());
        all.iter(ecs).map(|at| origin.to_world(at.translation)).collect()
    }

    fn stroke(&mut self, tool: Tool, frames: u32, target: Option<[f64; 3]>) {
        self.app.world_mut().resource_mut::<Brush>().tool = tool;
        let ecs = self.app.world_mut();
        // The renderer would fill these in.
        let origin = *ecs.resource::<TerrainOrigin>();
        let (mut camera, lens, eye) =
            ecs.query::<(&mut Camera, &Projection, &GlobalTransform)>().single_mut(ecs).unwrap();
        camera.computed.clip_from_view = lens.get_clip_from_view();
        camera.computed.target_info = Some(bevy::camera::RenderTargetInfo {
            physical_size: UVec2::splat(100),
            scale_factor: 1.0,
        });
        let seen = |own: [f64; 3]| camera.world_to_viewport(eye, origin.to_local(own)).unwrap();
        let position = Some(target.map_or(Vec2::splat(50.0), seen));
        for frame in 0..frames {
            let has_pressed = frame == 0;
            self.point(Pointer { position, has_pressed, is_held: true, ..default() });
        }
        self.frame();
    }

    fn drop_file(&mut self, path: &Path) {
        let (window, path_buf) = (Entity::PLACEHOLDER, path.into());
        self.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window, path_buf });
    }

    fn name(&self) -> &str {
        &self.app.world().resource::<Document>().name
    }
}

#[test]
fn it_flies_where_it_looks_and_orbits_what_it_sees() {
    let mut studio = Studio::looking("90,-30,40");
    let start = studio.eye().translation;
    // At 60 m/s.
    studio.hold(KeyCode::KeyS, 5);
    let back = 30.0 * vec3(-0.866, 0.5, 0.0);
    assert!(studio.eye().translation.distance(start + back) < 0.01);
    studio.hold(KeyCode::KeyQ, 20);
    assert!((studio.above_ground() - 1.0).abs() < 0.01);

    studio.hold(KeyCode::KeyE, 4);
    let eye = studio.eye();
    let [from, along] = [eye.translation, *eye.forward()].map(|own| own.as_dvec3().to_array());
    let mut ray = terrane::Ray::new(from, along, 500.0);
    ray.hits_props = false;
    let distance = studio.world().raycast(&ray).unwrap().unwrap().distance as f32;
    let centre = eye.translation + eye.forward() * distance;
    studio.hold(KeyCode::KeyO, 1);
    studio.point(Pointer { turn: vec2(400.0, 50.0), zoom: 1.0, ..default() });
    let turned = studio.eye();
    assert!(turned.translation.distance(eye.translation) > 30.0);
    assert!((turned.translation + turned.forward() * 0.85 * distance).distance(centre) < 0.01);
}

#[test]
fn it_walks_on_the_ground_jumps_and_stops_at_a_hole() {
    let mut studio = Studio::looking("90,-30,40");
    studio.world().apply(Edit::CutHole { at: [84.0, 64.0], radius: 4.0 }).unwrap();
    studio.hold(KeyCode::KeyG, 1);
    for _ in 0..25 {
        studio.hold(KeyCode::KeyW, 1);
        assert!((studio.above_ground() - 1.7).abs() < 0.01);
    }
    assert!(studio.eye().translation.xz().distance(vec2(74.0, 64.0)) < 0.01);
    studio.hold(KeyCode::Space, 6);
    // 5 m/s rises by 1.27 m.
    assert!((studio.above_ground() - 2.97).abs() < 0.05);
    studio.hold(KeyCode::KeyW, 40);
    assert!((78.0..81.0).contains(&studio.eye().translation.x));
    assert!((studio.above_ground() - 1.7).abs() < 0.01);
}

#[test]
fn from_beyond_the_edge_it_walks_from_what_it_sees() {
    let mut studio = Studio::looking("0,-45,10");
    studio.hold(KeyCode::KeyS, 25);
    assert!(studio.eye().translation.z > 160.0);
    studio.hold(KeyCode::KeyG, 1);
    assert!(studio.eye().translation.xz().distance(vec2(64.0, 54.0)) < 8.0);
    assert!((studio.above_ground() - 1.7).abs() < 0.01);
}

#[test]
fn brushes_shape_holes_and_props_and_undo_by_strokes() {
    let mut studio = Studio::looking("0,-89,40");
    let world = studio.world();
    let untouched = world.hash();
    let heights = || (-4..=4).map(|x| world.height([64.0 + f64::from(x), 64.0]).unwrap().unwrap());
    let bumps = || {
        let all: Vec<f64> = heights().collect();
        all.windows(3).map(|own| (own[0] - 2.0 * own[1] + own[2]).abs()).sum::<f64>()
    };
    let trees = || world.props(Area::around(MIDDLE, 7.0), None).unwrap().len();

    let wood = trees();
    studio.brush(Tool::RemoveProp, 1);
    assert!(wood > 0 && trees() == 0);
    studio.brush(Tool::AddProp, 3);
    assert_eq!(trees(), 1);
    studio.brush(Tool::RestoreProp, 2);
    assert_eq!(trees(), wood + 1);

    let rough = bumps();
    studio.brush(Tool::Smooth, 6);
    assert!(bumps() < rough / 2.0, "{rough} to {}", bumps());
    studio.brush(Tool::Flatten, 20);
    let level = world.height(MIDDLE).unwrap().unwrap();
    assert!(heights().all(|height| (height - level).abs() < 0.02));

    studio.brush(Tool::CutHole, 2);
    assert_eq!(world.height(MIDDLE), Ok(None));
    studio.brush(Tool::CloseHole, 1);
    assert_eq!(world.height(MIDDLE), Ok(Some(level)));

    for strokes_left in (0..7).rev() {
        studio.app.world_mut().write_message(Action::Undo);
        studio.frame();
        assert_eq!(world.hash() == untouched, strokes_left == 0);
    }
}

#[test]
fn a_drag_from_off_the_ground_flattens_to_where_it_meets_the_ground() {
    let mut studio = Studio::looking("0,-89,40");
    let world = studio.world();
    let (untouched, before) = (world.hash(), world.height(MIDDLE).unwrap().unwrap());
    // This readies the camera.
    studio.brush(Tool::Look, 1);
    studio.app.world_mut().resource_mut::<Brush>().tool = Tool::Flatten;
    studio.point(Pointer { has_pressed: true, is_held: true, ..default() });
    for _ in 0..5 {
        studio.point(Pointer { position: Some(Vec2::splat(50.0)), is_held: true, ..default() });
    }
    assert_ne!(world.hash(), untouched);
    assert!((world.height(MIDDLE).unwrap().unwrap() - before).abs() < 2.0);
}

#[test]
fn a_recipe_that_is_still_regenerating_outlives_a_dropped_file_and_a_quit() {
    let mut studio = Studio::looking("0,-89,40");
    let seeded = |seed: u64| Recipe::from_toml(&format!("seed = {seed}\n{HILLS}")).unwrap();
    let path = studio.folder.path().join("dropped.terrane");
    studio.world().save_as(&path).unwrap();
    let missing = studio.folder.path().join("missing.png");
    studio.drop_file(&missing);
    studio.until(|studio| {
        studio.app.world().resource::<Notices>().0.iter().any(|own| own.is_problem)
    });
    assert_eq!(studio.name(), "hills");

    studio.terrain().unwrap().set_recipe(seeded(7));
    studio.drop_file(&path);
    studio.until(|studio| studio.name() == "dropped" && studio.terrain().unwrap().is_complete());
    let kept = &studio.app.world().resource::<Recovery>().found[0].path;
    assert_eq!(terrane::World::open(kept).unwrap().recipe().seed, 7);

    studio.terrain().unwrap().set_recipe(seeded(8));
    studio.app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    studio.until(|studio| studio.app.should_exit().is_some());
    assert_eq!(terrane::World::open(path).unwrap().recipe().seed, 8);
}

#[test]
fn with_no_flags_the_camera_starts_above_the_start() {
    let far_hills = HILLS.replace("[128, 128]", "[900, 900]");
    let world = terrane::World::from_recipe(Recipe::from_toml(&far_hills).unwrap()).unwrap();
    let [x, y, z] = CameraStart { at: None, look: None }.pose(&world, None).unwrap().position;
    assert_eq!([x, z], world.start().unwrap());
    assert!((2.0..200.0).contains(&(y - world.height([x, z]).unwrap().unwrap())));
}
