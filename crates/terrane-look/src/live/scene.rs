//! The numbers that every shader of every host reads.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use terrane_base::grid::Area;

use super::{Daylight, MAX_LAND_LEVELS, Stage};
use crate::art::{GroundArt, Impostor, KindArt, MAX_IMPOSTORS, Style, Surface};
use crate::light::linear;

/// The cameras that props, forest and ground cover are drawn for.
pub const MAX_EYES: usize = 4;
/// In metres. Every texture repeats a whole number of times in this, so places can be taken modulo it.
const PERIOD: f64 = 8192.0;
/// In metres. Clouds repeat a whole number of times in this.
const CLOUD_PERIOD: f64 = 32_768.0;
/// In seconds. Every motion repeats in this.
const TIME_PERIOD: f64 = 1024.0;
/// For each metre, at the level of the sea and a `haze` of 1.
const HAZE: f32 = 1.0 / 11_000.0;
/// As many as a recipe may have materials, then the forest floor, soil, crags and bedrock.
const SURFACES: usize = 68;
/// One for bridges, and one for each kind that a recipe may have.
const KINDS: usize = 272;

type Four = [f32; 4];

/// Places are from the host's origin, lengths in metres, and colours linear.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scene {
    /// Added to places, so that textures stay put when the origin shifts. Then the time in seconds.
    pub offset: Four,
    /// The wind's direction and speed, and the height of the origin.
    pub wind: Four,
    /// Added to places on the map, so that gusts move with the wind, and the same for clouds.
    pub drift: Four,
    /// Each with the level of the water there.
    pub eyes: [Four; MAX_EYES],
    /// How much textures show. Then whether there is a wireframe, natural colour, and any texture yet.
    pub look: Four,
    /// Its north-west corner, and the inverse of its size.
    pub drape: Four,
    /// Whether there is one, and whether it is the world's own, which yields to paint.
    pub drape_kind: Four,
    /// Its colour, and the steps along a reflection.
    pub water: Four,
    /// The side of a page in texels, and the pages across and down a layer. Then whether textures are filtered
    /// with no anisotropy.
    pub fine: Four,
    /// How far the true trees reach, and the view. Then whether there are skins, and impostors.
    pub forest: Four,
    /// Where ground cover starts to thin out, where it ends, the blades in a square, and whether there is any.
    pub cover: Four,
    /// How many levels there are, and how far the first reaches.
    pub land: Four,
    /// Each one's north-west corner, and the inverse of its side.
    pub land_levels: [Four; MAX_LAND_LEVELS],
    /// Towards the light that mountains cast shadows from.
    pub light: Four,
    /// Towards the sky's sun, and whether there is a sky.
    pub sun: Four,
    /// With how bright the stars are.
    pub zenith: Four,
    /// Under the sun, with the haze in a metre. Then opposite it, with the distance that nothing shows past.
    pub horizon: [Four; 2],
    /// Around the sun.
    pub glow: Four,
    /// With their cover.
    pub clouds: Four,
    /// What multiplies each one's texture, and its repeats in a metre. Its usual colour and its roughness. Its
    /// layer, and whether it may be shuffled.
    pub surfaces: [[Four; 3]; SURFACES],
    /// By a prop's tag: where its far model takes over, where that ends, its height, and whether it has an impostor.
    pub kinds: [Four; KINDS],
    /// By layer: half the width and half the height of a view, the height of its middle, and half its depth.
    pub impostors: [Four; MAX_IMPOSTORS],
}

/// How long the air has moved for, in seconds, and how far, in metres.
#[derive(Clone, Copy, Default)]
pub struct Air {
    seconds: f64,
    drift: DVec2,
    wind: Vec2,
}

impl Air {
    /// `wind` is in metres a second along x and z.
    pub fn blow(&mut self, wind: [f32; 2], seconds: f64) {
        self.wind = Some(Vec2::from(wind)).filter(|own| own.is_finite()).unwrap_or_default();
        self.wind = self.wind.clamp_length_max(40.0);
        self.drift += self.wind.as_dvec2() * seconds;
        self.seconds = (self.seconds + seconds) % TIME_PERIOD;
    }
}

/// See [`Daylight::at`] for the first two.
#[derive(Clone, Copy)]
pub struct Weather {
    pub hour: f32,
    pub turn: f32,
    /// How much of the sky they cover.
    pub clouds: f32,
    /// Multiplies the thickness of the air.
    pub haze: f32,
}

impl Scene {
    /// `origin` is the place of the world that is at the host's. `water_level` is asked at each eye.
    pub fn follow(
        &mut self,
        stage: &Stage,
        (air, origin): (&Air, [f64; 3]),
        water_level: impl Fn([f64; 3]) -> Option<f32>,
    ) {
        let origin = DVec3::from(origin);
        let gusts = (origin.xz() - air.drift).rem_euclid(DVec2::splat(PERIOD)).as_vec2();
        let clouds =
            (origin.xz() - 4.0 * air.drift).rem_euclid(DVec2::splat(CLOUD_PERIOD)).as_vec2();
        self.offset =
            origin.rem_euclid(DVec3::splat(PERIOD)).as_vec3().extend(air.seconds as f32).into();
        let heading = air.wind.normalize_or(Vec2::X);
        self.wind = [heading.x, heading.y, air.wind.length(), origin.y as f32];
        self.drift = [gusts.x, gusts.y, clouds.x, clouds.y];
        for (own, &eye) in self.eyes.iter_mut().zip(stage.eyes.iter().cycle()) {
            let level = water_level(eye).map_or(-1e9, |level| (f64::from(level) - origin.y) as f32);
            *own = (DVec3::from(eye) - origin).as_vec3().extend(level).into();
        }
        if let Some(shown) = &stage.shown {
            let steps = stage.quality.mirror_steps as f32;
            self.water = linear(shown.world.water_colour().0).extend(steps).into();
        }
    }

