//! Sites: where they are, what their ground is, and how a game learns of them.

use std::collections::BTreeSet;
use std::time::Duration;

use image::{GrayImage, ImageFormat};
use terrane::{Area, Change, Edit, Observer, Recipe, Simd, Site, Stream, StreamSettings, World};

use crate::files::{encode, open_recipe};
use crate::support::{Random, settings_for, world};

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn riverlands(keys: &str) -> World {
    world(&format!("preset = 'riverlands'\n{keys}"), 1)
}

/// Points all over a site, out to a share of its radius.
fn within(site: &Site, share: f64) -> impl Iterator<Item = [f64; 2]> {
    (0..60).map(move |index| {
        let (reach, turn) =
            ((f64::from(index) / 59.0).sqrt() * share * site.radius, 2.4 * f64::from(index));
        [site.position[0] + reach * turn.cos(), site.position[2] + reach * turn.sin()]
    })
}

fn height(world: &World, point: [f64; 2]) -> f64 {
    world.height(point).unwrap().unwrap()
}

#[test]
fn the_presets_have_a_capital_and_villages_that_are_dry_apart_and_built_on() {
    for (seed, preset) in ["riverlands", "sierra", "badlands", "fjords"].into_iter().enumerate() {
        let world = world(&format!("preset = '{preset}'\nseed = {seed}"), 1);
        let capital =
            world.nearest_site([4e8; 2], f64::INFINITY, Some("capital")).unwrap().unwrap();
        assert!(world.warnings().is_empty() && distance(capital.on_map(), [0.0; 2]) < 12_000.0);
        let sites = world.sites(Area::around(capital.on_map(), 5000.0), None).unwrap();
        assert!(sites.iter().filter(|own| own.kind == "village").count() > 3, "{preset}");
        assert_eq!(sites.iter().filter(|own| own.kind == "capital").count(), 1);
        for site in &sites {
            assert!((height(&world, site.on_map()) - site.position[1]).abs() < 0.2, "{site:?}");
            for other in sites.iter().filter(|other| other.id != site.id) {
                assert!(
                    distance(site.on_map(), other.on_map()) > site.radius + other.radius + 50.0
                );
            }
            if site.kind != "harbour" {
                assert!(
                    within(site, 1.0).all(|point| world.water_depth(point).unwrap() == 0.0),
                    "{site:?}"
                );
            }
        }
        for village in sites.iter().filter(|own| own.kind == "village").take(6) {
            let houses =
                world.props(Area::around(village.on_map(), village.radius), Some("house")).unwrap();
            assert!(houses.len() > 2, "{preset} {village:?}");
            let roads = world.site_roads(Area::around(village.on_map(), village.radius)).unwrap();
            for house in &houses {
                assert!((height(&world, house.on_map()) - house.position[1]).abs() < 1e-3);
                let mut points = roads.iter().flat_map(|road| &road.points);
                assert!(points.all(|&[x, _, z]| distance([x, z], house.on_map()) > 7.0));
                let near =
                    houses.iter().filter(|other| distance(other.on_map(), house.on_map()) < 11.9);
                assert_eq!(near.count(), 1);
            }
        }
    }
}

#[test]
fn a_site_is_level_paved_and_cleared_where_its_conditions_hold_and_changes_nothing_else() {
    let keys =
        "name = 'fort', spacing = 600, radius = 25, shoulder = 15, material = 'sand', paved = 0.5,
        heights = [30, 90], water_distance = [100, 300], biomes = ['woods'], materials = ['grass']";
    let (world, bare) = (
        riverlands(&format!("site = [{{ {} }}]", keys.replace('\n', " "))),
        riverlands("site = []"),
    );
    let sites = world.sites(Area::around([0.0, 1500.0], 2500.0), None).unwrap();
    let rivers = bare.features(Area::around([0.0, 1500.0], 3000.0)).unwrap().rivers;
    let sand = world.materials().iter().position(|own| own.name == "sand").unwrap();
    assert!(sites.len() > 5);
    for site in &sites {
        let before = bare.ground(site.on_map()).unwrap().unwrap();
        let biome = before.biomes.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
        assert!((30.0..=90.0).contains(&before.height) && bare.biome_names()[biome] == "woods");
        let mut water = rivers.iter().flat_map(|reach| &reach.points).map(|own| own.position);
        assert!(water.all(|[x, _, z]| distance([x, z], site.on_map()) > 60.0));
        assert!(
            within(site, 0.95).all(|point| (height(&world, point) - site.position[1]).abs() < 1e-3)
        );
        assert!(
            within(site, 0.4)
                .all(|point| world.ground(point).unwrap().unwrap().materials == [(sand, 1.0)])
        );
        assert!(world.nearest_prop(site.on_map(), site.radius, None).unwrap().is_none());
        // It faces downhill.
        let (east, north) = site.heading.to_radians().sin_cos();
        let rise = within(site, 1.0).map(|[x, z]| {
            (height(&bare, [x, z]) - site.position[1])
                * ((x - site.position[0]) * east - (z - site.position[2]) * north)
        });
        assert!(rise.sum::<f64>() < 0.0);
        for point in within(site, 4.0).filter(|&point| distance(point, site.on_map()) > 47.0) {
            assert_eq!(height(&world, point), height(&bare, point));
        }
    }
}

