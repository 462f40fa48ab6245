//! How a cell is cut into two triangles: from its north-east corner to its south-west one.
//!
//! Everything that lies on the ground takes its diagonal from here. Corners are always ordered
//! north-west, north-east, south-west, south-east.

/// The corners of the two triangles, counter-clockwise seen from above.
pub(crate) const CELL_TRIANGLES: [[usize; 3]; 2] = [[0, 2, 1], [1, 2, 3]];

/// The share of each corner in the point that lies `within` a cell, 0 to 1 along x and z.
pub(crate) fn corner_weights([east, south]: [f64; 2]) -> [f64; 4] {
    if east + south <= 1.0 {
        [1.0 - east - south, east, south, 0.0]
    } else {
        [0.0, 1.0 - south, 1.0 - east, east + south - 1.0]
    }
}

/// The value at a point of a cell, from the values at its corners.
pub(crate) fn interpolate(corners: [f32; 4], within: [f64; 2]) -> f64 {
    corners.iter().zip(corner_weights(within)).map(|(&value, share)| f64::from(value) * share).sum()
}

/// The unit normal of the triangle under a point of a cell that is `spacing` metres wide.
pub(crate) fn normal(heights: [f32; 4], [east, south]: [f64; 2], spacing: f64) -> [f64; 3] {
    let [nw, ne, sw, se] = heights.map(f64::from);
    let [x, z] = if east + south <= 1.0 { [nw - ne, nw - sw] } else { [sw - se, ne - se] };
    let length = (x * x + spacing * spacing + z * z).sqrt();
    [x / length, spacing / length, z / length]
}
