//! The roads between sites, and their bridges.

use std::collections::{BTreeMap, BTreeSet};

use terrane::{Area, Features, Ray, SiteRoad, World};

use crate::sites::distance;
use crate::support::world;

fn flat([x, _, z]: [f64; 3]) -> [f64; 2] {
    [x, z]
}

/// Each point, and whether it is out on a bridge.
fn stations(road: &SiteRoad) -> Vec<([f64; 3], bool)> {
    let mut is_on = false;
    let station = |&point: &[f64; 3]| {
        let was_on = is_on && road.bridges.iter().all(|own| own.ends[1] != point);
        is_on = was_on || road.bridges.iter().any(|own| own.ends[0] == point);
        (point, was_on)
    };
    road.points.iter().map(station).collect()
}

fn country(preset: &str, seed: u64, middle: [f64; 2], reach: f64) -> (World, Features) {
    let world = world(&format!("preset = '{preset}'\nseed = {seed}"), 1);
    let found = world.features(Area::around(middle, reach)).unwrap();
    (world, found)
}

#[test]
fn every_road_ends_at_its_sites_keeps_its_grade_and_is_dry_or_bridged() {
    for (seed, preset) in ["riverlands", "sierra", "badlands", "fjords"].into_iter().enumerate() {
        let middle = [seed as f64 % 2.0 * 1e9, 0.0];
        let (world, found) = country(preset, 7 + seed as u64, middle, 5000.0);
        let grade = world.recipe().road_network.as_ref().unwrap().max_grade;
        let bare = crate::support::world(
            &format!("preset = '{preset}'\nseed = {}\nsite = []", 7 + seed),
            1,
        );
        let paving = world.materials().iter().position(|own| own.name == "road").unwrap();
        let (mut cuts, mut misses, mut bridges) = (Vec::new(), 0, 0);
        assert!(found.roads.len() > 3 && grade <= 0.2, "{preset}");
        for road in &found.roads {
            for (id, end) in
                [(&road.from, road.points[0]), (&road.to, *road.points.last().unwrap())]
            {
                let site = world.site(id).unwrap().unwrap();
                assert!(flat(end) == site.on_map() && (end[1] - site.position[1]).abs() < 0.011);
            }
            for ends in road.points.windows(2) {
                let run = distance(flat(ends[0]), flat(ends[1]));
                assert!(
                    run < 50.0 && (ends[0][1] - ends[1][1]).abs() <= grade * run + 1e-4,
                    "{ends:?}"
                );
            }
            for (index, (point, is_bridged)) in stations(road).into_iter().enumerate() {
                let (at, y) = (flat(point), point[1]);
                if is_bridged {
                    assert!(
                        world.water_level(at).unwrap().is_none_or(|level| level < y - 0.5),
                        "{point:?}"
                    );
                    bridges += 1;
                } else if index % 3 == 0 {
                    let ground = world.ground(at).unwrap().unwrap();
                    assert!(
                        ground.water_depth == 0.0 && ground.materials.contains(&(paving, 1.0)),
                        "{point:?}"
                    );
                    misses += usize::from((ground.height - y).abs() > 0.2);
                    cuts.push((bare.height(at).unwrap().unwrap() - y).abs());
                }
            }
        }
        cuts.sort_by(f64::total_cmp);
        // Only where two roads part on a slope is the ground between their heights.
        assert!(bridges > 0 && 200 * misses < cuts.len(), "{preset}: {misses} of {}", cuts.len());
        assert!(cuts[cuts.len() * 9 / 10] < 8.0 && cuts[cuts.len() - 1] < 25.0, "{preset}");
    }
}

