//! Questions about the map's pixels. Godot's physics answers for fragments.

use godot::classes::Image;
use godot::prelude::*;
use terrane::side::{Layer, Outline, Phase, Pixel, Region, Terrain};

use super::Terrane2D;
use super::edits::{by_material, color_of};
use super::space::{Space, corner, rect_of};
use super::view::image_of;
use crate::api::convert::strings;
use crate::report::{Outcome, logged};

#[godot_api(secondary)]
impl Terrane2D {
    /// The map's width and height, in pixels.
    #[func]
    fn get_size(&mut self) -> Vector2i {
        self.query(|map, _| Ok(rect_of(map.region()).size)).unwrap_or_default()
    }

    /// The names of the map's materials.
    #[func]
    fn get_material_names(&mut self) -> PackedStringArray {
        self.query(|map, _| Ok(strings(map.materials().iter().map(|own| &own.name))))
            .unwrap_or_default()
    }

    /// The map's pixels by material, without fragments and flying grains. It reads the whole map.
    #[func]
    fn get_material_counts(&mut self) -> VarDictionary {
        self.query(|map, _| Ok(by_material(map, &map.material_counts()))).unwrap_or_default()
    }

    /// Whether a point is in ground or in sand.
    #[func]
    fn is_solid(&mut self, point: Vector2) -> bool {
        self.phase_at(point).is_some_and(|phase| phase != Phase::Liquid)
    }

    /// Whether a point is in water or another liquid.
    #[func]
    fn is_liquid(&mut self, point: Vector2) -> bool {
        self.phase_at(point) == Some(Phase::Liquid)
    }

    /// The name of the material at a point, or `""` in the air.
    #[func]
    fn get_material_at(&mut self, point: Vector2) -> GString {
        self.at(point, |map, pixel| name_of(map, pixel.material).into()).unwrap_or_default()
    }

    /// The colour at a point. The air is transparent.
    #[func]
    fn get_color_at(&mut self, point: Vector2) -> Color {
        self.at(point, |_, pixel| color_of(pixel.colour)).unwrap_or(Color::TRANSPARENT_BLACK)
    }

    /// Whether a circle reaches into solid ground. One that only touches does not.
    #[func]
    fn overlaps_circle(&mut self, center: Vector2, radius: f64) -> bool {
        self.query(|map, space| {
            Ok(map.overlaps_circle(space.world(map, center), space.world_length(map, radius))?)
        })
        .unwrap_or_default()
    }

    /// The first solid pixel between two points: its `position`, `normal`, `distance`, `material`, and the `pixel` of
    /// the map. It is empty if there is none. The normal is of that pixel's edge; see [method get_normal].
    #[func]
    fn raycast(&mut self, from: Vector2, to: Vector2) -> VarDictionary {
        self.sweep_circle(from, to, 0.0)
    }

    /// Like [method raycast], for a moving circle. It goes `distance`, and touches the ground at `position`.
    #[func]
    fn sweep_circle(&mut self, from: Vector2, to: Vector2, radius: f64) -> VarDictionary {
        self.query(|map, space| {
            if !(from.is_finite() && to.is_finite()) {
                Err(format!("the ray from {from} to {to} is not finite"))?;
            }
            let (start, end) = (space.world(map, from), space.world(map, to));
            let [x, y] = [end[0] - start[0], end[1] - start[1]];
            let length = (x * x + y * y).sqrt();
            let direction = if length > 0.0 { [x, y] } else { [0.0, -1.0] };
            let hit =
                map.sweep_circle(start, space.world_length(map, radius), direction, length)?;
            Ok(hit.map_or_else(VarDictionary::new, |hit| {
                let share = hit.distance / length.max(f64::MIN_POSITIVE);
                vdict! {
                    "position" => space.global(map, hit.point),
                    "normal" => space.global_normal(hit.normal),
                    "distance" => share * f64::from(from.distance_to(to)),
                    "material" => name_of(map, hit.material),
                    "pixel" => Vector2i::new(hit.pixel[0], hit.pixel[1]),
                }
            }))
        })
        .unwrap_or_default()
    }

