use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::Studio;
use crate::document::Document;
use crate::input::Action;
use crate::land::{Brush, History, Leveller, Tool};

const LAWN: &str = "size = [128, 128]\n[[biome]]\nheight = 20\nnoise = []\n\
    [[material]]\nname = 'grass'\n[[material]]\nname = 'dirt'\nshare = 0";

impl Studio {
    fn act(&mut self, action: Action) {
        self.app.world_mut().write_message(action);
        (0..2).for_each(|_| self.frame());
    }

    fn lamps(&mut self) -> usize {
        let ecs = self.app.world_mut();
        ecs.query::<&PointLight>().iter(ecs).len()
    }

    fn dug(&self, material: &str) -> f64 {
        self.app.world().resource::<History>().dug().get(material).copied().unwrap_or_default()
    }

    fn leveller(&mut self) -> Mut<'_, Leveller> {
        self.app.world_mut().resource_mut()
    }

    /// Walks on, and checks in each frame that the eye is in the air, at its height over the floor.
    fn walk_on(&mut self, key: KeyCode, frames: u32) {
        for _ in 0..frames {
            self.hold(key, 1);
            let eye = self.eye().translation.as_dvec3().to_array();
            let floor = self.world().floor(eye).unwrap().unwrap();
            assert!(
                !self.world().is_solid(eye).unwrap() && (1.69..3.2).contains(&(eye[1] - floor)),
                "{eye:?} {floor}"
            );
        }
    }
}

#[test]
fn a_walker_digs_a_tunnel_lights_it_is_stopped_by_its_walls_and_walks_out() {
    let mut studio = Studio::over(LAWN, "90,-35,1.7");
    let (world, untouched) = (studio.world(), studio.world().hash());
    studio.hold(KeyCode::KeyG, 1);
    // As often as a held button digs.
    for _ in 0..14 {
        studio.brush(Tool::Dig, 1);
        studio.walk_on(KeyCode::KeyW, 3);
    }
    studio.walk_on(KeyCode::KeyW, 30);
    let end = studio.eye().translation;
    assert!(end.x > 78.0 && end.y < 16.0, "{end}");
    assert_eq!((world.height([end.x.into(), 64.0]), studio.lamps()), (Ok(Some(20.0)), 1));
    assert!(studio.dug("dirt") > 10.0 && studio.dug("rock") > 100.0);
    for key in [KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyD] {
        studio.walk_on(key, 10);
        assert!(studio.eye().translation.distance(end) < 3.5, "{}", studio.eye().translation);
    }
    // Neither a fill nor a flight gets it into the rock.
    let dug = world.hash();
    studio.app.world_mut().resource_mut::<Brush>().ball = 5.0;
    studio.brush(Tool::Fill, 1);
    assert_eq!(world.hash(), dug);
    studio.hold(KeyCode::KeyF, 1);
    studio.hold(KeyCode::KeyW, 3);
    assert!(studio.eye().translation.distance(end) < 4.0);
    studio.hold(KeyCode::KeyG, 1);
    studio.hold(KeyCode::KeyL, 1);
    assert_eq!(studio.lamps(), 0);
    studio.hold(KeyCode::KeyL, 1);

    studio.walk_on(KeyCode::KeyA, 3);
    studio.walk_on(KeyCode::KeyS, 100);
    assert!(
        (studio.eye().translation.y - 21.7).abs() < 0.01 && studio.lamps() == 0,
        "{}",
        studio.eye().translation
    );
    (0..14).for_each(|_| studio.act(Action::Undo));
    assert_eq!((world.hash(), studio.dug("rock")), (untouched, 0.0));
}

#[test]
fn a_walker_whose_tunnel_is_undone_stands_on_the_ground_over_it() {
    let mut studio = Studio::over(LAWN, "0,0,1.7");
    let shaft = Edit::Dig { from: [64.0, 22.0, 64.0], to: Some([64.0, 8.0, 64.0]), radius: 3.0 };
    studio.hold(KeyCode::KeyG, 1);
    studio.app.world_mut().write_message(EditTerrain::Apply(shaft));
    (0..25).for_each(|_| studio.frame());
    assert!((studio.eye().translation.y - 6.7).abs() < 0.3);
    studio.act(Action::Undo);
    assert!((studio.eye().translation.y - 21.7).abs() < 0.01);
}

