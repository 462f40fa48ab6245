//! Natural caves, judged from their voxels and the ground alone.

use std::collections::HashSet;
use std::pin::pin;
use std::time::Duration;

use terrane::nav::{NavSettings, Navmesh, PathQuery, PathStatus, Walker};
use terrane::{Area, Cave, Recipe, Simd, World};
use terrane_base::grid::{Axes, Rect, triangle, voxel_size};
use terrane_base::jobs::{Budget, advance, lanes};
use terrane_gen::caves::{Hollow, Voxels, carve};
use terrane_gen::field::{Samples, Scratch};

use crate::support::{Random, settings_for, world};

fn country(preset: &str, seed: u64) -> World {
    world(&format!("preset = '{preset}'\nseed = {seed}"), 0)
}

fn listed(world: &World, middle: [f64; 2], reach: f64) -> Vec<Cave> {
    world.features(Area::around(middle, reach)).unwrap().caves
}

fn on_map([x, _, z]: [f64; 3]) -> [f64; 2] {
    [x, z]
}

fn area_of(hollow: &Hollow) -> Area {
    Area::new(on_map(hollow.bounds[0]), on_map(hollow.bounds[1]))
}

/// Those that are joined to its mouth by their bounds.
pub fn hollows_of(world: &World, cave: &Cave) -> Vec<Hollow> {
    let mut rest = world.field().hollows(&Area::around(on_map(cave.mouth), 300.0));
    let (mut areas, mut all) = (vec![Area::around(on_map(cave.mouth), 0.0)], Vec::new());
    while let Some(area) = areas.pop() {
        for hollow in rest.extract_if(.., |own| area_of(own).overlap(&area).is_some()) {
            areas.push(area_of(&hollow));
            all.push(hollow);
        }
    }
    all
}

/// The box that holds some hollows, and a margin in voxels.
fn box_around(hollows: &[Hollow], voxel: f64, margin: i64) -> Voxels {
    let ends = |end: usize, axis: usize| {
        hollows.iter().map(move |own| (own.bounds[end][axis] / voxel).floor() as i64)
    };
    let first = [0, 1, 2].map(|axis| ends(0, axis).min().unwrap() - margin);
    let size = [0, 1, 2].map(|i| (ends(1, i).max().unwrap() + margin + 1 - first[i]) as usize);
    Voxels { first, size, voxel }
}

fn carved(hollows: &[Hollow], voxels: Voxels) -> Vec<f32> {
    let mut values = vec![-9.0; voxels.size.iter().product()];
    carve(hollows, voxels, &mut values);
    values
}

/// All the voxels of a cave.
pub struct Dense {
    pub voxels: Voxels,
    /// Of the cave alone.
    pub values: Vec<f32>,
    /// The height of the ground over each column.
    pub ground: Vec<f64>,
}

impl Dense {
    pub fn new(world: &World, hollows: &[Hollow]) -> Self {
        let voxels = box_around(hollows, voxel_size(world.spacing()), 2);
        let mut dense = Self { voxels, values: carved(hollows, voxels), ground: Vec::new() };
        let (field, count) = (world.field(), voxels.size[0] * voxels.size[2]);
        let area = Area::new(dense.point(0), dense.point(count - 1));
        let (rect, mut samples) = (Rect::covering(&area, field.spacing), Samples::default());
        let lines = [0, 1].map(|i| Vec::from_iter(rect.min[i]..=rect.max[i]));
        let axes = Axes::of_lines(lines, lanes(field.simd));
        field.fill(axes.grid(), &mut Scratch::default(), &mut samples).unwrap();
        let height = |column| {
            let (cell, within) = rect.locate(dense.point(column), field.spacing).unwrap();
            let ([x, z], pitch) =
                ([0, 1].map(|i| (cell[i] - rect.min[i]) as usize), axes.grid().pitch());
            let corners = [0, 1, pitch, pitch + 1].map(|at| samples.heights[z * pitch + x + at]);
            triangle::interpolate(corners, within)
        };
        dense.ground = (0..count).map(height).collect();
        dense
    }

