//! Pixels, tree, meshes and outlines after edits.

use std::collections::BTreeMap;

use terrane::ErrorKind;
use terrane::side::*;

use super::plain::*;
use crate::support::Random;

/// Keeps copies of a terrain's outputs, and updates only what it is told to.
#[derive(Default)]
struct Host {
    cursor: Cursor,
    textures: BTreeMap<TileId, Vec<[u8; 4]>>,
    meshes: BTreeMap<TileId, Mesh>,
    outlines: BTreeMap<TileId, Vec<Vec<[f32; 2]>>>,
}

impl Host {
    fn update(&mut self, terrain: &Terrain) {
        for change in terrain.changes(&mut self.cursor) {
            let Change::Tile { tile, pixels, mesh, outline, .. } = change else { continue };
            if pixels {
                terrain
                    .draw(
                        terrain.tile_region(tile),
                        Layer::All,
                        self.textures.entry(tile).or_default(),
                    )
                    .unwrap();
            }
            if mesh {
                terrain.mesh(tile, self.meshes.entry(tile).or_default());
            }
            if outline {
                let mut outline = Outline::default();
                terrain.outline(tile, 0.0, &mut outline);
                self.outlines.insert(tile, chains(&outline));
            }
        }
        self.textures.retain(|_, pixels| pixels.iter().any(|pixel| pixel[3] > 0));
        self.meshes.retain(|_, mesh| !mesh.indices.is_empty());
        self.outlines.retain(|_, chains| !chains.is_empty());
    }

    fn check_geometry(&self, plain: &Plain) {
        let mut covered = Plain::new(plain.size, |_| false);
        let mut mesh_area = 0.0;
        for mesh in self.meshes.values() {
            for (&[x, y], uv) in mesh.positions.iter().zip(&mesh.uvs) {
                assert_eq!(*uv, [x / plain.size[0] as f32, y.abs() / plain.size[1] as f32]);
            }
            for triangle in mesh.indices.chunks(3) {
                let corners = [0, 1, 2, 0].map(|i| mesh.positions[triangle[i] as usize]);
                assert!(area(&corners) > 0.0);
                mesh_area += area(&corners);
                let [xs, ys] = [0, 1].map(|axis| corners.map(|corner| corner[axis].abs() as i32));
                for y in ys.into_iter().min().unwrap()..ys.into_iter().max().unwrap() {
                    for x in xs.into_iter().min().unwrap()..xs.into_iter().max().unwrap() {
                        covered.solid[plain.index([x, y]).unwrap()] = true;
                    }
                }
            }
        }
        assert!(covered == *plain);
        assert_eq!(mesh_area, plain.count() as f64);
        assert_eq!(
            self.outlines.values().flatten().map(|chain| area(chain)).sum::<f64>(),
            mesh_area
        );
    }
}

/// The textbook recursion.
fn plain_leaves(plain: &Plain, min: [u32; 2], side: u32, leaves: &mut Vec<([u32; 2], u32, bool)>) {
    let [left, top] = min.map(|part| part as i32);
    if plain.index([left, top]).is_none() {
        return;
    }
    let solid = plain.get([left, top]);
    if (0..side as i32).all(|y| (0..side as i32).all(|x| plain.get([left + x, top + y]) == solid)) {
        return leaves.push((min, side, solid));
    }
    for [x, y] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
        plain_leaves(plain, [min[0] + x * side / 2, min[1] + y * side / 2], side / 2, leaves);
    }
}