#[test]
fn terraces_are_whole_steps_and_a_stamp_turns_with_its_site() {
    let world = riverlands(
        "site = [{ name = 'a', spacing = 900, radius = 50, terrace_step = 2, slopes = [5, 12] }]",
    );
    let sites = world.sites(Area::around([0.0, 2500.0], 1500.0), None).unwrap();
    assert!(!sites.is_empty());
    for site in sites {
        let steps = Vec::from_iter(
            within(&site, 1.0).map(|point| (height(&world, point) - site.position[1]) / 2.0),
        );
        let whole = Vec::from_iter(
            steps
                .iter()
                .filter(|own| (*own - own.round()).abs() < 0.01)
                .map(|own| own.round() as i32),
        );
        assert!(whole.len() > 40 && BTreeSet::from_iter(whole).len() > 2, "{steps:?}");
    }

    let picture = GrayImage::from_fn(32, 32, |_, y| [if y < 10 { 255 } else { 0 }].into());
    let recipe = "preset = 'riverlands'
        site = [{ name = 'a', spacing = 900, stamp = 'mound.png', stamp_heights = [-1, 6] }]";
    let world = open_recipe(recipe, &[("mound.png", &encode(picture, ImageFormat::Png))]).unwrap();
    let site = world.nearest_site([0.0, 1000.0], 3000.0, None).unwrap().unwrap();
    let (east, north) = site.heading.to_radians().sin_cos();
    let ahead = |metres: f64| [site.position[0] + metres * east, site.position[2] - metres * north];
    let folder = tempfile::tempdir().unwrap();
    world.save_as(folder.path().join("a.terrane")).unwrap();
    for world in [&world, &World::open(folder.path().join("a.terrane")).unwrap()] {
        for (metres, rise) in [(0.0, 0.0), (-30.0, 0.0), (30.0, 7.0)] {
            assert!((height(world, ahead(metres)) - site.position[1] - rise).abs() < 0.01);
        }
    }
}

#[test]
fn a_harbour_is_built_up_out_of_the_sea_and_faces_it() {
    let world = riverlands(
        "site = [{ name = 'a', spacing = 700, radius = 20, shoulder = 5, heights = [-3, 0], water_depth = [0.1, 3], slopes = [1, 20] }]",
    );
    let (sites, bare) =
        (world.sites(Area::around([0.0, -2000.0], 3000.0), None).unwrap(), riverlands("site = []"));
    assert!(sites.len() > 2);
    for site in sites {
        assert!(bare.water_depth(site.on_map()).unwrap() > 0.0 && site.position[1] > 0.5);
        assert_eq!(world.water_depth(site.on_map()).unwrap(), 0.0);
        let (east, north) = site.heading.to_radians().sin_cos();
        let [front, back] = [15.0, -15.0]
            .map(|by| height(&bare, [site.position[0] + by * east, site.position[2] - by * north]));
        assert!(front < back + 0.5);
    }
}

#[test]
fn sites_keep_within_a_bounded_world_and_off_its_pads() {
    let world = riverlands(
        "size = [3000, 2000]
        pad = [{ points = [[0, 0], [1500, 0], [1500, 2000], [0, 2000]], height = 40 }]
        site = [{ name = 'a', spacing = 500, radius = 20, roads = true }]",
    );
    let (bounds, found) =
        (world.bounds().unwrap(), world.features(Area::around([0.0; 2], 1e9)).unwrap());
    assert!(found.sites.len() > 3 && found.roads.len() > 2);
    assert!(
        found
            .sites
            .iter()
            .all(|own| own.position[0] > 1520.0 && bounds.grown(-20.0).contains(own.on_map()))
    );
    assert!(
        found
            .roads
            .iter()
            .flat_map(|own| &own.points)
            .all(|&[x, _, z]| x > 1500.0 && bounds.contains([x, z]))
    );
    let drowned = riverlands("size = [900, 900]\nguide = [{ kind = 'sea', width = 9000 }]");
    assert!(drowned.warnings()[0].contains("`capital`"));
}

