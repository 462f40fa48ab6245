//! Grey pictures as bounded worlds.

use image::{ImageBuffer, Luma};
use terrane::{Area, OpenSettings, World};

use crate::support::{loaded, lod};

fn stored(column: u32, row: u32) -> u16 {
    (column * 7919 + row * row * 31 + column * row) as u16
}

fn open(path: &std::path::Path, height_range: [f64; 2]) -> World {
    let mut settings = OpenSettings::default();
    (settings.spacing, settings.height_range) = (Some(2.0), Some(height_range));
    World::open_with(path, &settings).unwrap()
}

#[test]
fn a_heightmap_is_covered_to_its_last_row_and_column_at_every_level() {
    let folder = tempfile::tempdir().unwrap();
    for [width, height] in [[2, 2], [65, 65], [66, 130], [300, 77], [3, 515]] {
        let path = folder.path().join("map.png");
        ImageBuffer::from_fn(width, height, |x, y| Luma([stored(x, y)])).save(&path).unwrap();
        let world = open(&path, [0.0, 65_535.0]);
        let bounds = Area::new([0.0; 2], [width, height].map(|side| f64::from(side - 1) * 2.0));
        assert_eq!(world.bounds(), Some(bounds));
        for levels in 0..5 {
            let (stream, _) = loaded(&world, lod(&vec![0.0; levels], None), [0.0; 3]);
            assert_eq!(stream.shown_area(), Some(bounds));
            let covered: f64 = stream
                .shown()
                .iter()
                .map(|chunk| chunk.mesh.area().size().iter().product::<f64>())
                .sum();
            assert_eq!(covered, bounds.max[0] * bounds.max[1]);
            for mesh in stream.shown().iter().map(|chunk| &chunk.mesh) {
                for (&[x, y, z], uv) in mesh.positions().iter().zip(mesh.uvs()) {
                    let at = [mesh.origin()[0] + f64::from(x), mesh.origin()[2] + f64::from(z)];
                    assert_eq!(y, f32::from(stored(at[0] as u32 / 2, at[1] as u32 / 2)));
                    assert!(
                        (0..2).all(|i| (f64::from(uv[i]) - at[i] / bounds.max[i]).abs() < 1e-6)
                    );
                }
                let last = mesh.positions().last().unwrap();
                assert_eq!([0, 2].map(|i| mesh.origin()[i] + f64::from(last[i])), mesh.area().max);
            }
        }
        assert_eq!(world.height(bounds.max).unwrap(), Some(stored(width - 1, height - 1).into()));
        assert_eq!(world.height([bounds.max[0] + 0.01, 0.0]).unwrap(), None);
        assert_eq!(world.height([0.0, -0.01]).unwrap(), None);
    }
}

#[test]
fn eight_bits_span_the_height_range() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("strip.png");
    ImageBuffer::from_fn(3, 1, |x, _| Luma([[0_u8, 51, 255][x as usize]])).save(&path).unwrap();
    let world = open(&path, [-10.0, 40.0]);
    assert_eq!(
        [0.0, 2.0, 3.0, 4.0].map(|x| world.height([x, 0.0]).unwrap().unwrap()),
        [-10.0, 0.0, 20.0, 40.0]
    );
}
