//! Building a navmesh, finding paths on one, and moving a crowd.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use polyanya::Coords;
use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{NavSettings, Navmesh, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, OpenSettings, ReadAs, Recipe, World};

use super::obstacle_map::{ObstacleMap, Random};
use super::{Outcome, Setup};
use crate::peers::Program;
use crate::timing::{Times, alternate, compare_for, timed};

const GENTLE: &str = "[[biome]]\nname = 'downs'\nnoise = [{ wavelength = 400, amplitude = 20, octaves = 6, gain = 0.45 }]";
const HILLY_WOODS: &str = "[[biome]]\nname = 'hills'\nnoise = [{ wavelength = 260, amplitude = 70, octaves = 7 }]
    scatter = [{ prop = 'tree', density = 100, slopes = [0, 40] }, { prop = 'rock', density = 10 }]";
const GRASS_AND_TREES: &str =
    "\nscatter = [{ prop = 'grass', density = 400 }, { prop = 'tree', density = 20 }]";

/// In metres: the side of the navmesh, and the ground around it that the peer's tiles need.
const SIDE: f64 = 512.0;
const APRON: f64 = 4.0;

/// The peer is given the heights and the props. Ours starts from a new world, and so also generates them.
pub fn navmesh(setup: &Setup) -> Result<Outcome> {
    let (area, recipe, walker) =
        (Area::new([0.0; 2], [SIDE; 2]), Recipe::from_toml(HILLY_WOODS)?, Walker::default());
    let build = || -> Result<usize> {
        let mut nav = Navmesh::new(&setup.world(recipe.clone(), 1)?, NavSettings::default())?;
        Ok(nav.polygons(walker, area)?.len())
    };
    let world = setup.world(recipe.clone(), 1)?;
    let (patch, props) =
        (world.patch(area.grown(APRON), 1.0)?, world.props(area.grown(APRON), None)?);
    let mut numbers =
        Vec::from([SIDE, APRON, walker.radius, props.len() as f64].map(|own| own as f32));
    numbers.extend(&patch.heights);
    for prop in &props {
        let kind = &world.prop_kinds()[prop.kind];
        numbers.extend(prop.position.map(|c| c as f32));
        numbers.extend([kind.footprint, kind.height].map(|length| length as f32 * prop.scale));
    }
    let (mut ours, mut peer) = (timed(|_| build()), Program::recast(&numbers)?);
    let [ours, peer] = alternate(7, || Ok([ours(), peer.seconds()?]))?;
    let steep = patch.normals.iter().filter(|normal| normal[1] < std::f32::consts::FRAC_1_SQRT_2);
    let details = vec![
        ("polygons", build()? as f64),
        ("share_too_steep", steep.count() as f64 / patch.normals.len() as f64),
    ];
    Ok(Outcome { times: Times { ours, peer }, details })
}

/// 200 queries between random free points. The peer has one constrained Delaunay mesh of the whole
/// map, merged until no more will merge, and baked.
pub fn path(setup: &Setup) -> Result<Outcome> {
    let (map, folder, mut settings) =
        (ObstacleMap::new(768), tempfile::tempdir()?, OpenSettings::default());
    map.picture().save(folder.path().join("map.png"))?;
    (settings.runtime, settings.read_as) = (Some(setup.runtime(1)?), Some(ReadAs::Walkable));
    let mut nav = Navmesh::new(
        &World::open_with(folder.path().join("map.png"), &settings)?,
        NavSettings::default(),
    )?;
    let outlines = map.outlines();
    let mut triangulation = polyanya::Triangulation::from_outer_edges(&Vec::from_iter(
        outlines[0].iter().map(|&corner| corner.into()),
    ));
    outlines[1..].iter().for_each(|outline| {
        triangulation.add_obstacle(outline.iter().map(|&corner| corner.into()))
    });
    let mut mesh = triangulation.as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();

    let mut random = Random(7);
    let queries: Vec<_> =
        (0..200).map(|_| [map.free_point(&mut random), map.free_point(&mut random)]).collect();
    let mut ours = |[from, to]: [[f32; 2]; 2]| {
        let query = PathQuery::new(from.map(f64::from), to.map(f64::from))
            .walked_by(Walker::with_radius(0.0));
        nav.find_path(query)
            .ok()
            .filter(|path| path.status == PathStatus::Found)
            .map(|path| path.length)
    };
    let peer = |[from, to]: [[f32; 2]; 2]| {
        mesh.path(Coords::on_mesh(from.into()), Coords::on_mesh(to.into()))
            .map(|path| f64::from(path.length))
    };
    let mut worst = 0.0_f64;
    for &query in &queries {
        worst = worst.max(
            ours(query).context("we found no path")?
                / peer(query).context("the peer found no path")?,
        );
    }
    ensure!(worst < 1.0001, "one of our paths is {worst} times as long as the peer's");
    let all = compare_for(
        7,
        |_| queries.iter().filter_map(|&query| ours(query)).sum::<f64>(),
        |_| queries.iter().filter_map(|&query| peer(query)).sum::<f64>(),
    );
    let times =
        Times { ours: all.ours / queries.len() as f64, peer: all.peer / queries.len() as f64 };
    Ok(Outcome { times, details: vec![("peer_polygons", mesh.layers[0].polygons.len() as f64)] })
}

