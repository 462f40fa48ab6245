//! Digs, fills, levels and flowing water.

use terrane::{Edit, World};

use super::{FLAT, alone, refused};
use crate::support::world;

#[track_caller]
fn changes_nothing(world: &World, edit: Edit, words: &str) {
    let before = world.hash();
    refused(world.apply(edit), words);
    assert_eq!(world.hash(), before);
}

#[test]
fn of_digs_and_fills() {
    let (flat, from) = (world(FLAT, 0), [0.0; 3]);
    for (to, radius, words) in [
        (None, 64.5, "64 voxels"),
        (Some([1025.0, 0.0, 0.0]), 1.0, "1024 voxels"),
        (Some([1000.0, 0.0, 0.0]), 64.0, "4096 bricks"),
        (Some([0.0, -100_001.0, 0.0]), 1.0, "100000"),
    ] {
        changes_nothing(&flat, Edit::Dig { from, to, radius }, words);
        changes_nothing(&flat, Edit::Fill { from, to, radius, material: None }, words);
    }
    for (at, size, words) in [
        (from, [2.0, 1025.0, 2.0], "1024 voxels"),
        (from, [1024.0; 3], "4096 bricks"),
        ([0.0, 100_001.0, 0.0], [2.0; 3], "100000"),
    ] {
        changes_nothing(&flat, Edit::DigBox { at, size, rotation: None }, words);
        changes_nothing(&flat, Edit::FillBox { at, size, rotation: None, material: None }, words);
    }
    changes_nothing(
        &flat,
        Edit::SmoothVolume { at: from, radius: 64.5, strength: 1.0 },
        "64 voxels",
    );
}

#[test]
fn of_levels() {
    let level = |points: &[[f64; 2]], width: f64, edge: f64| {
        Edit::Level(terrane::Level {
            points: points.into(),
            width,
            height: Some(1.0),
            edge,
            ..Default::default()
        })
    };
    let (flat, line) = (world(FLAT, 0), Vec::from_iter((0..1025).map(|x| [f64::from(x), 0.0])));
    flat.apply(level(&line[1..], 1.0, 0.0)).unwrap();
    changes_nothing(&flat, level(&line, 1.0, 0.0), "1024");
    changes_nothing(&flat, level(&line[..2], 2049.0, 0.0), "2048");
    changes_nothing(&flat, level(&line[..2], 1.0, 1025.0), "1024");
    changes_nothing(&flat, level(&[[16.0; 2], [32.0 * 8193.0, 16.0]], 1.0, 0.0), "8192");
    changes_nothing(&flat, level(&[[-1e10; 2], [1e10; 2]], 2048.0, 1024.0), "8192");
    let woods = world("spacing = 10\nnoise = []\nscatter = [{ prop = 'tree' }]", 0);
    changes_nothing(&woods, level(&line[..2], 5000.0, 0.0), "4096");
}

#[test]
fn of_pours_and_flows() {
    let _alone = alone();
    let (flat, well) = (world(FLAT, 1), world("size = [4, 4]\nnoise = []", 0));
    changes_nothing(&flat, Edit::Pour { at: [0.0; 2], volume: 1_000_001.0 }, "100 spacings");
    changes_nothing(&well, Edit::Pour { at: [2.0; 2], volume: 1e6 }, "8192 m");
    changes_nothing(&flat, Edit::Flow { seconds: 3601.0 }, "3600");
    // Each puddle is on a tile of its own, of 1024 samples.
    for (tiles, seconds, most) in [(0..3600, 60.0, 1_u64 << 22), (3600..8193, 0.01, 8192)] {
        for tile in tiles {
            let at = [tile % 100, tile / 100].map(|line| 32.0 * f64::from(line) + 16.0);
            flat.apply(Edit::Pour { at, volume: 1.0 }).unwrap();
        }
        changes_nothing(&flat, Edit::Flow { seconds }, &(1024 * most).to_string());
    }
}
