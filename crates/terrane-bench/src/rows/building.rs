//! Navigation among structures, with costs, and over long distances.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use terrane::nav::{Costs, NavSettings, Navmesh, Path, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, Model, NewStructure, Recipe, World};

use super::obstacle_map::Random;
use super::{Outcome, Setup};
use crate::peers::Program;
use crate::timing::{Times, alternate, timed};

const DOWNS: &str = "
noise = [{ wavelength = 300, amplitude = 24, octaves = 5, gain = 0.45 }]
scatter = [{ prop = 'tree', density = 100 }, { prop = 'rock', density = 10 }]
";
const ROADS_AND_HEATH: &str = "
size = [512, 512]
material = [{ name = 'grass' }, { name = 'heath', heights = [4, 100] }, { name = 'track', heights = [900, 901] }]
road = [
  { points = [[0, 60], [200, 150], [330, 330], [512, 400]], material = 'track', max_grade = 0.3 },
  { points = [[90, 512], [160, 330], [330, 330], [450, 0]], material = 'track', max_grade = 0.3 },
]
";
/// In metres: the ground around the peer's tiles, and their side, which is that of ours.
const APRON: f64 = 4.0;
const TILE: f64 = 64.0;

/// What `detour.cpp` reads.
#[derive(Default)]
struct Scene {
    side: f64,
    cell: f64,
    /// The number of the cost at each sample, with the apron; empty if there is only one.
    areas: Vec<usize>,
    costs: Vec<f64>,
    corners: Vec<[f64; 3]>,
    queries: Vec<[[f64; 3]; 2]>,
}

fn samples(side: f64) -> impl Iterator<Item = [f64; 2]> {
    let line =
        move || (-APRON as i32..=(side + APRON) as i32).map(move |c| f64::from(c).clamp(0.0, side));
    line().flat_map(move |z| line().map(move |x| [x, z]))
}

impl Scene {
    /// The peer, and the legs of its paths.
    fn start(&self, job: &str, world: &World) -> Result<(Program, Vec<[f64; 4]>)> {
        let props = world.props(Area::new([0.0; 2], [self.side; 2]), None)?;
        let counts = [props.len(), self.corners.len() / 3, self.costs.len(), self.queries.len()];
        let mut numbers = vec![self.side, APRON, TILE, self.cell];
        numbers.extend(counts.map(|count| count as f64));
        for point in samples(self.side) {
            numbers.push(world.height(point)?.context("there is no ground")?);
        }
        numbers.extend(
            (0..samples(self.side).count())
                .map(|at| self.areas.get(at).map_or(0.0, |&own| own as f64)),
        );
        for prop in &props {
            let kind = &world.prop_kinds()[prop.kind];
            numbers.extend(prop.position);
            numbers
                .extend([kind.footprint, kind.height].map(|length| length * f64::from(prop.scale)));
        }
        numbers.extend(
            self.corners
                .as_flattened()
                .iter()
                .chain(&self.costs)
                .chain(self.queries.as_flattened().as_flattened()),
        );
        let mut peer =
            Program::detour(job, &Vec::from_iter(numbers.into_iter().map(|own| own as f32)))?;
        let ends =
            peer.ask()?.split(' ').skip(1).map(str::parse::<f64>).collect::<Result<Vec<_>, _>>()?;
        Ok((peer, ends.as_chunks().0.to_vec()))
    }
}

fn legs(path: &Path) -> impl Iterator<Item = [f64; 4]> {
    path.corners.windows(2).map(|leg| [leg[0][0], leg[0][2], leg[1][0], leg[1][2]])
}

fn length([x0, z0, x1, z1]: [f64; 4]) -> f64 {
    (x1 - x0).hypot(z1 - z0)
}