#[test]
fn sites_and_roads_are_the_same_from_any_side_under_any_cap() {
    for (preset, middle) in
        [("riverlands", [0.0; 2]), ("riverlands", [1e9, -1e9]), ("sierra", [-1e9, 7e5])]
    {
        let (area, recipe) = (Area::around(middle, 3000.0), Recipe::preset(preset).unwrap());
        let whole = World::from_recipe_with(recipe.clone(), &settings_for(3, Simd::Auto)).unwrap();
        let expected = whole.features(area).unwrap();
        assert!(expected.sites.len() > 2 && expected.roads.len() > 1, "{preset} {middle:?}");
        let mut settings = settings_for(0, Simd::Scalar);
        settings.memory.plans = 0;
        let piecemeal = World::from_recipe_with(recipe, &settings).unwrap();
        let (mut sites, mut roads) = (Vec::new(), Vec::new());
        for piece in area.squares(1700.0).into_iter().rev() {
            roads.extend(piecemeal.site_roads(piece).unwrap());
            sites.extend(piecemeal.sites(piece, None).unwrap());
        }
        sites.sort_by(|a, b| a.id.cmp(&b.id));
        roads.sort_by(|a, b| a.id.cmp(&b.id));
        sites.dedup();
        roads.dedup();
        assert!(sites == expected.sites && roads == expected.roads, "{preset} {middle:?}");
        assert!(piecemeal.stats().plan_bytes <= 16 << 20);
        for &[x, _, z] in roads.iter().flat_map(|road| road.points.iter().step_by(40)) {
            assert_eq!(
                piecemeal.ground([x + 3.0, z]).unwrap(),
                whole.ground([x + 3.0, z]).unwrap()
            );
        }
    }
}

#[test]
fn the_nearest_site_and_an_id_agree_with_the_list_and_build_no_ground() {
    let (world, mut random) = (riverlands(""), Random(3));
    let all = world.sites(Area::around([0.0; 2], 7000.0), None).unwrap();
    for kind in [None, Some("village"), Some("camp")].into_iter().cycle().take(30) {
        let (point, reach) =
            ([(); 2].map(|()| random.between(-3000.0, 3000.0)), random.between(0.0, 4000.0));
        let far = |site: &&Site| distance(site.on_map(), point);
        let near =
            all.iter().filter(|own| kind.is_none_or(|kind| own.kind == kind) && far(own) <= reach);
        assert_eq!(
            world.nearest_site(point, reach, kind).unwrap().as_ref(),
            near.min_by(|a, b| far(a).total_cmp(&far(b)))
        );
    }
    assert_eq!(world.stats().tiles_computed, 0);
    world.apply(Edit::crater(all[0].on_map(), 20.0)).unwrap();
    assert!(all.iter().all(|site| world.site(&site.id).unwrap().as_ref() == Some(site)));
    let tag = all[0].id.split('_').next().unwrap();
    for id in ["", "s_", "village", &format!("{tag}_2147483647_0"), &format!("{tag}_1_1_1")] {
        assert_eq!(world.site(id).unwrap(), None);
    }
    for (error, says) in [
        (world.sites(Area::around([0.0; 2], 1.0), Some("vilage")).unwrap_err(), "`village`"),
        (world.sites(Area::around([0.0; 2], 1e6), None).unwrap_err(), "131 km"),
        (world.nearest_site([0.0; 2], f64::NAN, None).unwrap_err(), "reach"),
    ] {
        assert!(error.to_string().contains(says), "{error}");
    }
}

#[test]
fn sites_and_bridges_stream_in_and_out_for_hosts_that_ask() {
    for workers in [0, 2] {
        let (world, mut random) = (world("preset = 'riverlands'", workers), Random(workers as u64));
        let mut settings = StreamSettings::default();
        (settings.view_range, settings.prop_detail, settings.detail) = (Some(100.0), 0.0, 0.1);
        let mut unasked = Stream::new(&world, settings.clone()).unwrap();
        unasked.add_observer(Observer::camera([0.0; 3])).unwrap();
        assert!(!unasked.load().any(|change| matches!(change, Change::AddSite { .. })));

        settings.site_range = 1500.0;
        let (mut stream, mut shown) = (Stream::new(&world, settings).unwrap(), BTreeSet::new());
        let observers = [Observer::camera, Observer::body]
            .map(|new| stream.add_observer(new([0.0; 3])).unwrap());
        let found = world.features(Area::around([0.0; 2], 4000.0)).unwrap();
        let bridges =
            found.roads.iter().flat_map(|road| &road.bridges).map(|own| (&own.id, own.on_map()));
        let all =
            Vec::from_iter(found.sites.iter().map(|own| (&own.id, own.on_map())).chain(bridges));
        for round in 0..24 {
            let places = observers.map(|id| {
                let [x, z] = [(); 2].map(|()| random.between(-2000.0, 2000.0));
                stream.move_observer(id, [x, 50.0, z]).unwrap();
                [x, z]
            });
            // Most rounds leave work undone.
            while {
                for change in stream.update(Duration::from_micros(300)) {
                    match change {
                        Change::AddSite { site, .. } => assert!(shown.insert(site.id)),
                        Change::AddBridge { bridge, .. } => assert!(shown.insert(bridge.id)),
                        Change::RemoveSite { site, .. } => assert!(shown.remove(&site.id)),
                        Change::RemoveBridge { bridge, .. } => assert!(shown.remove(&bridge.id)),
                        _ => {}
                    }
                }
                !stream.is_complete() && (round % 4 == 3 || !random.one_in(8))
            } {}
            for (id, point) in all.iter().filter(|_| stream.is_complete()) {
                let far = distance(*point, places[0]).min(distance(*point, places[1]));
                assert!(
                    if shown.contains(*id) { far < 1600.0 } else { far > 1500.0 },
                    "{id} at {far}"
                );
            }
        }
    }
}

