//! A headless side-view match: shells hit a generated map, pieces fall in Rapier, and a second
//! machine keeps the same ground from the edits alone.
//!
//! `cargo run --release --example side_view --features terrane/rapier2d`

use rapier2d::prelude::PhysicsWorld;
use terrane::physics::rapier2d::TerrainBodies;
use terrane::side::{Edit, Scorch, Shape, Terrain};

const RADIUS: f64 = 55.0;

fn main() -> terrane::Result<()> {
    let mut server = Terrain::open("islands")?;
    let mut client = server.clone();
    let (mut world, mut bodies) = (PhysicsWorld::new(), TerrainBodies::default());
    let (mut fragments, mut sent) = (0, 0);
    for frame in 0..1800 {
        let mut edits = vec![Edit::Step { count: 3 }];
        let from = [f64::from(frame % 170) / 9.0 - 9.0, 6.0];
        let shell = if frame % 20 == 0 && frame < 1200 {
            server.raycast(from, [0.1, -1.0], 20.0)?
        } else {
            None
        };
        if let Some(hit) = shell {
            let (centre, scorch) = (server.to_pixels(hit.point), Some(Scorch::new(7)));
            let shape = Shape::circle(centre, RADIUS);
            edits.extend(server.fragment_cuts(&shape, scorch)?);
            edits.push(Edit::Throw { centre, radius: RADIUS * 1.5, speed: 6.0 });
            edits.push(Edit::Carve { shape, scorch, hold: false });
        }
        for edit in &edits {
            fragments += server.apply(edit)?.fragments.len();
        }
        edits.extend(bodies.sync(&mut server, &mut world)?);
        if let Some(hit) = shell {
            bodies.throw(&mut world, hit.point, 1.5, 4.0)?;
        }
        world.step();

        // A real game would serialise these and send them.
        for edit in &edits {
            client.apply(edit)?;
        }
        sent += edits.len();
    }
    println!("{fragments} pieces came loose, and {} still move.", server.fragments().len());
    println!("After {sent} edits: server {:016x}, client {:016x}.", server.hash(), client.hash());
    Ok(())
}
