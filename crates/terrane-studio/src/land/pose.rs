//! Where the camera starts.

use anyhow::Result;
use bevy::math::{DVec2, DVec3};
use terrane::World;
use terrane::internals::view::{Viewpoint, ViewpointSearch};

/// Of a first view, in spacings: low enough that props are in range.
const EYE_HEIGHT: f64 = 110.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Fly,
    Orbit,
    Walk,
}

#[derive(Clone, Copy)]
pub struct Pose {
    /// In the world's metres.
    pub position: [f64; 3],
    /// In radians, clockwise from north.
    pub heading: f64,
    /// In radians, up from level.
    pub pitch: f64,
    pub mode: Mode,
}

/// What `--at` and `--look` ask for.
#[derive(Clone, Copy)]
pub struct CameraStart {
    pub at: Option<[f64; 2]>,
    /// A heading and a pitch in degrees, and a height above the ground.
    pub look: Option<[f64; 3]>,
}

impl CameraStart {
    /// What the flags ask for, or else the pose in the world's save, or else a good view.
    pub fn pose(self, world: &World, saved: Option<Pose>) -> Result<Pose> {
        let usual = || Pose::with_a_view(world);
        let ([x, z], [heading, pitch, height]) = match (self.at, self.look) {
            (None, None) => return saved.map_or_else(usual, Ok),
            (Some(at), Some(look)) => (at, look),
            (at, look) => {
                let Pose { position: [x, _, z], heading, .. } = usual()?;
                let usual_look = [heading.to_degrees(), -10.0, EYE_HEIGHT * world.spacing()];
                (at.unwrap_or([x, z]), look.unwrap_or(usual_look))
            }
        };
        let position = [x, surface(world, [x, z])? + height, z];
        Ok(Pose {
            position,
            heading: heading.to_radians(),
            pitch: pitch.to_radians(),
            mode: Mode::Fly,
        })
    }
}

/// The height of the ground or of the water over it; 0 where there is no ground.
fn surface(world: &World, point: [f64; 2]) -> Result<f64> {
    Ok(world.height(point)?.unwrap_or_default() + world.water_depth(point)?)
}

impl Pose {
    /// All of a world that is a heightmap, or else the best view from above the world's start.
    fn with_a_view(world: &World) -> Result<Self> {
        if let Some(bounds) = world.bounds().filter(|_| world.recipe().heightmap.is_some()) {
            let ([x, z], side) = (bounds.centre(), DVec2::from(bounds.size()).max_element());
            let (target, pitch) = (DVec3::new(x, surface(world, [x, z])?, z), -0.65_f64);
            let position = target + 1.05 * side * DVec3::new(0.0, -pitch.sin(), pitch.cos());
            return Ok(Self { position: position.into(), heading: 0.0, pitch, mode: Mode::Orbit });
        }
        let (near, limits) = (world.start()?, world.bounds());
        let eye = Some(EYE_HEIGHT * world.spacing());
        let search = ViewpointSearch { near, fixed: true, eye, limits, ..Default::default() };
        let Viewpoint { position, heading, .. } = Viewpoint::choose(world, &search)?;
        Ok(Self { position, heading, pitch: -0.17, mode: Mode::Fly })
    }

    /// Five little-endian `f64`s.
    pub fn to_bytes(self) -> Vec<u8> {
        let numbers = self.position.into_iter().chain([self.heading, self.pitch]);
        numbers.flat_map(f64::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let numbers = <[[u8; 8]; 5]>::try_from(bytes.as_chunks().0).ok()?.map(f64::from_le_bytes);
        let [x, y, z, heading, pitch] = numbers;
        let is_valid = numbers.iter().all(|number| number.abs() <= terrane::MAX_COORDINATE);
        is_valid.then_some(Self { position: [x, y, z], heading, pitch, mode: Mode::Fly })
    }
}
