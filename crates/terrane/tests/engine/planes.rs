//! Chunks as they are stored, and as edits rebuild them.

use std::time::Duration;

use terrane::{Area, Change, ChunkMesh, ChunkPlanes, Edit, Observer, Stream, StreamSettings};

use crate::support::{Random, loaded, lod, world};

fn assert_near(packed: [i8; 2], normal: [f32; 3]) {
    let cosine: f32 = ChunkPlanes::normal(packed).iter().zip(normal).map(|(a, b)| a * b).sum();
    assert!(cosine > 1_f32.to_radians().cos(), "{packed:?} {normal:?}");
}

#[test]
fn planes_hold_what_the_arrays_do_and_the_true_ground_beyond_them() {
    let world = world("preset = 'alpine'\nsize = [300, 210]", 0);
    let (stream, _) = loaded(
        &world,
        lod(&[40.0, 80.0], None),
        [0.0, world.height([0.0; 2]).unwrap().unwrap(), 0.0],
    );
    assert!(stream.shown().iter().any(|chunk| chunk.mesh.level() > 0));
    for mesh in stream.shown().into_iter().map(|chunk| chunk.mesh) {
        let (planes, [x, _, z], step) = (mesh.planes(), mesh.origin(), mesh.side() / 64.0);
        for at in (0..69 * 69).step_by(7) {
            let point = [(x, at % 69, 300.0), (z, at / 69, 210.0)]
                .map(|(first, line, end)| (first + step * (line as f64 - 2.0)).clamp(0.0, end));
            assert_eq!(Some(f64::from(planes.heights[at])), world.height(point).unwrap());
        }
        assert_eq!(planes.colours, mesh.colours());
        for (at, position) in mesh.positions().iter().enumerate() {
            assert_eq!(planes.height([at % 65, at / 65]), position[1]);
            assert_near(planes.normals[at], mesh.normals()[at]);
        }
        for at in 0..33 * 33 {
            let vertex = 2 * (at / 33 * 65 + at % 33);
            assert_near(planes.parent_normals[at], mesh.parent_normals()[vertex]);
            assert_eq!(planes.parent_colours[at], mesh.parent_colours()[vertex]);
        }
    }
}

#[test]
fn a_view_takes_under_83_kb_a_chunk_unless_the_host_keeps_its_arrays() {
    let (world, mut settings) = (world("preset = 'highlands'", 1), StreamSettings::default());
    (settings.view_range, settings.prop_detail) = (Some(2000.0), 0.0);
    let mut stream = Stream::new(&world, settings).unwrap();
    stream.add_observer(Observer::camera([0.0, 100.0, 0.0])).unwrap();
    let mut kept = Vec::new();
    for change in stream.load() {
        if let Change::AddChunk { mesh, .. } = change {
            assert_eq!(mesh.positions().len(), 65 * 65);
            kept.push(mesh.compact());
        }
    }
    let each = |stream: &Stream| stream.stats().mesh_bytes / stream.stats().chunks_built;
    assert!(each(&stream) < 83_000, "{}", each(&stream));
    assert!(kept.iter().all(|mesh| mesh.normals()[0][1] > 0.0) && each(&stream) > 200_000);
    drop(kept);
    assert!(each(&stream) < 110_000);
}

fn assert_same(a: &ChunkMesh, b: &ChunkMesh) {
    let ([x, y], all) = ([a, b].map(ChunkMesh::planes), terrane::Stitch::default());
    assert!(x.heights == y.heights && x.normals == y.normals && x.colours == y.colours, "{a:?}");
    assert!(x.parent_normals == y.parent_normals && x.parent_colours == y.parent_colours, "{a:?}");
    assert!(
        a.material_weights().eq(b.material_weights()) && a.biome_weights().eq(b.biome_weights()),
        "{a:?}"
    );
    assert!(a.parent_material_weights().eq(b.parent_material_weights()), "{a:?}");
    assert!(*a.indices(all) == *b.indices(all) && a.water(all) == b.water(all), "{a:?}");
    assert_eq!(a.height_range(), b.height_range());
}

#[test]
fn chunks_that_follow_small_edits_equal_those_built_afresh() {
    for (recipe, workers) in [
        ("preset = 'highlands'", 0),
        ("preset = 'riverlands'", 1),
        ("preset = 'canyon'\nsize = [150, 330]", 0),
    ] {
        let (world, random) = (world(recipe, workers), &mut Random(5));
        let middle = world
            .nearest_site([0.0; 2], 5000.0, None)
            .unwrap()
            .map_or([70.0; 2], |site| site.on_map());
        let mut settings = lod(&[30.0, 60.0], Some(100.0));
        settings.prop_detail = 0.0;
        let eye = [middle[0], world.height(middle).unwrap().unwrap(), middle[1]];
        let (mut stream, _) = loaded(&world, settings.clone(), eye);
        for round in 0..150 {
            let at = middle.map(|c| c + random.between(-70.0, 70.0));
            let radius = random.between(0.6, 11.0);
            world
                .apply(match random.bits() % 5 {
                    0 => Edit::CutHole { at, radius },
                    1 => Edit::CloseHole { at, radius },
                    2 => Edit::Raise { at, radius, height: 9.0 },
                    3 => Edit::Lower { at, radius, depth: 12.0 },
                    _ => Edit::crater(at, radius),
                })
                .unwrap();
            if random.one_in(6) {
                world.undo().unwrap();
            }
            stream
                .update(Duration::from_micros([0, 500, 50_000][random.bits() as usize % 3]))
                .for_each(drop);
            if round % 25 == 24 {
                stream.load().for_each(drop);
                let (own, fresh) =
                    (stream.shown(), loaded(&world, settings.clone(), eye).0.shown());
                let pairs = own.iter().flat_map(|a| fresh.iter().map(move |b| (&a.mesh, &b.mesh)));
                let pairs =
                    pairs.filter(|(a, b)| (a.level(), a.origin()) == (b.level(), b.origin()));
                assert!(pairs.map(|(a, b)| assert_same(a, b)).count() > 4);
            }
        }
    }
}

#[test]
fn a_small_edit_samples_no_whole_chunk_again() {
    let world = world("preset = 'highlands'", 0);
    let mut settings = lod(&[100.0, 200.0], Some(200.0));
    (settings.prop_detail, settings.area) = (0.0, Some(Area::around([0.0; 2], 500.0)));
    let (mut stream, _) =
        loaded(&world, settings, [0.0, world.height([0.0; 2]).unwrap().unwrap(), 0.0]);
    let before = world.stats().tiles_computed;
    world.apply(Edit::Raise { at: [0.0; 2], radius: 8.0, height: 2.0 }).unwrap();
    assert_eq!(stream.load().filter(|own| matches!(own, Change::ShowChunk { .. })).count(), 4);
    assert_eq!(world.stats().tiles_computed, before);
}
