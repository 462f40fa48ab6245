//! The light that reaches the camera from each fragment of a view.

use glam::{DVec2, Vec3, vec2, vec3};
use terrane_world::ground::Patch;
use terrane_world::world::World;

use super::camera::Camera;
use super::noise::fractal_noise;
use super::own_textures::OwnTextures;
use super::rasteriser::Fragment;
use super::shadow::Shadows;
use super::sky::Sky;
use super::volumes::{Wall, WallPoint, underground_light};
use super::water;
use crate::art::Shading;
use crate::bilinear::Bilinear;
use crate::light::{daylight, linear, smooth_step, under_water};

/// Samples along each side of a pixel.
pub const SUPERSAMPLING: usize = 2;

pub struct Scene {
    pub world: World,
    pub camera: Camera,
    /// Radians across a pixel.
    pub pixel_angle: f32,
    /// The models are the chunks, each with a texture if it is seen, then the walls, and then props and
    /// structures.
    pub textures: Vec<Option<Patch>>,
    pub own_textures: OwnTextures,
    pub walls: Vec<Wall>,
    /// Whether the camera carries one, as it does under the ground.
    pub has_lamp: bool,
    pub facets: Vec<Vec<Shading>>,
    pub shadows: Shadows,
    pub sky: Sky,
    pub land: Patch,
    pub openness: Vec<f32>,
    /// The level of the sea that lies beyond all the ground that is drawn, if one does.
    pub open_sea: Option<f32>,
}

impl Scene {
    /// Samples that lie on one surface share one shading; only edges pay for each.
    pub fn pixel(&self, fragments: &[Fragment], size: [usize; 2], pixel: [usize; 2]) -> Vec3 {
        let (mut sum, mut last): (Vec3, Option<(Fragment, Vec3)>) = (Vec3::ZERO, None);
        for sample in 0..SUPERSAMPLING * SUPERSAMPLING {
            let x = pixel[0] * SUPERSAMPLING + sample % SUPERSAMPLING;
            let y = pixel[1] * SUPERSAMPLING + sample / SUPERSAMPLING;
            let fragment = fragments[y * size[0] + x];
            let alike = |(other, _): &(Fragment, Vec3)| {
                other.model() == fragment.model()
                    && (other.triangle() == fragment.triangle() || self.facet(fragment).is_none())
                    && (other.nearness / fragment.nearness - 1.0).abs() < 0.002
            };
            let light = last.filter(alike).map(|(_, light)| light).unwrap_or_else(|| {
                let place =
                    vec2((x as f32 + 0.5) / size[0] as f32, (y as f32 + 0.5) / size[1] as f32);
                let light = self.shade(fragment, self.camera.ray(place * 2.0 - 1.0));
                last.insert((fragment, light)).1
            });
            sum += light;
        }
        sum / (SUPERSAMPLING * SUPERSAMPLING) as f32
    }

    fn facet(&self, fragment: Fragment) -> Option<Shading> {
        let model = fragment.model()?.checked_sub(self.textures.len() + self.walls.len())?;
        Some(self.facets[model][fragment.triangle()])
    }

    fn shade(&self, fragment: Fragment, ray: Vec3) -> Vec3 {
        let point = ray / fragment.nearness;
        if let Some(Shading { normal, colour, openness }) = self.facet(fragment) {
            let light =
                daylight(normal, self.sky.sun, self.shadows.sunlit(point, normal), openness);
            return self.sky.through_haze(colour * light, point);
        }
        let wall = fragment
            .model()
            .and_then(|own| own.checked_sub(self.textures.len()))
            .map(|at| &self.walls[at]);
        let chunk = wall.map(|own| own.chunk).or(fragment.model());
        let Some(texture) = chunk.and_then(|own| self.textures[own].as_ref()) else {
            let open_sea = self.open_sea.and_then(|level| self.water(ray, level, Vec3::ZERO, 1e3));
            return open_sea.unwrap_or_else(|| self.sky.colour(ray.normalize()));
        };
        let on_map = self.camera.on_map(point);
        let (here, blur) = (Bilinear::at(texture, on_map), self.pixel_angle * point.length());
        let draped = self.world.drape_colour(on_map, f64::from(1.6 * blur));
        let (normal, grain) = roughen(here.normal(texture), on_map, point.y, blur);
        let own = chunk.map_or(Vec3::ONE, |chunk| {
            self.own_textures.at(chunk, point.as_dvec3() + self.camera.position, normal, blur)
        });
        let colour = draped.map_or_else(|| here.colour(texture) * own, linear) * grain;
        let mut surface = WallPoint { normal, colour, ground_share: 1.0, daylight: 1.0 };
        if let Some(own) = wall
            .map(|own| own.at(fragment.triangle(), point))
            .filter(|own| own.ground_share < 0.999)
        {
            let rock = own.fractured(point.as_dvec3() + self.camera.position, blur);
            surface = WallPoint {
                normal: rock.normal.lerp(normal, own.ground_share).normalize_or(normal),
                colour: rock.colour.lerp(colour, own.ground_share),
                ..own
            };
        }
        let WallPoint { normal, colour, daylight: reached, .. } = surface;
        // A ray that enters water ends on its bed, so the surface needs no triangles of its own.
        let flooded = here
            .water(texture)
            .filter(|_| reached > 0.2)
            .and_then(|(level, depth)| self.water(ray, level, colour, depth));
        flooded.unwrap_or_else(|| {
            let openness = Bilinear::at(&self.land, on_map).blend(|at| self.openness[at]);
            let sunlit = self.shadows.sunlit(point, normal);
            let mut light = daylight(normal, self.sky.sun, sunlit, openness);
            if reached < 1.0 {
                // The shadow maps know where a beam falls, but are too coarse to trust deep inside.
                let beam = sunlit * smooth_step(0.05, 0.4, reached);
                let outside = daylight(normal, self.sky.sun, beam, openness * reached * reached);
                light = outside + underground_light(point, normal, self.has_lamp) * (1.0 - reached);
            }
            // The air of a tunnel is as dark as its walls.
            (colour * light).lerp(self.sky.through_haze(colour * light, point), reached * reached)
        })
    }

