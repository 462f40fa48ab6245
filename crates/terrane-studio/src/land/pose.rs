//! Where the camera starts.

use std::f64::consts::TAU;

use anyhow::Result;
use bevy::math::{DVec2, DVec3};
use terrane::World;

use super::Mode;

/// Directions that a start looks in.
const HEADINGS: usize = 24;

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

fn surface(world: &World, point: DVec2) -> Result<Option<f64>> {
    let depth = world.water_depth(point.to_array())?;
    Ok(world.height(point.to_array())?.map(|height| height + depth))
}

impl Pose {
    /// All of a small world, or from above the start of a large one, the way with most to see.
    pub fn with_a_view(world: &World) -> Result<Self> {
        let spacing = world.spacing();
        if let Some(bounds) = world.bounds().filter(|_| world.recipe().heightmap.is_some()) {
            let (centre, side) =
                (DVec2::from(bounds.centre()), DVec2::from(bounds.size()).max_element());
            let target =
                DVec3::new(centre.x, surface(world, centre)?.unwrap_or_default(), centre.y);
            let (pitch, distance) = (-0.65_f64, 1.05 * side);
            let position = target + distance * DVec3::new(0.0, -pitch.sin(), pitch.cos());
            return Ok(Self {
                position: position.to_array(),
                heading: 0.0,
                pitch,
                mode: Mode::Orbit,
            });
        }
        let start = DVec2::from(world.start()?);
        let (below, mut around) = (surface(world, start)?.unwrap_or_default(), 0.0);
        for at in 0..HEADINGS {
            let point =
                start + DVec2::from_angle(at as f64 * TAU / HEADINGS as f64) * 700.0 * spacing;
            around += surface(world, point)?.unwrap_or(below) / HEADINGS as f64;
        }
        // High enough to see out of a valley.
        let eye = below.max(around) + 110.0 * spacing;
        let merits =
            (0..HEADINGS).map(|at| merit(world, start, eye, at as f64 * TAU / HEADINGS as f64));
        let merits: Vec<f64> = merits.collect::<Result<_>>()?;
        let fan =
            |middle: usize| (0..5).map(|at| merits[(middle + HEADINGS + at - 2) % HEADINGS]).sum();
        let best = (0..HEADINGS).max_by(|&a, &b| f64::total_cmp(&fan(a), &fan(b))).unwrap_or(0);
        let heading = best as f64 * TAU / HEADINGS as f64;
        Ok(Self { position: [start.x, eye, start.y], heading, pitch: -0.17, mode: Mode::Fly })
    }

    /// `look` is a heading and a pitch in degrees, and a height above the ground.
    pub fn asked_for(world: &World, at: Option<[f64; 2]>, look: Option<[f64; 3]>) -> Result<Self> {
        let usual = Self::with_a_view(world)?;
        let [x, z] = at.unwrap_or([usual.position[0], usual.position[2]]);
        let usual_look = [usual.heading.to_degrees(), -10.0, 110.0 * world.spacing()];
        let [heading, pitch, height] = look.unwrap_or(usual_look);
        let y = surface(world, DVec2::new(x, z))?.unwrap_or_default() + height;
        let (heading, pitch) = (heading.to_radians(), pitch.to_radians());
        Ok(Self { position: [x, y, z], heading, pitch, mode: Mode::Fly })
    }

    /// Five little-endian `f64`s.
    pub fn to_bytes(self) -> Vec<u8> {
        let numbers = self.position.into_iter().chain([self.heading, self.pitch]);
        numbers.flat_map(f64::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let numbers = <[[u8; 8]; 5]>::try_from(bytes.as_chunks().0).ok()?.map(f64::from_le_bytes);
        let [x, y, z, heading, pitch] = numbers;
        let is_sound = numbers.iter().all(|number| number.abs() <= terrane::MAX_COORDINATE);
        is_sound.then_some(Self { position: [x, y, z], heading, pitch, mode: Mode::Fly })
    }
}

/// How much of the view one direction fills with ground, counting the far for more than the near.
fn merit(world: &World, from: DVec2, eye: f64, heading: f64) -> Result<f64> {
    let (mut skyline, mut merit) = (-0.5, 0.0);
    for step in 0..28 {
        let reach = 150.0 * 1.14_f64.powi(step);
        let point = from + DVec2::new(heading.sin(), -heading.cos()) * reach * world.spacing();
        let Some(height) = surface(world, point)? else { break };
        let rise = (height - eye) / (reach * world.spacing());
        merit += (rise - skyline).max(0.0) * (reach / 1500.0).min(1.0);
        skyline = rise.max(skyline);
    }
    // A skyline much higher than this leaves no sky.
    Ok(merit - 2.0 * (skyline - 0.2).max(0.0))
}