    fn coordinate(&self, index: usize, axis: usize) -> f64 {
        ((self.voxels.first[axis] + index as i64) as f64 + 0.5) * self.voxels.voxel
    }

    fn point(&self, column: usize) -> [f64; 2] {
        let width = self.voxels.size[0];
        [self.coordinate(column % width, 0), self.coordinate(column / width, 2)]
    }

    fn column_at(&self, position: [f64; 3]) -> usize {
        let Voxels { first, size, voxel } = self.voxels;
        let [i, k] = [0, 2].map(|i| ((position[i] / voxel).floor() as i64 - first[i]) as usize);
        k * size[0] + i
    }

    fn column(&self, column: usize) -> &[f32] {
        &self.values[column * self.voxels.size[1]..][..self.voxels.size[1]]
    }

    /// The floor and the ceiling of each gap in the rock, from the lowest up.
    pub fn gaps(&self, column: usize) -> Vec<[f64; 2]> {
        let (voxel, mut gaps) = (self.voxels.voxel, Vec::<[f64; 2]>::new());
        let values = self.column(column).iter().enumerate().map(|(j, &own)| {
            f64::from(own).max((self.coordinate(j, 1) - self.ground[column]) / voxel)
        });
        for (j, two) in Vec::from_iter(values).windows(2).enumerate() {
            let crossing = self.coordinate(j, 1) + voxel * two[0] / (two[0] - two[1]);
            match (two[0] > 0.0, two[1] > 0.0, gaps.last_mut()) {
                (false, true, _) => gaps.push([crossing, f64::MAX]),
                (true, false, Some(gap)) => gap[1] = crossing,
                _ => {}
            }
        }
        gaps
    }

    /// The columns and floors that a walker gets to. It needs 2 m of headroom and a slope under 38° in its
    /// own column and all eight around it.
    fn flood(&self, from: [f64; 3]) -> Vec<(usize, f64)> {
        let gaps = Vec::from_iter((0..self.ground.len()).map(|column| self.gaps(column)));
        let (width, voxel) = (self.voxels.size[0] as isize, self.voxels.voxel);
        let floor_near = |column: usize, height: f64, most: f64| {
            let is_near = |gap: &&[f64; 2]| (gap[0] - height).abs() < most && gap[1] - gap[0] > 2.0;
            gaps.get(column)?.iter().find(is_near).map(|gap| (column, gap[0]))
        };
        let mut open = Vec::from_iter(floor_near(self.column_at(from), from[1], 0.6 * voxel));
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        while let Some((column, height)) = open.pop() {
            let around = (0..9_isize).map(|at| {
                let (east, south) = (at % 3 - 1, at / 3 - 1);
                let run = voxel * ((east * east + south * south).max(1) as f64).sqrt();
                floor_near(column.wrapping_add_signed(south * width + east), height, 0.78 * run)
            });
            if seen.insert((column, height.to_bits()))
                && let Some(around) = around.collect::<Option<Vec<_>>>()
            {
                reached.push((column, height));
                open.extend([1, 3, 5, 7].map(|side| around[side]));
            }
        }
        reached
    }
}

fn is_walkable(world: &World, cave: &Cave) -> bool {
    let dense = Dense::new(world, &hollows_of(world, cave));
    let reached = dense.flood(cave.mouth);
    cave.chambers.iter().all(|&chamber| {
        let column = dense.column_at(chamber);
        assert!(dense.ground[column] > chamber[1] + 8.0, "{} has a chamber in the open", cave.id);
        reached.iter().any(|own| own.0 == column && (own.1 - chamber[1]).abs() < 0.4)
    })
}

