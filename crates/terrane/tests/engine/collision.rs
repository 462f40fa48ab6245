//! Bodies on the ground, with real Rapier.

use std::time::Duration;

use rapier3d::prelude::*;
use terrane::physics::rapier3d::RapierGround;
use terrane::{Change, Edit, NewProp, NewStructure, Observer, ObserverId, Stream, World};

use crate::edits::FLAT;
use crate::support::{HILLS, lod, world};
use crate::volumes::dig;

struct Scene {
    world: World,
    stream: Stream,
    physics: PhysicsWorld,
    ground: RapierGround,
    body: RigidBodyHandle,
    observer: ObserverId,
}

impl Scene {
    fn new(world: &World, spawn: [f64; 3], body: RigidBodyBuilder, shape: ColliderBuilder) -> Self {
        let mut settings = lod(&[192.0], Some(200.0));
        settings.volumes = true;
        let mut stream = Stream::new(world, settings).unwrap();
        let (mut physics, mut ground) = (PhysicsWorld::new(), RapierGround::default());
        ground.shift_origin([spawn[0], 0.0, spawn[2]], &mut physics).unwrap();
        let (body, _) = physics.insert(body.translation(ground.to_physics(spawn)), shape);
        let observer = stream.add_observer(Observer::body(spawn)).unwrap();
        stream.load_colliders().for_each(|change| ground.apply(&change, &mut physics));
        Self { world: world.clone(), stream, physics, ground, body, observer }
    }

    fn ball(world: &World, spawn: [f64; 3]) -> Self {
        Self::new(
            world,
            spawn,
            RigidBodyBuilder::dynamic().lock_rotations(),
            ColliderBuilder::ball(0.5).friction(4.0),
        )
    }

    fn position(&self) -> [f64; 3] {
        self.ground.to_world(self.physics.bodies[self.body].translation())
    }

    fn tick(&mut self) {
        self.stream.move_observer(self.observer, self.position()).unwrap();
        self.stream
            .set_velocity(
                self.observer,
                self.physics.bodies[self.body].linvel().to_array().map(f64::from),
            )
            .unwrap();
        self.stream
            .update(Duration::from_millis(2))
            .for_each(|change| self.ground.apply(&change, &mut self.physics));
        self.physics.step();
    }

    fn settle(&mut self) {
        self.stream
            .load_colliders()
            .for_each(|change| self.ground.apply(&change, &mut self.physics));
        (0..500).for_each(|_| self.tick());
        let body = &self.physics.bodies[self.body];
        assert!(body.is_sleeping(), "at {:?}, moving by {}", self.position(), body.linvel());
    }

    /// Of the ball's centre over the plane of the triangle below it.
    fn clearance(&self) -> f64 {
        let [x, y, z] = self.position();
        let ground = self.world.ground([x, z]).unwrap().unwrap();
        (y - ground.height) * ground.normal[1]
    }
}

#[test]
fn a_ball_dropped_10_km_from_the_camera_rests_on_the_ground() {
    let world = world(HILLS, 1);
    for [x, z] in [[10_000.3, -77.6], [-1e9, 1e9 + 0.4]] {
        let mut scene = Scene::ball(&world, [x, world.height([x, z]).unwrap().unwrap() + 5.0, z]);
        assert_eq!(scene.stream.stats().chunks_built, 0);
        scene.stream.add_observer(Observer::camera([0.0; 3])).unwrap();
        scene.settle();
        assert!((scene.clearance() - 0.5).abs() < 0.03, "{}", scene.clearance());
    }
}

