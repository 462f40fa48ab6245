//! Pinned hashes of digs, fills and levels. They never change once those are released.

use terrane::{Area, Change, Edit, Observer, Result, Stream, StreamSettings, VolumeMesh, World};

use super::Hash;

const STRATA: &str = "
noise = [{ wavelength = 70, amplitude = 14, octaves = 3 }]
scatter = [{ prop = 'tree', density = 200 }]
material = [{ name = 'grass' }, { name = 'clay', colour = '#a47c52', share = 0 }, { name = 'ore', colour = '#94553a', share = 0 }]
underground.stratum = [{ material = 'clay', share = 0.4, thickness = 3 }]
underground.vein = [{ material = 'ore', share = 0.2, thickness = 2 }]
";
/// A cell is four voxels wide, and no voxel is a round number of metres.
const COARSE: &str = "spacing = 2.8\nnoise = [{ wavelength = 70, amplitude = 30, octaves = 2 }]";

/// From a position on the ground.
type Edits = fn([f64; 3]) -> Vec<Edit>;

/// A name, a recipe, its edits, and their [`hashes`].
pub const SCENES: [(&str, &str, Edits, [u64; 2]); 4] = [
    ("digs", STRATA, digs, [0xE66D_C424_F537_4CEB, 0x796A_FB81_EC01_3AE5]),
    ("fills", STRATA, fills, [0x5D70_926F_F0EC_0FE5, 0xA03D_9768_7CE6_3D22]),
    (
        "coarse digs and fills",
        COARSE,
        |at| [digs(at), fills(at)].concat(),
        [0x47AE_09B1_B337_3951, 0xC022_CF34_C7B9_38C1],
    ),
    ("levels", STRATA, levels, [0xDA40_A94E_2480_6204, 0x42D7_8B8E_C641_5624]),
];

fn digs(from @ [x, y, z]: [f64; 3]) -> Vec<Edit> {
    let end = [x + 17.3, y - 11.0, z - 6.1];
    vec![
        Edit::Dig { from, to: Some(end), radius: 2.3 },
        Edit::Dig { from: [x - 9.0, y - 3.0, z + 4.0], to: None, radius: 4.1 },
        Edit::DigBox { at: end, size: [7.0, 4.0, 9.5], rotation: Some([0.1, 0.4, -0.2, 0.9]) },
        Edit::SmoothVolume { at: end, radius: 5.5, strength: 0.8 },
        Edit::Lower { at: [x + 8.0, z - 3.0], radius: 6.0, depth: 3.0 },
    ]
}

fn fills(from @ [x, y, z]: [f64; 3]) -> Vec<Edit> {
    let (top, dirt) = ([x - 8.7, y + 9.0, z - 5.2], Some("dirt".to_owned()));
    let rotation = Some([0.3, -0.1, 0.2, 0.8]);
    vec![
        Edit::Fill { from, to: Some(top), radius: 1.9, material: None },
        Edit::FillBox { at: top, size: [11.0, 2.5, 6.0], rotation, material: dirt.clone() },
        Edit::Dig { from: top, to: None, radius: 2.2 },
        Edit::Fill { from: top, to: None, radius: 1.4, material: dirt },
        Edit::SmoothVolume { at: from, radius: 4.0, strength: 1.0 },
    ]
}

fn levels([x, y, z]: [f64; 3]) -> Vec<Edit> {
    let level = |points: &[[f64; 2]], width: f64, rise: Option<f64>, edge: f64| {
        Edit::Level(terrane::Level {
            points: points.iter().map(|own| [x + own[0], z + own[1]]).collect(),
            width,
            height: rise.map(|_| y - 1.0),
            end_height: rise.map(|rise| y + rise),
            polygon: width == 0.0,
            edge,
            keep_props: rise.is_none(),
            material: (edge > 0.0).then(|| "clay".into()),
        })
    };
    vec![
        level(&[[-20.0, -3.3], [4.1, 2.0], [9.0, 21.7]], 4.5, Some(6.0), 5.0),
        level(&[[-22.0, 18.0], [-3.0, 11.0]], 3.0, None, 0.0),
        level(&[[5.0, -22.0], [23.4, -5.0], [21.0, -21.0], [6.0, -7.7]], 0.0, Some(-4.0), 2.0),
        Edit::PaintMaterial {
            at: [x, z],
            radius: 6.3,
            material: Some("ore".into()),
            strength: 0.7,
        },
    ]
}

/// Of edits near the origin and far from it: a hash of their reports and what they leave, and one of their
/// meshes at two LODs and their colliders.
pub fn hashes(world: &World, edits: Edits) -> Result<[u64; 2]> {
    let (mut state, mut meshes) = (Hash::new(), Hash::new());
    for ([x, z], distance) in [([-3.3, 1.7], 40.0), ([1e9 + 0.4, -1e9], 0.0)] {
        let position = [x, world.height([x, z])?.unwrap_or_default(), z];
        for edit in edits(position) {
            let report = world.apply(edit)?;
            let removed = report.removed.iter().map(|(_, cubic_metres)| *cubic_metres);
            let counts = [report.volume_added, report.props_removed.len() as f64];
            removed.chain(counts).for_each(|value| state.feed(value.to_bits()));
        }
        state.feed(world.region_hash(Area::around([x, z], 100.0))?);

        let mut settings = StreamSettings::default();
        (settings.lod_distances, settings.view_range) = (Some(vec![distance]), Some(30.0));
        (settings.volumes, settings.prop_detail) = (true, 0.0);
        let mut stream = Stream::new(world, settings)?;
        stream.add_observer(Observer::camera(position))?;
        stream.add_observer(Observer::body(position))?;
        // Parts come in any order, so their hashes are summed.
        let mut sum = 0_u64;
        for change in stream.load() {
            let mut hash = Hash::new();
            if let Change::AddCollider { shape, .. } = change {
                let (vertices, triangles) = shape.triangle_mesh();
                hash.feed_floats(vertices.as_flattened());
                triangles.as_flattened().iter().for_each(|&index| hash.feed(index.into()));
                sum = sum.wrapping_add(hash.0);
            }
        }
        for chunk in stream.shown() {
            meshes.feed_floats(chunk.mesh.positions().as_flattened());
            meshes.feed_indices(&chunk.mesh.indices(chunk.stitch));
            feed_bytes(&mut meshes, chunk.mesh.colours().as_flattened());
            sum = chunk.volumes.iter().map(hash_of).fold(sum, u64::wrapping_add);
        }
        meshes.feed(sum);
    }
    Ok([state.0, meshes.0])
}

fn hash_of(mesh: &VolumeMesh) -> u64 {
    let mut hash = Hash::new();
    for vectors in [mesh.positions(), mesh.normals(), mesh.parent_normals()] {
        hash.feed_floats(vectors.as_flattened());
    }
    hash.feed_floats(mesh.parent_heights());
    hash.feed_indices(mesh.triangles().as_flattened());
    let [colours, parents] = [mesh.colours(), mesh.parent_colours()].map(<[_]>::as_flattened);
    for bytes in [colours, parents, mesh.materials(), mesh.ground_shares(), mesh.daylight()] {
        feed_bytes(&mut hash, bytes);
    }
    hash.0
}

fn feed_bytes(hash: &mut Hash, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| hash.feed(byte.into()));
}
