//! How a cell is cut into two triangles: from its north-east corner to its south-west one.
//!
//! Everything that lies on the ground takes its diagonal from here. Corners are always ordered
//! north-west, north-east, south-west, south-east.

/// The corners of the two triangles, counter-clockwise seen from above.
pub const CELL_TRIANGLES: [[usize; 3]; 2] = [[0, 2, 1], [1, 2, 3]];

/// The value at a point that lies `within` a cell, 0 to 1 along x and z, from those at its corners.
#[inline]
pub fn interpolate(corners: [f32; 4], [east, south]: [f64; 2]) -> f64 {
    let [nw, ne, sw, se] = corners.map(f64::from);
    if east + south <= 1.0 {
        nw * (1.0 - east - south) + ne * east + sw * south
    } else {
        ne * (1.0 - south) + sw * (1.0 - east) + se * (east + south - 1.0)
    }
}

/// The unit normal of the triangle under a point of a cell that is `spacing` metres wide.
#[inline]
pub fn normal(heights: [f32; 4], [east, south]: [f64; 2], spacing: f64) -> [f64; 3] {
    let [nw, ne, sw, se] = heights.map(f64::from);
    let [x, z] = if east + south <= 1.0 { [nw - ne, nw - sw] } else { [sw - se, ne - se] };
    let length = (x * x + spacing * spacing + z * z).sqrt();
    [x / length, spacing / length, z / length]
}
