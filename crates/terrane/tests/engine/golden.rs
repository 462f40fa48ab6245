//! Same bits: one pinned hash for each feature of generator 1. After a release they never change.

use terrane::{Recipe, Simd, World};

use crate::support::{loaded, lod, settings_for};

const FEATURES: [(&str, &str, u64); 15] = [
    ("perlin", "[[noise]]", 0x1822_DE92_11D8_7553),
    ("simplex", "[[noise]]\nkind = 'simplex'", 0x0EFD_0530_36AC_CF4E),
    ("ridged", "[[noise]]\nfractal = 'ridged'", 0x1D05_CB7D_D11F_A5CD),
    ("billow", "spacing = 0.3\n[[noise]]\nfractal = 'billow'", 0xF648_FD5D_E719_7E3E),
    ("warp", "[[noise]]\nwarp = 90\n[[noise]]\nkind = 'simplex'\nwarp = 40", 0xB513_1D21_32CC_54F4),
    (
        "biomes",
        "biome_map.size = 90\n[[biome]]\nname = 'a'\n[[biome]]\nname = 'b'\n[[biome]]\nname = 'c'",
        0xC868_A1E1_3136_2969,
    ),
    (
        "gullies",
        "noise = [{ wavelength = 200 }]\n[erosion]\nsize = 60\ncrags = 1",
        0xB22E_77B3_4F30_28A1,
    ),
    (
        "simulation",
        "size = [400, 300]\nnoise = [{ wavelength = 200 }]\n[simulation]\ncell = 3",
        0xF6AE_DF99_28A8_6B44,
    ),
    (
        "water",
        "size = [400, 300]\nspacing = 4\nnoise = [{ wavelength = 150 }]\nwater = { sea_level = -25, rivers = 0.3, lakes = 0.05 }",
        0xC284_AFEE_5391_AA26,
    ),
    (
        "shaping",
        "curve = [[-9, 0], [0, 2], [9, 30]]\n[[noise]]\n[continents]\nsize = 200\n[[falloff]]\ninside = true\ndistances = [5, 50]",
        0x7186_7E6D_A64E_B974,
    ),
    (
        "terraces and dunes",
        "[[noise]]\n[terraces]\nstep = 4\n[[dunes]]\nwavelength = 40",
        0xDEB6_C92A_CE10_C39D,
    ),
    (
        "climate",
        "biome_map.size = 90\nbiome = [{ name = 'a', moisture = [0, 0.5] }, { name = 'b', temperature = [0, 0.5] }]",
        0xC492_97AA_AA58_736A,
    ),
    (
        "roads",
        "[[noise]]\n[[pad]]\npoints = [[5, 5], [30, 9], [9, 30]]\n[[road]]\npoints = [[-90, -50], [90, 40]]\nroute = true",
        0x42ED_9743_1958_F016,
    ),
    (
        "materials",
        "[[noise]]\n[[material]]\nname = 'a'\n[[material]]\nname = 'b'\ncolour = '#fff'\nbands = 2\nslopes = [5, 20]\ncurvature = [-0.1, 1]\nshare = 0.7",
        0xE566_1B72_0EDD_D022,
    ),
    ("highlands", "preset = 'highlands'", 0x52B5_97BC_31EF_4A7D),
];

/// FNV-1a over every attribute of some chunks near the origin and far from it.
fn fingerprint(world: &World) -> u64 {
    let mut hash = 0xCBF2_9CE4_8422_2325_u64;
    let mut feed = |word: u32| hash = (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01B3);
    for (camera, distances) in [([0.0; 3], &[][..]), ([-1e9, 0.0, 1e9 + 999.0], &[0.0; 6][..])] {
        let camera = if world.bounds().is_some() { [150.0, 0.0, 150.0] } else { camera };
        for chunk in loaded(world, lod(distances, Some(1.0)), camera).0.shown() {
            let mesh = chunk.mesh;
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
    hash
}

#[test]
fn hashes_hold_on_every_simd_level_and_thread_count() {
    for (run, simd) in Simd::available().into_iter().enumerate() {
        let settings = settings_for([0, 3, 1][run % 3], simd);
        let found = FEATURES.map(|(name, recipe, _)| {
            let world =
                World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings).unwrap();
            format!("{name} {:#018x}", fingerprint(&world))
        });
        assert_eq!(
            found,
            FEATURES.map(|(name, _, hash)| format!("{name} {hash:#018x}")),
            "on {simd}"
        );
    }
}
