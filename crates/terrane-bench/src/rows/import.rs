//! From a picture on disk to the first query of its world.

use anyhow::{Result, ensure};
use image::{Rgba, RgbaImage};
use terrane::{OpenSettings, World};

use super::{Outcome, Setup};
use crate::timing::compare_for;

/// Hills in alpha over mottled grey, with opaque dots of each prop and opaque patches of forest.
fn painted_map(side: u32) -> RgbaImage {
    let wave = |at: u32, length: f32| (at as f32 / length).sin();
    let swells: Vec<f32> = (0..side).map(|at| wave(at, 310.0) + 0.3 * wave(at, 47.0)).collect();
    RgbaImage::from_fn(side, side, |x, y| {
        let mixed = x.wrapping_mul(0x85EB_CA6B) ^ y.wrapping_mul(0xC2B2_AE35);
        let hash = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 16;
        let (grey, hills) = (120 + (hash % 4) as u8, swells[x as usize] * swells[y as usize]);
        Rgba(match hash % 1500 {
            _ if x % 512 < 40 && y % 512 < 40 => [0, 0, 255, 255],
            0 => [255, 0, 0, 255],
            1 => [0, 255, 0, 255],
            2 => [0, 0, 255, 255],
            _ => [grey, grey, grey, (90.0 + 50.0 * hills) as u8],
        })
    })
}

/// An RGBA PNG of 8192², on one thread. A picture of a 16th of the pixels shows how time grows.
pub fn painted(setup: &Setup) -> Result<Outcome> {
    let (folder, mut settings) = (tempfile::tempdir()?, OpenSettings::default());
    settings.runtime = Some(setup.runtime(1)?);
    let measure = |side: u32| {
        let path = folder.path().join("map.png");
        painted_map(side).save(&path)?;
        let first_query = || World::open_with(&path, &settings)?.height([100.5; 2]);
        let decode = || {
            let mut reader = image::ImageReader::open(&path)?;
            reader.no_limits();
            reader.decode()
        };
        ensure!(first_query()?.is_some() && decode()?.width() == side, "the picture did not load");
        Ok(compare_for(5, |_| first_query(), |_| decode()))
    };
    let (small, times) = (measure(2048)?, measure(8192)?);
    let details = vec![("time_per_pixel_against_2048", times.ours / 16.0 / small.ours)];
    Ok(Outcome { times, details })
}
