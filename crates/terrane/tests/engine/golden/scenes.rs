//! Pinned hashes for each feature of generator 1. Those in this file and `rasters.rs` never change.

#[path = "caves.rs"]
mod caves;
#[path = "countries.rs"]
mod countries;
#[path = "earthworks.rs"]
mod earthworks;
#[path = "flood.rs"]
mod flood;
#[path = "navigation.rs"]
mod navigation;
#[cfg(feature = "formats")]
#[path = "rasters.rs"]
mod rasters;

use terrane::recipe::Colour;
use terrane::side::{self, Shape, Terrain};
use terrane::{
    Area, ChunkMesh, Edit, NewProp, Observer, OpenSettings, Recipe, Result, Runtime, Stamp, Stitch,
    Stream, StreamSettings, World,
};

/// UVs and indices do not depend on heights, so such worlds share their second hash.
const DRY_AND_ENDLESS: u64 = 0x2426_8284_00D4_6C35;

/// A name, a recipe, and the hashes of its [`meshes`].
const FEATURES: [(&str, &str, [u64; 2]); 20] = [
    ("perlin", "[[noise]]", [0x1822_DE92_11D8_7553, DRY_AND_ENDLESS]),
    ("simplex", "[[noise]]\nkind = 'simplex'", [0x0EFD_0530_36AC_CF4E, DRY_AND_ENDLESS]),
    ("ridged", "[[noise]]\nfractal = 'ridged'", [0x1D05_CB7D_D11F_A5CD, DRY_AND_ENDLESS]),
    (
        "billow",
        "spacing = 0.3\n[[noise]]\nfractal = 'billow'",
        [0xF648_FD5D_E719_7E3E, DRY_AND_ENDLESS],
    ),
    (
        "warp",
        "[[noise]]\nwarp = 90\n[[noise]]\nkind = 'simplex'\nwarp = 40",
        [0xB513_1D21_32CC_54F4, DRY_AND_ENDLESS],
    ),
    (
        "biomes",
        "biome_map.size = 90\n[[biome]]\nname = 'a'\n[[biome]]\nname = 'b'\n[[biome]]\nname = 'c'",
        [0xC868_A1E1_3136_2969, DRY_AND_ENDLESS],
    ),
    (
        "gullies",
        "noise = [{ wavelength = 200 }]\n[erosion]\nsize = 60\ncrags = 1",
        [0xB22E_77B3_4F30_28A1, DRY_AND_ENDLESS],
    ),
    (
        "simulation",
        "size = [400, 300]\nnoise = [{ wavelength = 200 }]\n[simulation]\ncell = 3",
        [0xF6AE_DF99_28A8_6B44, 0x8A06_F360_D290_FB61],
    ),
    (
        "water",
        "size = [400, 300]\nspacing = 4\nnoise = [{ wavelength = 150 }]\nwater = { sea_level = -25, rivers = 0.3, lakes = 0.05 }",
        [0xC284_AFEE_5391_AA26, 0x7964_1082_7EA9_5C41],
    ),
    (
        "shaping",
        "curve = [[-9, 0], [0, 2], [9, 30]]\n[[noise]]\n[continents]\nsize = 200\n[[falloff]]\ninside = true\ndistances = [5, 50]",
        [0x7186_7E6D_A64E_B974, DRY_AND_ENDLESS],
    ),
    (
        "terraces and dunes",
        "[[noise]]\n[terraces]\nstep = 4\n[[dunes]]\nwavelength = 40",
        [0xDEB6_C92A_CE10_C39D, DRY_AND_ENDLESS],
    ),
    (
        "climate",
        "biome_map.size = 90\nbiome = [{ name = 'a', moisture = [0, 0.5] }, { name = 'b', temperature = [0, 0.5] }]",
        [0xC492_97AA_AA58_736A, DRY_AND_ENDLESS],
    ),
    (
        "roads",
        "[[noise]]\n[[pad]]\npoints = [[5, 5], [30, 9], [9, 30]]\n[[road]]\npoints = [[-90, -50], [90, 40]]\nroute = true",
        [0x42ED_9743_1958_F016, DRY_AND_ENDLESS],
    ),
    (
        "materials",
        "[[noise]]\n[[material]]\nname = 'a'\n[[material]]\nname = 'b'\ncolour = '#fff'\nbands = 2\nslopes = [5, 20]\ncurvature = [-0.1, 1]\nshare = 0.7",
        [0xE566_1B72_0EDD_D022, DRY_AND_ENDLESS],
    ),
    ("highlands", "preset = 'highlands'", [0x52B5_97BC_31EF_4A7D, DRY_AND_ENDLESS]),
    ("alpine", "preset = 'alpine'", [0xEF91_A5E6_1AAD_4891, DRY_AND_ENDLESS]),
    ("canyon", "preset = 'canyon'", [0x2270_E2E2_C2E4_827D, 0x09D1_F96A_BD92_F759]),
    ("dunes", "preset = 'dunes'", [0xB429_383E_C314_7EAA, 0xEA80_0C77_41CF_E72D]),
    ("archipelago", "preset = 'archipelago'", [0x816C_6382_D11F_D223, 0x2401_CFB4_5711_4AE8]),
    (
        "valley",
        "preset = 'valley'\nsimulation.cell = 100",
        [0xDD18_1C6F_8973_8B55, 0xE8AD_7DDB_9CE7_6BE4],
    ),
];

