//! Weighted paths, against an exhaustive search of a fine grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use terrane::nav::{Costs, Navmesh, Path, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, ErrorKind, World, Zone};

use crate::support::{Random, world};
use crate::{FLAT, between, distance, navmesh, on_map, to_segment};

const SIDE: usize = 160;
const PATCHWORK: &str = "
size = [160, 160]
water = { sea_level = -2.5 }
scatter = [{ prop = 'tree', density = 40 }]
road = [{ points = [[5, 20], [70, 90], [150, 100]], width = 5, max_grade = 0.5 }]
material = [{ name = 'grass' }, { name = 'scree', heights = [1.5, 100] }]
biome_map = { size = 70 }
biome = [
  { name = 'moor', noise = [{ wavelength = 70, amplitude = 7, octaves = 2 }] },
  { name = 'bog', noise = [{ wavelength = 70, amplitude = 7, octaves = 2 }] },
]
";

fn priced(nav: &mut Navmesh, costs: &Costs) -> Walker {
    let mut walker = Walker::default();
    walker.costs = Some(nav.add_costs(costs).unwrap());
    walker
}

/// Samples to a metre.
const FINE: usize = 3;

/// Values on a square lattice over the world.
struct Grid(Vec<f64>, usize);

impl Grid {
    fn new(per_metre: usize, value: impl FnMut([f64; 2]) -> f64) -> Self {
        let line = || (0..=SIDE * per_metre).map(|c| c as f64 / per_metre as f64);
        Self(line().flat_map(|z| line().map(move |x| [x, z])).map(value).collect(), per_metre)
    }

    fn at(&self, point: [f64; 2]) -> f64 {
        let [x, z] = point.map(|c| (c * self.1 as f64 + 0.5) as usize);
        self.0[z * (SIDE * self.1 + 1) + x]
    }

    fn along(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let strides = (4.0 * distance(from, to)).ceil();
        let each = (0..strides as u32)
            .map(|at| self.at(between(from, to, (f64::from(at) + 0.5) / strides)));
        each.map(|cost| cost * distance(from, to) / strides).sum()
    }

    /// Dijkstra's search between whole metres, in 48 directions, which are at most 0.8% longer than a straight line.
    fn cheapest_from(&self, start: [usize; 2]) -> Self {
        let all = (-4..=4_i32).flat_map(|x| (-4..=4_i32).map(move |z| [x, z]));
        let moves =
            Vec::from_iter(all.filter(|own| [2, 3].iter().all(|n| own.iter().any(|c| c % n != 0))));
        let (mut costs, mut open) =
            (vec![f64::INFINITY; (SIDE + 1) * (SIDE + 1)], BinaryHeap::from([Reverse((0, start))]));
        while let Some(Reverse((bits, [x, z]))) = open.pop() {
            if costs[z * (SIDE + 1) + x].is_finite() {
                continue;
            }
            costs[z * (SIDE + 1) + x] = f64::from_bits(bits);
            for next in moves.iter().map(|own| {
                [x.wrapping_add_signed(own[0] as isize), z.wrapping_add_signed(own[1] as isize)]
            }) {
                if next.iter().all(|&c| c <= SIDE)
                    && costs[next[1] * (SIDE + 1) + next[0]].is_infinite()
                {
                    let cost = f64::from_bits(bits)
                        + self.along([x, z].map(|c| c as f64), next.map(|c| c as f64));
                    open.extend(cost.is_finite().then_some(Reverse((cost.to_bits(), next))));
                }
            }
        }
        Self(costs, 1)
    }
}

