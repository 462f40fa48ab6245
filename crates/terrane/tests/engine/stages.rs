//! A game's own stages, fields and scores.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use terrane::stage::{HeightGrid, Stage};
use terrane::{
    Area, Change, Edit, ErrorKind, Observer, OpenSettings, Ray, Recipe, Result, Simd, Stream, World,
};

use crate::sites::distance;
use crate::support::{loaded, lod, settings_for, world};

const SUMMIT: [f64; 2] = [-1200.0, 1200.0];
const NEAR: Area = Area { min: [-1500.0, 900.0], max: [-900.0, 1500.0] };

fn cone(point: [f64; 2]) -> f32 {
    (300.0 - 0.6 * distance(point, SUMMIT)).max(0.0) as f32
}

fn raise(grid: &mut HeightGrid) {
    grid.places.points().zip(&mut *grid.heights).for_each(|(point, height)| *height += cone(point));
}

fn own() -> Stage {
    Stage::new("own", 1)
}

fn with(stages: impl IntoIterator<Item = Stage>) -> OpenSettings {
    let mut settings = settings_for(1, Simd::Auto);
    settings.stages.extend(stages);
    settings
}

fn open(stage: Stage, after: &str, keys: &str) -> Result<World> {
    let text =
        format!("preset = 'riverlands'\nstage = [{{ name = 'own', after = '{after}' }}]\n{keys}");
    World::from_recipe_with(Recipe::from_toml(&text)?, &with([stage]))
}

fn weight(world: &World, point: [f64; 2], name: &str) -> f64 {
    let found = world.ground(point).unwrap().unwrap().materials;
    found.iter().filter(|own| world.materials()[own.0].name == name).map(|own| own.1).sum()
}

#[test]
fn a_stage_changes_heights_at_its_place_in_the_order() {
    let bare = world("preset = 'riverlands'\nsite = []", 1);
    let before = bare.patch(NEAR, 4.0).unwrap();
    let departure = |after: &str| {
        let world = open(own().heights([0.0, 300.0], raise), after, "site = []").unwrap();
        world.check_stages(NEAR).unwrap();
        let patch = world.patch(NEAR, 4.0).unwrap();
        let each = (0..patch.heights.len()).map(|at| {
            let point = [at % 151, at / 151].map(|line| line as f64 * 4.0);
            let point = [0, 1].map(|i| NEAR.min[i] + point[i]);
            (patch.heights[at] - before.heights[at] - cone(point)).abs()
        });
        let hit =
            world.raycast(&Ray::new([-5000.0, 250.0, SUMMIT[1]], [1.0, 0.0, 0.0], 4000.0)).unwrap();
        assert!((hit.unwrap().position[0] - SUMMIT[0]).abs() < 400.0);
        let summit = world.ground(SUMMIT).unwrap().unwrap().biomes;
        (
            each.sum::<f32>() / patch.heights.len() as f32,
            summit == bare.ground(SUMMIT).unwrap().unwrap().biomes,
        )
    };
    let [(first, is_same_biome), (last, is_still_same)] = ["land", "roads"].map(departure);
    // Gullies and biomes follow an early stage, and nothing follows the last.
    assert!(first > 1.0 && last < 1e-3 && !is_same_biome && is_still_same, "{first} {last}");

    let lift = |after: &str| {
        let stage =
            own().heights([0.0, 9.0], |grid| grid.heights.iter_mut().for_each(|own| *own += 9.0));
        let world = open(stage, after, "site = [{ name = 'a', spacing = 900 }]").unwrap();
        let site = world.nearest_site([0.0, 1000.0], 2000.0, None).unwrap().unwrap();
        let river = &world.features(NEAR).unwrap().rivers[0].points[3].position;
        let is_wet = world.water_depth([river[0], river[2]]).unwrap() > 0.0;
        ((world.height(site.on_map()).unwrap().unwrap() - site.position[1]).round(), is_wet)
    };
    assert_eq!(["detail", "water", "roads"].map(lift), [(0.0, true), (0.0, false), (9.0, false)]);
}

#[test]
fn a_stage_paints_materials_under_or_over_the_roads_and_colours_follow() {
    let snow = |after: &str| {
        let stage = own().materials(|grid| {
            let snow = grid.material("snow").unwrap();
            for (at, [x, _]) in grid.places.points().enumerate() {
                grid.paint(at, snow, if x < 0.0 { 1.0 } else { 0.0 });
            }
        });
        open(stage, after, "").unwrap()
    };
    let [under, over] = ["water", "roads"].map(snow);
    let roads = under.site_roads(NEAR.grown(900.0)).unwrap();
    let mut points = roads.iter().filter(|own| own.bridges.is_empty()).flat_map(|own| &own.points);
    let &[x, _, z] = points.find(|point| point[0] < -50.0).unwrap();
    assert_eq!([weight(&under, [x, z], "road"), weight(&over, [x, z], "snow")], [1.0; 2]);
    assert_eq!([weight(&under, SUMMIT, "snow"), weight(&under, [900.0; 2], "snow")], [1.0, 0.0]);
    assert!(
        over.patch(NEAR, 8.0)
            .unwrap()
            .colours
            .iter()
            .filter(|own| own[..3] == [0xf2, 0xf4, 0xf8])
            .count()
            > 5000
    );
    assert!(over.props(NEAR, Some("grass")).unwrap().is_empty());
}

