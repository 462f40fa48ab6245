//! Elevation data in the formats that users have.

use std::io::Cursor;
use std::path::Path;

use image::{ImageBuffer, ImageFormat, Luma, Rgb};
use terrane::{ByteOrder, ErrorKind, OpenSettings, ReadAs, Recipe, World};

use crate::files::{encode, open_file, open_recipe};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

/// Smooth, with no symmetry, from about 100 to 900.
pub fn land(column: u32, row: u32) -> f64 {
    let (x, z) = (f64::from(column), f64::from(row));
    (500.0
        + 250.0 * libm::sin(x / 11.0 + 0.3) * libm::cos(z / 7.0)
        + 140.0 * libm::sin((x + 2.0 * z) / 23.0))
    .round()
}

fn cells([width, height]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |row| (0..width).map(move |column| (column, row)))
}

pub fn height(world: &World, x: impl Into<f64>, z: impl Into<f64>) -> f64 {
    world.height([x.into(), z.into()]).unwrap().unwrap()
}

/// One pixel is one sample, and a stored value is a metre if full scale is `white`.
fn open_plain(name: &str, bytes: &[u8], white: Option<f64>) -> World {
    let set = |own: &mut OpenSettings| {
        (own.spacing, own.height_range) = (Some(1.0), white.map(|white| [0.0, white]))
    };
    open_file(name, bytes, set).unwrap()
}

#[track_caller]
fn assert_ground(world: &World, size: [u32; 2], expected: impl Fn(u32, u32) -> f64) {
    assert_eq!(world.bounds().unwrap().max, size.map(|side| f64::from(side - 1)));
    for (x, z) in cells(size).step_by(7) {
        let found = height(world, x, z);
        assert!((found - expected(x, z)).abs() < 1e-3, "{found} at {x}, {z}");
    }
}

fn grey16([width, height]: [u32; 2]) -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_fn(width, height, |x, z| Luma([land(x, z) as u16]))
}

fn ascii_grid(size: [u32; 2], header: &str, value: impl Fn(u32, u32) -> f64) -> String {
    let values: Vec<String> = cells(size).map(|(x, z)| value(x, z).to_string()).collect();
    let rows: Vec<String> = values.chunks(size[0] as usize).map(|row| row.join(" ")).collect();
    format!("ncols {}\nnrows {}\n{header}\n{}\n", size[0], size[1], rows.join("\n"))
}