    /// The way out of the ground, averaged within `radius`, of up to 256 pixels. It is zero if no surface is there.
    #[func]
    fn get_normal(&mut self, point: Vector2, #[opt(default = 4.0)] radius: f64) -> Vector2 {
        self.query(|map, space| {
            let normal = map.normal(space.world(map, point), space.world_length(map, radius))?;
            Ok(normal.map_or(Vector2::ZERO, |own| space.global_normal(own)))
        })
        .unwrap_or_default()
    }

    /// The nearest place within `reach` where a circle is clear of the ground, or null. Use it to free a body that
    /// an edit has buried.
    #[func]
    fn get_nearest_free(&mut self, point: Vector2, radius: f64, reach: f64) -> Variant {
        self.query(|map, space| {
            let [radius, reach] = [radius, reach].map(|length| space.world_length(map, length));
            let free = map.nearest_free(space.world(map, point), radius, reach)?;
            Ok(free.map_or_else(Variant::nil, |own| space.global(map, own).to_variant()))
        })
        .unwrap_or_default()
    }

    /// Whether no sand or water is moving. A new map takes a step or two to find out.
    #[func]
    fn is_at_rest(&mut self) -> bool {
        self.query(|map, _| Ok(map.is_at_rest())).unwrap_or_default()
    }

    /// How many pixels of sand and water are in flight.
    #[func]
    fn get_grain_count(&mut self) -> i64 {
        self.query(|map, _| Ok(map.grains().len() as i64)).unwrap_or_default()
    }

    /// A picture of a rectangle of the map's pixels, or by default of all. Fragments and grains are left out.
    #[func]
    fn get_image(
        &mut self,
        #[opt(default = Rect2i::default())] region: Rect2i,
        #[opt(default = true)] with_liquids: bool,
    ) -> Option<Gd<Image>> {
        self.query(|map, _| {
            let Rect2i { position, size } = region;
            let [min, size] = [position, size].map(|own| [own.x, own.y].map(i32::cast_unsigned));
            let wanted =
                if region == Rect2i::default() { map.region() } else { Region { min, size } };
            let fits = |axis: usize| {
                let room = map.size()[axis].saturating_sub(wanted.min[axis]);
                (1..=room).contains(&wanted.size[axis])
            };
            if !(fits(0) && fits(1)) {
                Err(format!("the region {region} is empty, or is not within the map"))?;
            }
            let mut pixels = Vec::new();
            map.draw(wanted, if with_liquids { Layer::All } else { Layer::Solid }, &mut pixels)?;
            Ok(image_of(wanted.size, &pixels).ok_or("the picture is too large")?)
        })
    }

    /// The borders of solid ground as closed polygons in the node's own space, within `tolerance` pixels of exact.
    /// They suit occluders and navigation. It reads the whole map.
    #[func]
    fn get_outlines(&mut self, #[opt(default = 1.0)] tolerance: f64) -> Array<PackedVector2Array> {
        self.query(|map, _| {
            if !(0.0..).contains(&tolerance) {
                Err(format!("the tolerance is {tolerance}; use 0 or more"))?;
            }
            let mut outline = Outline::default();
            map.whole_outline(tolerance, &mut outline);
            let polygon =
                |ring: &[[f32; 2]]| ring[1..].iter().map(|&own| corner(map, own)).collect();
            Ok(outline.polylines().map::<PackedVector2Array, _>(polygon).collect())
        })
        .unwrap_or_default()
    }
}

impl Terrane2D {
    /// Logs any error.
    pub(super) fn query<T>(
        &mut self,
        ask: impl FnOnce(&Terrain, Space) -> Outcome<T>,
    ) -> Option<T> {
        self.follow_source();
        logged(self.space().and_then(|space| ask(self.map_as_it_is()?, space)))
    }

    fn at<T>(&mut self, point: Vector2, read: impl FnOnce(&Terrain, Pixel) -> T) -> Option<T> {
        self.query(|map, space| {
            if !point.is_finite() {
                Err(format!("the point {point} is not finite"))?;
            }
            let at = space.pixels(point).map(|part| (part + 0.5).floor() as i32);
            Ok(map.pixel(at).map(|pixel| read(map, pixel)))
        })?
    }

    fn phase_at(&mut self, point: Vector2) -> Option<Phase> {
        self.at(point, |map, pixel| map.materials()[usize::from(pixel.material)].phase)
    }
}

fn name_of(map: &Terrain, material: u8) -> &str {
    &map.materials()[usize::from(material)].name
}
