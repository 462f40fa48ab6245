//! Props on a map: each as a lit disc with a shadow, or as stipple where they are too small.

use glam::{DVec2, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use terrane_base::Result;
use terrane_gen::props::{Prop, PropKind};
use terrane_recipe::PropModel;
use terrane_world::ground::Patch;
use terrane_world::world::World;

use super::settings::within_limits;
use super::{Map, MapSettings};
use crate::bilinear::Bilinear;
use crate::light::{daylight, decode, encode, linear, scramble};

/// With more metres than this to a pixel, or along a side, props are too many to place one by one.
const COARSEST_PIXEL: f64 = 4.0;
const LONGEST_SIDE: f64 = 5000.0;
/// How far a prop's shadow lies east and south of it, in radii.
const SHADOW_OFFSET: f32 = 0.55;
/// The greatest scale that a prop can have.
const MAX_SCALE: f64 = 20.0;
/// In metres. Props that stand further outside a map are not looked for.
const MAX_MARGIN: f64 = 256.0;

/// Whether a map draws each prop, rather than a stipple of their density.
pub fn draws_each(settings: &MapSettings) -> bool {
    /// Maps of one size must agree, though far from the origin their sides differ by rounding.
    const SLACK: f64 = 1.0 + 1e-6;
    settings.pixel_size() <= COARSEST_PIXEL * SLACK
        && settings.area.size().iter().all(|&side| side <= LONGEST_SIDE * SLACK)
}

/// In metres: how far outside a map a prop may stand, and still be drawn on it.
pub fn margin(kind: &PropKind, settings: &MapSettings) -> f64 {
    let reach = radius(kind) * MAX_SCALE * f64::from(1.0 + SHADOW_OFFSET) + settings.pixel_size();
    if settings.seamless { reach.min(MAX_MARGIN) } else { 0.0 }
}

/// The radius of a prop of scale 1 as seen from above, in metres.
fn radius(kind: &PropKind) -> f64 {
    kind.height
        * match kind.model {
            PropModel::Pine | PropModel::Tower => 0.2,
            PropModel::Cactus | PropModel::Reed => 0.15,
            PropModel::Tree | PropModel::Palm => 0.38,
            PropModel::Grass => 0.6,
            _ => 0.8,
        }
}

/// Draws each prop over the ground, the tallest kinds on top.
pub fn draw_each(world: &World, settings: &MapSettings, sun: Vec3, map: &mut Map) -> Result<()> {
    // A map is a whole pixel wide even if its area is far narrower.
    let per_metre = (f64::from(map.size[0]) / map.area.size()[0]).min(2.0 / settings.pixel_size());
    let mut kinds: Vec<_> = world.prop_kinds().iter().collect();
    kinds.sort_by(|a, b| a.height.total_cmp(&b.height));
    for kind in kinds.into_iter().filter(|kind| radius(kind) * per_metre > 0.25) {
        let area = within_limits(map.area.grown(margin(kind, settings)));
        let props = world.props(area, Some(&kind.name))?;
        let disc = |map: &Map, prop: &Prop| {
            let centre = DVec2::from(map.to_pixels(prop.on_map())).as_vec2();
            (centre, (radius(kind) * per_metre) as f32 * prop.scale)
        };
        for prop in &props {
            let ((centre, radius), outline) = (disc(map, prop), |way| lobes(kind, prop, way));
            let centre = centre + SHADOW_OFFSET * radius;
            paint_disc(map, centre, radius, outline, |under, _| under * 0.55);
        }
        for prop in &props {
            let ((centre, radius), outline) = (disc(map, prop), |way| lobes(kind, prop, way));
            let colour = linear(kind.colour.0) * (1.0 + 0.18 * prop.rotation[1]);
            paint_disc(map, centre, radius, outline, |_, place| {
                // A roof has two slopes, and anything else is a dome.
                let fall = match kind.model.is_building() {
                    true => 0.7 * front(prop) * front(prop).dot(place).signum(),
                    false => place,
                };
                colour * daylight(vec3(fall.x, 0.9, fall.y).normalize(), sun, 1.0, 1.0)
            });
        }
    }
    Ok(())
}

/// The way that a prop faces on the map.
fn front(prop: &Prop) -> Vec2 {
    (Quat::from_array(prop.rotation) * Vec3::Z).xz()
}

/// How far a prop's outline reaches in a direction, in radii.
fn lobes(kind: &PropKind, prop: &Prop, direction: Vec2) -> f32 {
    let (count, depth) = match kind.model {
        model if model.is_building() => {
            let (way, front) = (direction.normalize_or(Vec2::X), front(prop));
            let [long, deep] = if model == PropModel::House { [0.82, 0.57] } else { [0.7; 2] };
            return (long / way.perp_dot(front).abs()).min(deep / way.dot(front).abs());
        }
        PropModel::Pine => (8.0, 0.25),
        PropModel::Grass => (5.0, 0.6),
        _ => (5.0, 0.14),
    };
    let angle = direction.y.atan2(direction.x) + 3.0 * prop.rotation[1];
    1.0 - depth * (0.5 + 0.3 * (count * angle).sin() + 0.2 * (2.0 * angle).sin())
}

/// `paint` gets the light that is there and the pixel's place, in radii from the centre.
fn paint_disc(
    map: &mut Map,
    centre: Vec2,
    radius: f32,
    outline: impl Fn(Vec2) -> f32,
    paint: impl Fn(Vec3, Vec2) -> Vec3,
) {
    let size = vec2(map.size[0] as f32, map.size[1] as f32);
    let [low, high] = [centre - radius - 0.5, centre + radius + 1.5]
        .map(|corner| corner.clamp(Vec2::ZERO, size).as_uvec2());
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
        let offset = vec2(x as f32, y as f32) + 0.5 - centre;
        let cover =
            (radius * outline(offset) + 0.5 - offset.length()).min(1.0) * (2.0 * radius).min(1.0);
        let pixel = map.pixel_mut(x, y);
        if cover > 0.0 && pixel[3] > 0 {
            let under = decode(*pixel);
            *pixel = encode(under.lerp(paint(under, offset / radius.max(1.0)), cover));
        }
    }
}

