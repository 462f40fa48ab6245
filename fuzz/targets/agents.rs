//! The bytes of a saved crowd, of claims, and of a herd. The first byte picks one.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use terrane::agents::{Claims, ForagerSettings, Foragers};
use terrane::nav::{AgentSettings, Costs, Crowd, NavSettings, Navmesh};
use terrane::{Area, Result};

/// The edited state of a world, and the three kinds of bytes.
static SOUND: LazyLock<(Vec<u8>, [Vec<u8>; 3])> = LazyLock::new(|| sound().expect("sound agents"));

fn hungry() -> ForagerSettings {
    let mut settings = ForagerSettings::default();
    settings.hungers_in = 5.0;
    settings
}

/// Agents that walk, follow, take a link and eat.
fn sound() -> Result<(Vec<u8>, [Vec<u8>; 3])> {
    let world = terrane_fuzz::edited_world();
    let (mut nav, mut crowd) = (Navmesh::new(&world, NavSettings::default())?, Crowd::new());
    let (mut herd, mut settings) = (Foragers::new(&world, hungry())?, AgentSettings::default());
    herd.scatter(&mut nav, [80.0, 70.0], 20.0, 5)?;
    settings.walker.costs = Some(nav.add_costs(&Costs::new().zone("fire", 3.0).slope(9.0, 2.0))?);
    for at in 0..200 {
        if at % 60 == 10 {
            let id = crowd.add(&mut nav, [19.0, 58.0], settings)?;
            match at {
                70 => crowd.follow(id, crowd.agents()[0].id())?,
                _ => crowd.go_to(id, [90.0, 80.0])?,
            }
        }
        crowd.update(&mut nav, 0.1, Duration::MAX)?;
        herd.update(&mut nav, 0.1, Duration::MAX)?;
    }
    let region = world.region(Area::around([0.0; 2], 200.0))?;
    Ok((region, [crowd.to_bytes(), herd.claims().to_bytes(), herd.to_bytes()]))
}

fn restore(choice: u8, bytes: &[u8]) -> Result<()> {
    let world = terrane_fuzz::small_world();
    world.apply_region(&SOUND.0)?;
    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    match choice {
        0 => {
            let mut crowd = Crowd::from_bytes(&mut nav, bytes)?;
            (0..5).try_for_each(|_| crowd.update(&mut nav, 0.5, Duration::MAX))?;
            assert!(crowd.agents().iter().flat_map(|own| own.position()).all(f64::is_finite));
            Ok(())
        }
        1 => {
            let mut claims = Claims::from_bytes(&world, bytes)?;
            claims.advance(10.0).and_then(|()| claims.regrow_all())
        }
        _ => {
            let mut herd = Foragers::from_bytes(&mut nav, hungry(), bytes)?;
            (0..5).try_for_each(|_| herd.update(&mut nav, 0.5, Duration::MAX))
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let sound = &SOUND.1[usize::from(choice % 3)];
    let mut bytes = terrane_fuzz::patch::apply_anywhere(&sound[..sound.len() - 8], input);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    let outcome = restore(choice % 3, &bytes);
    assert!(outcome.is_ok() || input.len() >= 6, "the unchanged bytes are refused");
});