#[test]
fn rivers_run_on_beneath_the_roads() {
    let (world, found) = country("riverlands", 2, [0.0; 2], 3500.0);
    let bare = crate::support::world("preset = 'riverlands'\nseed = 2\nsite = []", 1);
    let (bridges, mut crossed) =
        (Vec::from_iter(found.roads.iter().flat_map(|own| &own.bridges)), BTreeSet::new());
    for ends in found.rivers.iter().flat_map(|reach| reach.points.windows(2)) {
        let [from, to] = [0, 1].map(|end| flat(ends[end].position));
        for bridge in bridges.iter().filter(|own| distance(own.on_map(), from) < 80.0) {
            for share in (0..20).map(|step| f64::from(step) / 20.0) {
                let point = [0, 1].map(|i| from[i] + (to[i] - from[i]) * share);
                assert!(
                    (world.water_depth(point).unwrap() - bare.water_depth(point).unwrap()).abs()
                        < 1e-3
                );
                crossed.extend((distance(point, bridge.on_map()) < 6.0).then_some(&bridge.id));
            }
        }
    }
    assert!(crossed.len() > 5);
    for bridge in bridges {
        let [a, b, c, _] = bridge.deck();
        assert!(
            (distance(flat(b), flat(c)) - bridge.width).abs() < 1e-6 && a[1] == bridge.ends[0][1]
        );
        assert!((b[2] - a[2]) * (c[0] - b[0]) > (b[0] - a[0]) * (c[2] - b[2]), "counter-clockwise");
        let lowest =
            bridge.mesh().triangles.as_flattened().iter().map(|own| own[1]).fold(0.0, f32::min);
        assert!(f64::from(lowest) < -bridge.height);
    }
}

#[test]
fn nine_in_ten_villages_are_joined_and_lowland_ones_into_one_network() {
    for preset in ["riverlands", "sierra", "badlands", "fjords"] {
        let world = world(&format!("preset = '{preset}'\nseed = 4"), 1);
        let area = Area::around([0.0; 2], 9000.0);
        let (villages, roads) =
            (world.sites(area, Some("village")).unwrap(), world.site_roads(area).unwrap());
        let mut groups =
            BTreeMap::from_iter(roads.iter().flat_map(|own| [&own.from, &own.to]).zip(0..));
        for road in &roads {
            let [old, new] = [groups[&road.from], groups[&road.to]];
            groups.values_mut().filter(|own| **own == old).for_each(|own| *own = new);
        }
        let joined = Vec::from_iter(villages.iter().filter_map(|own| groups.get(&own.id)));
        assert!(villages.len() > 15 && 10 * joined.len() >= 9 * villages.len(), "{preset}");
        let largest =
            joined.iter().map(|own| joined.iter().filter(|other| *other == own).count()).max();
        assert!(preset != "riverlands" || 10 * largest.unwrap() >= 9 * villages.len());
    }
}

#[test]
fn roads_merge_rather_than_run_side_by_side_and_climb_by_switchbacks() {
    let (_, Features { roads, .. }) = country("sierra", 1, [0.0; 2], 7000.0);
    let (mut merged, mut beside, mut hairpins) = (0, 0, 0);
    for (road, other) in
        roads.iter().flat_map(|a| roads.iter().map(move |b| (a, b))).filter(|(a, b)| a.id < b.id)
    {
        for &point in road.points.iter().step_by(4) {
            let gap = other
                .points
                .iter()
                .map(|&own| distance(flat(own), flat(point)))
                .fold(f64::MAX, f64::min);
            merged += usize::from(gap < 0.01);
            beside += usize::from((5.0..30.0).contains(&gap));
        }
    }
    for points in roads.iter().flat_map(|road| road.points.windows(13).step_by(6)) {
        let [first, last] = [0, 11].map(|at| [0, 2].map(|i| points[at + 1][i] - points[at][i]));
        hairpins += usize::from(first[0] * last[0] + first[1] * last[1] < 0.0);
    }
    // Every junction has a few points that are beside the other road.
    let all: usize = roads.iter().map(|road| road.points.len() / 4).sum();
    assert!(
        merged > 10 && 50 * beside < all && hairpins > 20,
        "{merged} {beside} {all} {hairpins}"
    );
}

#[test]
fn rays_meet_cuttings_and_embankments_and_no_prop_stands_on_a_road() {
    let (world, found) = country("sierra", 3, [0.0; 2], 2500.0);
    let points = found.roads.iter().flat_map(|road| road.points.iter().step_by(23));
    for at in points.map(|&point| flat(point)).chain(found.sites.iter().map(|own| own.on_map())) {
        let mut ray = Ray::new([at[0], 3000.0, at[1]], [0.0, -1.0, 0.0], 4000.0);
        let structure = world.raycast(&ray).unwrap().unwrap().structure;
        assert!(
            structure
                .is_none_or(|id| &*world.structure(id).unwrap().unwrap().model_name == "bridge")
        );
        ray.hits_structures = false;
        let hit = world.raycast(&ray).unwrap().unwrap();
        assert!((hit.position[1] - world.height(at).unwrap().unwrap()).abs() < 1e-3);
    }
    for &point in found.roads[0].points.iter().step_by(5) {
        assert!(world.nearest_prop(flat(point), 3.0, None).unwrap().is_none());
    }
}
