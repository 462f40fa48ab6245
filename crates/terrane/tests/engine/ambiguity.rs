//! Files that leave something open: the user is told what was assumed, and the setting mends it.

use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Luma, Rgb, Rgba};
use terrane::recipe::Colour;
use terrane::side::{Settings, Sprite, Terrain};
use terrane::{ByteOrder, OpenSettings, RawType, ReadAs, World};

use crate::elevation::{height, land};
use crate::files::{encode, open_file, open_recipe};
use crate::surveys::{pixels, relief};

fn told(world: &World) -> String {
    [world.warnings(), world.assumptions()].concat().join("\n")
}

#[track_caller]
fn assert_heights(world: &World, expected: impl Fn(u32, u32) -> f64) {
    for (x, z) in pixels() {
        assert!(
            (height(world, x, z) - expected(x, z)).abs() < 1e-2,
            "{} at {x}, {z}",
            height(world, x, z)
        );
    }
}

#[test]
fn an_alpha_that_is_no_number_counts_as_clear() {
    let open = |mark: f32, reader: u8| {
        let alpha =
            |at: usize| if at.is_multiple_of(7) { mark } else { 0.2 + (at % 16) as f32 / 32.0 };
        let pixels = (0..16 * 12).flat_map(|at| [0.3, 0.5, 0.2, alpha(at)]);
        let bytes = Vec::from_iter(pixels.flat_map(f32::to_le_bytes));
        let recipe = format!(
            "reader = {reader}\n[heightmap]\nfile = 'a.r32'\nraw_size = [16, 12]\nraw_channels = 4\nas = 'picture'\npicture.painted = true"
        );
        let world = open_recipe(&recipe, &[("a.r32", &bytes)]).unwrap();
        world.patch(world.bounds().unwrap(), 1.0).unwrap().heights
    };
    for mark in [f32::NAN, f32::INFINITY, f32::MIN] {
        assert_eq!(open(mark, 2), open(0.0, 2), "{mark}");
    }
    // Saves from release 0.1.0 keep their ground.
    assert_eq!(open(0.0, 1), open(0.0, 2));
    assert_ne!(open(200_000.0, 1), open(0.0, 1));
}

#[test]
fn raw_files_of_every_type_order_and_count_of_channels_are_read_as_told() {
    use RawType::*;
    // The lowest value that is stored, full scale, and the bytes of a value from the least.
    type Case = (RawType, f64, f64, fn(f64) -> Vec<u8>);
    let cases: [Case; 8] = [
        (U8, -440.0, 255.0, |value| vec![value as u8]),
        (U16, 40_000.0, 65_535.0, |value| (value as u16).to_le_bytes().into()),
        (I16, -550.0, 32_767.0, |value| (value as i16).to_le_bytes().into()),
        (U24, 70_000.0, 16_777_215.0, |value| (value as u32).to_le_bytes()[..3].into()),
        (U32, 70_000.0, 4_294_967_295.0, |value| (value as u32).to_le_bytes().into()),
        (I32, -550.0, 2_147_483_647.0, |value| (value as i32).to_le_bytes().into()),
        (F32, 0.25, 1.0, |value| (value as f32).to_le_bytes().into()),
        (F64, 0.25, 1.0, |value| value.to_le_bytes().into()),
    ];
    for (kind, offset, white, little) in cases {
        for (order, channels) in [(ByteOrder::Little, 1), (ByteOrder::Big, 1), (ByteOrder::Big, 3)]
        {
            let values = pixels().flat_map(|(x, z)| {
                [0.0, 0.0, relief(x, z) + offset].into_iter().skip(3 - channels)
            });
            let bytes: Vec<u8> = values
                .flat_map(|value| {
                    let mut bytes = little(value);
                    if order == ByteOrder::Big {
                        bytes.reverse();
                    }
                    bytes
                })
                .collect();
            let world = open_file("a.raw", &bytes, |own| {
                (own.raw_type, own.raw_order, own.raw_size) =
                    (Some(kind), Some(order), Some([16, 12]));
                (own.raw_channels, own.channel) =
                    (Some(channels as u32), Some(channels.to_string()));
                own.height_range = (white < 1e5).then_some([0.0, white]);
            })
            .unwrap();
            assert_heights(&world, |x, z| relief(x, z) + offset);
            assert!(!told(&world).contains("--raw"), "{}", told(&world));
        }
    }
}

