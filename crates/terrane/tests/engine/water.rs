//! The sea, rivers and lakes.

use terrane::{Area, Edit, Stitch, World};

use crate::support::{Random, loaded, lod, world};

const COAST: &str = "
noise = [{ wavelength = 300, amplitude = 25, octaves = 4 }]
scatter = [{ prop = 'bush', density = 300 }]
[water]
sea_level = 2
";

/// Rough hills with hollows, and a sea in the lowest.
const BASIN: &str = "
spacing = 2
size = [1400, 1100]
noise = [{ wavelength = 520, amplitude = 45, octaves = 5 }]
scatter = [{ prop = 'bush', density = 200 }]
[simulation]
cell = 10
strength = 0.2
[water]
sea_level = -24
rivers = 1.5
river_width = 26
lakes = 0.3
";

fn basins() -> impl Iterator<Item = World> {
    (1..=3).map(|seed| world(&format!("seed = {seed}{BASIN}"), 1))
}

#[test]
fn the_sea_floods_what_is_below_it_and_follows_edits() {
    let (world, random) = (world(COAST, 0), &mut Random(1));
    let mut wet = 0;
    for _ in 0..300 {
        let point = [(); 2].map(|()| random.between(-900.0, 900.0));
        let ground = world.ground(point).unwrap().unwrap();
        assert!((ground.water_depth - (2.0 - ground.height).max(0.0)).abs() < 1e-6);
        assert_eq!(world.water_depth(point).unwrap(), ground.water_depth);
        assert_eq!(world.water_level(point).unwrap(), (ground.height < 2.0).then_some(2.0));
        wet += usize::from(ground.water_depth > 0.0);
    }
    assert!((60..240).contains(&wet));
    let at = world.start().unwrap();
    world.apply(Edit::Flatten { at, radius: 5.0, height: Some(-1.0), strength: 1.0 }).unwrap();
    assert!((world.water_depth(at).unwrap() - 3.0).abs() < 0.01);
    world.apply(Edit::CutHole { at, radius: 2.0 }).unwrap();
    assert_eq!(world.water_depth(at).unwrap(), 0.0);
}

#[test]
fn a_beach_is_gentler_than_the_shore_was_and_in_the_same_place() {
    let area = Area::around([0.0; 2], 500.0);
    let [eased, raw] =
        ["", "beach = 0"].map(|key| world(&format!("{COAST}{key}"), 0).patch(area, 4.0).unwrap());
    assert!(eased.heights.iter().zip(&raw.heights).all(|(a, b)| (a - 2.0) * (b - 2.0) >= 0.0));
    let [eased, raw] = [eased, raw]
        .map(|patch| patch.heights.iter().filter(|height| (**height - 2.0).abs() < 0.5).count());
    assert!(eased > 3 * raw, "{eased} from {raw}");
}

#[test]
fn every_river_runs_downhill_to_other_water_or_the_edge_and_widens() {
    let mut lakes = 0;
    for world in basins() {
        let (rivers, bounds) = (world.rivers(), world.bounds().unwrap());
        assert!(rivers.len() > 5);
        lakes += world.lake_count();
        for river in &rivers {
            let mut above = f64::MAX;
            for (two, index) in river.windows(2).zip(0..) {
                let ([x, y, z], [.., next_y, _]) = (two[0].position, two[1].position);
                assert!(next_y <= y && two[1].width >= two[0].width);
                if bounds.contains([x, z]) && index > 0 {
                    let level = world.water_level([x, z]).unwrap().expect("a river has water");
                    // A tributary that falls in steeply lifts the water a little beside it.
                    assert!(level < above + 0.5, "{level} after {above} at {x}, {z}");
                    above = level;
                }
            }
            let mouth = river[river.len() - 1];
            let [x, level, z] = mouth.position;
            let joins = rivers.iter().any(|other| other[..other.len() - 1].contains(&mouth));
            let leaves = x <= 0.0 || z <= 0.0 || x >= bounds.max[0] || z >= bounds.max[1];
            let is_still =
                || world.water_level([x, z]).unwrap().is_some_and(|own| (own - level).abs() < 0.3);
            assert!(joins || leaves || is_still(), "{mouth:?}");
        }
        assert!(rivers.iter().any(|river| river[river.len() - 1].width > 1.5 * river[0].width));
    }
    assert!(lakes > 0);
}

/// Beside any water, there is either more water, or ground that is at least as high.
#[test]
fn water_is_held_by_its_banks() {
    for world in basins() {
        let patch = world.patch(world.bounds().unwrap(), 2.0).unwrap();
        let (width, mut shores, mut spills) = (patch.size[0], 0, 0);
        for at in
            (width..patch.heights.len() - width).filter(|at| (1..width - 1).contains(&(at % width)))
        {
            for other in [at - 1, at + 1, at - width, at + width] {
                if patch.water_depths[at] > 0.0 && patch.water_depths[other] == 0.0 {
                    shores += 1;
                    spills += usize::from(
                        patch.heights[other] < patch.heights[at] + patch.water_depths[at] - 0.5,
                    );
                }
            }
        }
        // On a steep stream, a bank a step further down is lower than the water here.
        assert!(shores > 2000 && spills * 100 < shores, "{spills} of {shores}");
    }
}

#[test]
fn water_meshes_agree_with_the_depth_query_and_props_stay_dry() {
    for world in [world(COAST, 1), world(BASIN, 1)] {
        let (stream, _) = loaded(&world, lod(&[60.0, 120.0], Some(300.0)), [600.0, 0.0, 500.0]);
        let (mut wet, mut flowing) = (0, 0);
        for chunk in stream.shown() {
            let (mesh, origin) = (&chunk.mesh, chunk.mesh.origin());
            let on_map = |[x, _, z]: [f32; 3]| [origin[0] + f64::from(x), origin[2] + f64::from(z)];
            let water = mesh.water(Stitch::default()).unwrap_or_default();
            assert_eq!(mesh.has_water(), !water.indices.is_empty());
            assert!(water.positions.as_flattened().iter().all(|c| c.abs() < 1e4));
            for &vertex in mesh.positions().iter().step_by(97) {
                let depth = world.water_depth(on_map(vertex)).unwrap();
                let over = water
                    .positions
                    .iter()
                    .position(|own| [own[0], own[2]] == [vertex[0], vertex[2]]);
                let shown = over.map_or(0.0, |at| water.depths[at].max(0.0));
                assert!((f64::from(shown) - depth).abs() < 1e-4, "{shown} for {depth}");
                wet += usize::from(depth > 0.0);
            }
            flowing += water.flows.iter().filter(|flow| **flow != [0.0; 2]).count();
        }
        assert!(wet > 20 && (flowing > 0) != world.rivers().is_empty());
        let props = world.props(Area::around([600.0, 500.0], 250.0), None).unwrap();
        assert!(props.len() > 500);
        assert!(
            props.iter().step_by(3).all(|prop| world.water_depth(prop.on_map()).unwrap() == 0.0)
        );
    }
}
