//! Materials: their rules, their weights, and their look from afar.

use terrane::{Area, Edit, Patch, Recipe, World};

use crate::support::{Random, loaded, lod, world};

/// Sixteen materials, each in a belt of heights 10 m deep, and named out of order.
fn belts() -> World {
    let mut text = String::from("noise = [{ wavelength = 200, amplitude = 90, octaves = 3 }]\n");
    for belt in 0..16 {
        let (name, low) = (belt * 7 % 16, belt * 10 - 80);
        text += &format!(
            "[[material]]\nname = 'm{name:02}'\ncolour = '#{:02x}8040'\nheights = [{low}, 999]\nfade = 2\nragged = 0\n",
            belt * 16
        );
    }
    world(&text, 1)
}

fn weight(world: &World, point: [f64; 2], name: &str) -> f64 {
    let weights = world.ground(point).unwrap().unwrap().materials;
    assert!((weights.iter().map(|(_, weight)| weight).sum::<f64>() - 1.0).abs() < 1e-5);
    weights
        .iter()
        .filter(|(at, _)| world.materials()[*at].name == name)
        .map(|(_, weight)| weight)
        .sum()
}

#[test]
fn sixteen_materials_agree_at_points_on_vertices_and_in_splat_maps() {
    let world = belts();
    let mut seen = [false; 16];
    for chunk in loaded(&world, lod(&[], Some(230.0)), [0.0; 3]).0.shown() {
        let (mesh, origin) = (&chunk.mesh, chunk.mesh.origin());
        let maps = world.splat_maps(mesh.area(), 1.0).unwrap();
        assert_eq!((maps.layers.len(), maps.size), (4, [65, 65]));
        for (vertex, &[x, y, z]) in mesh.positions().iter().enumerate().step_by(173) {
            let point = [origin[0] + f64::from(x), origin[2] + f64::from(z)];
            let texel: Vec<u8> = maps.layers.iter().flat_map(|layer| layer[vertex]).collect();
            assert_eq!(texel.iter().map(|&byte| u32::from(byte)).sum::<u32>(), 255);
            for (material, bytes) in mesh.material_weights() {
                let exact = 255.0 * weight(&world, point, &world.materials()[material].name);
                assert!((f64::from(bytes[vertex]) - exact).abs() <= 0.501);
                assert!((f64::from(texel[material]) - exact).abs() <= 1.001);
            }
            let place = ((f64::from(y) + 80.0) / 10.0).clamp(0.5, 15.5);
            if (0.11..0.89).contains(&place.fract()) {
                assert_eq!(weight(&world, point, &format!("m{:02}", place as usize * 7 % 16)), 1.0);
                seen[place as usize] = true;
            }
        }
    }
    assert!(seen.iter().filter(|seen| **seen).count() >= 12, "{seen:?}");
}

#[test]
fn rules_follow_slope_curvature_wetness_and_biome() {
    let ground = "biome_map = { size = 400, blend = 10 }\nwater = { sea_level = -15, beach = 0 }
        noise = [{ wavelength = 260, amplitude = 60, octaves = 2 }]
        biome = [{ name = 'a', noise = [] }, { name = 'b', noise = [] }]";
    type Expected<'a> = &'a dyn Fn(&World, [f64; 2]) -> Option<bool>;
    let clearly = |value: f64, margin: f64| (value.abs() > margin).then_some(value > 0.0);
    let at = |world: &World, point| world.ground(point).unwrap().unwrap();
    let cases: [(&str, Expected); 4] = [
        ("slopes = [25, 90]", &|world, point| clearly(at(world, point).slope() - 25.0, 6.0)),
        ("wetness = [0.9, 1]", &|world, point| clearly(-15.5 - at(world, point).height, 1.0)),
        ("biomes = ['b']", &|world, point| {
            clearly(
                at(world, point)
                    .biomes
                    .iter()
                    .map(|&(biome, share)| biome as f64 * share)
                    .sum::<f64>()
                    - 0.5,
                0.499,
            )
        }),
        ("curvature = [0, 1]", &|world, [x, z]| {
            let around = [[60.0, 0.0], [-60.0, 0.0], [0.0, 60.0], [0.0, -60.0]];
            let mean = around
                .iter()
                .map(|[east, south]| at(world, [x + east, z + south]).height)
                .sum::<f64>()
                / 4.0;
            clearly(at(world, [x, z]).height - mean, 9.0)
        }),
    ];
    for (rule, expected) in cases {
        let world = world(
            &format!(
                "{ground}\nmaterial = [{{ name = 'x' }}, {{ name = 'y', ragged = 0, {rule} }}]"
            ),
            0,
        );
        let (random, mut counts) = (&mut Random(2), [0; 2]);
        for point in (0..150).map(|_| [(); 2].map(|()| random.between(-2000.0, 2000.0))) {
            let Some(holds) = expected(&world, point) else { continue };
            assert!(
                (weight(&world, point, "y") - f64::from(holds)).abs() < 0.02,
                "{rule} at {point:?}"
            );
            counts[usize::from(holds)] += 1;
        }
        assert!(counts.iter().all(|&count| count > 10), "{rule}: {counts:?}");
    }
}