#[test]
fn wide_whole_numbers_span_the_height_range() {
    let stored = |x, z| (land(x, z) * 4e6) as u32;
    let bytes: Vec<u8> =
        (0..33 * 33).flat_map(|at| stored(at % 33, at / 33).to_be_bytes()).collect();
    let open = |range| {
        open_file("a.raw", &bytes, |own| {
            (own.raw_type, own.height_range) = (Some(RawType::U32), range)
        })
        .unwrap()
    };
    assert_heights(&open(Some([0.0, 100.0])), |x, z| {
        100.0 * f64::from(stored(x, z)) / f64::from(u32::MAX)
    });
    let info = open(None).raster_info().unwrap();
    assert!(info.nodata == 0 && info.max > 3e9 && info.height_range.is_some());
    assert!(told(&open(None)).contains("--raw-size 33,33 --raw-channels 1 --raw-order big"));
}

#[test]
fn a_guessed_raw_layout_is_printed_as_the_flags_that_change_it() {
    let bytes: Vec<u8> =
        (0..33 * 33).flat_map(|at| (land(at % 33, at / 33) as u16).to_le_bytes()).collect();
    let said = told(&open_file("a.raw", &bytes, |_| {}).unwrap());
    assert!(
        said.contains("--raw-size 33,33 --raw-type u16 --raw-channels 1 --raw-order little"),
        "{said}"
    );
    let error =
        open_file("a.raw", &bytes[..3 * 400], |own| own.raw_size = Some([20, 20])).unwrap_err();
    assert!(error.to_string().contains("--raw-type"));
}