#[test]
fn a_moat_is_cut_flooded_paused_and_undone() {
    let mut studio = Studio::over(LAWN, "0,-89,70");
    let world = studio.world();
    studio.leveller().depth = 2.0;
    for [x, z] in [[54.0, 54.0], [74.0, 54.0], [74.0, 74.0], [54.0, 74.0], [55.0, 54.5]] {
        studio.click(Tool::Level, [x, 20.0, z]);
    }
    let heights = [[54.0, 64.0], [64.0, 74.0], [64.0, 64.0]]
        .map(|at| world.height(at).unwrap().unwrap().round());
    assert_eq!(heights, [18.0, 18.0, 20.0]);

    let (dry, far_depth) = (world.hash(), || world.water_depth([74.0, 74.0]).unwrap());
    studio.hold(KeyCode::KeyP, 1);
    studio.stroke(Tool::Pour, 12, Some([54.0, 18.0, 54.0]));
    let poured = world.hash();
    (0..10).for_each(|_| studio.frame());
    assert!(poured != dry && world.hash() == poured && far_depth() == 0.0);
    let revision = studio.app.world().resource::<Document>().revision;
    studio.hold(KeyCode::KeyP, 1);
    studio.until(|_| far_depth() > 0.15);
    assert!(studio.app.world().resource::<Document>().revision > revision);
    assert_eq!(world.water_depth([64.0, 64.0]), Ok(0.0));

    studio.act(Action::Undo);
    assert_eq!(world.hash(), dry);
    studio.act(Action::Redo);
    studio.until(|_| far_depth() > 0.15);
    (0..2).for_each(|_| studio.act(Action::Undo));
    assert_eq!((world.height([54.0, 64.0]), far_depth()), (Ok(Some(20.0)), 0.0));
}

#[test]
fn a_mound_is_filled_and_rounded_a_ramp_levelled_and_a_material_laid() {
    let mut studio = Studio::over(LAWN, "0,-89,70");
    let world = studio.world();
    studio.app.world_mut().resource_mut::<Brush>().filling = "dirt".into();
    studio.click(Tool::Fill, [80.0, 20.0, 80.0]);
    assert_eq!(world.material_at([80.0, 21.0, 80.0]).unwrap().unwrap().name, "dirt");
    let top = || world.floor([80.0, 40.0, 80.0]).unwrap().unwrap();
    let sharp = top();
    studio.stroke(Tool::Round, 4, Some([80.0, sharp, 80.0]));
    assert!(top() < sharp - 0.1, "{sharp} to {}", top());

    world.apply(Edit::Raise { at: [64.0, 50.0], radius: 6.0, height: 4.0 }).unwrap();
    let summit = studio.on_ground(64.0, 50.0);
    studio.leveller().is_ramp = true;
    [[44.0, 20.0, 50.0], summit].into_iter().for_each(|at| studio.click(Tool::Level, at));
    studio.hold(KeyCode::Enter, 1);
    assert!((studio.on_ground(54.0, 50.0)[1] - 22.0).abs() < 0.2);

    let before = world.hash();
    studio.stroke(Tool::Material, 6, Some([50.0, 20.0, 78.0]));
    let materials = world.ground([50.0, 78.0]).unwrap().unwrap().materials;
    let is_laid =
        |&(at, weight): &(usize, f64)| world.materials()[at].name == "dirt" && weight > 0.9;
    assert!(materials.iter().any(is_laid), "{materials:?}");
    studio.act(Action::Undo);
    assert_eq!(world.hash(), before);
}

#[test]
fn the_camera_goes_to_the_mouth_of_a_cave_and_can_walk_in() {
    let mut studio =
        Studio::over("preset = 'sierra'\nsize = [1600, 1600]\nscatter = []", "0,-30,40");
    let (world, start) = (studio.world(), studio.eye().translation);
    studio.act(Action::GoToCave);
    studio.until(|studio| studio.eye().translation.distance(start) > 50.0);
    let eye = studio.eye().translation.as_dvec3();
    let caves = world.features(world.bounds().unwrap()).unwrap().caves;
    assert!(caves.iter().any(|own| eye.distance(own.mouth.into()) < 2.0), "{eye} {caves:?}");
    studio.walk_on(KeyCode::KeyW, 40);
    assert!(studio.above_ground() < -1.0 && studio.lamps() == 1);
}