#[test]
fn the_wall_of_a_pit_turns_to_rock() {
    let world = world(
        "noise = []\nmaterial = [{ name = 'soil' }, { name = 'rock', slopes = [40, 90] }]",
        0,
    );
    assert_eq!(weight(&world, [5.0, 0.0], "rock"), 0.0);
    world.apply(Edit::Lower { at: [0.0; 2], radius: 10.0, depth: 20.0 }).unwrap();
    assert_eq!(weight(&world, [5.0, 0.0], "rock"), 1.0);
}

#[test]
fn morph_targets_are_the_parents_weights() {
    let world = world(
        "preset = 'alpine'\ncurve = []\nnoise = [{ wavelength = 900, amplitude = 400, octaves = 2 }]",
        1,
    );
    let chunks = |distances: &[f64]| {
        loaded(&world, lod(distances, Some(1.0)), [2600.0, 0.0, 2600.0]).0.shown()
    };
    let (child, parents) = (chunks(&[0.0, 0.0, 9999.0]).remove(0).mesh, chunks(&[0.0; 3]));
    let parent = &parents
        .iter()
        .find(|chunk| chunk.mesh.area().contains(child.area().centre()))
        .unwrap()
        .mesh;
    assert_eq!((parent.level(), child.material_weights().len() > 1), (child.level() + 1, true));
    let [left, top] = [0, 1]
        .map(|i| ((child.area().min[i] - parent.area().min[i]) / parent.side() * 64.0) as usize);
    for (material, targets) in child.parent_material_weights() {
        let own = parent.material_weights().find(|own| own.0 == material);
        for (row, column) in (0..33).flat_map(|row| (0..33).map(move |column| (row, column))) {
            let expected = own.map_or(0, |(_, bytes)| bytes[(top + row) * 65 + left + column]);
            assert_eq!(targets[130 * row + 2 * column], expected);
        }
    }
}

#[test]
fn distant_ground_keeps_its_colour() {
    // Strips, each a long sample of the world that is cheap at the finest level.
    let mean = |world: &World, step: f64| {
        let strip = |row: i32| {
            let z = f64::from(row) * 1536.0;
            world.patch(Area::new([-8192.0, z], [8192.0, z + step]), step).unwrap()
        };
        let strips: Vec<Patch> = (-5..5).map(strip).collect();
        let colours: Vec<_> =
            strips.iter().flat_map(|strip| &strip.colours[..strip.size[0]]).collect();
        [0, 1, 2].map(|i| {
            colours.iter().map(|colour| f64::from(colour[i])).sum::<f64>() / colours.len() as f64
        })
    };
    for preset in ["alpine", "canyon"] {
        let world = World::open(preset).unwrap();
        let near = mean(&world, 2.0);
        for step in [8.0, 32.0, 64.0] {
            let far = mean(&world, step);
            assert!(
                (0..3).all(|i| (far[i] - near[i]).abs() < 3.0),
                "{preset} at {step} m: {far:?} for {near:?}"
            );
        }
    }
}

#[test]
fn mistakes_in_materials_name_their_mend() {
    let many: String = (0..65).map(|at| format!("[[material]]\nname = 'm{at}'\n")).collect();
    for (text, hint) in [
        ("[[material]]\ncolour = '#fff'", "`name` needs"),
        ("[[material]]\nname = 'a'\nbiomes = ['glem']", "did you mean `glen`?"),
        ("[[road]]\npoints = [[0, 0], [9, 9]]\nmaterial = 'rok'", "did you mean `rock`?"),
        ("[[road]]\npoints = [[0, 0]]", "give 2 to"),
        (&many, "the limit is 64"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(hint), "{error}");
    }
}
