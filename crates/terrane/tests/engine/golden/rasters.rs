//! Pinned hashes of worlds that are made from files. The files are made here, from integers alone.

use terrane::{Area, Files, OpenSettings, Recipe, Result, Runtime, World};

use super::{DRY_AND_ENDLESS, Hash, feed_props, meshes};

const SIDE: u32 = 48;

/// A name, a recipe, and the hashes of its [`meshes`]. The first takes in its props and no-go areas too.
pub const RASTERS: [(&str, &str, [u64; 2]); 12] = [
    ("heightmap", "heightmap.file = 'deep.pgm'", [0x128A_C8FE_E043_27E9, 0x73CE_44FC_0854_84C9]),
    (
        "smoothing",
        "heightmap = { file = 'grey.pgm', smooth = true, height_range = [-5, 20] }",
        [0x05BC_4F3D_BDEA_F81D, 0x73CE_44FC_0854_84C9],
    ),
    (
        "resampling and detail",
        "spacing = 1.3\nheightmap = { file = 'deep.pgm', pixel_size = 7, detail = 2, crop = [3, 2, 40, 41] }",
        [0x880E_22F0_DF5A_D6EA, 0x993A_7177_77F9_35F0],
    ),
    (
        "coarser than the file",
        "spacing = 9\nheightmap = { file = 'deep.pgm', pixel_size = 4 }",
        [0x62AA_9673_F26B_123C, 0x44B1_EE1C_05D2_5DE9],
    ),
    (
        "degrees and missing data",
        "scatter = []\nheightmap.file = 'holed.asc'",
        [0xC530_6D17_EF87_179A, 0xBFF0_A830_031C_2B78],
    ),
    (
        "tiles",
        "heightmap.tiles = [['grey.pgm', 'grey.pgm']]",
        [0xDF01_EB0D_88FE_0C83, 0xD53D_8753_7F38_DB50],
    ),
    (
        "a heightmap in an endless world",
        "[[noise]]\n[heightmap]\nfile = 'deep.pgm'\nendless = true\norigin = [9, 5]",
        [0xDDB0_C216_6F4A_3440, DRY_AND_ENDLESS],
    ),
    (
        "terrain-rgb",
        "heightmap = { file = 'colour.ppm', as = 'terrain-rgb', height_scale = 1e-5 }",
        [0xAC47_1C7F_4534_FDC9, 0x73CE_44FC_0854_84C9],
    ),
    (
        "a painted map",
        "heightmap.file = 'painted.pam'",
        [0x9462_4D1A_4C74_4574, 0x73CE_44FC_0854_84C9],
    ),
    (
        "a draped picture",
        "heightmap = { file = 'colour.ppm', picture.brightness = 6 }",
        [0xDAAF_D0FF_8393_161A, 0x73CE_44FC_0854_84C9],
    ),
    (
        "layers of colour and biomes",
        "size = [190, 170]
        biome = [{ name = 'a' }, { name = 'b', share = 0, height = 9 }]
        layer = [
          { file = 'colour.ppm', mask = 'grey.pgm', opacity = 0.7 },
          { file = 'colour.ppm', role = 'biomes', legend = { '#c82020' = 'b' }, blend = 12 },
        ]",
        [0xBD0F_FF02_2AE9_E52C, 0x2D48_B7C7_F533_123E],
    ),
    (
        "layers of props",
        "size = [190, 170]
        scatter = [{ prop = 'bush' }]
        layer = [
          { file = 'painted.pam', role = 'props' },
          { file = 'painted.pam', role = 'vegetation', density = [300, 200, 100] },
          { file = 'grey.pgm', role = 'no-go' },
        ]",
        [0x94DA_AD6C_0254_F508, 0x2D48_B7C7_F533_123E],
    ),
];

/// From 0 to 65535.
fn hills(x: u32, y: u32) -> u32 {
    let wave = |at: u32, length: u32| at % length * (length - at % length) * 1020 / length.pow(2);
    wave(x + 5, 37) * wave(y + 3, 29) * 7 / 8 + wave(x + 2 * y, 11) * 30
}

/// Patches and lone dots of red, green and blue, on dull ground.
fn paint(x: u32, y: u32) -> [u8; 3] {
    let mut colour = [32; 3];
    match (x / 9 + 2 * (y / 7)) % 7 {
        patch @ 0..3 => colour[patch as usize] = 200,
        _ if (x * 7 + y * 13).is_multiple_of(53) => colour[x as usize % 3] = 255,
        _ => colour = [110 + x as u8, 100 + y as u8, 90],
    }
    colour
}

fn file(header: &str, pixel: impl Fn(u32, u32) -> Vec<u8>) -> Vec<u8> {
    let pixels = (0..SIDE * SIDE).flat_map(|at| pixel(at % SIDE, at / SIDE));
    header.replace('#', &SIDE.to_string()).bytes().chain(pixels).collect()
}

fn files() -> Files {
    let grey = |x, y| (hills(x, y) >> 8) as u8;
    let alpha = "P7\nWIDTH #\nHEIGHT #\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    let grid = "ncols #\nnrows #\nxllcorner 7\nyllcorner 46\ncellsize 0.0001\nNODATA_value -9\n";
    let holed = |x: u32, y: u32| match x.abs_diff(20).pow(2) + y.abs_diff(17).pow(2) {
        0..40 => b"-9 ".into(),
        _ => format!("{} ", 900 + hills(x, y) / 700).into(),
    };
    let files = [
        ("grey.pgm", file("P5 # # 255\n", |x, y| vec![grey(x, y)])),
        ("deep.pgm", file("P5 # # 65535\n", |x, y| (hills(x, y) as u16).to_be_bytes().into())),
        ("colour.ppm", file("P6 # # 255\n", |x, y| paint(x, y).into())),
        ("painted.pam", file(alpha, |x, y| [&paint(x, y)[..], &[grey(x, y).max(1)]].concat())),
        ("holed.asc", file(grid, holed)),
    ];
    Files::from_iter(files.map(|(name, bytes)| (name.into(), bytes.into())))
}

pub fn hashes(recipe: &str, runtime: &Runtime) -> Result<[u64; 2]> {
    let mut settings = OpenSettings::default();
    (settings.runtime, settings.files) = (Some(runtime.clone()), Some(files()));
    let world = World::from_recipe_with(Recipe::from_toml(recipe)?, &settings)?;
    let [vertices, surfaces] = meshes(&world)?;
    let mut hash = Hash(vertices);
    feed_props(&mut hash, &world, world.bounds().unwrap_or(Area::around([0.0; 2], 60.0)))?;
    for at in 0..170 {
        hash.feed(world.is_no_go([f64::from(at); 2])?.into());
    }
    Ok([hash.0, surfaces])
}
