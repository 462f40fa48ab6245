//! A headless server: a ball rests on the ground, a shell digs a crater under it, and the world is
//! saved. No mesh is ever built.
//!
//!     cargo run --release -p terrane --features rapier3d --example server

use std::time::Duration;

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use terrane::physics::rapier3d::RapierGround;
use terrane::{Edit, Observer, Stream, StreamSettings, World};

fn main() -> terrane::Result<()> {
    let world = World::open("highlands")?;
    let mut stream = Stream::new(&world, StreamSettings::default())?;
    let (mut physics, mut ground) = (PhysicsWorld::new(), RapierGround::default());

    // A level spot a million metres out. Rapier's origin goes there, to keep its floats exact.
    let [x, z] = [1e6, -1e6];
    world.apply(Edit::Flatten { at: [x, z], radius: 20.0, height: None, strength: 1.0 })?;
    let spawn = [x, world.height([x, z])?.unwrap_or_default() + 3.0, z];
    ground.shift_origin(spawn, &mut physics)?;
    let body = RigidBodyBuilder::dynamic().translation(ground.to_physics(spawn));
    let (ball, _) = physics.insert(body, ColliderBuilder::ball(0.5));
    let observer = stream.add_observer(Observer::body(spawn))?;
    stream.load_colliders().for_each(|change| ground.apply(&change, &mut physics));

    for tick in 0..=600 {
        let body = &physics.bodies[ball];
        let position = ground.to_world(body.translation());
        if tick % 100 == 0 {
            println!("tick {tick:3}: the ball is at {:.2} m", position[1]);
        }
        if tick == 300 {
            // The edit is all that clients need to be sent.
            let report = world.apply(Edit::crater([x, z], 6.0))?;
            println!(
                "a shell digs {:.0} m³; the world's hash is now {:016x}",
                report.volume_removed,
                world.hash()
            );
        }
        stream.move_observer(observer, position)?;
        stream.set_velocity(observer, body.linvel().to_array().map(f64::from))?;
        for change in stream.update(Duration::from_millis(2)) {
            ground.apply(&change, &mut physics);
        }
        physics.step();
        // A real server would sleep until its next tick.
        std::thread::sleep(Duration::from_millis(1));
    }

    let path = std::env::temp_dir().join("server-example.terrane");
    world.set_data("ticks", Some(b"600"))?;
    world.save_as(&path)?;
    println!("saved {}; {} meshes were built", path.display(), stream.stats().chunks_built);
    Ok(())
}