    /// `None` if the ray never comes down onto water at `level`.
    fn water(&self, ray: Vec3, level: f32, bed: Vec3, depth: f32) -> Option<Vec3> {
        let drop = (f64::from(level) - self.camera.position.y) as f32;
        let point = (drop < 0.0 && ray.y < 0.0).then(|| ray * (drop / ray.y))?;
        let (on_map, direction) = (self.camera.on_map(point), ray.normalize());
        let blur = self.pixel_angle * point.length() / (-direction.y).sqrt();
        let mut colour = under_water(bed, linear(self.world.water_colour().0), depth);
        // Only an open sea has surf, and only such a sea has wide beaches.
        let is_open = self.world.recipe().water.as_ref().is_some_and(|water| water.beach > 2.0);
        if is_open && self.world.sea_level().is_some_and(|sea| (sea as f32 - level).abs() < 0.01) {
            colour = water::with_surf(colour, on_map, depth, blur);
        }
        let sunlit = 0.3 + 0.7 * self.shadows.sunlit(point, Vec3::Y);
        let normal = water::ripples(on_map, blur);
        let mirrored = direction.reflect(normal);
        let share = water::reflectance(normal, -direction) * smooth_step(0.0, 0.12, depth);
        let light = (colour * daylight(normal, self.sky.sun, sunlit, 1.0))
            .lerp(self.seen_from(point, mirrored.with_y(mirrored.y.abs())), share);
        Some(self.sky.through_haze(light, point))
    }

    /// The far ground or the sky in a direction, roughly, as a reflection shows it.
    fn seen_from(&self, start: Vec3, direction: Vec3) -> Vec3 {
        /// In radians: how far waves smear the skyline.
        const SMEAR: f32 = 0.035;
        let (mut distance, mut light, mut clear) = (1.5 * self.land.step as f32, Vec3::ZERO, 1.0);
        while clear > 0.01 && distance < 0.4 * self.sky.end {
            let point = start + direction * distance;
            let on_map = self.camera.on_map(point);
            if !self.land.area.contains(on_map) {
                break;
            }
            let here = Bilinear::at(&self.land, on_map);
            let above =
                here.blend(|at| self.land.heights[at]) - point.y - self.camera.position.y as f32;
            let left = smooth_step(SMEAR, -SMEAR, above / distance);
            if left < clear {
                let lit = daylight(here.normal(&self.land), self.sky.sun, 0.8, 0.8);
                light +=
                    self.sky.through_haze(here.colour(&self.land) * lit, point) * (clear - left);
                clear = left;
            }
            distance *= 1.13;
        }
        light + self.sky.colour(direction.with_y(direction.y + 0.06).normalize()) * clear
    }
}

/// Mottles and dents near ground, as a game's detail texture would, and cliffs most. It gives the
/// normal and a factor for the colour, and fades before it can shimmer.
fn roughen(mut normal: Vec3, on_map: [f64; 2], height: f32, blur: f32) -> (Vec3, f32) {
    let (steepness, mut grain) = (smooth_step(0.82, 0.62, normal.y), 1.0);
    // Laid on from three sides, so that it does not streak down a cliff.
    let ([x, z], y) = (on_map, 1.6 * f64::from(height));
    let places = [DVec2::new(z, y), DVec2::new(x, z), DVec2::new(x, y)];
    let facing = (normal.abs() - 0.35).max(Vec3::ZERO).normalize_or(Vec3::Y);
    for (size, share) in [(0.35, 1.0), (4.0, 1.0), (28.0, steepness)] {
        let strength = share * smooth_step(0.45 * size, 0.06 * size, blur);
        for (place, weight) in places.into_iter().zip((facing * strength).to_array()) {
            if weight > 0.0 {
                let [a, b] = fractal_noise(place / f64::from(size), 3).to_array();
                grain += (0.08 + 0.1 * steepness) * weight * a;
                normal += vec3(a, b * steepness, b) * (weight * (0.03 + 0.27 * steepness));
            }
        }
    }
    (normal.normalize(), grain)
}