/// A house of two storeys is put in a clearing, until a kept path leads upstairs. Each side builds one tile
/// of 64 m again.
pub fn structure(setup: &Setup) -> Result<Outcome> {
    const DEGREES: f64 = 25.0;
    let world = setup.world(Recipe::from_toml(&format!("size = [192, 192]{DOWNS}"))?, 1)?;
    let (model, middle) = (Model::house(), [96.0; 2]);
    for prop in world.props(Area::around(middle, 11.0), None)? {
        world.apply(Edit::RemoveProp(prop.id))?;
    }
    let ground = world.height(middle)?.context("there is no ground")?;
    world.apply(Edit::Flatten { at: middle, radius: 18.0, height: Some(ground), strength: 1.0 })?;
    world.apply(Edit::AddModel { name: "house".into(), model: model.clone() })?;
    let (sine, cosine) = DEGREES.to_radians().sin_cos();
    let place = |[x, y, z]: [f64; 3]| {
        [middle[0] + x * cosine - z * sine, ground + y, middle[1] + x * sine + z * cosine]
    };
    let ends = [[0.0, 0.0, 10.0], [-3.0, 3.2, 1.0]].map(place);
    let corners = model
        .triangles()
        .as_flattened()
        .iter()
        .map(|&at| place(model.vertices()[at as usize].map(f64::from)));
    let scene = Scene {
        side: 192.0,
        cell: 0.25,
        costs: vec![1.0],
        corners: corners.collect(),
        queries: vec![ends],
        ..Scene::default()
    };
    let (mut peer, _) = scene.start("rebuild", &world)?;

    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    let (id, house) = (
        nav.request_path(PathQuery::between(ends[0], ends[1]))?,
        NewStructure::new("house", place([0.0; 3])),
    );
    nav.polygons(Walker::default(), Area::new([0.0; 2], [192.0; 2]))?;
    let mut found = 0.0;
    let [ours, peer] = alternate(21, || {
        nav.update(Duration::MAX);
        let started = Instant::now();
        world.apply(Edit::AddStructure(house.clone().turned(DEGREES)))?;
        nav.update(Duration::MAX);
        let ours = started.elapsed().as_secs_f64();
        let path = nav
            .path(id)?
            .filter(|path| path.status == PathStatus::Found)
            .context("no path leads upstairs")?;
        found = path.length;
        world.undo()?;
        Ok([ours, peer.seconds()?])
    })?;
    let details = vec![("triangles", model.triangles().len() as f64), ("length", found)];
    Ok(Outcome { times: Times { ours, peer }, details })
}

/// 200 queries between random points of wooded downs, where roads cost a third and heath double.
pub fn weighted(setup: &Setup) -> Result<Outcome> {
    const SIDE: f64 = 512.0;
    // Detour's heuristic needs the least to be 1.
    const COSTS: [f64; 3] = [3.0, 6.0, 1.0];
    let world = setup.world(Recipe::from_toml(&format!("{ROADS_AND_HEATH}{DOWNS}"))?, 1)?;
    let (mut nav, mut walker, mut random) =
        (Navmesh::new(&world, NavSettings::default())?, Walker::default(), Random(7));
    let costs = world
        .materials()
        .iter()
        .zip(COSTS)
        .fold(Costs::new(), |all, (own, cost)| all.material(&own.name, cost / 3.0));
    walker.costs = Some(nav.add_costs(&costs)?);
    let polygons = nav.polygons(walker, Area::new([0.0; 2], [SIDE; 2]))?.len();
    let mut scene = Scene { side: SIDE, cell: 0.5, costs: COSTS.into(), ..Scene::default() };
    for point in samples(SIDE) {
        let weights = world.ground(point)?.context("there is no ground")?.materials;
        scene.areas.push(weights.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |own| own.0));
    }
    for _ in 0..200 {
        let mut end = || {
            let point = [0; 2].map(|_| 8.0 + f64::from(random.below(496)));
            nav.nearest_point(Walker::with_radius(1.0), point, 8.0)?.context("nothing is walkable")
        };
        scene.queries.push([end()?, end()?]);
    }
    let (mut peer, theirs) = scene.start("paths", &world)?;
    let mut all = || -> Result<Vec<Path>> {
        let each = scene
            .queries
            .iter()
            .map(|&[from, to]| nav.find_path(PathQuery::between(from, to).walked_by(walker)));
        Ok(each.collect::<terrane::Result<_>>()?)
    };
    let paths = all()?;
    ensure!(paths.iter().all(|path| path.status == PathStatus::Found), "we found no path");
    let price = |leg @ [x0, z0, x1, z1]: [f64; 4]| {
        let strides = (4.0 * length(leg)).ceil().max(1.0);
        let each = (0..strides as u32).map(|stride| {
            let share = (f64::from(stride) + 0.5) / strides;
            let [x, z] = [x0 + (x1 - x0) * share, z0 + (z1 - z0) * share]
                .map(|c| (c + APRON).round() as usize);
            COSTS[scene.areas[z * (SIDE + 2.0 * APRON + 1.0) as usize + x]]
        });
        each.sum::<f64>() * length(leg) / strides
    };
    let dearness = paths.iter().flat_map(legs).map(price).sum::<f64>()
        / theirs.into_iter().map(price).sum::<f64>();
    let mut ours = timed(|_| all());
    let [ours, peer] =
        alternate(7, || Ok([ours(), peer.seconds()?]))?.map(|all| all / scene.queries.len() as f64);
    Ok(Outcome {
        times: Times { ours, peer },
        details: vec![("polygons", polygons as f64), ("cost_against_peer", dearness)],
    })
}

