//! The sky, its sun and its haze.

use godot::classes::directional_light_3d::ShadowMode;
use godot::classes::environment::{AmbientSource, BgMode, ToneMapper};
use godot::classes::light_3d::Param;
use godot::classes::sky::{ProcessMode, RadianceSize};
use godot::classes::{DirectionalLight3D, Environment, ShaderMaterial, Sky, WorldEnvironment};
use godot::prelude::*;
use terrane_look::live::{Daylight, Scene, Stage, Weather};

use super::globals::Lights;
use super::shaders::Shaders;

/// A sky with clouds and stars, its sun and moon, and haze.
///
/// It gives the scene a [DirectionalLight3D] and an [Environment], so your own meshes have the same light. Clear
/// [member Terrane3D.sky] to use your own.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneSky {
    /// The sun rises in the east at 6, and sets at 18.
    #[export(range = (0.0, 24.0, 0.01))]
    #[init(val = 15.0)]
    hour: f32,
    /// The time that [member hour] takes to go round in a game. With 0 it stands still.
    #[export(range = (0.0, 3600.0, or_greater, suffix = "s"))]
    day_length: f32,
    /// Turns the sun's path clockwise. With 0 it is in the south at noon.
    #[export(range = (-180.0, 180.0, degrees))]
    turn: f32,
    /// How much of the sky they cover. Above a half, the day dims.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.4)]
    clouds: f32,
    /// Multiplies the thickness of the air.
    #[export(range = (0.0, 8.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    haze: f32,
    /// Whether the sun has shadow maps, for trees and your own meshes. Mountains cast shadows without them.
    #[export]
    #[init(val = true)]
    shadows: bool,
    /// For glow, ambient occlusion and the like. A copy is used, with the sky's own background, ambient light,
    /// fog and tone mapping.
    #[export]
    environment: Option<Gd<Environment>>,
}

#[derive(Clone, PartialEq)]
pub struct SkySettings {
    weather: [f32; 4],
    shadows: bool,
    pub environment: Option<Gd<Environment>>,
}

impl TerraneSky {
    pub fn advance(&mut self, seconds: f32) -> SkySettings {
        if self.day_length > 0.0 && seconds > 0.0 {
            self.hour = (self.hour + 24.0 * seconds / self.day_length).rem_euclid(24.0);
        }
        let weather = [self.hour, self.turn, self.clouds, self.haze];
        SkySettings { weather, shadows: self.shadows, environment: self.environment.clone() }
    }
}

impl SkySettings {
    /// Sets the scene's sky and light.
    pub fn light(&self, (stage, scene): (&Stage, &mut Scene)) -> (Daylight, Lights) {
        let [hour, turn, clouds, haze] = self.weather;
        let day = scene.set_sky(stage, Weather { hour, turn, clouds, haze });
        let with = |[x, y, z]: [f32; 3], last: f32| [x, y, z, last];
        scene.light = with(day.towards_light, 0.0);
        let is_mapped_late = |own: &Gd<Environment>| {
            own.is_glow_enabled() || own.is_adjustment_enabled() || own.is_ssao_enabled()
        };
        let sun = with(day.light, stage.quality.shadows.2 * f32::from(self.shadows));
        let is_mapped_early = !self.environment.as_ref().is_some_and(is_mapped_late);
        (day, Lights { sun, ambient: with(day.ambient, is_mapped_early.into()) })
    }
}

pub struct SkyNodes {
    pub sun: Gd<DirectionalLight3D>,
    pub holder: Gd<WorldEnvironment>,
    environment: Gd<Environment>,
    /// What they were last set for: the day, whether there are shadows, and the fog.
    known: Option<(Daylight, bool, ([f32; 3], f32))>,
}

/// As a colour whose brightest channel is 1, and that channel.
fn split([red, green, blue]: [f32; 3]) -> (Color, f32) {
    let most = red.max(green).max(blue).max(1e-6);
    (Color::from_rgb(red / most, green / most, blue / most).linear_to_srgb(), most)
}