#[test]
fn biomes_materials_props_and_sites_test_a_games_fields() {
    let owner = |[x, _]: [f64; 2], _| (x / 1000.0).floor().rem_euclid(3.0) as f32;
    let keys = "biome = [{ name = 'free' }, { name = 'held', fields = { Owner = [1, 1] } }]
        material = [{ name = 'grass' }, { name = 'road', fields = { Owner = [2, inf] } }]
        scatter = [{ prop = 'rock', density = 20, fields = { Owner = [0, 0] } }]
        site = [{ name = 'a', spacing = 500, radius = 10, fields = { Owner = [1, 2] } }]";
    let world = open(own().field("Owner", owner), "land", keys).unwrap();
    for x in [-2500.0, -1500.0, -500.0, 500.0, 1500.0] {
        let (point, own) = ([x, 1000.0], owner([x, 0.0], 0));
        assert_eq!(world.ground(point).unwrap().unwrap().biomes, [(usize::from(own == 1.0), 1.0)]);
        assert_eq!(weight(&world, point, "road"), f64::from(own == 2.0));
        assert_eq!(world.props(Area::around(point, 150.0), None).unwrap().is_empty(), own != 0.0);
    }
    let sites = world.sites(Area::around([0.0, 1000.0], 2000.0), None).unwrap();
    assert!(sites.len() > 10 && sites.iter().all(|site| owner(site.on_map(), 0) > 0.0));
    let error = open(own().field("owner", owner), "land", keys).unwrap_err();
    assert!(error.to_string().contains("the field `Owner`"), "{error}");
}

#[test]
fn scores_veto_and_draw_sites_and_thin_props_without_moving_any() {
    let (keys, area) = (
        "site = [{ name = 'a', spacing = 800, radius = 10 }]",
        Area::around([0.0, 2000.0], 2500.0),
    );
    let sites = |stage: Stage| open(stage, "land", keys).unwrap().sites(area, None).unwrap();
    let mean = |sites: &[terrane::Site]| {
        sites.iter().map(|own| own.position[1]).sum::<f64>() / sites.len() as f64
    };
    let plain = sites(own());
    assert!(plain == sites(own().sites(|_| 1.0)) && plain.iter().any(|own| own.position[0] < 0.0));
    assert!(
        sites(own().sites(|site| f32::from(site.position[0] > 0.0)))
            .iter()
            .all(|own| own.position[0] > 0.0)
    );
    assert!(
        mean(&sites(own().sites(|site| 1.2_f32.powf(site.position[1].min(400.0) as f32))))
            > mean(&plain) + 5.0
    );

    let props = |stage: Stage| open(stage, "land", "").unwrap().props(NEAR, None).unwrap();
    let (all, thinned) =
        (props(own()), props(own().props(|prop| if prop.kind == "grass" { 0.25 } else { 0.0 })));
    let grass = Vec::from_iter(all.iter().filter(|own| own.kind == thinned[0].kind));
    assert!((thinned.len() as f64 / grass.len() as f64 - 0.25).abs() < 0.02);
    assert!(thinned.iter().step_by(20).all(|prop| grass.contains(&prop)));
}