type Channel = (&'static str, fn(u32, u32) -> f64);

/// Each layer is a name and its channels.
fn exr(layers: &[(&str, &[Channel])]) -> Vec<u8> {
    use exr::prelude::*;
    let layer = |&(name, channels): &(&str, &[Channel])| {
        let channel = |&(name, value): &Channel| {
            AnyChannel::new(
                name,
                FlatSamples::F32(pixels().map(|(x, z)| value(x, z) as f32).collect()),
            )
        };
        let attributes =
            if name.is_empty() { LayerAttributes::default() } else { LayerAttributes::named(name) };
        Layer::new(
            (16, 12),
            attributes,
            Encoding::FAST_LOSSLESS,
            AnyChannels::sort(channels.iter().map(channel).collect()),
        )
    };
    let (mut bytes, attributes) = (Cursor::new(Vec::new()), ImageAttributes::with_size((16, 12)));
    Image::from_layers(attributes, layers.iter().map(layer).collect::<Vec<_>>())
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn an_exr_gives_the_channel_of_heights_and_names_the_others() {
    let mask = |x, _| f64::from(x) + 3.0;
    for (layers, other) in [
        (&[("", &[("height", relief as fn(_, _) -> _), ("mask", mask)][..])][..], "mask"),
        (&[("", &[("R", mask), ("G", mask), ("B", mask), ("Height.Y", relief)])], "red"),
        (&[("", &[("R", relief), ("G", mask), ("B", |_, z| z.into())])], "g"),
        (&[("", &[("terrain_height", relief), ("height_mask", mask), ("water", mask)])], "water"),
        (&[("", &[("Y", relief), ("A", mask)])], "alpha"),
        (&[("flow", &[("Y", mask)]), ("elevation", &[("Y", relief)])], "flow.Y"),
    ] {
        let world = open_file("a.exr", &exr(layers), |_| {}).unwrap();
        assert_heights(&world, relief);
        assert!(told(&world).contains("--channel"), "{other}");
        let asked = open_file("a.exr", &exr(layers), |own| own.channel = Some(other.into()));
        assert_heights(&asked.unwrap(), mask);
    }
}

fn shade(x: u32, z: u32) -> u8 {
    (relief(x, z) - 440.0) as u8
}

fn png(pixel: impl Fn(u32, u32, u8) -> [u8; 4]) -> Vec<u8> {
    encode(ImageBuffer::from_fn(16, 12, |x, z| Rgba(pixel(x, z, shade(x, z)))), ImageFormat::Png)
}

fn as_heightmap(own: &mut OpenSettings) {
    (own.read_as, own.height_range) = (Some(ReadAs::Heightmap), Some([440.0, 695.0]));
}

#[test]
fn a_picture_that_may_be_a_heightmap_gets_a_warning() {
    for bytes in [
        png(|x, z, grey| [grey, grey, grey + if (x, z) == (3, 3) { 9 } else { 0 }, 255]),
        png(|x, _, grey| [grey, grey, grey, 200 + x as u8]),
        png(|_, _, grey| [grey, 0, 0, 255]),
    ] {
        assert!(
            open_file("a.png", &bytes, |_| {})
                .unwrap()
                .warnings()
                .concat()
                .contains("--as heightmap")
        );
        assert!(
            (height(&open_file("a.png", &bytes, as_heightmap).unwrap(), 9, 5) - relief(9, 5)).abs()
                < 1e-3
        );
    }
    let painted = png(|_, _, alpha| [255, 255, 255, alpha]);
    assert_eq!(told(&open_file("a.png", &painted, |_| {}).unwrap()), "");
}

#[test]
fn any_channel_of_a_picture_can_hold_the_heights() {
    for (at, names) in
        [["red", "R"], ["Green", "2"], ["blue", "b"], ["alpha", "4"]].into_iter().enumerate()
    {
        let bytes = png(|x, _, grey| {
            std::array::from_fn(|channel| if channel == at { grey } else { 255 - x as u8 })
        });
        for name in names {
            let set = |own: &mut OpenSettings| {
                (own.channel, own.height_range) = (Some(name.into()), Some([440.0, 695.0]))
            };
            assert_heights(&open_file("a.png", &bytes, set).unwrap(), relief);
        }
    }
}

#[test]
fn alpha_that_is_nowhere_used_is_not_missing_data() {
    assert_heights(
        &open_file("a.png", &png(|_, _, grey| [grey, grey, grey, 0]), as_heightmap).unwrap(),
        relief,
    );
}

#[test]
fn a_stray_void_gets_a_warning_and_nodata_removes_it() {
    for void in [-9999.0, -999.0, -99.0, 32_767.0, -4321.0] {
        let values: Vec<_> = pixels()
            .map(|(x, z)| if x == 5 && z < 4 { void } else { relief(x, z) }.to_string())
            .collect();
        let grid = format!("ncols 16\nnrows 12\ncellsize 1\nnodata_value -1\n{}", values.join(" "));
        let open = |nodata| open_file("a.asc", grid.as_bytes(), |own| own.nodata = nodata).unwrap();
        assert!(open(None).warnings().concat().contains(&format!("--nodata {void}")));
        let mended = open(Some(void));
        assert!(mended.raster_info().unwrap().nodata == 4 && mended.warnings().is_empty());
        assert!((height(&mended, 5, 2) - relief(5, 2)).abs() < 5.0);
    }
    let bytes = encode(
        ImageBuffer::from_fn(16, 12, |x, z| Luma([if x == 0 { 0 } else { shade(x, z) }])),
        ImageFormat::Png,
    );
    assert_eq!(
        open_file("a.png", &bytes, |own| own.nodata = Some(0.0))
            .unwrap()
            .raster_info()
            .unwrap()
            .nodata,
        12
    );
}

#[test]
fn a_colour_key_marks_missing_data_and_empties_a_sprite() {
    let picture = ImageBuffer::from_fn(16, 12, |x, z| {
        Rgb(if z < 2 { [255, 0, 255] } else { [shade(x, z); 3] })
    });
    let files = [("a.png", &encode(picture.clone(), ImageFormat::Png)[..])];
    let world = open_recipe("[heightmap]\nfile = 'a.png'\nkey = '#f0f'", &files).unwrap();
    let info = world.raster_info().unwrap();
    assert_eq!((info.read_as, info.nodata), (ReadAs::Heightmap, 32));

    let pixels = picture.pixels().map(|&Rgb([r, g, b])| [r, g, b, 255]).collect();
    let sprite = Sprite::new([16, 12], pixels).unwrap().without_colour(Colour([255, 0, 255]));
    assert_eq!(Terrain::from_sprite(&sprite, Settings::default()).unwrap().solid_count(), 160);
}