type Scene = fn(&Runtime) -> Result<u64>;

const SCENES: [(&str, Scene, u64); 7] = [
    ("props", props, 0x3031_8940_FA58_8506),
    ("edits", edits, 0x06ED_A37C_DA2E_68CD),
    ("rivers, lakes and the sea", waters, 0x1232_C566_65FF_420A),
    ("holes on a shore", holes, 0x7EF3_C61D_8119_DCEB),
    ("caves", |runtime| Ok(side_view("caves", runtime)?.hash()), 0xA98E_4D9A_FF6D_5D64),
    ("islands", |runtime| Ok(side_view("islands", runtime)?.hash()), 0xE1E5_C805_C37E_7183),
    ("side edits", side_edits, 0xEEA5_3705_CA41_6E02),
];

/// The name and the hash of each scene that does not match.
pub fn mismatches(runtime: &Runtime) -> Result<Vec<String>> {
    let mut mismatches = Vec::new();
    let mut check = |name: &str, found: &[u64], pinned: &[u64]| {
        mismatches.extend((found != pinned).then(|| format!("{name} {found:016X?}")));
    };
    for (name, recipe, pinned) in FEATURES {
        check(name, &meshes(&open(recipe, runtime)?)?, &pinned);
    }
    for (name, scene, pinned) in SCENES
        .into_iter()
        .chain(navigation::SCENES)
        .chain(countries::SCENES)
        .chain(flood::SCENES)
        .chain(caves::SCENES)
    {
        check(name, &[scene(runtime)?], &[pinned]);
    }
    for (name, recipe, edits, pinned) in earthworks::SCENES {
        check(name, &earthworks::hashes(&open(recipe, runtime)?, edits)?, &pinned);
    }
    #[cfg(feature = "formats")]
    for (name, recipe, pinned) in rasters::RASTERS {
        check(name, &rasters::hashes(recipe, runtime)?, &pinned);
    }
    Ok(mismatches)
}

fn open(recipe: &str, runtime: &Runtime) -> Result<World> {
    let mut settings = OpenSettings::default();
    settings.runtime = Some(runtime.clone());
    World::from_recipe_with(Recipe::from_toml(recipe)?, &settings)
}

/// FNV-1a, a word at a time.
struct Hash(u64);

impl Hash {
    fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    fn feed(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x0100_0000_01B3);
    }

    fn feed_floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.feed(value.to_bits().into()));
    }

    fn feed_indices(&mut self, indices: &[u16]) {
        self.feed(indices.len() as u64);
        indices.iter().for_each(|&index| self.feed(index.into()));
    }
}