#[test]
fn a_wrong_site_is_refused_with_its_cause() {
    for (keys, says) in [
        ("site = [{ name = 'a', spacing = 300, radius = 100 }]", "use 430 or more"),
        ("site = [{ name = 'a' }, { name = 'a' }]", "its own `name`"),
        ("site = [{ name = 'a', near = [0, 0] }]", "unique = true"),
        ("site = [{ name = 'a', props = { huose = 3 } }]", "no prop `huose`"),
        ("site = [{ name = 'a', props = { house = 501 } }]", "limit is 500"),
        ("site = [{ name = 'a', biomes = ['wood'] }]", "`woods`"),
        (
            "site = [{ name = 'a', fields = { Danger = [0, 1] } }]",
            "`Danger` must come from the game",
        ),
        ("road_network.reach = 11000", "from 0 to 7650"),
    ] {
        let error = Recipe::from_toml(&format!("preset = 'riverlands'\n{keys}")).unwrap_err();
        assert!(error.to_string().contains(says), "{error}");
    }
    let error = Recipe::from_toml("site = [{ name = 'a' }]").unwrap_err();
    assert!(error.to_string().contains("needs generator 2"), "{error}");
}

#[test]
fn a_kind_named_house_keeps_its_defaults_in_generator_1() {
    let footprint = |preset: &str| {
        let world = world(
            &format!("preset = '{preset}'\nprop = [{{ name = 'house' }}, {{ name = 'reed' }}]"),
            0,
        );
        world.prop_kinds().iter().find(|kind| kind.name == "house").unwrap().footprint
    };
    assert!(footprint("highlands") == 0.0 && footprint("riverlands") > 3.0);
}

#[test]
fn a_unique_site_keeps_within_its_spacing() {
    for spacing in [0.0, 10.0, 100.0] {
        let near =
            riverlands("").nearest_site([0.0; 2], 9e3, Some("capital")).unwrap().unwrap().on_map();
        let keys = format!("unique = true, radius = 8, spacing = {spacing}, near = {near:?}");
        let world = riverlands(&format!("site = [{{ name = 'camp', {keys} }}]"));
        let camp = world.nearest_site(near, 1e9, Some("camp")).unwrap().unwrap();
        assert!(distance(camp.on_map(), near) <= spacing, "{spacing}");
    }
}

#[test]
fn a_stamp_stays_dry_and_whole_and_its_roads_stop_at_its_rim() {
    let is_middle = |x: u32, y: u32| (10..22).contains(&x) && (10..22).contains(&y);
    let picture = GrayImage::from_fn(32, 32, |x, y| [255 * u8::from(is_middle(x, y))].into());
    let picture = encode(picture, ImageFormat::Png);
    for rise in [12.0, -25.0] {
        let keys = format!("roads = true, stamp = 'a.png', stamp_heights = [0, {rise}]");
        let recipe = format!("preset = 'riverlands'\nsite = [{{ name = 'a', {keys} }}]");
        let (world, area) =
            (open_recipe(&recipe, &[("a.png", &picture)]).unwrap(), Area::around([0.0; 2], 2500.0));
        let (sites, roads) = (world.sites(area, None).unwrap(), world.site_roads(area).unwrap());
        assert!(sites.len() > 3 && roads.len() >= sites.len() - 1);
        for site in &sites {
            for point in within(site, 0.15) {
                assert!((height(&world, point) - site.position[1]).abs() < 0.01);
                assert_eq!(world.water_depth(point).unwrap(), 0.0);
            }
        }
        for road in &roads {
            for (id, &[x, y, z]) in
                [(&road.from, &road.points[0]), (&road.to, road.points.last().unwrap())]
            {
                let site = world.site(id).unwrap().unwrap();
                assert!((29.0..=40.0).contains(&distance([x, z], site.on_map())));
                assert!((height(&world, [x, z]) - y).abs() < 0.3);
            }
        }
    }
}
