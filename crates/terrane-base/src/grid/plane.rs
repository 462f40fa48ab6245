//! A reusable buffer of one float per sample.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// Aligned so that no vector of the widest SIMD level straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

/// One float per sample of a [`Grid`](super::Grid), row by row. It never shrinks.
#[derive(Clone, Default)]
pub struct Plane {
    lines: Vec<CacheLine>,
    len: usize,
}

impl Plane {
    /// Sets the length. The values are left over from earlier use.
    #[inline]
    pub fn sized(&mut self, len: usize) -> &mut [f32] {
        if self.lines.len() * 16 < len {
            self.lines.resize(len.div_ceil(16), CacheLine::zeroed());
        }
        self.len = len;
        self
    }

    /// Sets the length and every value.
    #[inline]
    pub fn filled(&mut self, len: usize, value: f32) -> &mut [f32] {
        self.sized(len).fill(value);
        self
    }
}

impl Deref for Plane {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl DerefMut for Plane {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}

/// The least and the greatest value in some runs of floats.
#[inline(always)]
pub fn extremes<'a>(runs: impl Iterator<Item = &'a [f32]>) -> [f32; 2] {
    // To an integer that sorts as the float does, and back: extremes of integers vectorise.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut least, mut most) = (i32::MAX, i32::MIN);
    for run in runs {
        for value in run {
            let ordered = flip(value.to_bits() as i32);
            (least, most) = (least.min(ordered), most.max(ordered));
        }
    }
    [least, most].map(|ordered| f32::from_bits(flip(ordered) as u32))
}