/// Some chunks near the origin and far from it: a hash of their vertices, and one of their UVs,
/// indices and water.
fn meshes(world: &World) -> Result<[u64; 2]> {
    let (mut hash, mut surfaces) = (Hash::new(), Hash::new());
    let mut feed = |word: u32| hash.feed(word.into());
    for (camera, distances) in [([0.0; 3], &[][..]), ([-1e9, 0.0, 1e9 + 999.0], &[0.0; 6][..])] {
        let inside = |bounds: Area| [bounds.max[0].min(150.0), 0.0, bounds.max[1].min(150.0)];
        let camera = world.bounds().map_or(camera, inside);
        let mut settings = StreamSettings::default();
        (settings.lod_distances, settings.view_range) = (Some(distances.into()), Some(1.0));
        let mut stream = Stream::new(world, settings)?;
        stream.add_observer(Observer::camera(camera))?;
        stream.load().for_each(drop);
        assert!(stream.stats().chunks_shown > 0);
        for chunk in stream.shown() {
            let mesh = chunk.mesh;
            feed_surfaces(&mut surfaces, &mesh, chunk.stitch);
            let vectors =
                [mesh.positions(), mesh.normals(), mesh.parent_normals()].map(<[_]>::as_flattened);
            vectors
                .iter()
                .copied()
                .flatten()
                .chain(mesh.parent_heights())
                .for_each(|value| feed(value.to_bits()));
            mesh.colours()
                .iter()
                .chain(mesh.parent_colours())
                .for_each(|&colour| feed(u32::from_le_bytes(colour)));
            let water = mesh.water(chunk.stitch).unwrap_or_default();
            water
                .depths
                .iter()
                .chain(water.flows.as_flattened())
                .for_each(|value| feed(value.to_bits()));
            mesh.biome_weights()
                .chain(mesh.material_weights())
                .chain(mesh.parent_material_weights())
                .flat_map(|(_, weights)| weights)
                .for_each(|&weight| feed(weight.into()));
        }
    }
    Ok([hash.0, surfaces.0])
}

fn feed_surfaces(hash: &mut Hash, mesh: &ChunkMesh, stitch: Stitch) {
    hash.feed_floats(mesh.uvs().as_flattened());
    hash.feed_indices(&mesh.indices(stitch));
    let water = mesh.water(stitch).unwrap_or_default();
    hash.feed_floats(water.positions.as_flattened());
    hash.feed_floats(&water.depths);
    hash.feed_floats(water.flows.as_flattened());
    hash.feed_indices(&water.indices);
}

const WET: &str = "size = [1200, 900]\nspacing = 4\nnoise = [{ wavelength = 300 }]
    water = { sea_level = -25, rivers = 0.3, lakes = 0.05 }";

/// Every chunk of a bounded world, under every stitch.
fn whole_world(world: &World) -> Result<Hash> {
    let mut settings = StreamSettings::default();
    settings.lod_distances = Some(vec![0.0; 2]);
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera([0.0; 3]))?;
    stream.load().for_each(drop);
    let mut chunks: Vec<_> = stream.shown().into_iter().map(|chunk| chunk.mesh).collect();
    chunks.sort_by_key(|mesh| mesh.origin().map(f64::to_bits));
    assert!(chunks.iter().any(|mesh| mesh.has_water()));
    let mut hash = Hash::new();
    for mesh in chunks {
        Stitch::all().for_each(|stitch| feed_surfaces(&mut hash, &mesh, stitch));
    }
    Ok(hash)
}

fn waters(runtime: &Runtime) -> Result<u64> {
    let world = open(WET, runtime)?;
    assert!(world.lake_count() > 0 && !world.rivers().is_empty());
    let mut hash = whole_world(&world)?;
    hash.feed(world.lake_count() as u64);
    for point in world.rivers().concat() {
        point.position.iter().chain([&point.width]).for_each(|part| hash.feed(part.to_bits()));
    }
    for at in 0..1200 {
        let point = [f64::from(at % 40) * 29.3, f64::from(at / 40) * 29.3];
        hash.feed(world.water_depth(point)?.to_bits());
        hash.feed(world.water_level(point)?.map_or(0, f64::to_bits));
    }
    Ok(hash.0)
}

