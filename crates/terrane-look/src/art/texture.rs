//! Textures, and arrays of them with mip levels.

use std::sync::{Arc, Mutex};

use glam::Vec2;
use terrane_base::colour::{LIGHT, srgb_byte};
use terrane_base::jobs::lock;

use super::Texels;

/// Both are of one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// sRGB. Alpha is height on the ground, and cover on a prop.
    pub colours: Texels,
    /// A normal's x and y with y up, roughness, and how much sky the texel sees.
    pub details: Texels,
}

impl Texture {
    /// One of the ground's at another side, which is a power of two.
    pub fn resized(&self, side: usize) -> Self {
        let resize = |texels: &Texels, content: Content| {
            let mut layers = Layers::new([side; 2], 1);
            layers.push_square(texels, content);
            Texels { side, rgba: layers.rgba }
        };
        Self {
            colours: resize(&self.colours, Content::Colours),
            details: resize(&self.details, Content::Numbers),
        }
    }

    /// From a game's sRGB picture, and its normal map with green up.
    pub fn of_pictures(mut colours: Texels, normals: Option<Texels>) -> Self {
        // Its brightness stands for its height.
        colours.rgba.iter_mut().for_each(|texel| texel[3] = texel[1]);
        Self { colours, details: details_of(normals) }
    }
}

/// From a normal map, or flat with none. It is fully rough, and sees all of the sky.
pub(super) fn details_of(normals: Option<Texels>) -> Texels {
    let mut details = normals.unwrap_or(Texels { side: 1, rgba: vec![[128; 4]] });
    details.rgba.iter_mut().for_each(|texel| texel[2..].fill(255));
    details
}

/// Built-in textures, each at the last size that was asked for, so that a new world paints none again.
pub(super) struct Painted<K>(Mutex<Vec<(K, Arc<Texture>)>>);

impl<K: Copy + PartialEq> Painted<K> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn get(&self, key: K, side: usize, paint: fn(K, usize) -> Texture) -> Arc<Texture> {
        let mut all = lock(&self.0);
        if let Some((_, known)) = all.iter().find(|own| own.0 == key && own.1.colours.side == side)
        {
            return Arc::clone(known);
        }
        let texture = Arc::new(paint(key, side));
        all.retain(|own| own.0 != key);
        all.push((key, Arc::clone(&texture)));
        texture
    }
}

/// A texture array in RGBA bytes: each layer at every mip level in turn, as GPUs take it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    pub size: [usize; 2],
    pub count: usize,
    pub mips: u32,
    pub rgba: Vec<[u8; 4]>,
}

/// What a picture's bytes mean, which decides how they are averaged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Numbers,
    Colours,
    /// Colours that show where alpha is over a half.
    CutOut,
}

impl Layers {
    pub(super) fn new(size: [usize; 2], mips: u32) -> Self {
        Self { size, count: 0, mips, rgba: Vec::new() }
    }

    /// With every mip level.
    pub(super) fn square(side: usize) -> Self {
        Self::new([side; 2], side.ilog2() + 1)
    }

    /// Reads the mip level of a square layer whose texels are nearest to `spread` apart, where 1 is its side.
    pub(crate) fn level(&self, layer: usize, spread: f32) -> impl Fn(Vec2) -> [u8; 4] {
        let mip = ((spread * self.size[0] as f32).log2() as u32).min(self.mips - 1);
        let before: usize = (0..mip).map(|mip| (self.size[0] >> mip).pow(2)).sum();
        let (texels, side) =
            (&self.rgba[layer * (self.rgba.len() / self.count) + before..], self.size[0] >> mip);
        move |uv| {
            let place = (uv * side as f32 + 65_536.0).as_usizevec2() & (side - 1);
            texels[place.y * side + place.x]
        }
    }

    /// A square of colours alone, with every mip level.
    pub fn of_colours(texels: &Texels) -> Self {
        let mut layers = Self::square(texels.side);
        layers.push_square(texels, Content::Colours);
        layers
    }

    /// Adds a square of any size.
    pub(super) fn push_square(&mut self, texels: &Texels, content: Content) {
        let (mut side, mut rgba) = (texels.side, texels.rgba.clone());
        while side > self.size[0] {
            (rgba, side) = (halved(&rgba, side, content), side / 2);
        }
        while side < self.size[0] {
            (rgba, side) = (doubled(&rgba, side), 2 * side);
        }
        self.push(rgba, content);
    }