#[test]
fn a_save_opens_only_with_the_version_that_made_it() {
    let version = |number: u32| Stage::new("own", number).heights([0.0, 300.0], raise);
    let (world, folder) = (open(version(1), "land", "").unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.terrane");
    world.apply(Edit::crater(SUMMIT, 9.0)).unwrap();
    world.save_as(&path).unwrap();
    for (stages, says) in [
        (vec![], "needs version 1 of the stage `own`; only a game"),
        (vec![version(2)], "needs version 1 of the stage `own`; the game has version 2"),
        (vec![version(1), version(1)], "twice"),
        (vec![own().heights([f32::NAN, 0.0], raise)], "the least and then the most"),
    ] {
        let error = World::open_with(&path, &with(stages)).unwrap_err();
        assert!(error.kind() == ErrorKind::Stage && error.to_string().contains(says), "{error}");
    }
    let again =
        World::open_with(&path, &with([version(2), version(1), Stage::new("spare", 1)])).unwrap();
    assert_eq!((again.hash(), again.height(SUMMIT)), (world.hash(), world.height(SUMMIT)));
    assert!(again.warnings().len() == 1 && again.warnings()[0].contains("`spare`"));

    let mut recipe = world.recipe().clone();
    recipe.stages[0].version = 2;
    let newer = World::from_recipe_with(recipe, &with([version(2)])).unwrap();
    assert_ne!(newer.hash(), open(version(1), "land", "").unwrap().hash());
}

#[test]
fn a_faulty_stage_is_an_error_and_what_is_shown_and_edited_stays() {
    const FAR: f64 = 20_000.0;
    fn beyond(x: f64, bad: f32, good: f32) -> f32 {
        if x > FAR - 3000.0 { bad } else { good }
    }
    let adding = |bad: f32| {
        own().heights([0.0, 5.0], move |grid| {
            grid.places
                .points()
                .zip(&mut *grid.heights)
                .for_each(|([x, _], own)| *own += beyond(x, bad, 0.0));
        })
    };
    let weighing = |bad: f32| {
        own().materials(move |grid| grid.weights.fill(beyond(grid.places.xs[0], bad, 1.0)))
    };
    let keys = "site = [{ name = 'a', spacing = 500, radius = 5, slopes = [0, 40] }]\nland.sea = 0";
    for (stage, says) in [
        (adding(f32::NAN), "gave a height of NaN at"),
        (adding(5.5), "by 5.50 m, but declares 0 to 5 m"),
        (
            own().heights([0.0; 2], |grid| assert!(grid.places.xs[0] < FAR - 3000.0, "too far")),
            "too far",
        ),
        (weighing(-1.0), "a weight of -1"),
        (weighing(0.0), "left no material"),
        (own().sites(|site| beyond(site.position[0], f32::NAN, 1.0)), "a score of NaN to a `a`"),
    ] {
        let world = open(stage, "detail", keys).unwrap();
        let (mut stream, _) = loaded(&world, lod(&[100.0], Some(100.0)), [0.0; 3]);
        world.apply(Edit::crater([0.0; 2], 5.0)).unwrap();
        stream.add_observer(Observer::camera([FAR, 0.0, 0.0])).unwrap();
        let failure = stream.load().find_map(|change| match change {
            Change::Failed { error, .. } => Some(error),
            _ => None,
        });
        let error = failure.expect(says);
        assert!(error.kind() == ErrorKind::Stage && error.to_string().contains(says), "{error}");
        assert!(error.to_string().starts_with("the stage `own`"));
        assert!(stream.is_ready_at([0.0; 2]) && !stream.is_ready_at([FAR, 0.0]), "{says}");
        assert_eq!(world.height([FAR, 9.0]).unwrap_err(), error);
        assert_eq!(world.sites(NEAR, None).unwrap_err(), error);
        assert_eq!(world.props(NEAR, None).unwrap_err(), error);

        let folder = tempfile::tempdir().unwrap();
        world.save_as(folder.path().join("a.terrane")).unwrap();
        let mended = World::open_with(folder.path().join("a.terrane"), &with([own()])).unwrap();
        assert_eq!(mended.edited_areas(), world.edited_areas());
    }
    let mut stream =
        Stream::new(&open(own().props(|_| -1.0), "land", "").unwrap(), lod(&[100.0], Some(100.0)))
            .unwrap();
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    assert!(stream.load().any(|change| matches!(change, Change::Failed { .. })));
}

#[test]
fn the_check_finds_what_depends_on_more_than_position() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let on_heights = |change: fn(&mut HeightGrid)| own().heights([-1000.0, 1000.0], change);
    let home = std::thread::current().id();
    for stage in [
        on_heights(|grid| grid.heights[0] += 1.0),
        on_heights(|grid| grid.heights[0] += f32::from(grid.places.xs.len() > 64)),
        on_heights(|grid| {
            (1..grid.heights.len())
                .for_each(|at| grid.heights[at] = grid.heights[at].max(grid.heights[at - 1]))
        }),
        on_heights(|grid| {
            let (xs, first) = (grid.places.xs, grid.places.xs[0]);
            let stride = xs.get(1).map_or(1.0, |second| second - first);
            grid.heights.iter_mut().for_each(|own| *own += stride.min(9.0) as f32);
        }),
        own().materials(|grid| grid.paint(grid.heights.len() / 2, 0, 0.5)),
        own().field("a", |_, _| CALLS.fetch_add(1, Relaxed) as f32),
        own().props(move |_| f32::from(std::thread::current().id() == home)),
    ] {
        let error = open(stage, "water", "site = []").unwrap().check_stages(NEAR).unwrap_err();
        assert!(error.to_string().contains("`own` does not depend on position alone"), "{error}");
    }
}
