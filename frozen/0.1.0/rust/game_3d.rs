//! A courier runs to a beacon under shellfire: streaming, colliders, craters, paths and a save.

use std::collections::{HashMap, HashSet};
use std::time::Duration;
use std::{env, fs, process};

use terrane::nav::{NavSettings, Navmesh, Path, PathQuery, PathStatus};
use terrane::{Change, Edit, Observer, Stream, StreamSettings, World};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAME: f64 = 1.0 / 30.0;
const BUDGET: Duration = Duration::from_millis(2);
const SPEED: f64 = 6.0;
const GRAVITY: f64 = 9.8;

fn main() -> Result<()> {
    let folder = env::temp_dir().join(format!("terrane-game-3d-{}", process::id()));
    fs::create_dir(&folder)?;
    // Windows cannot remove an open file, so every world is dropped by the end of `play`.
    let outcome = play(&folder.join("slot.terrane"));
    outcome.and(fs::remove_dir_all(&folder).map_err(Into::into))
}

fn play(file: &std::path::Path) -> Result<()> {
    let world = World::open("highlands")?;
    let start = world.start()?;
    let beacon = [start[0] + 64.0, start[1]];
    let mut feet = [start[0], world.height(start)?.ok_or("no ground at the start")?, start[1]];

    let mut settings = StreamSettings::default();
    settings.view_range = Some(100.0);
    let mut stream = Stream::new(&world, settings)?;
    let camera = stream.add_observer(Observer::camera(feet))?;
    let body = stream.add_observer(Observer::body(feet))?;
    let (mut shown, mut solid) = (HashSet::new(), HashMap::new());

    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    let planned = route(&mut nav, start, beacon)?;
    println!("The way to the beacon is {:.1} m long.", planned.length);
    // A crater as deep as this has walls too steep to walk.
    let at = [start[0] + 32.0, start[1]];
    let shell = Edit::Crater { at, radius: 8.0, depth: Some(9.0), rim: None, scorch: 1.0 };
    let dug = world.apply(shell)?.volume_removed;
    let detour = route(&mut nav, start, beacon)?;
    println!("A shell digs {dug:.0} m³ out of it. Now it is {:.1} m.", detour.length);
    if detour.corners == planned.corners {
        return Err("the crater did not change the path".into());
    }

    let (mut corners, mut trail) = (detour.corners.as_slice(), Vec::new());
    let (mut fall_speed, mut longest_fall, mut last_footing) = (0.0, 0.0_f64, feet[1]);
    loop {
        stream.move_observer(camera, feet)?;
        stream.move_observer(body, feet)?;
        let changes = if trail.is_empty() { stream.load() } else { stream.update(BUDGET) };
        for change in changes {
            match change {
                Change::ShowChunk { chunk, .. } => _ = shown.insert(chunk),
                Change::HideChunk { chunk, .. } => _ = shown.remove(&chunk),
                Change::AddCollider { collider, shape, .. } => _ = solid.insert(collider, shape),
                Change::RemoveCollider { collider, .. } => _ = solid.remove(&collider),
                Change::Failed { error, .. } => return Err(error.into()),
                _ => {}
            }
        }

        if trail.is_empty() {
            println!("{} chunks and {} colliders are loaded.", shown.len(), solid.len());
        }
        let here = [feet[0], feet[2]];
        let ground = solid.values().find_map(|collider| collider.height(here));
        let ground = ground.ok_or("no collider under the courier")?;
        fall_speed += GRAVITY * FRAME;
        feet[1] -= fall_speed * FRAME;
        // Within a step of the ground, the courier stands on it. In the air, they cannot run.
        if feet[1] > ground + 0.3 {
            continue;
        }
        longest_fall = longest_fall.max(last_footing - ground);
        (feet[1], last_footing, fall_speed) = (ground, ground, 0.0);
        trail.push(here);

        let [[x, _, z], rest @ ..] = corners else { break };
        let share = (SPEED * FRAME / distance(here, [*x, *z])).min(1.0);
        feet[0] += (x - here[0]) * share;
        feet[2] += (z - here[1]) * share;
        if share == 1.0 {
            corners = rest;
        }
        if trail.len() == 30 {
            world.apply(Edit::crater(here, 4.0))?;
            println!("Another lands at the courier's feet.");
        }
    }
    println!("The courier falls {longest_fall:.1} m, runs on and reaches the beacon.");
    print_map(&world, start, beacon, &trail)?;

    let courier = feet.map(f64::to_le_bytes).concat();
    world.set_data("courier", Some(&courier))?;
    world.save_as(file)?;
    let loaded = World::open(file)?;
    if loaded.hash() != world.hash() || loaded.data("courier") != Some(courier) {
        return Err("the save came back different".into());
    }
    println!("Saved and loaded: the ground and the courier are the same.");
    Ok(())
}

fn route(nav: &mut Navmesh, from: [f64; 2], to: [f64; 2]) -> Result<Path> {
    let path = nav.find_path(PathQuery::new(from, to))?;
    match path.status {
        PathStatus::Found => Ok(path),
        status => Err(format!("no way to the beacon: {status:?}").into()),
    }
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

fn print_map(world: &World, start: [f64; 2], beacon: [f64; 2], trail: &[[f64; 2]]) -> Result<()> {
    for row in -5..=5 {
        for column in -4..=68 {
            let point = [start[0] + f64::from(column), start[1] + 2.0 * f64::from(row)];
            let symbol = match world.slope(point)? {
                _ if point == start => 'S',
                _ if point == beacon => 'B',
                _ if trail.iter().any(|&step| distance(step, point) < 1.0) => 'o',
                Some(degrees) if degrees > 45.0 => '#',
                _ => '.',
            };
            print!("{symbol}");
        }
        println!();
    }
    println!("S start   B beacon   o trail   # too steep");
    Ok(())
}

#[test]
fn the_courier_arrives_and_the_save_comes_back() {
    main().unwrap();
}