    pub(super) fn push(&mut self, mut rgba: Vec<[u8; 4]>, content: Content) {
        let cover = rgba.iter().filter(|texel| texel[3] >= 128).count() as f32 / rgba.len() as f32;
        for mip in 0..self.mips {
            if mip > 0 {
                rgba = halved(&rgba, self.size[0] >> (mip - 1), content);
            }
            let first = self.rgba.len();
            self.rgba.extend_from_slice(&rgba);
            if content == Content::CutOut && mip > 0 {
                keep_cover(&mut self.rgba[first..], cover);
            }
        }
        self.count += 1;
    }
}

fn halved(rgba: &[[u8; 4]], width: usize, content: Content) -> Vec<[u8; 4]> {
    let (light, mut half) = (&*LIGHT, Vec::with_capacity(rgba.len() / 4));
    for rows in rgba.chunks_exact(2 * width) {
        for column in (0..width / 2).map(|column| 2 * column) {
            let four =
                [rows[column], rows[column + 1], rows[width + column], rows[width + column + 1]];
            let (mut sums, mut colour, mut total) = ([2_u16; 4], [0.0; 3], 0.0);
            for texel in four {
                // What is cut away gives next to no colour.
                let weight =
                    if content == Content::CutOut { f32::from(texel[3]) + 0.01 } else { 1.0 };
                total += weight;
                for channel in 0..3 {
                    sums[channel] += u16::from(texel[channel]);
                    colour[channel] += weight * light[usize::from(texel[channel])];
                }
                sums[3] += u16::from(texel[3]);
            }
            let mut mean =
                [sums[0] / 4, sums[1] / 4, sums[2] / 4, sums[3] / 4].map(|own| own as u8);
            if content != Content::Numbers {
                (0..3).for_each(|channel| mean[channel] = srgb_byte(colour[channel] / total));
            }
            half.push(mean);
        }
    }
    half
}

/// Interpolated, and wrapping around.
fn doubled(rgba: &[[u8; 4]], side: usize) -> Vec<[u8; 4]> {
    let pair = |at: usize| [at / 2, (at / 2 + if at % 2 == 1 { 1 } else { side - 1 }) % side];
    let texel = |at: usize| {
        let ([near_x, far_x], [near_y, far_y]) = (pair(at % (2 * side)), pair(at / (2 * side)));
        std::array::from_fn(|channel| {
            let of = |x: usize, y: usize| u16::from(rgba[y * side + x][channel]);
            ((9 * of(near_x, near_y)
                + 3 * (of(far_x, near_y) + of(near_x, far_y))
                + of(far_x, far_y)
                + 8)
                / 16) as u8
        })
    };
    (0..4 * side * side).map(texel).collect()
}

/// Scales alpha so that this share of the texels shows. Without it, leaves thin out with distance.
fn keep_cover(rgba: &mut [[u8; 4]], cover: f32) {
    let mut counts = [0; 256];
    rgba.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
    let (wanted, mut shown) = ((cover * rgba.len() as f32).ceil() as usize, 0);
    let least = (1..256).rev().find(|&alpha| {
        shown += counts[alpha];
        shown >= wanted
    });
    let gain = (136.0 / least.unwrap_or(1) as f32).clamp(1.0, 4.0);
    rgba.iter_mut().for_each(|texel| texel[3] = (f32::from(texel[3]) * gain) as u8);
}

/// Spreads colours two texels into what is cut away, and gives the rest their mean, so that filtering
/// shows no dark fringe. `shape` has the alpha that says what shows.
pub(super) fn bleed(rgba: &mut [[u8; 4]], shape: &[bool], width: usize) {
    let (mut known, mut sum, mut count) = (shape.to_vec(), [0_u64; 3], 0);
    for (texel, _) in rgba.iter().zip(shape).filter(|&(_, &shows)| shows) {
        (0..3).for_each(|channel| sum[channel] += u64::from(texel[channel]));
        count += 1;
    }
    let mean = sum.map(|sum| (sum / count.max(1)) as u8);
    rgba.iter_mut()
        .zip(shape)
        .filter(|&(_, &shows)| !shows)
        .for_each(|(own, _)| own[..3].copy_from_slice(&mean));
    for _ in 0..2 {
        let before = known.clone();
        for at in (0..rgba.len()).filter(|&at| !before[at]) {
            let beside = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
            if let Some(from) = beside.into_iter().find(|&from| before.get(from) == Some(&true)) {
                let [red, green, blue, _] = rgba[from];
                (rgba[at], known[at]) = ([red, green, blue, rgba[at][3]], true);
            }
        }
    }
}