fn assert_walkable(world: &World, caves: &[Cave]) {
    let stuck = Vec::from_iter(caves.iter().filter(|cave| !is_walkable(world, cave)));
    assert!(!caves.is_empty() && 3 * stuck.len() <= caves.len(), "{stuck:?} of {}", caves.len());
    for cave in caves {
        let ground = world.height(on_map(cave.mouth)).unwrap().unwrap();
        assert!((ground - cave.mouth[1]).abs() < 0.01 && !cave.chambers.is_empty(), "{cave:?}");
    }
}

/// Whether the navmesh joins the floor of each chamber to the mouth.
pub fn has_paths(world: &World, cave: &Cave) -> bool {
    let mut nav = Navmesh::new(world, NavSettings::default()).unwrap();
    let mut walker = Walker::with_radius(0.5);
    walker.max_slope = 40.0;
    cave.chambers.iter().all(|&chamber @ [x, y, z]| {
        let floor = world.floor([x, y + 1.0, z]).unwrap().unwrap();
        assert!((floor - y).abs() < 0.3 && !world.is_solid([x, y + 2.5, z]).unwrap());
        let query = PathQuery::between(chamber, cave.mouth).walked_by(walker);

        nav.find_path(query).is_ok_and(|path| path.status == PathStatus::Found)
    })
}

fn assert_preset_is_walkable(preset: &str) {
    let mut paths = 0;
    for seed in 1..=3 {
        let world = country(preset, seed);
        let caves = listed(&world, [0.0; 2], 1500.0);
        assert!(caves.len() >= 3, "seed {seed} has {}", caves.len());
        assert_walkable(&world, &caves[..3]);
        for cave in &caves {
            let near = world.props(Area::around(on_map(cave.mouth), 3.0), None).unwrap();
            assert!(near.is_empty(), "{near:?} are in the mouth of {}", cave.id);
        }
        paths += usize::from(has_paths(&world, &caves[0]));
    }
    assert!(paths >= 2, "the navmesh has paths through {paths} of 3");
}

#[test]
fn walkers_get_to_the_chambers_in_riverlands() {
    assert_preset_is_walkable("riverlands");
}

#[test]
fn walkers_get_to_the_chambers_in_sierra() {
    assert_preset_is_walkable("sierra");
}

#[test]
fn walkers_get_to_the_chambers_in_badlands() {
    assert_preset_is_walkable("badlands");
}

#[test]
fn walkers_get_to_the_chambers_in_fjords() {
    assert_preset_is_walkable("fjords");
}

#[cfg(feature = "formats")]
#[test]
fn elevation_data_gets_caves() {
    let height = |at: i32| format!("{} ", 200 + 14 * (at % 31 - 15).abs());
    let rows = String::from_iter((0..31 * 31).map(height));
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), settings_for(0, Simd::Auto));
    let (path, head) = (folder.path().join("a.asc"), "xllcorner 0\nyllcorner 0\ncellsize 50");
    std::fs::write(&path, format!("ncols 31\nnrows 31\n{head}\n{rows}")).unwrap();
    settings.like = Some("sierra".into());
    let world = World::open_with(&path, &settings).unwrap();
    assert_walkable(&world, &listed(&world, [750.0; 2], 750.0));
}

#[test]
fn caves_are_walkable_far_away_and_at_any_spacing_or_size() {
    for (keys, caves, middle) in [
        ("", "", [1e9, -1e9]),
        ("spacing = 0.7", "scale = 0.25", [0.0; 2]),
        ("spacing = 2.5", "scale = 0.25", [0.0; 2]),
        ("spacing = 16", "scale = 2\nlengths = [400, 600]", [0.0; 2]),
    ] {
        let world = world(&format!("preset = 'sierra'\n{keys}\n[caves]\n{caves}"), 0);
        let caves = listed(&world, middle, 1200.0);
        assert_walkable(&world, &caves[..caves.len().min(3)]);
    }
}