fn geotiff(
    size: [u32; 2],
    cell: [f64; 2],
    north: f64,
    keys: &[[u16; 2]],
    value: impl Fn(u32, u32) -> f64,
) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap().with_compression(Compression::Lzw);
    let mut image = file.new_image::<colortype::Gray32Float>(size[0], size[1]).unwrap();
    image.rows_per_strip(7).unwrap();
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory: Vec<u16> = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[cell[0], cell[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, north, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-500").unwrap();
    image.write_data(&cells(size).map(|(x, z)| value(x, z) as f32).collect::<Vec<_>>()).unwrap();
    bytes.into_inner()
}

fn exr(size: [u32; 2], names: &[&str]) -> Vec<u8> {
    use exr::prelude::*;
    let values = || FlatSamples::F32(cells(size).map(|(x, z)| land(x, z) as f32).collect());
    let channels =
        AnyChannels::sort(names.iter().map(|&name| AnyChannel::new(name, values())).collect());
    let mut bytes = Cursor::new(Vec::new());
    Image::from_channels((size[0] as usize, size[1] as usize), channels)
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

const SIZE: [u32; 2] = [61, 43];

/// The same ground in each format that has a header, and the value of its white.
fn samples() -> Vec<(&'static str, Vec<u8>, Option<f64>)> {
    let grey_as_rgb = ImageBuffer::from_fn(SIZE[0], SIZE[1], |x, z| Rgb([land(x, z) as u16; 3]));
    vec![
        ("grey.png", encode(grey16(SIZE), ImageFormat::Png), Some(65_535.0)),
        ("rgb.png", encode(grey_as_rgb, ImageFormat::Png), Some(65_535.0)),
        ("plain.tif", encode(grey16(SIZE), ImageFormat::Tiff), Some(65_535.0)),
        ("geo.tif", geotiff(SIZE, [30.0; 2], 5e6, &[[1024, 1]], land), None),
        ("grey.exr", exr(SIZE, &["Y"]), None),
        ("rgb.exr", exr(SIZE, &["R", "G", "B"]), None),
        ("grid.asc", ascii_grid(SIZE, "cellsize 5", land).into(), None),
    ]
}

#[test]
fn every_format_gives_the_stored_values_whatever_its_extension() {
    for (name, bytes, white) in samples() {
        for name in [name, &name.to_uppercase(), "wrong.jpg", "wrong.dat"] {
            assert_ground(&open_plain(name, &bytes, white), SIZE, land);
        }
    }
}

#[test]
fn a_file_that_is_cut_off_or_scrambled_is_named_and_never_panics() {
    let colours =
        || ImageBuffer::from_fn(64, 48, |x, z| Rgb([land(x, z) as u8, (x * z) as u8, z as u8]));
    let formats = [
        ImageFormat::Jpeg,
        ImageFormat::WebP,
        ImageFormat::Bmp,
        ImageFormat::Tga,
        ImageFormat::Tiff,
    ];
    let pictures = formats.map(|format| (format.extensions_str()[0], encode(colours(), format)));
    let data = samples().into_iter().map(|(name, bytes, _)| (name, bytes));
    let mut random = crate::support::Random(3);
    for (name, bytes) in data.chain(pictures) {
        let name = format!("cut.{name}");
        open_file(&name, &bytes, |_| {}).unwrap();
        for tenths in 0..10 {
            let error = open_file(&name, &bytes[..bytes.len() * tenths / 10], |_| {}).unwrap_err();
            assert!(
                error.kind() == ErrorKind::Format && error.to_string().starts_with(&name),
                "{error}"
            );
        }
        for _ in 0..30 {
            let mut scrambled = bytes.clone();
            let reach = if random.one_in(2) { 200 } else { bytes.len() };
            scrambled[random.bits() as usize % reach] = random.bits() as u8;
            match open_file(&name, &scrambled, |_| {}) {
                Ok(world) => assert!(height(&world, 0, 0).is_finite()),
                Err(error) => assert!(error.to_string().starts_with(&name), "{error}"),
            }
        }
    }
}

#[test]
fn a_header_that_lies_is_refused() {
    let bitmap = |side: u32| {
        let mut bytes =
            encode(ImageBuffer::from_pixel(4, 4, Rgb([9_u8, 90, 200])), ImageFormat::Bmp);
        bytes[18..26].copy_from_slice([side, side].map(u32::to_le_bytes).as_flattened());
        bytes
    };
    let mut jpeg = encode(ImageBuffer::from_pixel(64, 64, Rgb([9_u8, 90, 200])), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(2);
    let grid = |side: u64| format!("ncols {side}\nnrows {side}\ncellsize 1\n1 2 3").into_bytes();
    for (bytes, expected) in [
        (jpeg, "cannot hold"),
        (bitmap(16_000), "cannot hold"),
        (bitmap(20_000), "limit of 16385²"),
        (grid(16_000), "cannot hold"),
        (grid(1 << 40), "limit of 16385²"),
    ] {
        let error = open_file("liar.bmp", &bytes, |_| {}).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn raw_files_are_read_in_either_order_and_any_shape() {
    for size in [[64, 64], [128, 32], [90, 50], [37, 101]] {
        let words = |bytes: fn(u16) -> [u8; 2]| {
            cells(size).flat_map(|(x, z)| bytes(land(x, z) as u16 * 61)).collect::<Vec<_>>()
        };
        for bytes in [words(u16::to_le_bytes), words(u16::to_be_bytes)] {
            for name in ["map.raw", "map.R16"] {
                assert_ground(&open_plain(name, &bytes, Some(65_535.0)), size, |x, z| {
                    61.0 * land(x, z)
                });
            }
        }
        let bytes: Vec<u8> = cells(size).map(|(x, z)| (land(x, z) / 4.0) as u8).collect();
        assert_ground(&open_plain("map.raw", &bytes, Some(255.0)), size, |x, z| {
            (land(x, z) / 4.0).floor()
        });
    }
}

#[test]
fn a_raw_file_that_shows_no_shape_names_the_flag_that_settles_it() {
    let mut random = crate::support::Random(1);
    let bytes: Vec<u8> = (0..2 * 30 * 50).map(|_| random.bits() as u8).collect();
    assert!(open_file("noise.r16", &bytes, |_| {}).unwrap_err().to_string().contains("--raw-size"));
    let world = open_file("noise.r16", &bytes, |own| {
        (own.raw_size, own.raw_order, own.height_range) =
            (Some([30, 50]), Some(ByteOrder::Big), Some([0.0, 65_535.0]));
    });
    let stored = |at: usize| f64::from(u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]));
    assert_ground(&world.unwrap(), [30, 50], |x, z| stored((z * 30 + x) as usize));
}

#[test]
fn georeferenced_files_have_their_true_size() {
    // At 60° north, a degree is 55,800 m from west to east and 111,412 m from north to south.
    for (cell, north, keys, metres) in [
        ([0.001; 2], 60.0215, &[[1024, 2]][..], [55.8, 111.412]),
        ([10.0, 25.0], 5e6, &[[1024, 1]], [10.0, 25.0]),
        ([100.0; 2], 5e6, &[[1024, 1], [3076, 9002]], [30.48; 2]),
        ([20.0; 2], 8_400_168.0, &[[1024, 1], [3072, 3857]], [10.0; 2]),
    ] {
        let world = open_file("map.tif", &geotiff(SIZE, cell, north, keys, land), |_| {}).unwrap();
        let [east, south] = world.bounds().unwrap().max;
        assert!(
            (east / 60.0 / metres[0] - 1.0).abs() < 0.001
                && (south / 42.0 / metres[1] - 1.0).abs() < 0.01
        );
        assert!((height(&world, east, south) - land(60, 42)).abs() < 1e-3);
        assert!((height(&world, east / 3.0, south / 2.0) - land(20, 21)).abs() < 1.0);
    }
}

#[test]
fn missing_data_is_counted_and_bridged() {
    let slope = |x: u32, z: u32| f64::from(1000 + 3 * x + 2 * z);
    let is_void =
        |x: u32, z: u32| (20..32).contains(&x) && (10..25).contains(&z) || (x, z) == (5, 5);
    for missing in [-500.0, f64::NAN, -3.4e38] {
        let bytes = geotiff(SIZE, [1.0; 2], 5e6, &[[1024, 1]], |x, z| {
            if is_void(x, z) { missing } else { slope(x, z) }
        });
        let world = open_plain("void.tif", &bytes, None);
        let info = world.raster_info().unwrap();
        assert_eq!((info.nodata, info.min, info.max), (181, 1000.0, slope(60, 42)));
        assert!(cells(SIZE).all(|(x, z)| (height(&world, x, z) - slope(x, z)).abs() < 2.5));
    }
    let cone =
        |x: u32, z: u32| 40.0 * (15.5 - libm::hypot(f64::from(x) - 30.0, f64::from(z) - 20.0));
    let island = ascii_grid(SIZE, "cellsize 1\nNODATA_value -1", |x, z| {
        if cone(x, z) < 0.0 { -1.0 } else { cone(x, z) }
    });
    let world = open_plain("island.asc", island.as_bytes(), None);
    assert!(
        [(0, 0), (50, 20)]
            .into_iter()
            .all(|(x, z)| height(&world, x, z) == world.raster_info().unwrap().min as f32 as f64)
    );
    let empty = ascii_grid(SIZE, "cellsize 1\nNODATA_value 0", |_, _| 0.0);
    assert!(
        open_file("empty.asc", empty.as_bytes(), |_| {})
            .unwrap_err()
            .to_string()
            .contains("missing")
    );
}

#[test]
fn colour_encodings_are_decoded_and_recognised() {
    let terrain_rgb = |metres: f64| ((metres + 10_000.0) * 10.0) as u32;
    let terrarium = |metres: f64| ((metres + 32_768.0) * 256.0) as u32;
    for (encoding, code) in
        [(ReadAs::TerrainRgb, terrain_rgb as fn(f64) -> u32), (ReadAs::Terrarium, terrarium)]
    {
        let pixel = |x, z| Rgb(*code(land(x, z) + 0.5).to_be_bytes().last_chunk::<3>().unwrap());
        let bytes = encode(ImageBuffer::from_fn(SIZE[0], SIZE[1], pixel), ImageFormat::Png);
        let world = open_file("tile.png", &bytes, |own| own.read_as = Some(encoding)).unwrap();
        assert_ground(&world, SIZE, |x, z| land(x, z) + 0.5);
        let warnings = open_file("tile.png", &bytes, |_| {}).unwrap().warnings().concat();
        assert!(warnings.contains(&format!("--as {encoding}")), "{warnings}");
    }
}

#[test]
fn tiles_join_by_their_names_or_their_rows_and_can_be_cropped() {
    let tile = |left: u32, top: u32| -> Vec<u8> {
        cells([31; 2]).flat_map(|(x, z)| (land(left + x, top + z) as i16).to_be_bytes()).collect()
    };
    let (west, east, south) = (tile(0, 0), tile(30, 0), tile(0, 30));
    let files = [("N00W001.hgt", &west[..]), ("n00e000.HGT", &east), ("S01W001.hgt", &south)];
    let text =
        "[heightmap]\npixel_size = 1\ntiles = [['S01W001.hgt', 'n00e000.HGT', 'N00W001.hgt']]";
    assert_eq!(open_recipe(text, &files).unwrap().raster_info().unwrap().nodata, 900);
    let cropped = open_recipe(&format!("{text}\ncrop = [20, 3, 35, 25]"), &files).unwrap();
    assert_ground(&cropped, [35, 25], |x, z| land(x + 20, z + 3));

    for step in [19, 20] {
        let part = |x: u32, z: u32| {
            encode(
                image::imageops::crop_imm(&grey16(SIZE), x * step, z * step, 20, 20).to_image(),
                ImageFormat::Png,
            )
        };
        let parts = [part(0, 0), part(1, 0), part(0, 1), part(1, 1)];
        let files: Vec<_> =
            ["a", "b", "c", "d"].into_iter().zip(parts.iter().map(Vec::as_slice)).collect();
        let text = "[heightmap]\ntiles = [['a', 'b'], ['c', 'd']]\nheight_range = [0, 65535]";
        assert_ground(&open_recipe(text, &files).unwrap(), [20 + step; 2], land);
    }
}

#[test]
fn a_finer_spacing_is_smooth_and_detail_roughens_it() {
    let bowl = |x: f64, z: f64| x * x + 2.0 * z * z;
    let grid = ascii_grid([9, 9], "cellsize 8", |x, z| bowl(x.into(), z.into()));
    let open = |keys: &str| {
        open_recipe(
            &format!("spacing = 1\n[heightmap]\nfile = 'a'\n{keys}"),
            &[("a", grid.as_bytes())],
        )
        .unwrap()
    };
    let (smooth, rough, scaled) =
        (open(""), open("detail = 0.5"), open("height_scale = 2\nheight_offset = -7"));
    let mut roughness = 0.0;
    for (x, z) in cells([48, 48]).map(|(x, z)| (f64::from(x + 8), f64::from(z + 8))) {
        let expected = bowl(x / 8.0, z / 8.0);
        assert!((height(&smooth, x, z) - expected).abs() < 1e-4);
        assert!((height(&scaled, x, z) - (2.0 * expected - 7.0)).abs() < 1e-4);
        roughness += (height(&rough, x, z) - expected).abs() / 2304.0;
    }
    assert!((0.05..0.5).contains(&roughness), "{roughness}");
}

#[test]
fn smoothing_removes_the_terraces_of_eight_bits() {
    let ramp = |x: u32, z: u32| 20.0 + f64::from(x) / 13.0 + f64::from(z) / 31.0;
    let bytes = encode(
        ImageBuffer::from_fn(200, 90, |x, z| Luma([ramp(x, z).round() as u8])),
        ImageFormat::Png,
    );
    let text = "[heightmap]\nfile = 'a'\nheight_range = [0, 255]\nsmooth = true";
    let world = open_recipe(text, &[("a", &bytes)]).unwrap();
    assert!(
        cells([160, 50])
            .all(|(x, z)| (height(&world, x + 20, z + 20) - ramp(x + 20, z + 20)).abs() < 0.08)
    );
}

#[test]
fn a_file_without_units_gets_natural_slopes() {
    let world = open_file("a.png", &encode(grey16([600, 500]), ImageFormat::Png), |own| {
        own.spacing = Some(0.5)
    })
    .unwrap();
    let patch = world.patch(world.bounds().unwrap(), 0.5).unwrap();
    let slopes = patch.normals.iter().map(|normal| libm::acos(normal[1].into()).to_degrees());
    let mean = slopes.sum::<f64>() / patch.normals.len() as f64;
    assert!((12.0..16.0).contains(&mean), "{mean}");
}

#[test]
fn a_heightmap_blends_into_an_endless_world() {
    let grid = ascii_grid(SIZE, "cellsize 1", |x, z| land(x, z) / 20.0);
    let text = "preset = 'highlands'\n[heightmap]\nfile = 'a'\nendless = true\norigin = [-1000, 300]\nblend = 200";
    let (world, around) =
        (open_recipe(text, &[("a", grid.as_bytes())]).unwrap(), World::open("highlands").unwrap());
    assert_eq!(world.bounds(), None);
    assert!(
        cells(SIZE)
            .all(|(x, z)| (height(&world, x as i32 - 1000, z + 300) - land(x, z) / 20.0).abs()
                < 1e-5)
    );
    for x in -1300..-650 {
        assert!((height(&world, x, 320) - height(&world, x + 1, 320)).abs() < 5.0, "a step at {x}");
        assert!((-1200..-740).contains(&x) || height(&world, x, 320) == height(&around, x, 320));
    }
}

#[test]
fn a_world_is_made_again_from_its_recipe_and_sources_when_the_files_are_gone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    write(
        "maps/a.asc",
        ascii_grid(SIZE, "cellsize 0.5", |x, z| land(x, z) / 99.0).replace('\n', "\r\n").as_bytes(),
    );
    write("maps/a.prj", b"PROJCS[\"local\",UNIT[\"Foot\",0.3048]]");
    write(
        "marks.png",
        &encode(ImageBuffer::from_pixel(3, 3, Rgb([0_u8, 0, 250])), ImageFormat::Png),
    );
    let text = "\u{feff}[heightmap]\r\nfile = 'maps\\a.asc'\r\n[[layer]]\r\nfile = 'marks.png'\r\nrole = 'props'\r\nlegend = { '#00f' = 'pine' }";
    write("world.toml", text.as_bytes());
    let world = World::open(folder.path().join("world.toml")).unwrap();
    assert_eq!(world.spacing(), 0.1524);
    let mut settings = OpenSettings::default();
    settings.files = Some(
        world
            .sources()
            .iter()
            .map(|source| (source.path().into(), source.bytes().unwrap()))
            .collect(),
    );
    write("marks.png", b"changed");
    let changed =
        world.sources().iter().find(|source| source.path().ends_with(Path::new("marks.png")));
    assert!(changed.unwrap().bytes().unwrap().starts_with(b"\x89PNG"), "the original is held");
    drop(folder);

    let recipe = Recipe::from_toml(&world.recipe().to_toml().unwrap()).unwrap();
    assert_eq!(&recipe, world.recipe());
    let (again, area) =
        (World::from_recipe_with(recipe, &settings).unwrap(), world.bounds().unwrap());
    assert_eq!(again.patch(area, 0.1), world.patch(area, 0.1));
    assert!(
        again.props(area, None) == world.props(area, None)
            && !world.props(area, None).unwrap().is_empty()
    );
}