#[test]
fn rapier_has_the_same_diagonal_rows_and_columns_on_a_field_that_is_not_square() {
    let world = world(
        &format!("size = [20, 9]\nspacing = 0.5\n{}", HILLS.replace("90", "6").replace("150", "6")),
        0,
    );
    world.apply(Edit::CutHole { at: [15.0, 2.0], radius: 1.5 }).unwrap();
    let mut scene = Scene::ball(&world, [3.0, 500.0, 3.0]);
    scene.tick();
    for step in 0..600 {
        let [x, z] = [f64::from(step % 30) * 0.661 + 0.07, f64::from(step / 30) * 0.443 + 0.03];
        let ray = Ray::new(scene.ground.to_physics([x, 200.0, z]), Vector::NEG_Y);
        let hit = scene
            .physics
            .cast_ray(&ray, 400.0, true, QueryFilter::default())
            .map(|(_, distance)| 200.0 - f64::from(distance));
        let expected = world.height([x, z]).unwrap();
        assert!(
            hit.is_some() == expected.is_some()
                && (hit.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 2e-3,
            "{x}, {z}"
        );
    }
}

#[test]
fn capsule_slides_over_chunk_seams() {
    for velocity in
        [Vector::new(9.0, 0.0, 0.0), Vector::new(-7.0, 0.0, -7.0), Vector::new(0.4, 0.0, 21.0)]
    {
        let body = RigidBodyBuilder::dynamic().lock_rotations().linvel(velocity);
        let shape = ColliderBuilder::capsule_y(0.5, 0.4)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min);
        let mut scene = Scene::new(&world(FLAT, 0), [20.0, 10.9, 20.0], body, shape);
        (0..30).for_each(|_| scene.tick());
        // In metres. The gentle slope of a heightfield's apron still shows, by the square of the speed.
        let (level, tolerance) =
            (scene.position()[1], if velocity.length() < 10.0 { 0.002 } else { 0.005 });
        for _ in 0..1200 {
            scene.tick();
            assert!(
                (scene.position()[1] - level).abs() < tolerance,
                "a bump at {:?}",
                scene.position()
            );
        }
        assert!((scene.physics.bodies[scene.body].linvel() - velocity).length() < 0.02);
    }
}

#[test]
fn a_body_at_100_m_per_s_never_outruns_its_ground() {
    for workers in [0, 1] {
        let body =
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::new(-80.0, 0.0, 60.0));
        let mut scene =
            Scene::new(&world(HILLS, workers), [0.0, 200.0, 0.0], body, ColliderBuilder::ball(0.5));
        let camera = scene.stream.add_observer(Observer::camera([0.0; 3])).unwrap();
        for tick in 1..=900 {
            scene.stream.move_observer(camera, scene.position()).unwrap();
            scene.tick();
            let [x, _, z] = scene.position();
            let down =
                Ray::new(scene.ground.to_physics([x + 0.21, 150.0, z + 0.13]), Vector::NEG_Y);
            assert!(
                scene.physics.cast_ray(&down, 400.0, true, QueryFilter::default()).is_some(),
                "at tick {tick}"
            );
            if tick % 200 == 0 {
                scene.ground.shift_origin([x, 0.0, z], &mut scene.physics).unwrap();
            }
        }
        assert!((scene.position()[0] + 1200.0).abs() < 0.1 && scene.physics.colliders.len() < 20);
    }
}

#[test]
fn a_sleeping_body_falls_into_a_crater_and_rides_up_on_a_mound() {
    let mut scene = Scene::ball(&world(FLAT, 1), [64.0, 11.0, 0.0]);
    scene.settle();
    scene.ground.shift_origin([100.0, 5.0, -30.0], &mut scene.physics).unwrap();
    scene.settle();
    for (edit, height) in [
        (Edit::crater([64.0, 0.0], 10.0), 6.0),
        (Edit::Flatten { at: [64.0, 0.0], radius: 30.0, height: Some(25.0), strength: 1.0 }, 25.0),
    ] {
        scene.world.apply(edit).unwrap();
        scene.settle();
        assert!((scene.position()[1] - height - 0.5).abs() < 0.05, "{:?}", scene.position());
    }
}

#[test]
fn a_prop_holds_a_body_until_it_is_felled() {
    let world = world(FLAT, 0);
    let rock =
        world.apply(Edit::AddProp(NewProp::new("rock", [5.0, 5.0]))).unwrap().prop_added.unwrap();
    let mut scene = Scene::ball(&world, [5.0, 13.0, 5.0]);
    scene.settle();
    assert!(scene.clearance() > 1.5);
    assert_eq!(
        scene
            .physics
            .all_colliders()
            .filter_map(|(handle, _)| scene.ground.prop(handle))
            .collect::<Vec<_>>(),
        [rock]
    );
    world.apply(Edit::RemoveProp(rock)).unwrap();
    scene.settle();
    assert!((scene.clearance() - 0.5).abs() < 0.02);
}

