//! One surface, and what a chunk's vertices carry.

use terrane::{ChunkMesh, Stitch};

use crate::host::Host;
use crate::support::{HILLS, Random, loaded, lod, world};

/// Twice the signed area seen from above; positive if counter-clockwise.
fn winding([a, b, c]: [[f64; 3]; 3]) -> f64 {
    (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])
}

fn corners(mesh: &ChunkMesh, triangle: [u16; 3]) -> [[f64; 3]; 3] {
    triangle.map(|vertex| mesh.positions()[usize::from(vertex)].map(f64::from))
}

/// The height and upward normal at a point in the mesh's own coordinates, by trying every triangle.
pub fn drop_onto(mesh: &ChunkMesh, stitch: Stitch, [x, z]: [f64; 2]) -> (f64, [f64; 3]) {
    let hit = |[a, b, c]: [[f64; 3]; 3]| {
        let point = [x, 0.0, z];
        let shares = [[point, b, c], [a, point, c], [a, b, point]]
            .map(|part| winding(part) / winding([a, b, c]));
        shares.iter().all(|&share| share >= -1e-9).then(|| {
            let [u, v] = [b, c].map(|end| [0, 1, 2].map(|i| end[i] - a[i]));
            let normal = [1, 2, 0].map(|i| u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
            let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
            (
                shares[0] * a[1] + shares[1] * b[1] + shares[2] * c[1],
                normal.map(|part| part / length),
            )
        })
    };
    mesh.triangles(stitch).find_map(|triangle| hit(corners(mesh, triangle))).unwrap()
}

#[test]
fn queries_lie_on_the_finest_mesh() {
    let (world, random) = (world(&format!("spacing = 2\n{HILLS}"), 0), &mut Random(3));
    for centre in [0.0, -1e9] {
        for chunk in loaded(&world, lod(&[], Some(10.0)), [centre, 0.0, centre]).0.shown() {
            for _ in 0..30 {
                let (local, origin) =
                    ([(); 2].map(|()| random.between(0.0, 128.0)), chunk.mesh.origin());
                let (height, normal) = drop_onto(&chunk.mesh, chunk.stitch, local);
                let ground =
                    world.ground([origin[0] + local[0], origin[2] + local[1]]).unwrap().unwrap();
                assert!((ground.height - height).abs() < 1e-5, "{} and {height}", ground.height);
                assert!((0..3).all(|i| (ground.normal[i] - normal[i]).abs() < 1e-6));
            }
        }
    }
}

#[test]
fn every_level_is_an_exact_subset_of_the_finest() {
    let world = world(HILLS, 1);
    for chunk in
        loaded(&world, lod(&[30.0, 60.0, 120.0, 240.0], Some(10.0)), [-70.0, 20.0, 400.0]).0.shown()
    {
        let (mesh, origin) = (&chunk.mesh, chunk.mesh.origin());
        for (vertex, &[x, y, z]) in mesh.positions().iter().enumerate().step_by(211) {
            let ground = world
                .ground([origin[0] + f64::from(x), origin[2] + f64::from(z)])
                .unwrap()
                .unwrap();
            assert_eq!(ground.height, f64::from(y));
            assert!((mesh.height_range()[0]..=mesh.height_range()[1]).contains(&y));
            for (biome, weight) in ground.biomes {
                let byte = mesh
                    .biome_weights()
                    .find(|&(other, _)| other == biome)
                    .map_or(0, |(_, bytes)| bytes[vertex]);
                assert!((f64::from(byte) - weight * 255.0).abs() <= 0.501);
            }
            assert_eq!(mesh.uvs()[vertex], [x / 64.0, z / 64.0]);
        }
    }
}

#[test]
fn every_stitch_covers_its_chunk_once_even_at_a_border() {
    for [x, z] in [[128, 128], [127, 3], [1, 1], [65, 126], [34, 97]] {
        let world = world(&format!("size = [{}, {}]\n{HILLS}", 128 + x, 128 + z), 0);
        let (stream, _) = loaded(&world, lod(&[0.0], None), [0.0; 3]);
        let mesh = stream.shown().pop().unwrap().mesh;
        // An edge on the world's border has no neighbour to stitch to.
        let border = usize::from(x < 128) << 1 | usize::from(z < 128) << 2;
        for stitch in Stitch::all().filter(|stitch| stitch.number() & border == 0) {
            let areas: Vec<_> =
                mesh.triangles(stitch).map(|triangle| winding(corners(&mesh, triangle))).collect();
            assert!(areas.iter().all(|&area| area > 0.0), "{stitch:?} of {x} × {z}");
            assert_eq!(areas.iter().sum::<f64>(), f64::from(2 * x * z));
        }
    }
}

#[test]
fn morph_targets_are_the_parents_surface() {
    let world = world(&format!("size = [125, 119]\n{HILLS}"), 0);
    let (mut stream, mut host) =
        (terrane::Stream::new(&world, lod(&[500.0], None)).unwrap(), Host::default());
    stream.add_observer(terrane::Observer::camera([0.0; 3])).unwrap();
    host.apply(stream.load());
    let parent = &host.chunks.values().find(|chunk| chunk.mesh.level() == 1).unwrap().mesh;
    for (mesh, ..) in host.shown() {
        for (vertex, &[x, _, z]) in mesh.positions().iter().enumerate().step_by(23) {
            let [x, z] = [mesh.origin()[0] + f64::from(x), mesh.origin()[2] + f64::from(z)];
            let (height, _) = drop_onto(parent, Stitch::default(), [x, z]);
            assert!((f64::from(mesh.parent_heights()[vertex]) - height).abs() < 1e-4);
            if x % 2.0 == 0.0 && z % 2.0 == 0.0 {
                let shared = (z / 2.0 * 65.0 + x / 2.0) as usize;
                assert_eq!(mesh.parent_normals()[vertex], parent.normals()[shared]);
                assert_eq!(mesh.parent_colours()[vertex], parent.colours()[shared]);
            }
        }
    }
}

#[test]
fn a_patch_looks_like_the_chunk_of_its_step() {
    let world = world(HILLS, 2);
    for chunk in loaded(&world, lod(&[50.0, 100.0], Some(10.0)), [-30.0, 20.0, 10.0]).0.shown() {
        let patch = world.patch(chunk.mesh.area(), chunk.mesh.side() / 64.0).unwrap();
        assert!(
            patch.heights.iter().eq(chunk.mesh.positions().iter().map(|position| &position[1]))
        );
        assert!(patch.normals == chunk.mesh.normals() && patch.colours == chunk.mesh.colours());
    }
}

#[test]
fn a_stream_writes_the_triangles_that_it_shows_as_gltf() {
    let (stream, _) = loaded(&world(HILLS, 0), lod(&[50.0], Some(100.0)), [0.0; 3]);
    let folder = tempfile::tempdir().unwrap();
    let summary = stream.write_glb(folder.path().join("a.glb")).unwrap();
    let bytes = std::fs::read(folder.path().join("a.glb")).unwrap();
    let length = u32::from_le_bytes(*bytes[12..].first_chunk().unwrap()) as usize;
    let scene: serde_json::Value = serde_json::from_slice(&bytes[20..][..length]).unwrap();
    let count = |mesh: &serde_json::Value| {
        let accessor = mesh["primitives"][0]["indices"].as_u64().unwrap() as usize;
        scene["accessors"][accessor]["count"].as_u64().unwrap() as usize / 3
    };
    let written: usize = scene["meshes"].as_array().unwrap().iter().map(count).sum();
    let shown: usize =
        stream.shown().iter().map(|own| own.mesh.triangles(own.stitch).count()).sum();
    assert_eq!([written, summary.triangles], [shown; 2]);
}