#[test]
fn after_any_edits_everything_agrees_with_a_plain_array_and_a_rebuild() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let mut plain = Plain::random(&mut random);
        let (mut terrain, mut host) = (plain.terrain(Anchoring::Everything), Host::default());
        for _ in 0..12 {
            host.update(&terrain);
            let (shape, fills) = (plain.random_shape(&mut random), random.one_in(3));
            let before = plain.count();
            plain =
                Plain::new(plain.size, |at| if covers(&shape, at) { fills } else { plain.get(at) });
            let edit = if fills { Edit::fill(shape, GROUND) } else { Edit::carve(shape) };
            let report = terrain.apply(&edit).unwrap();
            assert!(Plain::of(&terrain) == plain, "seed {seed}: {edit:?}");
            assert_eq!(before + report.added[0] - report.removed[0], plain.count());
        }
        host.update(&terrain);
        host.check_geometry(&plain);

        let (mut pixels, mut fresh) = (Vec::new(), Host::default());
        terrain.draw(terrain.region(), Layer::Solid, &mut pixels).unwrap();
        let sprite = Sprite::new(terrain.size(), pixels).unwrap();
        let rebuilt = Terrain::from_sprite(&sprite, terrain.settings().clone()).unwrap();
        fresh.update(&rebuilt);
        assert!(
            host.meshes == fresh.meshes
                && host.outlines == fresh.outlines
                && host.textures == fresh.textures
        );
        assert_eq!(terrain.hash(), rebuilt.hash());

        let (mut leaves, root) =
            (Vec::new(), terrain.size().into_iter().max().unwrap().next_power_of_two());
        plain_leaves(&plain, [0, 0], root.max(64), &mut leaves);
        let found = terrain.leaves().map(|leaf| (leaf.min, leaf.side, leaf.solid));
        assert_eq!(Vec::from_iter(found), leaves, "seed {seed}");
        let mut sizes: Vec<_> = plain.pieces().iter().map(|piece| piece.len() as u64).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        assert_eq!(terrain.piece_sizes(), sizes, "seed {seed}");
    }
}

#[test]
fn the_host_hears_only_of_the_tiles_that_an_edit_touched() {
    let mut terrain = Plain::new([640, 640], |_| true).terrain(Anchoring::Largest);
    let mut cursor = Cursor::default();
    assert_eq!(terrain.changes(&mut cursor).len(), 100);
    let report = carve(&mut terrain, Shape::block([100, 70], [28, 5]));
    assert_eq!(report.region, Some(Region { min: [100, 70], size: [28, 5] }));
    let describe = |change| match change {
        Change::Tile { tile, pixels, mesh, outline, .. } => {
            (tile.column, tile.row, pixels, mesh, outline)
        }
        other => panic!("{other:?}"),
    };
    // The cut ends on the seam, which bares an edge of the next tile.
    let heard: Vec<_> = terrain.changes(&mut cursor).into_iter().map(describe).collect();
    assert_eq!(heard, [(1, 1, true, true, true), (2, 1, false, false, true)]);
    carve(&mut terrain, Shape::circle([110.0, 72.0], 2.0));
    assert_eq!(terrain.changes(&mut cursor), []);
    assert_eq!(terrain.clone().changes(&mut cursor)[0], Change::Reset);
}

#[test]
fn edits_reach_the_last_row_and_column_of_a_long_thin_map() {
    for size in [[1, 1], [20_001, 1], [3, 9_999]] {
        let mut terrain = Plain::new(size, |_| true).terrain(Anchoring::Largest);
        let (last, all) = (size.map(|side| f64::from(side - 1)), terrain.solid_count());
        assert_eq!(carve(&mut terrain, Shape::circle(last, 1.0)).removed[0], 1);
        assert_eq!(carve(&mut terrain, Shape::circle([-1e9, 5.0], 50.0)).region, None);
        assert_eq!(carve(&mut terrain, Shape::circle([0.0; 2], 1e9)).removed[0], all - 1);
        assert_eq!(fill(&mut terrain, [-5, -5], [1 << 20; 2], GROUND).added[0], all);
    }
}

#[test]
fn a_second_picture_paints_materials_and_bedrock_cannot_be_carved() {
    let plain = Plain::new([90, 10], |[_, y]| y > 0);
    let key =
        |[x, _]: [i32; 2]| [[0, 0, 0, 0], [250, 10, 0, 255], [255, 255, 0, 255]][x as usize / 30];
    let keys = Sprite::new([90, 10], plain.pixels().map(key).collect()).unwrap();
    let mut terrain = Terrain::from_sprites(&plain.sprite(), &keys, Settings::default()).unwrap();
    assert_eq!(terrain.material_counts(), [270, 270, 270, 0]);
    assert_eq!(carve(&mut terrain, Shape::circle([45.0, 5.0], 99.0)).removed, [270, 0, 270, 0]);
    assert_eq!(
        terrain.pixel([40, 3]).map(|pixel| (pixel.material, pixel.colour)),
        Some((BEDROCK, colour_at([40, 3])))
    );
    let error =
        Terrain::from_sprites(&mushroom().sprite(), &keys, Settings::default()).unwrap_err();
    assert!(error.to_string().contains("make it 260 × 200"), "{error}");
}

