//! A side-view map's outlines as one SVG path, in pixels.

use std::fmt::Write;

use anyhow::Result;
use terrane::side::{Outline, Terrain};

/// The corners of each closed outline, in whole pixels from the map's top left corner.
pub fn loops(terrain: &Terrain, tolerance: f64) -> Vec<Vec<[i32; 2]>> {
    let mut outline = Outline::default();
    terrain.whole_outline(tolerance, &mut outline);
    let corner = |point: &[f32; 2]| {
        terrain.to_pixels(point.map(f64::from)).map(|c| (c + 0.5).round() as i32)
    };
    outline.polylines().map(|chain| chain.iter().map(corner).collect()).collect()
}

pub fn draw(terrain: &Terrain, tolerance: f64) -> Result<String> {
    let [width, height] = terrain.size();
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<path fill=\"{}\" fill-rule=\"evenodd\" d=\"",
        terrain.materials()[0].colour
    );
    for ring in loops(terrain, tolerance) {
        for (at, [x, y]) in ring[..ring.len() - 1].iter().enumerate() {
            write!(text, "{}{x} {y} ", if at == 0 { 'M' } else { 'L' })?;
        }
        text.push_str("Z\n");
    }
    Ok(text + "\"/>\n</svg>\n")
}
