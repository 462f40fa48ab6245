//! Painted maps, any picture, and layers.

use image::{GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use terrane::{Area, ReadAs, World};

use crate::elevation::height;
use crate::files::{encode, open_file, open_recipe};
use crate::support::{Random, loaded, lod};

fn png(picture: impl Into<image::DynamicImage>) -> Vec<u8> {
    encode(picture, ImageFormat::Png)
}

/// Each prop's kind and place, sorted.
fn props(world: &World) -> Vec<(&str, [f64; 2])> {
    let all = world.props(world.bounds().unwrap(), None).unwrap().into_iter();
    let mut all: Vec<_> =
        all.map(|prop| (&*world.prop_kinds()[prop.kind].name, prop.on_map())).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

fn places(world: &World, kind: &str) -> Vec<[f64; 2]> {
    props(world).into_iter().filter(|prop| prop.0 == kind).map(|prop| prop.1).collect()
}

fn nearest(points: &[[f64; 2]], to: [f64; 2]) -> f64 {
    let others = points.iter().filter(|&&point| point != to);
    others.map(|point| libm::hypot(point[0] - to[0], point[1] - to[1])).fold(f64::MAX, f64::min)
}

#[test]
fn alpha_is_height_and_each_lone_pixel_is_one_prop_on_its_sample() {
    let alpha = |x: u32, z: u32| (x * 211 + z * 97) as u16;
    let picture = ImageBuffer::from_fn(130, 70, |x, z| {
        let [red, green, blue] = match (x, z) {
            (0, 0) | (64, 64) => [65_535, 0, 0],
            (129, 69) | (1, 0) => [3000, 60_000, 9000],
            (10, 10) | (12, 10) => [0, 0, 50_000],
            (20, 20) => [65_535, 45_000, 45_000],
            (30, 30) => [9000, 0, 0],
            (40, 40) => [65_535, 65_535, 0],
            _ => [30_000; 3],
        };
        Rgba([red, green, blue, alpha(x, z)])
    });
    let bytes = png(picture);
    let world = open_file("a.png", &bytes, |own| {
        (own.spacing, own.height_range) = (Some(2.0), Some([0.0, 65_535.0]))
    })
    .unwrap();
    let expected = [
        ("grass", [2.0, 0.0]),
        ("grass", [258.0, 138.0]),
        ("rock", [0.0, 0.0]),
        ("rock", [128.0, 128.0]),
        ("tree", [20.0, 20.0]),
        ("tree", [24.0, 20.0]),
    ];
    assert_eq!(props(&world), expected);
    assert!((0..130).all(|x| height(&world, 2 * x, 20) == f64::from(alpha(x, 10))));
    let text = "[heightmap]\nfile = 'a'\npicture = { min_saturation = 0.25, min_value = 0.1, kinds = ['bush', '', ''] }";
    let lenient = open_recipe(text, &[("a", &bytes)]).unwrap();
    assert_eq!(props(&lenient), [0.0, 20.0, 30.0, 64.0].map(|at| ("bush", [at; 2])));
}

#[test]
fn opaque_dots_and_patches_on_a_faint_layer_are_not_spikes() {
    let ground = |x: u32, z: u32| (10 + x / 4 + z / 8) as u8;
    let picture = RgbaImage::from_fn(100, 80, |x, z| {
        match libm::hypot(f64::from(x) - 60.0, f64::from(z) - 40.0) {
            _ if [(7, 9), (0, 0), (99, 30)].contains(&(x, z)) => Rgba([255, 0, 0, 255]),
            ..12.0 => Rgba([0, 0, 255, 255]),
            ..13.0 => Rgba([30, 30, 225, 140]),
            _ => Rgba([128, 128, 128, ground(x, z)]),
        }
    });
    let world =
        open_file("a.png", &png(picture), |own| own.height_range = Some([0.0, 255.0])).unwrap();
    for (x, z) in (0..8000).map(|at| (at % 100, at / 100)) {
        assert!((height(&world, x, z) - f64::from(ground(x, z))).abs() <= 2.01, "{x}, {z}");
    }
    assert_eq!(places(&world, "rock").len(), 3);
}

#[test]
fn a_patch_is_filled_at_its_kinds_spacing_whatever_the_size_of_a_pixel() {
    for (spacing, side) in [(0.25, 600), (1.0, 150), (30.0, 5)] {
        let is_inside = |c: u32| (2..2 + side).contains(&c);
        let pixel = |x, z| Rgba([0, 0, if is_inside(x) && is_inside(z) { 255 } else { 0 }, 9]);
        let bytes = png(RgbaImage::from_fn(side + 4, side + 4, pixel));
        let trees =
            places(&open_file("a.png", &bytes, |own| own.spacing = Some(spacing)).unwrap(), "tree");
        assert!((500..900).contains(&trees.len()), "{} at {spacing}", trees.len());
        for &tree in &trees {
            assert!(tree.iter().all(|c| is_inside((c / spacing).round() as u32)));
            assert!((4.0..12.0).contains(&nearest(&trees, tree)));
        }
    }
    let speck = RgbaImage::from_fn(9, 9, |x, z| {
        Rgba([0, 0, if x / 2 == 2 && z / 2 == 1 { 255 } else { 0 }, 9])
    });
    assert_eq!(props(&open_file("a.png", &png(speck), |_| {}).unwrap()).len(), 1);
}

#[test]
fn any_picture_has_hills_grass_and_trees_and_room_to_walk() {
    let mut random = Random(5);
    let confetti =
        RgbImage::from_fn(200, 200, |_, _| Rgb([0; 3].map(|_| 255 * u8::from(random.one_in(2)))));
    let plain = |side, colour| RgbImage::from_pixel(side, side, Rgb(colour));
    for picture in [
        confetti,
        plain(200, [255, 0, 0]),
        plain(200, [0, 0, 255]),
        plain(1, [200, 180, 90]),
        plain(9, [0, 0, 9]),
    ] {
        let side = picture.width();
        let world = open_file("a.png", &png(picture), |_| {}).unwrap();
        let (trees, rocks) = (places(&world, "tree"), places(&world, "rock"));
        assert!(!trees.is_empty() && !places(&world, "grass").is_empty());
        if side == 200 {
            assert!(
                trees.len() + rocks.len() < 400
                    && rocks.iter().all(|&rock| nearest(&rocks, rock) > 8.0)
            );
            let patch = world.patch(world.bounds().unwrap(), 1.0).unwrap();
            assert!(patch.normals.iter().all(|normal| normal[1] > 0.8));
            assert!(patch.heights.iter().any(|own| (own - patch.heights[0]).abs() > 2.0));
        }
    }
}

#[test]
fn a_picture_drapes_exactly_up_close_and_without_speckle_far_off() {
    let colour =
        |x: u32, z: u32| if (x + z).is_multiple_of(2) { [200, 40, 0] } else { [0, 40, 100] };
    let world =
        open_file("a.png", &png(RgbImage::from_fn(256, 256, |x, z| Rgb(colour(x, z)))), |_| {})
            .unwrap();
    for levels in [0, 2] {
        for chunk in loaded(&world, lod(&vec![0.0; levels], None), [0.0; 3]).0.shown() {
            for (position, &[red, green, blue, _]) in
                chunk.mesh.positions().iter().zip(chunk.mesh.colours())
            {
                let [x, z] =
                    [0, 2].map(|i| (chunk.mesh.origin()[i] + f64::from(position[i])) as u32);
                assert_eq!(
                    [red, green, blue],
                    if levels == 0 { colour(x, z) } else { [100, 40, 50] }
                );
            }
        }
    }
}

#[test]
fn brightness_raises_the_ground_on_request() {
    let bytes =
        png(RgbImage::from_fn(120, 40, |x, _| Rgb(if x < 60 { [0, 0, 9] } else { [255; 3] })));
    let world = open_recipe(
        "[heightmap]\nfile = 'a'\npicture = { noise = [], brightness = 20 }",
        &[("a", &bytes)],
    )
    .unwrap();
    assert!(height(&world, 10, 20) < 0.1 && height(&world, 110, 20) == 20.0);
    assert!(
        (0..119).all(|x| (0.0..3.0).contains(&(height(&world, x + 1, 20) - height(&world, x, 20))))
    );
}

#[test]
fn a_walkable_map_is_flat_with_a_square_for_each_pixel() {
    let is_wall = |x: u32, z: u32| (x * 3 + z * 5).is_multiple_of(7);
    let bytes = png(GrayImage::from_fn(12, 7, |x, z| Luma([if is_wall(x, z) { 20 } else { 230 }])));
    let world = open_file("a.png", &bytes, |own| own.read_as = Some(ReadAs::Walkable)).unwrap();
    assert_eq!(
        (world.bounds(), props(&world)),
        (Some(Area::new([0.0; 2], [12.0, 7.0])), Vec::new())
    );
    for (x, z, within) in (0..168).map(|at| (at % 12, at / 12 % 7, [0.01, 0.99][at as usize / 84]))
    {
        let point = [x, z].map(|c| f64::from(c) + within);
        assert_eq!(
            (world.is_no_go(point), world.height(point)),
            (Ok(is_wall(x, z)), Ok(Some(0.0)))
        );
    }
}

#[test]
fn layers_of_any_resolution_fit_the_world() {
    let biomes = png(RgbImage::from_fn(37, 21, |x, _| {
        Rgb(if x < 18 { [250, 4, 250] } else { [90, 120, 60] })
    }));
    let north = png(GrayImage::from_fn(1, 2, |_, z| Luma([if z == 0 { 255 } else { 0 }])));
    let plants = png(RgbaImage::from_fn(800, 2, |x, _| {
        Rgba(if x < 400 { [255, 0, 0, 255] } else { [255, 0, 0, 64] })
    }));
    let stripes = png(RgbImage::from_fn(1600, 1, |x, _| Rgb([(x % 2 * 255) as u8, 0, 0])));
    let text = "
        size = [400, 400]
        biome = [{ name = 'plain', noise = [] }, { name = 'mesa', share = 0, height = 30, noise = [] }]
        layer = [
          { file = 'biomes', role = 'biomes', legend = { '#ff00ff' = 'mesa' }, mask = 'north', blend = 40 },
          { file = 'plants', role = 'vegetation', density = [200, 0, 0] },
          { file = 'north', role = 'no-go' },
          { file = 'stripes' },
        ]";
    let files =
        [("biomes", &biomes[..]), ("north", &north), ("plants", &plants), ("stripes", &stripes)];
    let world = open_recipe(text, &files).unwrap();
    assert_eq!(
        [(90, 90), (300, 90), (90, 300)].map(|(x, z)| height(&world, x, z)),
        [30.0, 0.0, 0.0]
    );
    let row = world.patch(Area::new([0.0, 190.0], [400.0, 191.0]), 1.0).unwrap().heights;
    for x in 0..400 {
        let ground = world.ground([f64::from(x), 190.0]).unwrap().unwrap();
        assert!((ground.biomes.iter().map(|biome| biome.1).sum::<f64>() - 1.0).abs() < 1e-5);
        assert!(
            ground.height == f64::from(row[x as usize])
                && (ground.height - height(&world, x + 1, 190)).abs() < 2.0
        );
    }
    let bushes = places(&world, "bush");
    let west = bushes.iter().filter(|bush| bush[0] < 200.0).count();
    assert!(bushes.len() == props(&world).len() && bushes.iter().all(|bush| bush[1] <= 200.0));
    assert!(
        (720..880).contains(&west) && (150..250).contains(&(bushes.len() - west)),
        "{west} of {}",
        bushes.len()
    );
    assert_eq!(
        [0.125, 0.375].map(|x| world.drape_colour([x, 9.0], 0.0)),
        [Some([0; 3]), Some([255, 0, 0])]
    );
}

#[test]
fn mistakes_in_layers_name_their_line_or_their_file() {
    let grey = png(GrayImage::new(4, 4));
    for (text, expected) in [
        (
            "[[layer]]\nfile = 'a'\nrole = 'biomes'\nlegend = { '#f00' = 'forrest' }",
            "line 4: there is no biome `forrest`; did you mean `forest`",
        ),
        ("[[layer]]\nfile = 'a'\nrole = 'vegitation'", "did you mean `vegetation`"),
        ("[[layer]]\nfile = 'b'", "b: it is not among"),
        ("[heightmap]\nfile = 'a'\ncrop = [2, 2, 3, 1]", "a: `crop` reaches past its 4 × 4 pixels"),
        ("[heightmap]\nfile = 'a'\nas = 'terrarium'", "a: it is grey"),
    ] {
        let error = open_recipe(text, &[("a", &grey)]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