/// Craters among 20,000 kept paths on 2 km square. The time is the median, over the craters, of the
/// longest update until every path is right again.
pub fn kept(setup: &Setup) -> Result<Outcome> {
    const BUDGET: Duration = Duration::from_millis(1);
    let world = setup.world(Recipe::from_toml(GENTLE)?, 2)?;
    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    // Steps of irrational length spread the points evenly.
    let place = |number: u32| {
        [0.754_877_666, 0.569_840_291].map(|step: f64| (step * f64::from(number)).fract() * 2000.0)
    };
    for number in 0..20_000 {
        let (from, away) = (place(number), place(7 * number));
        nav.request_path(PathQuery::new(from, [0, 1].map(|i| from[i] + away[i] / 10.0 - 100.0)))?;
    }
    nav.update(Duration::MAX);
    let (mut longest, mut planned) = ([Duration::ZERO; 51], 0);
    for (number, longest) in (0..).zip(&mut longest) {
        world.apply(Edit::crater(place(number), 5.0))?;
        while longest.is_zero() || nav.stats().searches > 0 {
            // The rest of the frame.
            std::thread::sleep(2 * BUDGET);
            let started = Instant::now();
            planned += nav.update(BUDGET).len();
            *longest = started.elapsed().max(*longest);
        }
    }
    longest.sort_unstable();
    let times =
        Times { ours: longest[longest.len() / 2].as_secs_f64(), peer: BUDGET.as_secs_f64() };
    Ok(Outcome {
        times,
        details: vec![("paths_for_each_crater", planned as f64 / longest.len() as f64)],
    })
}

/// Foragers, one to 50 m², among grass and trees: thinking, searching, dodging and eating. Times are
/// for one agent and one step of a 30th of a second, averaged over half a minute.
pub fn agents(setup: &Setup) -> Result<Outcome> {
    const STEP: f64 = 1.0 / 30.0;
    const COUNTS: [usize; 2] = [5000, 500];
    let mut herds = Vec::new();
    for count in COUNTS {
        // The world's edge keeps them from thinning out.
        let side = (count as f64 * 50.0).sqrt().round();
        let world = setup.world(
            Recipe::from_toml(&format!("size = [{side}, {side}]\n{GENTLE}{GRASS_AND_TREES}"))?,
            1,
        )?;
        let centre = world.bounds().context("the world is endless")?.centre();
        let (mut nav, mut herd) = (
            Navmesh::new(&world, NavSettings::default())?,
            Foragers::new(&world, ForagerSettings::default())?,
        );
        herd.scatter(&mut nav, centre, 0.71 * side, count)?;
        herd.update(&mut nav, 10.0, Duration::MAX)?;
        herds.push((nav, herd, 0.0));
    }
    // Both age alike, so neither has more agents that rest or search.
    for _ in 0..30 {
        for (nav, herd, total) in &mut herds {
            let started = Instant::now();
            (0..30).try_for_each(|_| herd.update(nav, STEP, Duration::MAX))?;
            *total += started.elapsed().as_secs_f64();
        }
    }
    let [ours, peer] = [0, 1].map(|side| herds[side].2 / 900.0 / COUNTS[side] as f64);
    Ok(Times { ours, peer }.into())
}
