//! An artillery duel seen from the side: shells, blasts, falling ground, outlines and a save.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs, process};

use terrane::side::{Change, Cursor, Edit, Outline, Phase, Terrain, TileId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

// In world units, with y up, and seconds.
const GRAVITY: f64 = 9.8;
const FLIGHT_TIME: f64 = 1.1;
const PLAYER_RADIUS: f64 = 0.08;
const BLAST_RADIUS: f64 = 0.55;
/// How far from the enemy each shot is aimed.
const MISSES: [[f64; 2]; 5] = [[0.9, -0.4], [0.0, -1.0], [0.3, -0.1], [0.0, -0.9], [0.0, -0.2]];

#[derive(Debug)]
struct Player {
    name: &'static str,
    centre: [f64; 2],
    health: u8,
}

/// What a physics engine would hold.
type Outlines = HashMap<TileId, Outline>;

fn main() -> Result<()> {
    let folder = env::temp_dir().join(format!("terrane-game-side-{}", process::id()));
    fs::create_dir(&folder)?;
    // Windows cannot remove an open file, so every terrain is dropped by the end of `play`.
    let outcome = play(&folder.join("duel.terrane"));
    outcome.and(fs::remove_dir_all(&folder).map_err(Into::into))
}

fn play(file: &Path) -> Result<()> {
    let mut terrain = Terrain::open("islands")?;
    let (mut cursor, mut outlines) = (Cursor::default(), Outlines::new());
    catch_up(&terrain, &mut cursor, &mut outlines);
    let spawn = |name, x| Player { name, centre: [x, 1.0], health: 100 };
    let mut players = [spawn("Red", -5.5), spawn("Blue", 1.2)];
    for player in &mut players {
        drop_to_ground(&terrain, player)?;
    }
    print_map(&terrain, &players);

    for (turn, miss) in MISSES.into_iter().enumerate() {
        let (gunner, enemy) = (&players[turn % 2], &players[1 - turn % 2]);
        let target = [enemy.centre[0] + miss[0], enemy.centre[1] + miss[1]];
        let Some(impact) = fire(&terrain, gunner.centre, target)? else { continue };
        let crater = terrain.world_circle(impact, BLAST_RADIUS);
        let pieces = terrain.apply(Edit::carve(crater))?.fragments.len();
        terrain.settle()?;
        let renewed = catch_up(&terrain, &mut cursor, &mut outlines);
        println!("{} fires. Pieces fallen: {pieces}. Outlines renewed: {renewed}.", gunner.name);
        for player in &mut players {
            let [x, y] = [0, 1].map(|axis| player.centre[axis] - impact[axis]);
            let damage = (80.0 - 60.0 * (x * x + y * y).sqrt()).max(0.0) as u8;
            player.health = player.health.saturating_sub(damage);
            let fall = drop_to_ground(&terrain, player)?;
            if damage > 0 || fall > 0.01 {
                println!("  {}: health {}, fell {fall:.1}.", player.name, player.health);
            }
        }
        if let Some(loser) = players.iter().position(|player| player.health == 0) {
            println!("{} wins.", players[1 - loser].name);
            break;
        }
    }
    print_map(&terrain, &players);

    let state = format!("{players:?}").into_bytes();
    terrain.set_data("players", Some(&state))?;
    terrain.save_as(file)?;
    let loaded = Terrain::open(file)?;
    if loaded.hash() != terrain.hash() || loaded.data("players") != Some(state) {
        return Err("the save came back different".into());
    }
    let mut fresh = Outlines::new();
    catch_up(&loaded, &mut Cursor::default(), &mut fresh);
    if !fresh.iter().all(|(tile, outline)| outlines.get(tile) == Some(outline)) {
        return Err("an outline is stale".into());
    }
    println!("Saved and loaded: the ground, its outlines and the players are the same.");
    Ok(())
}

/// Fetches the outlines that changed, and counts them.
fn catch_up(terrain: &Terrain, cursor: &mut Cursor, outlines: &mut Outlines) -> usize {
    let mut count = 0;
    for change in terrain.changes(cursor) {
        if let Change::Tile { tile, outline: true, .. } = change {
            terrain.outline(tile, 1.0, outlines.entry(tile).or_default());
            count += 1;
        }
    }
    count
}

/// Lobs a shell at `target`, and gives the point where it meets the ground.
fn fire(terrain: &Terrain, mut shell: [f64; 2], target: [f64; 2]) -> Result<Option<[f64; 2]>> {
    let step = 1.0 / 60.0;
    let mut velocity = [0, 1].map(|axis| (target[axis] - shell[axis]) / FLIGHT_TIME);
    velocity[1] += GRAVITY * (FLIGHT_TIME + step) / 2.0;
    for _frame in 0..300 {
        velocity[1] -= GRAVITY * step;
        let speed = (velocity[0] * velocity[0] + velocity[1] * velocity[1]).sqrt();
        if let Some(hit) = terrain.raycast(shell, velocity, speed * step)? {
            return Ok(Some(hit.point));
        }
        shell = [0, 1].map(|axis| shell[axis] + velocity[axis] * step);
    }
    Ok(None)
}

/// Frees a buried player, lets them fall, and gives the height of the fall.
fn drop_to_ground(terrain: &Terrain, player: &mut Player) -> Result<f64> {
    let [x, y] =
        terrain.nearest_free(player.centre, PLAYER_RADIUS, 2.0)?.ok_or("a player is buried")?;
    let hit = terrain.sweep_circle([x, y], PLAYER_RADIUS, [0.0, -1.0], 20.0)?;
    let fall = hit.ok_or("a player fell off the map")?.distance;
    player.centre = [x, y - fall];
    Ok(fall)
}

fn print_map(terrain: &Terrain, players: &[Player]) {
    let [width, height] = terrain.size().map(|side| side as i32);
    let cell_of = |[x, y]: [f64; 2]| [x as i32 / 20, y as i32 / 40];
    let materials = terrain.materials();
    for row in 0..height / 40 {
        for column in 0..width / 20 {
            let is_here = |it: &&Player| cell_of(terrain.to_pixels(it.centre)) == [column, row];
            let pixel = terrain.pixel([column * 20 + 10, row * 40 + 20]);
            let symbol = match pixel.map(|pixel| materials[usize::from(pixel.material)].phase) {
                None => " ",
                Some(Phase::Powder) => ":",
                Some(Phase::Liquid) => "~",
                Some(_) => "#",
            };
            print!("{}", players.iter().find(is_here).map_or(symbol, |player| &player.name[..1]));
        }
        println!();
    }
}

#[test]
fn the_duel_ends_and_the_save_comes_back() {
    main().unwrap();
}