/// Holes along the rivers, and across the borders of chunks.
fn holes(runtime: &Runtime) -> Result<u64> {
    let world = open(WET, runtime)?;
    let sources = world.rivers().into_iter().map(|river| river[0].position);
    for [x, _, z] in sources.chain([[256.0, 0.0, 256.0], [512.0, 0.0, 300.0]]) {
        world.apply(Edit::CutHole { at: [x, z], radius: 14.0 })?;
    }
    Ok(whole_world(&world)?.0)
}

fn props(runtime: &Runtime) -> Result<u64> {
    let (world, mut hash) = (open("preset = 'highlands'", runtime)?, Hash::new());
    for centre in [[0.0; 2], [3000.0, -2000.0], [-1e9, 1e9]] {
        feed_props(&mut hash, &world, Area::around(centre, 60.0))?;
    }
    Ok(hash.0)
}

fn feed_props(hash: &mut Hash, world: &World, area: Area) -> Result<()> {
    for prop in world.props(area, None)? {
        let id = prop.id.to_bits();
        let floats = prop.rotation.into_iter().chain([prop.scale]).map(f64::from);
        let words = floats.chain(prop.position).map(f64::to_bits);
        words
            .chain([id as u64, (id >> 64) as u64, prop.variant.into()])
            .for_each(|word| hash.feed(word));
    }
    Ok(())
}

fn edits(runtime: &Runtime) -> Result<u64> {
    let world = open("scatter = [{ prop = 'tree', density = 200 }]\n[[noise]]", runtime)?;
    let (at, radius, picture) =
        ([3.3, -7.1], 11.5, Stamp::new([2, 2], vec![0, 9000, 65_535, 700])?);
    for edit in [
        Edit::crater([-9.0, 4.0], 14.0),
        Edit::Raise { at, radius, height: 3.0 },
        Edit::Lower { at: [20.0, 20.0], radius, depth: 2.0 },
        Edit::Smooth { at, radius, strength: 0.7 },
        Edit::Flatten { at: [-20.0, -20.0], radius, height: None, strength: 0.9 },
        Edit::Stamp { at, size: 30.0, height: 4.0, angle: 25.0, picture },
        Edit::Paint { at, radius, colour: Some(Colour([200, 90, 10])), strength: 0.6 },
        Edit::CutHole { at: [30.0, -9.0], radius: 5.0 },
        Edit::CloseHole { at: [34.0, -9.0], radius: 3.0 },
        Edit::AddProp(NewProp::new("rock", at)),
    ] {
        world.apply(edit)?;
    }
    Ok(world.region_hash(Area::around([0.0; 2], 100.0))? ^ meshes(&world)?[0])
}

fn side_view(preset: &str, runtime: &Runtime) -> Result<Terrain> {
    let recipe = side::Recipe::from_toml(&format!("preset = '{preset}'\nsize = [610, 500]"))?;
    Terrain::from_recipe_with(&recipe, runtime)
}

fn side_edits(_: &Runtime) -> Result<u64> {
    let mut terrain = Terrain::empty([200, 150], side::Settings::default())?;
    let pillar = Shape::Rectangle { centre: [70.0, 80.0], size: [30.0, 110.0], angle: 0.3 };
    let (cut, scorch) = (Shape::capsule([20.0, 75.0], [120.0, 60.0], 4.0), side::Scorch::new(5));
    for edit in [
        side::Edit::fill(Shape::block([0, 120], [200, 30]), 0),
        side::Edit::fill(pillar, 0),
        side::Edit::fill(Shape::circle([130.0, 90.0], 14.0), 2),
        side::Edit::fill(Shape::circle([170.0, 60.0], 16.0), 3),
        side::Edit::Carve { shape: cut, scorch: Some(scorch), hold: false },
        side::Edit::crumble(Shape::circle([30.0, 120.0], 12.0)),
        side::Edit::Wind { speed: 1.5 },
        side::Edit::Throw { centre: [130.0, 100.0], radius: 20.0, speed: 6.0 },
        side::Edit::Step { count: 25 },
    ] {
        terrain.apply(edit)?;
    }
    let in_flight = terrain.hash();
    terrain.apply(side::Edit::Wind { speed: 0.0 })?;
    terrain.settle()?;
    Ok(in_flight ^ terrain.hash())
}
