//! What comes loose, and what becomes of it.

use terrane::side::*;

use super::plain::*;
use crate::support::Random;

/// The sizes of the pieces that fall when `before` becomes `after`.
fn expected_to_fall(before: &Plain, after: &Plain, rule: Anchoring) -> Vec<u64> {
    let (old, mut owners) = (before.pieces(), vec![0; before.solid.len()]);
    for (number, piece) in old.iter().enumerate() {
        piece.iter().for_each(|&at| owners[before.index(at).unwrap()] = number);
    }
    let mut families = vec![Vec::new(); old.len()];
    after
        .pieces()
        .into_iter()
        .for_each(|piece| families[owners[before.index(piece[0]).unwrap()]].push(piece));
    let [right, bottom] = before.size.map(|side| side - 1);
    let mut fallen = Vec::new();
    for (mut family, parent) in families.into_iter().zip(old) {
        family.sort_by_key(Vec::len);
        match rule {
            _ if family.last().is_some_and(|piece| piece.len() == parent.len()) => continue,
            Anchoring::Largest => drop(family.pop()),
            Anchoring::Bottom => family.retain(|piece| piece.iter().all(|at| at[1] != bottom)),
            _ => family.retain(|piece| {
                piece.iter().all(|&[x, y]| x.min(y) != 0 && x != right && y != bottom)
            }),
        }
        fallen.extend(family.iter().map(|piece| piece.len() as u64));
    }
    fallen.sort_unstable();
    fallen
}

fn pixels(fragment: &Fragment) -> u64 {
    fragment.material_counts().iter().sum()
}

fn loose_cap() -> (Terrain, FragmentId) {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    let id = carve(&mut terrain, stem()).fragments[0];
    (terrain, id)
}

#[test]
fn the_pieces_that_fall_are_those_that_a_flood_fill_finds() {
    let mut total = 0;
    for seed in 0..60 {
        let (mut random, rule) = (
            Random(seed),
            [Anchoring::Largest, Anchoring::Bottom, Anchoring::Largest, Anchoring::Borders]
                [seed as usize % 4],
        );
        let mut settings = settings(rule);
        settings.smallest_fragment = 0;
        let mut terrain =
            Terrain::from_sprite(&Plain::random(&mut random).sprite(), settings).unwrap();
        for _ in 0..6 {
            let before = Plain::of(&terrain);
            let shape = before.random_shape(&mut random);
            let after = Plain::new(before.size, |at| before.get(at) && !covers(&shape, at));
            let ids = carve(&mut terrain, shape).fragments;
            let mut fallen: Vec<_> =
                ids.iter().map(|&id| pixels(terrain.fragment(id).unwrap())).collect();
            fallen.sort_unstable();
            assert_eq!(fallen, expected_to_fall(&before, &after, rule), "seed {seed}");
            assert_eq!(terrain.solid_count() + fallen.iter().sum::<u64>(), after.count());
            total += fallen.len();
            for fragment in ids.iter().take(8).map(|&id| terrain.fragment(id).unwrap()) {
                check_convex_parts(fragment);
            }
        }
    }
    assert!(total > 300, "{total}");
}

fn check_convex_parts(fragment: &Fragment) {
    for tolerance in [0.0, 1.5] {
        let (mut outline, mut sum) = (Outline::default(), 0.0);
        fragment.outline(tolerance, &mut outline);
        for mut part in fragment.convex_parts(tolerance) {
            assert!(part.len() <= 8);
            part.push(part[0]);
            sum += area(&part);
            part.push(part[1]);
            assert!(
                part.windows(3)
                    .all(|corner| area(&[corner[0], corner[1], corner[2], corner[0]]) > 0.0)
            );
        }
        assert_eq!(sum, outline.polylines().map(area).sum::<f64>());
        assert!(sum > 0.0 && (tolerance > 0.0 || sum == pixels(fragment) as f64));
    }
}

#[test]
fn a_fragment_has_the_pixels_mesh_and_mass_of_its_piece() {
    let (mut terrain, id) = loose_cap();
    terrain.rescale(10.0, [0.0, 1.0]).unwrap();
    let (cap, mut mesh, mut texture) = (terrain.fragment(id).unwrap(), Mesh::default(), Vec::new());
    assert_eq!(
        (cap.draw(&mut texture), texture[0], texture[2999]),
        ([100, 30], colour_at([80, 40]), colour_at([179, 69]))
    );
    let Mass { mass, centre, inertia, .. } = cap.mass();
    assert_eq!((mass, cap.to_world(centre)), (30.0, [13.0, -5.5]));
    assert!((inertia - 30.0 * (100.0 + 9.0) / 12.0).abs() < 1e-9);
    cap.mesh(&mut mesh);
    for (&[x, y], [u, v]) in mesh.positions.iter().zip(&mesh.uvs) {
        assert!((x - (u - 0.5) * 10.0).abs() < 1e-5 && (y - (0.5 - v) * 3.0).abs() < 1e-5);
    }
}

#[test]
fn islands_of_the_original_map_and_pieces_with_bedrock_stay() {
    let mut terrain = Plain::new([200, 100], |[x, y]| y >= 60 || ((30..50).contains(&y) && x < 40))
        .terrain(Anchoring::Largest);
    assert_eq!(carve(&mut terrain, Shape::circle([40.0, 55.0], 12.0)).fragments, []);
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    fill(&mut terrain, [80, 39], [1, 1], BEDROCK);
    assert_eq!(carve(&mut terrain, stem()).fragments, []);
}

