//! The size of the voxels that volumes are made of.

/// A cell is `2^voxel_shift` voxels wide. That makes a voxel at most 1.25 m, up to a spacing of 80 m.
#[inline]
pub fn voxel_shift(spacing: f64) -> u32 {
    (0..6).find(|&shift| spacing <= 1.25 * f64::from(1 << shift)).unwrap_or(6)
}

/// In metres.
#[inline]
pub fn voxel_size(spacing: f64) -> f64 {
    spacing / f64::from(1 << voxel_shift(spacing))
}
