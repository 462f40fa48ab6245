//! The rivers and lakes of generator 2, and the listing of them.

use std::collections::BTreeSet;

use terrane::{Area, Edit, Features, Reach, ReachEnd, Recipe, Simd, World};

use crate::drainage::{assert_drains, distance, on_map};
use crate::support::{Random, loaded, lod, settings_for, world};

const FAR: [f64; 2] = [1e9, -1e9];

fn listed(world: &World, centre: [f64; 2], reach: f64) -> Features {
    world.features(Area::around(centre, reach)).unwrap()
}

#[test]
fn rivers_lie_in_their_beds_and_end_in_water_on_every_preset() {
    for (seed, preset) in ["riverlands", "sierra", "badlands", "fjords"].into_iter().enumerate() {
        let world = world(&format!("preset = '{preset}'\nseed = {seed}"), 1);
        assert_drains(&world, Area::around([0.0; 2], 2500.0));
    }
    assert_drains(&world("preset = 'riverlands'\nland.sea = 0", 1), Area::around(FAR, 2000.0));
}

#[test]
fn they_do_so_at_other_scales_and_over_other_stages() {
    for (keys, reach) in [
        ("land.scale = 0.25\nwater.lake_density = 30", 900.0),
        ("land = { scale = 0.5, mountains = 0.7, sea = 0.4 }", 2500.0),
        ("spacing = 4\nland.scale = 3\nwater.sea_level = -300", 9000.0),
        ("terraces.step = 9\ndunes = [{ wavelength = 50, height = 4 }]", 1500.0),
    ] {
        let world = world(&format!("preset = 'riverlands'\n{keys}"), 1);
        assert_drains(&world, Area::around([0.0; 2], reach));
    }
}

/// The next reach is found by a query of its own, as a game would find it.
fn next_reach(world: &World, reach: &Reach) -> Option<Reach> {
    let last = reach.points.last().unwrap();
    let there = listed(world, on_map(last), 15.0 + last.width);
    match reach.ends {
        ReachEnd::River => {
            Some(there.rivers.into_iter().find(|own| Some(&own.id) == reach.into.as_ref()).unwrap())
        }
        ReachEnd::Lake => {
            let lake = there.lakes.iter().find(|lake| lake.level == last.position[1]).unwrap();
            let shore = lake.outline.iter().map(|&at| Area::around(at, 80.0));
            let around = world.features(shore.reduce(|a, b| a.joined(&b)).unwrap()).unwrap();
            let leaves = |own: &Reach| {
                own.points[0].position[1] == lake.level
                    && (own.ends != ReachEnd::Lake
                        || own.points.last().unwrap().position[1] < lake.level)
            };
            let outflows = around.rivers.into_iter().filter(leaves);
            let width = |own: &Reach| own.points[0].width;
            Some(outflows.max_by(|a, b| width(a).total_cmp(&width(b))).unwrap())
        }
        _ => None,
    }
}

#[test]
fn the_highest_streams_lead_down_to_the_sea() {
    let (mut longest, mut lakes) = (0.0_f64, 0);
    for (preset, centre) in [("riverlands", [0.0; 2]), ("sierra", [0.0; 2]), ("sierra", FAR)] {
        let world = world(&format!("preset = '{preset}'"), 1);
        let mut sources = listed(&world, centre, 5000.0).rivers;
        sources.sort_by(|a, b| b.points[0].position[1].total_cmp(&a.points[0].position[1]));
        for source in sources.into_iter().take(3) {
            let all = std::iter::successors(Some(source), |reach| next_reach(&world, reach));
            let all = Vec::from_iter(all.take(2000));
            let points = Vec::from_iter(all.iter().flat_map(|reach| &reach.points));
            let (first, last) = (points[0], points[points.len() - 1]);
            assert!(points.windows(2).all(|two| two[1].position[1] <= two[0].position[1]));
            assert_eq!((all.last().unwrap().ends, last.position[1]), (ReachEnd::Sea, 0.0));
            assert!(first.position[1] > 50.0 && last.width > first.width, "{first:?} {last:?}");
            longest = longest.max(distance(on_map(first), on_map(last)));
            lakes += all.iter().filter(|reach| reach.ends == ReachEnd::Lake).count();
        }
    }
    assert!(longest > 10_000.0 && lakes > 0, "{longest} {lakes}");
}

#[test]
fn the_parts_of_an_area_list_what_the_whole_lists() {
    let lakeland = "preset = 'riverlands'\nwater.lake_density = 30";
    for (recipe, centre) in [(lakeland, [0.0; 2]), ("preset = 'valley'", [3000.0; 2])] {
        let world = world(recipe, 1);
        let whole = listed(&world, centre, 3000.0);
        assert!(whole.rivers.len() > 5 && !whole.lakes.is_empty());
        let mut ids = BTreeSet::new();
        for square in 0..9 {
            let offset = [square % 3 - 1, square / 3 - 1].map(|c| 2000.0 * f64::from(c));
            let part = listed(&world, [0, 1].map(|i| centre[i] + offset[i]), 1000.0);
            assert!(part.rivers.len() < whole.rivers.len());
            assert!(part.rivers.iter().all(|reach| whole.rivers.contains(reach)));
            assert!(part.lakes.iter().all(|lake| whole.lakes.contains(lake)));
            ids.extend(part.rivers.into_iter().map(|reach| reach.id));
            ids.extend(part.lakes.into_iter().map(|lake| lake.id));
        }
        assert_eq!(ids.len(), whole.rivers.len() + whole.lakes.len());
    }
    assert_eq!(listed(&world("preset = 'highlands'", 0), [0.0; 2], 1e6), Features::default());
}