#[test]
fn specks_become_debris_that_falls_as_powder() {
    let mut terrain =
        Plain::new([40, 40], |[x, y]| y >= 30 || (x == 20 && y >= 10)).terrain(Anchoring::Largest);
    let report = carve(&mut terrain, Shape::block([20, 15], [1, 15]));
    assert_eq!((report.fragments.len(), report.debris.len(), terrain.grains().len()), (0, 5, 5));
    terrain.apply(Edit::Step { count: 200 }).unwrap();
    assert!(terrain.is_at_rest());
    assert_eq!((terrain.material_counts(), terrain.piece_sizes()), (vec![400, 0, 5, 0], vec![405]));
}

#[test]
fn held_pieces_stay_until_they_are_released_or_joined_again() {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    let report = terrain.apply(Edit::Carve { shape: stem(), scorch: None, hold: true }).unwrap();
    assert_eq!((report.fragments.len(), terrain.piece_sizes()), (0, vec![5200, 3000]));
    let mut repaired = terrain.clone();
    fill(&mut repaired, [128, 70], [2, 110], GROUND);
    assert_eq!(repaired.apply(Edit::Release).unwrap().fragments, []);
    assert_eq!(terrain.apply(Edit::Release).unwrap().fragments.len(), 1);
}

#[test]
fn a_turned_fragment_can_be_carved_in_two() {
    let (mut terrain, id) = loose_cap();
    // Upright, with its old right end on top: from row 50 down to row 150.
    terrain
        .move_fragment(id, Pose { position: [60.0, -100.0], angle: std::f64::consts::FRAC_PI_2 })
        .unwrap();
    assert_eq!(terrain.fragment_cuts(&Shape::circle([100.0, 100.0], 9.0), None).unwrap(), []);
    let cuts = terrain.fragment_cuts(&Shape::block([0, 70], [200, 10]), None).unwrap();
    let report = terrain.apply(&cuts[0]).unwrap();
    let (top, mut texture) = (terrain.fragment(report.fragments[0]).unwrap(), Vec::new());
    assert_eq!(
        (report.removed[0], pixels(top), pixels(terrain.fragment(id).unwrap())),
        (300, 600, 2100)
    );
    assert_eq!(
        (top.parent(), top.draw(&mut texture), texture[0]),
        (Some(id), [20, 30], colour_at([160, 40]))
    );
    assert_eq!(top.pose().position.map(f64::round), [60.0, -60.0]);
}

#[test]
fn merging_at_any_angle_keeps_every_pixel_and_its_place() {
    let (loose, id) = loose_cap();
    for turn in (0..=u16::MAX).step_by(2048).chain([1, 8191, 8193, 65_535]) {
        let (mut terrain, placement) = (loose.clone(), Placement { pixel: [130, 90], turn });
        let report = terrain.apply(Edit::Merge { fragment: id, placement }).unwrap();
        assert!(report.debris.len() <= 4 && terrain.fragments().len() == 0);
        assert_eq!(terrain.piece_sizes(), [5200, 3000 - report.debris.len() as u64]);
        let angle = f64::from(turn) / 65_536.0 * std::f64::consts::TAU;
        let near = Shape::Rectangle { centre: [129.5, 89.5], size: [103.0, 33.0], angle };
        let merged = Plain::of(&terrain);
        assert!(
            merged.pixels().all(|at| at[1] >= 180 || !merged.get(at) || covers(&near, at)),
            "{turn}"
        );
    }
}

#[test]
fn settling_drops_and_topples_a_piece_the_same_way_every_time() {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    // A post under the cap's left end, which it cannot balance on.
    fill(&mut terrain, [88, 150], [6, 30], BEDROCK);
    carve(&mut terrain, stem());
    let (mut again, mut replica, total) =
        (terrain.clone(), terrain.clone(), inventory(&terrain).iter().sum::<u64>());
    for edit in terrain.settle().unwrap() {
        replica.apply(&edit).unwrap();
    }
    again.settle().unwrap();
    assert_eq!([again.hash(), replica.hash()], [terrain.hash(); 2]);
    assert!(terrain.is_at_rest() && terrain.fragments().len() == 0);
    assert_eq!(terrain.piece_sizes(), [total]);
    let rest = Plain::of(&terrain);
    assert!((150..200).any(|x| rest.get([x, 177])), "its right end has come down to the floor");
}

#[test]
fn sealed_sand_and_water_travel_with_their_piece_and_spill_when_it_is_opened() {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    for (left, material) in [(90, SAND), (120, WATER)] {
        carve(&mut terrain, Shape::block([left, 50], [20, 16]));
        fill(&mut terrain, [left, 50], [20, 16], material);
    }
    fill(&mut terrain, [100, 38], [5, 2], SAND);
    let id = carve(&mut terrain, stem()).fragments[0];
    assert_eq!(terrain.fragment(id).unwrap().material_counts(), [2360, 0, 320, 320]);
    let mut dropped = Terrain::from_snapshot(&terrain.snapshot()).unwrap();
    dropped.settle().unwrap();
    assert_eq!(dropped.material_counts(), inventory(&terrain));
    assert_eq!(
        [[95, 170], [125, 170]].map(|at| dropped.pixel(at).unwrap().material),
        [SAND, WATER]
    );

    let cuts = terrain.fragment_cuts(&Shape::block([125, 66], [4, 4]), None).unwrap();
    terrain.apply(&cuts[0]).unwrap();
    assert_eq!(terrain.fragment(id).unwrap().material_counts(), [2344, 0, 320, 0]);
    assert_eq!(terrain.grains().len(), 320);
}