/// From a new world until a walker can set out on a trip of 10 km, with a rough route for all of it. The
/// other side builds only the tiles that the whole path crosses, and searches nothing.
pub fn long(setup: &Setup) -> Result<Outcome> {
    /// The second crosses high mountains.
    const TRIPS: [[[f64; 2]; 2]; 4] = [
        [[-2000.0, 0.0], [6000.0, 6000.0]],
        [[0.0; 2], [-6000.0, 8000.0]],
        [[0.0; 2], [0.0, -10_000.0]],
        [[0.0; 2], [-8000.0, -6000.0]],
    ];
    let recipe = Recipe::preset("highlands")?;
    let cold = || -> Result<Navmesh> {
        Ok(Navmesh::new(&setup.world(recipe.clone(), 1)?, NavSettings::default())?)
    };
    let (mut totals, mut details) = ([0.0; 3], Vec::new());
    for [from, to] in TRIPS {
        let mut query = PathQuery::new(from, to);
        query.snap = Some(200.0);
        let whole = cold()?.find_path(query)?;
        ensure!(whole.status == PathStatus::Found, "the trip to {to:?} was {:?}", whole.status);
        let tiles = BTreeSet::from_iter(legs(&whole).flat_map(|leg @ [x0, z0, x1, z1]| {
            let strides = length(leg).ceil();
            (0..strides as u32).map(move |at| {
                [x0 + (x1 - x0) * f64::from(at) / strides, z0 + (z1 - z0) * f64::from(at) / strides]
                    .map(|c| (c / TILE).floor() as i32)
            })
        }));
        let mut first = query;
        first.ahead = Some(200.0);
        let times = alternate(3, || {
            let mut each = [0.0; 3];
            for (job, seconds) in each.iter_mut().enumerate() {
                let (mut nav, started) = (cold()?, Instant::now());
                match job {
                    0 => ensure!(
                        nav.find_path(first)?.status == PathStatus::Partial,
                        "the path is not partial"
                    ),
                    1 => tiles.iter().try_for_each(|tile| {
                        nav.nearest_point(
                            query.walker,
                            tile.map(|c| (f64::from(c) + 0.5) * TILE),
                            0.0,
                        )
                        .map(drop)
                    })?,
                    _ => drop(nav.find_path(query)?),
                }
                *seconds = started.elapsed().as_secs_f64();
            }
            Ok(each)
        })?;
        totals = [0, 1, 2].map(|job| totals[job] + times[job] / TRIPS.len() as f64);
        details.push(whole.length);
    }
    let details = vec![
        ("whole_path_seconds", totals[2]),
        ("mean_length", details.iter().sum::<f64>() / TRIPS.len() as f64),
    ];
    Ok(Outcome { times: Times { ours: totals[0], peer: totals[1] }, details })
}
