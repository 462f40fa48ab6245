//! The ground and its fragments in real Rapier.

#[allow(dead_code, reason = "the side view's own tests share it")]
#[path = "../../../terrane-side/tests/side/plain.rs"]
mod plain;

use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};
use terrane::physics::rapier2d::{BodySettings, TerrainBodies};
use terrane::side::{Anchoring, Edit, Pose, Shape, Terrain};

use self::plain::*;

/// At 20 pixels a unit, with the origin at the bottom left.
struct Scene {
    terrain: Terrain,
    world: PhysicsWorld,
    bodies: TerrainBodies,
    edits: Vec<Edit>,
}

impl Scene {
    fn new(plain: &Plain, adjust: impl FnOnce(&mut BodySettings)) -> Self {
        let (mut terrain, mut settings) =
            (plain.terrain(Anchoring::Largest), BodySettings::default());
        terrain.rescale(20.0, [0.0; 2]).unwrap();
        adjust(&mut settings);
        Self {
            terrain,
            world: PhysicsWorld::new(),
            bodies: TerrainBodies::new(settings),
            edits: Vec::new(),
        }
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.edits.extend(self.bodies.sync(&mut self.terrain, &mut self.world).unwrap());
            self.world.step();
        }
    }

    fn add_box(&mut self, at: [f32; 2], angle: f32, friction: f32) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(at.into()).rotation(angle);
        self.world.insert(body, ColliderBuilder::cuboid(0.4, 0.4).friction(friction)).0
    }
}

#[test]
fn a_box_does_not_stick_at_tile_seams() {
    // The second floor lies along a seam, too.
    for floor in [100, 128] {
        let mut scene =
            Scene::new(&Plain::new([640, floor + 20], |[_, y]| y >= floor), |s| s.friction = 0.0);
        let body = scene.add_box([1.0, 1.4], 0.0, 0.0);
        scene.run(10);
        scene.world.bodies[body].set_linvel(Vector::new(6.0, 0.0), true);
        for _ in 0..280 {
            scene.run(1);
            let body = &scene.world.bodies[body];
            assert!(
                (body.linvel().x - 6.0).abs() < 0.02 && (body.translation().y - 1.4).abs() < 0.02,
                "{:?}",
                body.translation()
            );
        }
    }
}

#[test]
fn a_box_does_not_stick_at_outline_corners() {
    let mut scene =
        Scene::new(&Plain::new([640, 300], |[x, y]| y * 100 > 4000 + x * 37), |s| s.friction = 0.1);
    let body = scene.add_box([2.0, 12.75], -0.354, 0.1);
    scene.run(30);
    for _ in 0..7 {
        let before = scene.world.bodies[body].linvel().x;
        scene.run(30);
        assert!(
            scene.world.bodies[body].linvel().x > before + 0.5,
            "{:?}",
            scene.world.bodies[body].translation()
        );
    }
}

#[test]
fn a_sleeping_body_falls_when_its_ground_is_gone() {
    let mut scene = Scene::new(&Plain::new([200, 200], |[_, y]| y >= 60), |_| {});
    let body = scene.add_box([5.0, 7.5], 0.0, 0.5);
    scene.run(240);
    assert!(scene.world.bodies[body].is_sleeping());
    carve(&mut scene.terrain, Shape::block([70, 0], [60, 160]));
    scene.run(120);
    assert!((scene.world.bodies[body].translation().y - 2.4).abs() < 0.03);
}

#[test]
fn a_fragment_falls_tumbles_and_merges_back_by_an_edit() {
    let mut scene = Scene::new(&mushroom(), |_| {});
    fill(&mut scene.terrain, [88, 150], [6, 30], BEDROCK);
    let id = carve(&mut scene.terrain, stem()).fragments[0];
    let (mut replica, total) =
        (scene.terrain.clone(), inventory(&scene.terrain).iter().sum::<u64>());
    scene.run(90);
    let Pose { position, angle } = scene.terrain.fragment(id).unwrap().pose();
    assert!(position[1] < 3.5 && angle < -0.2, "{position:?} {angle}");
    scene.run(400);
    assert!(matches!(scene.edits[..], [Edit::Merge { .. }]) && scene.world.bodies.is_empty());
    replica.apply(&scene.edits[0]).unwrap();
    assert_eq!(replica.hash(), scene.terrain.hash());
    assert_eq!(inventory(&replica).iter().sum::<u64>(), total);
    assert_eq!(replica.piece_sizes().len(), 1);
}

#[test]
fn a_fragment_is_thrown_split_in_flight_and_discarded_off_the_map() {
    let mut scene = Scene::new(&mushroom(), |settings| settings.merge_at_rest = false);
    let id = carve(&mut scene.terrain, stem()).fragments[0];
    scene.run(1);
    scene.bodies.throw(&mut scene.world, [3.5, 6.0], 8.0, 18.0).unwrap();
    scene.run(6);
    let body = &scene.world.bodies[scene.bodies.body(id).unwrap()];
    assert!(body.linvel().x > 8.0 && body.angvel().abs() > 0.1 && (body.mass() - 7.5).abs() < 1e-3);
    let [x, y] = scene.terrain.to_pixels(scene.terrain.fragment(id).unwrap().pose().position);
    let cuts = scene
        .terrain
        .fragment_cuts(&Shape::capsule([x, y - 60.0], [x, y + 60.0], 3.0), None)
        .unwrap();
    let half = scene.terrain.apply(&cuts[0]).unwrap().fragments[0];
    scene.run(1);
    assert!(scene.world.bodies[scene.bodies.body(half).unwrap()].linvel().x > 8.0);
    scene.run(300);
    assert!(
        matches!(scene.edits[..], [Edit::Discard { .. }, Edit::Discard { .. }]),
        "{:?}",
        scene.edits
    );
    scene.bodies.clear(&mut scene.world);
    assert!(scene.world.colliders.is_empty() && scene.world.bodies.is_empty());
}