impl SkyNodes {
    /// `shadows` are those of the quality's limits.
    pub fn new(
        shaders: &Shaders,
        base: Option<&Gd<Environment>>,
        shadows: (usize, f32, f32),
    ) -> Self {
        let (mut material, mut sky) = (ShaderMaterial::new_gd(), Sky::new_gd());
        material.set_shader(&shaders.sky);
        sky.set_material(&material);
        sky.set_radiance_size(RadianceSize::SIZE_32);
        sky.set_process_mode(ProcessMode::INCREMENTAL);
        let mut environment = base.map_or_else(Environment::new_gd, |own| own.duplicate_resource());
        environment.set_background(BgMode::SKY);
        environment.set_sky(&sky);
        environment.set_ambient_source(AmbientSource::COLOR);
        environment.set_fog_enabled(true);
        environment.set_fog_sky_affect(0.0);
        // The sky's colours are made for a curve of this shape.
        environment.set_tonemapper(ToneMapper::REINHARDT);
        environment.set_tonemap_white(16.0);
        let (mut sun, mut holder) =
            (DirectionalLight3D::new_alloc(), WorldEnvironment::new_alloc());
        holder.set_environment(&environment);
        sun.set_as_top_level(true);
        let (cascades, first, last) = shadows;
        sun.set_shadow_mode(if cascades == 1 {
            ShadowMode::ORTHOGONAL
        } else {
            ShadowMode::PARALLEL_4_SPLITS
        });
        let splits = [
            Param::SHADOW_SPLIT_1_OFFSET,
            Param::SHADOW_SPLIT_2_OFFSET,
            Param::SHADOW_SPLIT_3_OFFSET,
        ];
        for (split, thirds) in splits.into_iter().zip([3.0, 2.0, 1.0]) {
            sun.set_param(split, (first / last).powf(thirds / 3.0));
        }
        sun.set_param(Param::SHADOW_MAX_DISTANCE, last);
        sun.set_param(Param::SHADOW_FADE_START, 0.7);
        Self { sun, holder, environment, known: None }
    }

    pub fn follow(
        &mut self,
        settings: &SkySettings,
        (stage, scene): (&Stage, &mut Scene),
    ) -> Lights {
        let (day, lights) = settings.light((stage, scene));
        let state = (day, settings.shadows, scene.fog(stage, &day));
        if self.known.replace(state) != Some(state) && self.sun.is_instance_valid() {
            let ((colour, energy), (fog, density)) = (split(day.light), state.2);
            self.sun.set_color(colour);
            self.sun.set_param(Param::ENERGY, energy);
            self.sun.set_shadow(settings.shadows);
            self.sun.set_basis(Basis::looking_at(-Vector3::from_array(day.towards_light)));
            let (colour, energy) = split(day.ambient);
            self.environment.set_ambient_light_color(colour);
            self.environment.set_ambient_light_energy(energy);
            let (colour, energy) = split(fog);
            self.environment.set_fog_light_color(colour);
            self.environment.set_fog_light_energy(energy);
            self.environment.set_fog_density(density);
        }
        lights
    }
}

impl Drop for SkyNodes {
    fn drop(&mut self) {
        // They leave the tree at the end of the frame, and must light nothing meanwhile.
        if self.sun.is_instance_valid() && self.holder.is_instance_valid() {
            self.sun.hide();
            self.sun.queue_free();
            self.holder.set_environment(Gd::null_arg());
            self.holder.queue_free();
        }
    }
}

/// The light of a scene that has its own sky, with `sun` as its brightest directional light.
pub fn follow_project(sun: Option<&Gd<DirectionalLight3D>>, scene: &mut Scene) -> Lights {
    /// Linear: about those of Godot's default sky.
    const HORIZON: [f32; 3] = [0.39, 0.5, 0.68];
    const AMBIENT: [f32; 4] = [0.2, 0.24, 0.3, 0.0];

    scene.set_plain_sky(HORIZON);
    let towards =
        sun.and_then(|own| own.get_global_basis().col_c().try_normalized()).unwrap_or(Vector3::UP);
    scene.light = [towards.x, towards.y, towards.z, 0.0];
    let sun = sun.map_or([0.0; 4], |own| {
        let colour = own.get_color().srgb_to_linear() * own.get_param(Param::ENERGY);
        [
            colour.r,
            colour.g,
            colour.b,
            own.get_param(Param::SHADOW_MAX_DISTANCE) * f32::from(own.has_shadow()),
        ]
    });
    Lights { sun, ambient: AMBIENT }
}