#[test]
fn weighted_paths_are_nearly_all_within_a_twentieth_of_the_cheapest() {
    let mut ratios = Vec::new();
    let seeds = std::env::var("TERRANE_SOAK").map_or(4, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (world, mut random) = (world(&format!("seed = {seed}{PATCHWORK}"), 0), Random(seed));
        world
            .apply(Edit::AddZone(Zone::new(
                "fire",
                [[60.5, 20.5], [100.5, 20.5], [100.5, 50.5], [60.5, 50.5]],
            )))
            .unwrap();
        let costs = Costs::new()
            .road(1.0 / 3.0)
            .material("scree", 2.0)
            .biome("bog", 1.5)
            .water(4.0)
            .slope(14.0, 1.3);
        let mut nav = navmesh(&world);
        let mut walker = priced(&mut nav, &costs.zone("fire", 3.0));
        walker.max_depth = f64::INFINITY;
        let (road, height) = (&world.roads()[0], |x: f64, z: f64| {
            world.height([x, z].map(|c| c.clamp(0.0, 160.0))).unwrap().unwrap()
        });
        let factor = |point @ [x, z]: [f64; 2]| {
            let ground = world.ground(point).unwrap().unwrap();
            let strongest =
                |all: &[(usize, f64)]| all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
            let grade = (height(x + 1.0, z) - height(x - 1.0, z))
                .hypot(height(x, z + 1.0) - height(x, z - 1.0))
                / 2.0;
            let mut near = road.windows(2).filter(|own| (own[0][0] - x).abs() < 12.0);
            let is_road = near.any(|own| to_segment(point, on_map(own[0]), on_map(own[1])) <= 2.5);
            let factors = [
                (is_road, 1.0 / 3.0),
                (!is_road && world.materials()[strongest(&ground.materials)].name == "scree", 2.0),
                (!is_road && world.biome_names()[strongest(&ground.biomes)] == "bog", 1.5),
                (ground.water_depth > 0.0, 4.0),
                (grade > 14_f64.to_radians().tan(), 1.3),
                (Area::new([60.5, 20.5], [100.5, 50.5]).grown(0.2).contains(point), 3.0),
            ];
            factors.iter().filter(|own| own.0).map(|own| own.1).product()
        };
        let room = Grid::new(1, |point| {
            nav.nearest_point(walker, point, 0.0).unwrap().map_or(f64::INFINITY, |_| 1.0)
        });
        let prices = Grid::new(FINE, factor);
        let open = Grid::new(FINE, |point| room.at(point) * prices.at(point));
        let mut place = || {
            std::iter::repeat_with(|| [0; 2].map(|_| random.between(2.0, 158.0).round()))
                .find(|&own| open.at(own).is_finite())
        };
        for _ in 0..3 {
            let from = place().unwrap();
            let cheapest = open.cheapest_from(from.map(|c| c as usize));
            for to in (0..25)
                .map(|_| place().unwrap())
                .filter(|&to| cheapest.at(to).is_finite() && to != from)
            {
                let path = nav.find_path(PathQuery::new(from, to).walked_by(walker)).unwrap();
                let cost: f64 = path
                    .corners
                    .windows(2)
                    .map(|leg| prices.along(on_map(leg[0]), on_map(leg[1])))
                    .sum();
                let case = format!(
                    "seed {seed}, {from:?} to {to:?}: {cost} for {}, said to be {}",
                    cheapest.at(to),
                    path.cost
                );
                ratios.push(cost / cheapest.at(to));
                assert!(
                    path.status == PathStatus::Found && (path.cost / cost - 1.0).abs() < 0.1,
                    "{case}"
                );
                for leg in path.corners.windows(2) {
                    let [a, b] = [leg[0], leg[1]].map(on_map);
                    let mut points = (1..8).map(|at| between(a, b, f64::from(at) / 8.0));
                    assert!(
                        points.all(|point| nav
                            .nearest_point(walker, point, 0.001)
                            .unwrap()
                            .is_some()),
                        "{case}"
                    );
                }
            }
        }
    }
    let (worst, mean) = (
        ratios.iter().copied().fold(0.0, f64::max),
        ratios.iter().sum::<f64>() / ratios.len() as f64,
    );
    let (count, over) = (ratios.len(), ratios.iter().filter(|&&own| own > 1.05).count());
    println!(
        "{count} paths cost {mean:.4} of the cheapest; {over} are over 1.05, and the worst is {worst:.4}"
    );
    assert!(count > 50 && mean < 1.012 && over * 40 <= count && worst < 1.08);
}

#[test]
fn a_trip_between_villages_keeps_to_the_road() {
    let world = World::open("riverlands").unwrap();
    let (mut nav, mut roads) =
        (navmesh(&world), world.site_roads(Area::around(world.start().unwrap(), 1500.0)).unwrap());
    let walker = priced(&mut nav, &Costs::new().road(1.0 / 3.0));
    roads.sort_by_key(|road| road.points.len());
    for road in &roads[..2] {
        let near = world.site_roads(Area::around(on_map(road.points[0]), 3000.0)).unwrap();
        let pieces = Vec::from_iter(near.iter().flat_map(|own| own.points.windows(2)));
        let share = |path: Path| {
            let strides = path.corners.windows(2).flat_map(|leg| {
                let [from, to] = [leg[0], leg[1]].map(on_map);
                (0..8).map(move |at| {
                    (between(from, to, (f64::from(at) + 0.5) / 8.0), distance(from, to) / 8.0)
                })
            });
            let is_on = |point| {
                pieces.iter().any(|own| {
                    to_segment(point, on_map(own[0]), on_map(own[1])) <= road.width / 2.0 + 0.25
                })
            };
            assert_eq!(path.status, PathStatus::Found);
            strides.filter(|own| is_on(own.0)).map(|own| own.1).sum::<f64>() / path.length
        };
        let query = PathQuery::between(road.points[0], road.points[road.points.len() - 1]);
        let [plain, keen] =
            [query, query.walked_by(walker)].map(|own| share(nav.find_path(own).unwrap()));
        assert!(plain < 0.5 && keen > 0.9, "{}: {plain} and {keen}", road.id);
    }
}

#[test]
fn infinite_costs_block_and_bad_ones_are_refused() {
    let world = world(FLAT, 0);
    let mut zone = Zone::new("lava", [[10.0, -20.0], [20.0, -20.0], [20.0, 20.0], [10.0, 20.0]]);
    world.apply(Edit::AddZone(zone.clone())).unwrap();
    let (mut nav, query) = (navmesh(&world), PathQuery::new([0.0, 0.0], [30.0, 0.0]));
    let wary = query.walked_by(priced(&mut nav, &Costs::new().zone("lava", f64::INFINITY)));
    assert_eq!(nav.find_path(query).unwrap().length, 30.0);
    assert!((55.0..56.5).contains(&nav.find_path(wary).unwrap().length));
    world.undo().unwrap();
    zone.heights = Some([2.0, 9.0]);
    world.apply(Edit::AddZone(zone)).unwrap();
    assert_eq!(nav.find_path(wary).unwrap().length, 30.0);

    assert_eq!(navmesh(&world).find_path(wary).unwrap_err().kind(), ErrorKind::StaleId);
    for (costs, words) in [
        (Costs::new().biome("plane", 2.0), "`plain`"),
        (Costs::new().material("rock", 2.0), "no material"),
        (Costs::new().road(0.0), "0.01 to 1000"),
        (Costs::new().water(f64::NAN), "0.01 to 1000"),
        (Costs::new().slope(95.0, 2.0), "0 to 90"),
    ] {
        let message = nav.add_costs(&costs).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
