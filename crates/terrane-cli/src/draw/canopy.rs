//! Props on `map.png`: each as a lit disc with a shadow, or as stipple where they are too small.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbImage;
use rayon::prelude::*;
use terrane::{Area, Patch, Prop, PropKind, PropModel, World};

use super::light::{daylight, encode, linear};
use super::texture::Taps;

/// With more metres than this to a pixel, or along a side, props are too many to place one by one.
const COARSEST_PIXEL: f64 = 4.0;
const LONGEST_SIDE: f64 = 5000.0;

/// Whether a map draws each prop, rather than a stipple of their density.
pub fn shows_each_prop(area: &Area, metres_per_pixel: f64) -> bool {
    metres_per_pixel <= COARSEST_PIXEL && area.size().iter().all(|&side| side <= LONGEST_SIDE)
}

/// Of its outline from above, in metres, at scale 1.
fn radius(kind: &PropKind) -> f64 {
    kind.height
        * match kind.model {
            PropModel::Pine => 0.2,
            PropModel::Cactus => 0.15,
            PropModel::Tree | PropModel::Palm => 0.38,
            PropModel::Grass => 0.6,
            _ => 0.8,
        }
}

/// Draws the props of `area` over its map, the tallest kinds on top.
pub fn draw_each(world: &World, area: &Area, sun: Vec3, picture: &mut RgbImage) -> Result<()> {
    let pixels = [picture.width(), picture.height()].map(f64::from);
    let per_metre = pixels[0] / area.size()[0];
    let mut kinds: Vec<_> = world.prop_kinds().iter().collect();
    kinds.sort_by(|a, b| a.height.total_cmp(&b.height));
    for kind in kinds.into_iter().filter(|kind| radius(kind) * per_metre > 0.25) {
        let props = world.props(*area, Some(&kind.name))?;
        let disc = |prop: &Prop| {
            let [x, z] =
                [0, 1].map(|i| (prop.on_map()[i] - area.min[i]) / area.size()[i] * pixels[i]);
            (vec2(x as f32, z as f32), (radius(kind) * per_metre) as f32 * prop.scale)
        };
        for (prop, (centre, radius)) in props.iter().zip(props.iter().map(disc)) {
            paint_disc(
                picture,
                centre + 0.55 * radius,
                radius,
                |way| lobes(kind, prop, way),
                |under, _| under * 0.55,
            );
        }
        for prop in &props {
            let ((centre, radius), tone) = (disc(prop), 1.0 + 0.18 * prop.rotation[1]);
            paint_disc(
                picture,
                centre,
                radius,
                |way| lobes(kind, prop, way),
                |_, from_centre| {
                    let normal = vec3(from_centre.x, 0.9, from_centre.y).normalize();
                    linear(kind.colour.0) * tone * daylight(normal, sun, 1.0, 1.0)
                },
            );
        }
    }
    Ok(())
}

/// How far a prop's outline reaches in a direction, in radii.
fn lobes(kind: &PropKind, prop: &Prop, direction: Vec2) -> f32 {
    let (count, depth) = match kind.model {
        PropModel::Pine => (8.0, 0.25),
        PropModel::Grass => (5.0, 0.6),
        _ => (5.0, 0.14),
    };
    let angle = direction.y.atan2(direction.x) + 3.0 * prop.rotation[1];
    1.0 - depth * (0.5 + 0.3 * (count * angle).sin() + 0.2 * (2.0 * angle).sin())
}

/// `paint` gets the light that is there and the pixel's place, in radii from the centre.
fn paint_disc(
    picture: &mut RgbImage,
    centre: Vec2,
    radius: f32,
    outline: impl Fn(Vec2) -> f32,
    paint: impl Fn(Vec3, Vec2) -> Vec3,
) {
    let size = vec2(picture.width() as f32, picture.height() as f32);
    let [low, high] = [centre - radius - 0.5, centre + radius + 1.5]
        .map(|corner| corner.clamp(Vec2::ZERO, size).as_uvec2());
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
        let offset = vec2(x as f32, y as f32) + 0.5 - centre;
        let cover =
            (radius * outline(offset) + 0.5 - offset.length()).min(1.0) * (2.0 * radius).min(1.0);
        if cover > 0.0 {
            let pixel = &mut picture.get_pixel_mut(x, y).0;
            let under = linear(*pixel);
            *pixel = encode(under.lerp(paint(under, offset / radius.max(1.0)), cover));
        }
    }
}

/// The share of the ground that each tall kind hides.
pub struct Stipple(Vec<(Vec3, Vec<f32>)>);

impl Stipple {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    pub fn new(world: &World, patch: &Patch) -> Result<Self> {
        let layer = |kind: &PropKind| {
            let mut cover = terrane::internals::prop_density(world, patch, &kind.name)?;
            let crown = (std::f64::consts::PI * radius(kind).powi(2)) as f32;
            cover.par_iter_mut().for_each(|cover| *cover = 1.0 - (-1.6 * crown * *cover).exp());
            Ok((linear(kind.colour.0) * 0.72, cover))
        };
        let tall = world.prop_kinds().iter().filter(|kind| kind.height >= 3.0);
        Ok(Self(tall.map(layer).collect::<Result<_>>()?))
    }

    /// The colour of a pixel whose bare ground is `ground`.
    pub fn over(&self, ground: Vec3, taps: &Taps, [column, row]: [usize; 2]) -> Vec3 {
        let mixed =
            (column as u32).wrapping_mul(0x85EB_CA6B) ^ (row as u32).wrapping_mul(0xC2B2_AE35);
        let grain = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) as f32 / u32::MAX as f32;
        self.0.iter().fold(ground, |under, (colour, cover)| {
            under.lerp(*colour, (taps.blend(|at| cover[at]) * (0.45 + 1.1 * grain)).min(1.0))
        })
    }
}