/// Trees that are too small to draw one by one.
pub struct Stipple {
    /// Each tall kind's colour, and the share of the ground that it hides at each sample.
    kinds: Vec<(Vec3, Vec<f32>)>,
    /// Where the map's first pixel lies in the pattern.
    offset: [u32; 2],
}

impl Stipple {
    pub fn new(world: &World, settings: &MapSettings, patch: &Patch) -> Result<Self> {
        let cover = |kind: &PropKind| {
            let mut cover = world.prop_index().prop_density(patch, &kind.name)?;
            let crown = (std::f64::consts::PI * radius(kind).powi(2)) as f32;
            world.runtime().for_each(cover.chunks_mut(1 << 16), |part| {
                part.iter_mut().for_each(|cover| *cover = 1.0 - (-1.6 * crown * *cover).exp());
            });
            Ok((linear(kind.colour.0) * 0.72, cover))
        };
        let tall = world.prop_kinds().iter().filter(|kind| kind.height >= 3.0);
        let corner = if settings.seamless { settings.area.min } else { [0.0; 2] };
        let offset = corner.map(|c| (c / settings.pixel_size()).round() as i64 as u32);
        Ok(Self { kinds: tall.map(cover).collect::<Result<_>>()?, offset })
    }

    /// The colour of a pixel whose bare ground is `ground`.
    pub fn over(&self, ground: Vec3, here: &Bilinear, pixel: [usize; 2]) -> Vec3 {
        let [column, row] = [0, 1].map(|i| self.offset[i].wrapping_add(pixel[i] as u32));
        let grain = scramble(column, row) as f32 / u32::MAX as f32;
        self.kinds.iter().fold(ground, |under, (colour, cover)| {
            under.lerp(*colour, (here.blend(|at| cover[at]) * (0.45 + 1.1 * grain)).min(1.0))
        })
    }
}
