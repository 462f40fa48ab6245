//! Scatter, queries, changes and streaming of props.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use terrane::{
    Area, BatchId, Change, Edit, ErrorKind, NewProp, Observer, Prop, PropBatch, PropId, Recipe,
    Simd, Stream, StreamSettings, World,
};

use crate::support::settings_for;

const WOODS: &str = r#"
[biome_map]
size = 300
[[biome]]
name = "wood"
noise = [{ wavelength = 200, amplitude = 30 }]
scatter = [
  { prop = "tree", density = 120, spacing = 4, slopes = [0, 20], scale = [0.5, 2] },
  { prop = "rock", density = 30, heights = [0, 1000] },
]
[[biome]]
name = "heath"
scatter = [{ prop = "tree", density = 60, spacing = 4, slopes = [0, 20] }, { prop = "grass" }]
"#;

fn open_on(text: &str, workers: usize, simd: Simd) -> World {
    World::from_recipe_with(Recipe::from_toml(text).unwrap(), &settings_for(workers, simd)).unwrap()
}

fn open(text: &str) -> World {
    open_on(text, 0, Simd::Auto)
}

fn gap(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

fn ids(props: &[Prop]) -> BTreeSet<PropId> {
    props.iter().map(|prop| prop.id).collect()
}

#[test]
fn props_keep_their_rules_across_plots_and_biomes_at_any_distance() {
    let world = open(WOODS);
    for centre in [[0.0; 2], [-1e9, 1e9]] {
        let area = Area::around(centre, 300.0);
        let trees = world.props(area, Some("tree")).unwrap();
        assert!(trees.len() > 500, "{}", trees.len());
        assert_eq!(ids(&trees).len(), trees.len());
        for (index, tree) in trees.iter().enumerate() {
            let ground = world.ground(tree.on_map()).unwrap().unwrap();
            assert_eq!(tree.position[1], ground.height);
            assert!(libm::acos(ground.normal[1]).to_degrees() <= 20.001);
            assert!((0.5..=2.0).contains(&tree.scale) && tree.variant < 4);
            assert!((tree.rotation.iter().map(|q| q * q).sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(trees[..index].iter().all(|other| gap(other.on_map(), tree.on_map()) >= 4.0));
        }
        for rock in world.props(area, Some("rock")).unwrap() {
            let biomes = world.ground(rock.on_map()).unwrap().unwrap().biomes;
            assert!(rock.position[1] >= 0.0);
            assert!(biomes.iter().any(|&(biome, _)| world.biome_names()[biome] == "wood"));
        }
    }
}

#[test]
fn density_is_as_asked_and_clumping_makes_it_uneven() {
    let counts = |clumping: f64| {
        let world = open(&format!(
            "noise = []\nscatter = [{{ prop = 'rock', density = 150, clumping = {clumping} }}]"
        ));
        let mut counts = [0.0_f64; 900];
        for prop in world.props(Area::new([0.0; 2], [1199.9; 2]), None).unwrap() {
            let [x, z] = prop.on_map().map(|c| (c / 40.0) as usize);
            counts[z * 30 + x] += 1.0;
        }
        let mean = counts.iter().sum::<f64>() / 900.0;
        (mean, counts.iter().map(|count| (count - mean) * (count - mean)).sum::<f64>() / 900.0)
    };
    let ((even, even_spread), (clumped, clumped_spread)) = (counts(0.0), counts(1.0));
    assert!(
        (even / 24.0 - 1.0).abs() < 0.03 && (clumped / 24.0 - 1.0).abs() < 0.15,
        "{even} {clumped}"
    );
    assert!(clumped_spread > 8.0 * even_spread, "{even_spread} {clumped_spread}");
}

#[test]
fn a_leaning_prop_points_along_the_ground_normal() {
    let world = open(&format!("{WOODS}\n[[prop]]\nname = 'rock'\nlean = 1\ntilt = 0"));
    let rocks = world.props(Area::around([0.0; 2], 400.0), Some("rock")).unwrap();
    assert!(!rocks.is_empty());
    for rock in rocks {
        let [x, y, z, w] = rock.rotation.map(f64::from);
        let up = [2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)];
        let normal = world.ground(rock.on_map()).unwrap().unwrap().normal;
        assert!((0..3).all(|axis| (up[axis] - normal[axis]).abs() < 1e-5));
    }
}

#[test]
fn props_do_not_depend_on_order_threads_or_simd() {
    let whole = open(WOODS).props(Area::around([0.0; 2], 200.0), None).unwrap();
    let other = open_on(WOODS, 2, Simd::Scalar);
    let corners = [[200.0, 200.0], [-200.0, 200.0], [200.0, -200.0], [-200.0, -200.0]];
    let parts = corners.map(|corner| other.props(Area::new([7.3, -11.0], corner), None).unwrap());
    let by_id = |props: Vec<Prop>| props.into_iter().map(|p| (p.id, p)).collect::<BTreeMap<_, _>>();
    assert_eq!(by_id(parts.concat()), by_id(whole));
}

#[test]
fn a_new_kind_moves_nothing_and_a_higher_density_only_adds() {
    let area = Area::around([0.0; 2], 200.0);
    let trees = |text: &str| ids(&open(text).props(area, Some("tree")).unwrap());
    let more_kinds = format!("scatter = [{{ prop = 'aloe' }}]\n{WOODS}\n[[prop]]\nname = 'aloe'");
    assert_eq!(trees(&more_kinds), trees(WOODS));
    let even = |density| {
        format!("noise = []\nscatter = [{{ prop = 'tree', clumping = 0, density = {density} }}]")
    };
    let (thin, thick) = (trees(&even(2)), trees(&even(90)));
    assert!(!thin.is_empty() && thin.is_subset(&thick) && thick.len() > 20 * thin.len());
}

#[test]
fn nearest_matches_a_search_of_everything() {
    let world = open(WOODS);
    let rocks = world.props(Area::around([0.0; 2], 500.0), Some("rock")).unwrap();
    for step in 0..60 {
        let point = [f64::from(step * 37 % 400) - 200.0, f64::from(step * 91 % 400) - 200.0];
        let reach = f64::from(step * 5);
        let within = rocks.iter().filter(|rock| gap(rock.on_map(), point) <= reach);
        let best = within.min_by(|a, b| gap(a.on_map(), point).total_cmp(&gap(b.on_map(), point)));
        assert_eq!(world.nearest_prop(point, reach, Some("rock")).unwrap().as_ref(), best);
    }
}

fn add(world: &World, prop: NewProp) -> terrane::Result<PropId> {
    world.apply(Edit::AddProp(prop)).map(|report| report.prop_added.unwrap())
}

#[test]
fn props_are_removed_restored_and_added_by_id() {
    let world = open(WOODS);
    let tree = world.nearest_prop([-70.0, -3.0], 300.0, Some("tree")).unwrap().unwrap();
    assert_eq!(tree.id.to_string().parse(), Ok(tree.id));
    assert_eq!(PropId::from_bits(tree.id.to_bits()), tree.id);
    assert_eq!(world.apply(Edit::RemoveProp(tree.id)).unwrap().props_removed, [tree]);
    assert_eq!(world.prop(tree.id), Ok(None));
    assert_eq!(world.apply(Edit::RemoveProp(tree.id)).unwrap_err().kind(), ErrorKind::StaleId);
    world.apply(Edit::RestoreProp(tree.id)).unwrap();
    assert_eq!(world.prop(tree.id), Ok(Some(tree)));

    let pine = NewProp::new("pine", [-5.5, 8.25]);
    let first = add(&world, pine.clone()).unwrap();
    let found = world.nearest_prop([0.0; 2], 50.0, Some("pine")).unwrap().unwrap();
    assert_eq!((found.id, Some(found.position[1])), (first, world.height(pine.at).unwrap()));
    world.apply(Edit::RemoveProp(first)).unwrap();
    assert_ne!(add(&world, pine.clone()).unwrap(), first);
}

#[test]
fn bad_requests_and_rules_name_their_cause() {
    let world = open(WOODS);
    let mut huge = NewProp::new("tree", [0.0; 2]);
    huge.scale = f32::NAN;
    let rule = |text: &str| Recipe::from_toml(text).unwrap_err();
    for (error, expected) in [
        (add(&world, NewProp::new("tre", [0.0; 2])).unwrap_err(), "did you mean `tree`"),
        (add(&world, huge).unwrap_err(), "scale"),
        (world.props(Area::around([0.0; 2], 1e6), None).unwrap_err(), "32 km"),
        (world.nearest_prop([0.0; 2], f64::NAN, None).unwrap_err(), "reach"),
        (rule("[[scatter]]\nprop = 'rocks'"), "line 2: there is no prop `rocks`"),
        (rule("[[scatter]]\nprop = 'rock'\ndensity = 1e9"), "line 3: `density`"),
    ] {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

/// What a host that applies every change would be drawing.
#[derive(Default)]
struct Host(BTreeMap<BatchId, PropBatch>);

impl Host {
    fn apply(&mut self, changes: impl Iterator<Item = Change>) {
        for change in changes {
            match change {
                Change::AddProps { batch, props, .. } => {
                    assert!(self.0.insert(batch, props).is_none())
                }
                Change::RemoveProps { batch, .. } => assert!(self.0.remove(&batch).is_some()),
                _ => {}
            }
        }
    }

    fn props(&self) -> Vec<Prop> {
        let props: Vec<Prop> = self.0.values().flat_map(PropBatch::props).collect();
        assert_eq!(ids(&props).len(), props.len(), "a prop is shown twice");
        props
    }
}

fn stream(world: &World, prop_bytes: usize) -> Stream {
    let mut settings = StreamSettings::default();
    (settings.view_range, settings.prop_detail, settings.prop_bytes) =
        (Some(300.0), 0.25, prop_bytes);
    Stream::new(world, settings).unwrap()
}

#[test]
fn a_stream_shows_what_is_in_draw_distance_and_follows_changes() {
    for workers in [0, 2] {
        let world = open_on(WOODS, workers, Simd::Auto);
        let (mut stream, mut host) = (stream(&world, usize::MAX), Host::default());
        let camera = stream.add_observer(Observer::camera([0.0; 3])).unwrap();
        let settle = |stream: &mut Stream, host: &mut Host| loop {
            host.apply(stream.update(Duration::from_millis(2)));
            if stream.is_complete() {
                break;
            }
            std::thread::yield_now();
        };
        for step in 0..=20 {
            stream.move_observer(camera, [f64::from(step) * -40.0, 0.0, 0.0]).unwrap();
            host.apply(stream.update(Duration::from_millis(2)));
        }
        settle(&mut stream, &mut host);
        let (eye, shown) = ([-800.0, 0.0], ids(&host.props()));
        for prop in world.props(Area::around(eye, 600.0), None).unwrap() {
            let beyond =
                gap(prop.on_map(), eye) - 0.25 * world.prop_kinds()[prop.kind].draw_distance;
            assert!(if shown.contains(&prop.id) { beyond < 110.0 } else { beyond > 0.0 });
        }

        let felled = world.nearest_prop(eye, 200.0, Some("tree")).unwrap().unwrap().id;
        world.apply(Edit::RemoveProp(felled)).unwrap();
        let planted = add(&world, NewProp::new("pine", eye)).unwrap();
        settle(&mut stream, &mut host);
        let changed: BTreeSet<_> =
            shown.symmetric_difference(&ids(&host.props())).copied().collect();
        assert_eq!(changed, [felled, planted].into());

        stream.remove_observer(camera).unwrap();
        host.apply(stream.load());
        assert_eq!((host.0.len(), stream.stats().prop_bytes), (0, 0));
    }
}

#[test]
fn under_a_cap_the_nearest_props_stay() {
    const CAP: usize = 20_000;
    let world = open(WOODS);
    let (mut stream, mut host) = (stream(&world, CAP), Host::default());
    let camera = stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    for x in [0.0, 100.0, 230.0] {
        stream.move_observer(camera, [x, 0.0, 0.0]).unwrap();
        host.apply(stream.load());
        assert!((CAP / 2..=CAP).contains(&stream.stats().prop_bytes), "{:?}", stream.stats());
        let near = ids(&world.props(Area::around([x, 0.0], 20.0), None).unwrap());
        assert!(near.is_subset(&ids(&host.props())));
    }
}