#[test]
fn order_caps_and_threads_change_no_bit() {
    let recipe = Recipe::from_toml("preset = 'riverlands'\nland.scale = 0.7").unwrap();
    let open = |workers, simd, plans| {
        let mut settings = settings_for(workers, simd);
        settings.memory.plans = plans;
        World::from_recipe_with(recipe.clone(), &settings).unwrap()
    };
    let look = |world: &World, at: [f64; 2]| {
        let patch = world.patch(Area::around(at, 1500.0), 50.0).unwrap();
        let props = world.props(Area::around(at, 30.0), None).unwrap();
        (patch.heights, patch.colours, patch.water_depths, props, listed(world, at, 300.0))
    };
    let mut random = Random(3);
    let places = Vec::from_iter((0..14).map(|number| {
        let centre = if number % 2 == 0 { [0.0; 2] } else { FAR };
        centre.map(|c| c + random.between(-40_000.0, 40_000.0))
    }));
    let roomy = open(0, Simd::Auto, 1 << 30);
    let expected = Vec::from_iter(places.iter().map(|&at| look(&roomy, at)));
    assert!(roomy.stats().plan_bytes > 32 << 20, "{:?}", roomy.stats());

    let cramped = open(3, Simd::Scalar, 0);
    std::thread::scope(|scope| {
        for first in 0..2 {
            let (cramped, places, expected) = (&cramped, &places, &expected);
            scope.spawn(move || {
                for number in (first..places.len()).rev().step_by(1 + first) {
                    assert!(look(cramped, places[number]) == expected[number], "{number}");
                    assert!(cramped.stats().plan_bytes <= 16 << 20);
                }
            });
        }
    });
}

#[test]
fn rapids_are_fast_and_lowland_rivers_are_slow_and_winding() {
    let world = world("preset = 'riverlands'", 1);
    let (mut steep, mut gentle) = (Vec::new(), Vec::new());
    for Reach { points, .. } in listed(&world, [0.0; 2], 5000.0).rivers {
        let (first, last) = (points[0], points[points.len() - 1]);
        let steps = points.windows(2).map(|two| distance(on_map(&two[0]), on_map(&two[1])));
        let (length, fall) = (steps.sum::<f64>(), first.position[1] - last.position[1]);
        let [x, z] = world.flow(on_map(&points[points.len() / 2])).unwrap();
        let figures = [x.hypot(z), length / distance(on_map(&first), on_map(&last))];
        steep.extend((length > 300.0 && fall > 0.06 * length).then_some(figures));
        gentle.extend((length > 600.0 && fall < 0.006 * length).then_some(figures));
    }
    assert!(steep.len() > 3 && gentle.len() > 3, "{} {}", steep.len(), gentle.len());
    let [steep, gentle] = [steep, gentle]
        .map(|all| [0, 1].map(|i| all.iter().map(|own| own[i]).sum::<f64>() / all.len() as f64));
    assert!(steep[0] > 2.0 * gentle[0] && gentle[0] > 0.1, "{steep:?} {gentle:?}");
    assert!(gentle[1] > 1.25 && gentle[1] > steep[1] + 0.1, "{steep:?} {gentle:?}");
    assert_eq!(world.flow(world.start().unwrap()), Ok([0.0; 2]));
}

#[test]
fn a_deep_river_has_fords() {
    let world = world("preset = 'riverlands'", 1);
    let rivers = listed(&world, [0.0; 2], 3000.0).rivers;
    let is_deep = |own: &&Reach| own.points.len() > 150 && own.points[0].width > 6.0;
    assert!(rivers.iter().filter(is_deep).count() > 1);
    for Reach { points, .. } in rivers.iter().filter(is_deep) {
        let depths = points.iter().map(|point| world.water_depth(on_map(point)).unwrap());
        let shallow = depths.filter(|&depth| depth < 0.5).count();
        assert!(shallow > 0 && shallow < points.len() / 3, "{shallow} of {}", points.len());
    }
}

#[test]
fn a_save_keeps_the_rivers_and_a_dam_across_one() {
    let (folder, first) = (tempfile::tempdir().unwrap(), world("preset = 'riverlands'", 1));
    let (path, rivers) = (folder.path().join("a.terrane"), listed(&first, [0.0; 2], 1500.0));
    let at = on_map(&rivers.rivers[0].points[1]);
    assert_ne!(first.flow(at), Ok([0.0; 2]));
    first.keep_explored(usize::MAX);
    first.apply(Edit::Raise { at, radius: 9.0, height: 6.0 }).unwrap();
    let look = |world: &World| {
        let (stream, _) = loaded(world, lod(&[60.0], Some(150.0)), [at[0], 0.0, at[1]]);
        Vec::from_iter(stream.shown().into_iter().map(|chunk| {
            let (mesh, water) = (&chunk.mesh, chunk.mesh.water(chunk.stitch));
            (mesh.positions().to_vec(), mesh.colours().to_vec(), water.map(|own| own.flows))
        }))
    };
    let seen = look(&first);
    assert!(seen.iter().any(|(.., water)| water.is_some()));
    first.save_as(&path).unwrap();

    let second = World::open(&path).unwrap();
    assert!(look(&second) == seen && second.hash() == first.hash());
    assert!(second.stats().tiles_recalled > 0);
    assert_eq!((second.flow(at), listed(&second, [0.0; 2], 1500.0)), (Ok([0.0; 2]), rivers));
    // Release 0.1.0 then says that it is from a newer one.
    let file = rusqlite::Connection::open(&path).unwrap();
    assert_eq!(file.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(2));
}