#[test]
fn colliders_come_first_and_reach_as_far_as_is_set() {
    let mut stream = Stream::new(&world(HILLS, 0), lod(&[192.0], Some(100.0))).unwrap();
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    // 0.15 × 192 m is 28.8 m.
    let body = stream.add_observer(Observer::body([92.0, 0.0, 96.0])).unwrap();
    let changes: Vec<_> = stream.update(Duration::from_secs(60)).collect();
    assert_eq!(
        changes.iter().position(|change| !matches!(change, Change::AddCollider { .. })),
        Some(2)
    );
    assert_eq!([63.0, 127.0, 129.0].map(|x| stream.is_solid_at([x, 96.0])), [true, true, false]);
    stream.set_velocity(body, [0.0, 0.0, -200.0]).unwrap();
    stream.load_colliders().for_each(drop);
    assert_eq!([-130.0, -200.0].map(|z| stream.is_solid_at([92.0, z])), [true, false]);
}

#[test]
fn a_ball_rests_on_a_structure_until_that_is_moved() {
    let world = world(FLAT, 0);
    let id = crate::structures::build(
        &world,
        NewStructure::cuboid([64.0, 14.0, 64.0], [6.0, 1.0, 6.0]).turned(30.0),
    );
    let mut scene = Scene::ball(&world, [64.0, 18.0, 64.0]);
    scene.settle();
    assert!((scene.position()[1] - 15.5).abs() < 0.05, "{:?}", scene.position());
    assert_eq!(
        scene
            .physics
            .colliders
            .iter()
            .filter(|own| scene.ground.structure(own.0) == Some(id))
            .count(),
        4
    );
    world.apply(Edit::MoveStructure { id, position: [80.0, 14.0, 64.0], rotation: None }).unwrap();
    scene.settle();
    assert!((scene.position()[1] - 10.5).abs() < 0.05, "{:?}", scene.position());
}

#[test]
fn a_ball_rests_on_level_ground_at_every_whole_metre() {
    let world = world(FLAT, 0);
    for metre in (0..64).map(f64::from) {
        let mut scene = Scene::ball(&world, [metre, 11.0, metre]);
        scene.settle();
        assert!((scene.position()[1] - 10.5).abs() < 0.01, "{:?}", scene.position());
    }
}

#[test]
fn a_ball_rolls_through_a_tunnel_that_is_dug_at_in_every_frame() {
    for [x, z] in [[0.0, 0.3], [1e9 - 256.0, -64.0]] {
        let world = world(FLAT, 1);
        world.apply(dig([x + 20.0, 12.0, z], [x + 160.0, -30.0, z], 2.0)).unwrap();
        let body = RigidBodyBuilder::dynamic().linvel(Vector::X * 5.0).ccd_enabled(true);
        let mut scene = Scene::new(&world, [x + 15.0, 10.5, z], body, ColliderBuilder::ball(0.5));
        for frame in 0..1200 {
            let at @ [east, y, south] = scene.position();
            assert!(!world.is_solid(at).unwrap(), "{at:?}");
            if east > x + 150.0 {
                break;
            }
            let edit = match frame % 2 {
                0 => dig([east, y + 3.0, south], [east, y + 3.0, south], 1.0),
                _ => Edit::Raise { at: [east.max(x + 60.0), south], radius: 9.0, height: 0.05 },
            };
            world.apply(edit).unwrap();
            scene.tick();
        }
        let [east, y, _] = scene.position();
        assert!(east > x + 150.0 && y < -25.0, "{:?}", scene.position());
    }
}

#[test]
fn a_ball_drops_into_a_shaft_and_is_lifted_by_what_fills_it() {
    let world = world(FLAT, 0);
    let mut scene = Scene::ball(&world, [63.7, 11.0, 0.2]);
    scene.settle();
    let shaft = |height: f64| ([64.0, height / 2.0, 0.0], [6.0, height, 6.0]);
    let (at, size) = shaft(30.0);
    world.apply(Edit::DigBox { at, size, rotation: None }).unwrap();
    scene.settle();
    assert!((scene.position()[1] - 0.5).abs() < 0.03, "{:?}", scene.position());
    let (at, size) = shaft(4.0);
    world.apply(Edit::FillBox { at, size, rotation: None, material: None }).unwrap();
    scene.settle();
    assert!((scene.position()[1] - 4.5).abs() < 0.03, "{:?}", scene.position());
}