#[test]
fn a_pixel_is_ground_when_its_alpha_is_above_the_threshold() {
    let sprite = Sprite::new([256, 1], (0..=255).map(|alpha| [1, 2, 3, alpha]).collect()).unwrap();
    for (threshold, solid) in [(0, 255), (127, 128), (255, 0)] {
        let mut settings = Settings::default();
        settings.alpha_threshold = threshold;
        assert_eq!(Terrain::from_sprite(&sprite, settings).unwrap().solid_count(), solid);
    }
}

#[test]
fn a_scorch_fades_across_its_rim_and_over_tile_seams() {
    let mut terrain = Terrain::from_sprite(
        &Sprite::new([160, 160], vec![[200; 4]; 160 * 160]).unwrap(),
        Settings::default(),
    )
    .unwrap();
    let shape = Shape::circle([80.0, 80.0], 14.0);
    terrain.apply(Edit::Carve { shape, scorch: Some(Scorch::new(8)), hold: false }).unwrap();
    let along = |[dx, dy]: [i32; 2]| {
        (14..24)
            .map(|r| terrain.pixel([80 + dx * r, 80 + dy * r]).unwrap().colour[0])
            .collect::<Vec<_>>()
    };
    let reds = along([1, 0]);
    assert!(
        reds[..9].is_sorted_by(|a, b| a < b) && reds[0] < 70 && reds[8..] == [200; 2],
        "{reds:?}"
    );
    assert_eq!([along([-1, 0]), along([0, -1])], [reds.clone(), reds]);
}

#[test]
fn a_bad_edit_is_refused_and_changes_nothing() {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    let hash = terrain.hash();
    for (edit, words) in [
        (Edit::carve(Shape::circle([f64::NAN, 0.0], 5.0)), "centre is NaN"),
        (Edit::carve(Shape::circle([0.0; 2], -1.0)), "radius is -1"),
        (Edit::carve(Shape::capsule([0.0; 2], [1e300, 0.0], 1.0)), "capsule's end"),
        (Edit::carve(Shape::Polygon { points: vec![[0.0; 2]; 2] }), "count of points"),
        (Edit::fill(stem(), 4), "material is 4"),
        (Edit::Wind { speed: f64::INFINITY }, "speed"),
        (Edit::Step { count: u32::MAX }, "steps"),
        (Edit::Discard { fragment: FragmentId(7) }, "fragment 7 is gone"),
    ] {
        let error = terrain.apply(&edit).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(terrain.hash(), hash);
    assert_eq!(
        Terrain::empty([20_000; 2], Settings::default()).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert!(Sprite::new([2, 2], vec![[0; 4]; 3]).is_err() && Sprite::new([0, 2], vec![]).is_err());
}

#[test]
fn solidity_takes_about_one_bit_a_pixel_at_worst_and_next_to_none_when_uniform() {
    let bits = |plain: Plain| {
        plain.terrain(Anchoring::Largest).memory().solidity as f64 * 8.0 / 512.0 / 512.0
    };
    assert!(bits(Plain::new([512; 2], |[x, y]| (x + y) % 2 == 0)) < 1.07);
    assert!(bits(Plain::new([512; 2], |[_, y]| y >= 128)) < 0.07);
}

#[test]
fn world_units_are_y_up_about_the_pivot() {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    terrain.rescale(20.0, [0.5, 0.0]).unwrap();
    assert_eq!(terrain.world_bounds(terrain.region()), [[-6.5, 0.0], [6.5, 10.0]]);
    assert_eq!(terrain.to_world([129.5, 179.5]), [0.0, 1.0]);
    assert_eq!(terrain.to_pixels([0.0, 1.0]), [129.5, 179.5]);
    assert!(terrain.is_solid([3.0, 0.99]) && !terrain.is_solid([3.0, 1.01]));
}