#[test]
fn caves_keep_under_the_ground_and_clear_of_water_roads_and_sites() {
    let recipe = "
        preset = 'riverlands'
        size = [1900, 1700]
        land = { scale = 0.5, start = 'land' }
        water = { rivers = 15, lake_density = 40 }
        caves = { spacing = 250, lengths = [60, 200] }
        site = [{ name = 'a', spacing = 500, radius = 30, roads = true, slopes = [0, 20] }]
        road = [{ points = [[50, 50], [900, 700], [1800, 1650]] }]
    ";
    let world = world(recipe, 0);
    let bounds = world.bounds().unwrap();
    let found = world.features(bounds).unwrap();
    assert!(
        found.caves.len() > 8 && found.roads.len() > 1 && found.rivers.len() > 3,
        "{:?}",
        (found.caves.len(), found.roads.len(), found.rivers.len())
    );
    let rivers = Vec::from_iter(found.rivers.iter().flat_map(|reach| &reach.points));
    for cave in &found.caves {
        let hollows = hollows_of(&world, cave);
        let dense = Dense::new(&world, &hollows);
        for column in 0..dense.ground.len() {
            let (point, values) = (dense.point(column), dense.column(column));
            for hollow in hollows.iter().filter(|own| area_of(own).contains(point)) {
                assert!(hollow.is_shallow || hollow.bounds[1][1] + 3.0 < dense.ground[column]);
            }
            let is_open = |value: &f32| *value > 0.0;
            let Some(top) = values.iter().rposition(is_open) else { continue };
            let floor = dense.coordinate(values.iter().position(is_open).unwrap(), 1);
            let from = |[x, _, z]: [f64; 3]| libm::hypot(x - point[0], z - point[1]);
            let roof = dense.ground[column] - dense.coordinate(top, 1);
            assert!(roof > 3.0 || from(cave.mouth) < 50.0, "{} at {point:?}: {roof}", cave.id);
            assert!(bounds.grown(-5.0).contains(point) && floor > 0.0);
            assert_eq!(world.water_depth(point).unwrap(), 0.0);
            assert!(!world.field().is_paved(point), "{} is under a road", cave.id);
            assert!(found.sites.iter().all(|site| from(site.position) > site.radius));
            let mut near = rivers.iter().filter(|own| from(own.position) < 0.5 * own.width + 8.0);
            assert!(near.all(|own| own.position[1] < floor), "{} is under a river", cave.id);
        }
    }
    let all = world.field().hollows(&bounds);
    assert!(all.iter().filter(|own| !own.is_shallow).count() > all.len() / 5);
}

#[test]
fn a_sample_is_the_same_in_any_box_and_none_changes_outside_the_bounds() {
    let (world, mut random) = (country("sierra", 4), Random(5));
    for cave in &listed(&world, [-1e9, 1e9], 1200.0)[..2] {
        let hollows = hollows_of(&world, cave);
        let whole = box_around(&hollows, 1.0, 20);
        let values = carved(&hollows, whole);
        assert!(values.iter().all(|&own| own == -9.0 || own > -2.0));
        for _ in 0..150 {
            let near = &hollows[random.bits() as usize % hollows.len()];
            let first = near.bounds[0].map(|c| (c + random.between(-15.0, 10.0)) as i64);
            let size = [0; 3].map(|_| random.between(1.0, 19.0) as usize);
            let reaches = |own: &&Hollow| {
                (0..3).all(|i| {
                    own.bounds[0][i] < (first[i] + size[i] as i64) as f64
                        && own.bounds[1][i] > first[i] as f64
                })
            };
            let some = Vec::from_iter(hollows.iter().rev().filter(reaches).cloned());
            let [i0, j0, k0] = [0, 1, 2].map(|i| (first[i] - whole.first[i]) as usize);
            let part = carved(&some, Voxels { first, size, voxel: 1.0 });
            for (column, own) in part.chunks(size[1]).enumerate() {
                let column = (k0 + column / size[0]) * whole.size[0] + i0 + column % size[0];
                assert_eq!(own, &values[column * whole.size[1] + j0..][..size[1]]);
            }
        }
        // Values must fade out before the bounds cut them off, or the mesh would have a seam there.
        for step in [1, whole.size[1], whole.size[1] * whole.size[0]] {
            let pairs = values.iter().zip(&values[step..]);
            assert!(pairs.into_iter().all(|(a, b)| a.min(*b) > -9.0 || a.max(*b) < 0.0));
        }
    }
}