    /// Gives the light that a host's own sun should have.
    pub fn set_sky(&mut self, stage: &Stage, weather: Weather) -> Daylight {
        let [hour, turn, clouds, haze] = [weather.hour, weather.turn, weather.clouds, weather.haze]
            .map(|own| if own.is_finite() { own } else { 0.0 });
        let clouds = clouds.clamp(0.0, 1.0);
        let day = Daylight::at(hour, turn).under_clouds(clouds);
        // Where ground goes on past the view, the haze thickens to hide its end. A wider view has thinner air.
        let (range, has_end) = stage.shown.as_ref().map_or((8192.0, false), |shown| {
            (shown.range as f32, shown.limits.size()[0].hypot(shown.limits.size()[1]) > shown.range)
        });
        let density = haze.max(0.0) * HAZE * (8192.0 / range).min(1.0);
        let with = |colour: [f32; 3], last: f32| Vec3::from(colour).extend(last).to_array();
        (self.sun, self.zenith) = (with(day.sun, 1.0), with(day.zenith, day.stars));
        self.horizon = [
            with(day.horizon[0], density),
            with(day.horizon[1], if has_end { range } else { 1e9 }),
        ];
        (self.glow, self.clouds) = (with(day.glow, 0.0), with(day.clouds, clouds));
        day
    }

    /// For a host that has a sky of its own: its colour just above the horizon.
    pub fn set_plain_sky(&mut self, colour: [f32; 3]) {
        let colour = Vec3::from(colour);
        (self.sun, self.glow, self.clouds) = Default::default();
        self.zenith = (colour * vec3(0.5, 0.62, 0.85)).extend(0.0).into();
        self.horizon = [0.0, 1e9].map(|last| colour.extend(last).into());
    }

    /// The colour of a plain fog that matches the haze or the water around the first eye, and its density in
    /// a metre.
    pub fn fog(&self, stage: &Stage, day: &Daylight) -> ([f32; 3], f32) {
        let [_, eye, _, level] = self.eyes[0];
        if stage.shown.is_some() && eye < level {
            let light = Vec3::from(day.ambient) + 0.5 * Vec3::from(day.light);
            return ((Vec3::from_slice(&self.water) * light).into(), 0.08);
        }
        let horizon = Vec3::from(day.horizon[0]).midpoint(day.horizon[1].into());
        (horizon.into(), 0.8 * self.horizon[0][3])
    }

    pub fn set_surfaces(&mut self, art: &GroundArt) {
        let packed = |surface: &Surface| {
            let repeats = (PERIOD as f32 / surface.size.max(0.01)).round().max(1.0);
            [
                Vec3::from(surface.gain).extend(repeats / PERIOD as f32).into(),
                Vec3::from(surface.colour).extend(surface.roughness).into(),
                [surface.layer as f32, surface.shuffles.into(), 0.0, 0.0],
            ]
        };
        self.surfaces.iter_mut().zip(&art.surfaces).for_each(|(out, own)| *out = packed(own));
        let bedrock = Surface { size: Style::Rock.size(), ..art.crags };
        self.surfaces[SURFACES - 4..]
            .copy_from_slice(&[&art.forest_floor, &art.soil, &art.crags, &bedrock].map(packed));
        self.look[3] = 1.0;
    }

    /// `ranges` are from [`Limits::model_ranges`](super::Limits::model_ranges).
    pub fn set_kinds(&mut self, art: &[KindArt], ranges: &[[f32; 2]]) {
        for ((out, &[near, end]), art) in self.kinds[1..].iter_mut().zip(ranges).zip(art) {
            *out = [near, end, art.height, art.first_impostor.is_some().into()];
        }
        self.kinds[0] = [1e9, 1e9, 1.0, 0.0];
    }

    pub fn set_impostors(&mut self, shapes: &[Impostor]) {
        for (out, shape) in self.impostors.iter_mut().zip(shapes) {
            *out = [shape.half_width, shape.half_height, shape.middle, shape.half_depth];
        }
        self.forest[3] = 1.0;
    }

    /// The area that a picture is laid over, and whether that is the world's own.
    pub fn set_drape(&mut self, area: Option<Area>, is_worlds: bool, origin: [f64; 3]) {
        self.drape_kind = [area.is_some().into(), is_worlds.into(), 0.0, 0.0];
        if let Some(area) = area {
            let ([x, z], [width, depth]) = (area.min, area.size());
            self.drape =
                [x - origin[0], z - origin[2], width.recip(), depth.recip()].map(|own| own as f32);
        }
    }
}