#[test]
fn caves_are_the_same_from_any_area_in_any_order_and_in_steps() {
    let text = "preset = 'sierra'\ncaves.spacing = 300";
    let whole = world(text, 2);
    let all = listed(&whole, [0.0; 2], 1200.0);
    assert!(all.len() > 12);
    let mut settings = settings_for(0, Simd::Scalar);
    settings.memory.plans = 0;
    let other = World::from_recipe_with(Recipe::from_toml(text).unwrap(), &settings).unwrap();
    let mut pauses = 0;
    for cave in all.iter().rev().step_by(3) {
        let area = Area::around(on_map(cave.chambers[0]), 1.0);
        let mut work = pin!(other.field().plan_caves(&area));
        while advance(work.as_mut(), Some(Budget::new(Duration::ZERO))).is_pending() {
            pauses += 1;
        }
        let planned = other.field().plan_bytes();
        assert!(!other.field().hollows(&area).is_empty());
        assert_eq!(other.field().plan_bytes(), planned, "all the work was done in steps");
        assert_eq!(other.features(area).unwrap().caves, std::slice::from_ref(cave));
        assert!(listed(&other, on_map(cave.mouth), 0.5).contains(cave));
        let [own, theirs] = [&whole, &other].map(|world| world.field().hollows(&area.grown(9.0)));
        let voxels = box_around(&own, 1.0, 0);
        assert!(carved(&own, voxels) == carved(&theirs, voxels));
    }
    assert!(pauses > all.len());
}

#[test]
fn the_recipe_sets_their_number_length_size_and_heights() {
    let measure = |keys: &str| {
        let world = world(&format!("preset = 'sierra'\n[caves]\n{keys}"), 0);
        let caves = listed(&world, [0.0; 2], 1300.0);
        let open = |cave: &Cave| {
            let hollows = hollows_of(&world, cave);
            carved(&hollows, box_around(&hollows, 1.0, 0)).iter().filter(|own| **own > 0.0).count()
        };
        (caves[..4].iter().map(open).sum::<usize>(), caves)
    };
    let (volume, usual) = measure("");
    assert!(measure("spacing = 300").1.len() > 2 * usual.len());
    assert!(2 * measure("scale = 2").0 > 3 * volume);
    assert!(3 * measure("lengths = [40, 60]").0 < 2 * volume);
    let mean = usual.iter().map(|cave| cave.mouth[1]).sum::<f64>() / usual.len() as f64;
    let (_, high) = measure(&format!("spacing = 400\nheights = [{mean}, 9000]"));
    assert!(high.iter().all(|cave| cave.mouth[1] > mean - 3.0));
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (text, problem) in [
        ("preset = 'alpine'\n[caves]", "`caves` needs generator 2"),
        ("preset = 'sierra'\ncaves.spacing = 10", "`spacing` is 10"),
        ("preset = 'sierra'\ncaves.scale = nan", "`scale` is NaN"),
        ("preset = 'sierra'\ncaves.lengths = [300, 100]", "`lengths` must rise"),
        ("preset = 'sierra'\ncaves.heights = [0, inf]", "`heights` is inf"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    let coarse = world("preset = 'sierra'\nspacing = 100\nland.scale = 4\n[caves]", 0);
    assert!(coarse.warnings().iter().any(|own| own.contains("no caves")));
    assert_eq!(listed(&coarse, [0.0; 2], 2000.0), []);
}
