//! Tunnels, shafts and arches.

mod screen;
mod shapes;
mod state;
mod streams;
mod walking;

use glam::{DQuat, DVec3, Vec3Swizzles};
use terrane::{Edit, Observer, ObserverId, Stream, StreamSettings, World};

pub use self::screen::Screen;
use crate::support::{Random, lod};

/// Level at a height of 10 m.
const PLAIN: &str = "[[biome]]\nheight = 10\nnoise = []";
/// Much of it is steeper than 70°.
const CLIFFS: &str = "[[biome]]\nnoise = [{ wavelength = 45, amplitude = 70, octaves = 3 }]";

pub fn dig(from: [f64; 3], to: [f64; 3], radius: f64) -> Edit {
    Edit::Dig { from, to: Some(to), radius }
}

fn fill(from: [f64; 3], to: [f64; 3], radius: f64, material: &str) -> Edit {
    Edit::Fill { from, to: Some(to), radius, material: Some(material.into()) }
}

fn with_volumes(distances: &[f64], view_range: f64) -> StreamSettings {
    let mut settings = lod(distances, Some(view_range));
    settings.volumes = true;
    settings
}

fn watch(
    world: &World,
    settings: StreamSettings,
    camera: [f64; 3],
) -> (Stream, ObserverId, Screen) {
    let (mut stream, mut screen) =
        (Stream::new(world, settings).unwrap(), Screen::at([camera[0], camera[2]]));
    let camera = stream.add_observer(Observer::camera(camera)).unwrap();
    screen.apply(stream.load());
    (stream, camera, screen)
}

fn random_vector(random: &mut Random, most: f64) -> DVec3 {
    DVec3::from([0; 3].map(|_| random.between(-most, most)))
}

/// Within `reach` of `middle`, and within `depth` of the ground.
fn near_ground(
    world: &World,
    random: &mut Random,
    middle: [f64; 2],
    [reach, depth]: [f64; 2],
) -> DVec3 {
    let [x, z] = middle.map(|c| c + random.between(-reach, reach));
    DVec3::new(
        x,
        world.height([x, z]).unwrap().unwrap_or(0.0) + random.between(-depth, depth / 2.0),
        z,
    )
}

/// A dig or a fill of any shape.
pub fn random_edit(world: &World, random: &mut Random, middle: [f64; 2], reach: f64) -> Edit {
    let at = near_ground(world, random, middle, [reach, 8.0]);
    let (from, to, radius) =
        (at.into(), Some((at + random_vector(random, 9.0)).into()), random.between(1.0, 4.0));
    let size = (random_vector(random, 3.0) + 6.0).into();
    let rotation = Some(DQuat::from_scaled_axis(random_vector(random, 2.0)).as_quat().into());
    match random.bits() % 6 {
        0 => Edit::Fill { from, to, radius, material: None },
        1 => Edit::FillBox { at: from, size, rotation, material: Some("dirt".into()) },
        2 => Edit::DigBox { at: from, size, rotation },
        3 => Edit::Dig { from, to: None, radius },
        _ => Edit::Dig { from, to, radius },
    }
}

/// What the edits mean, with no lattice.
fn is_truly_solid(world: &World, edits: &[Edit], point: DVec3) -> bool {
    let in_capsule = |from: [f64; 3], to: Option<[f64; 3]>, radius: f64| {
        let [from, to] = [from, to.unwrap_or(from)].map(|own| DVec3::from(own) - point);
        (0..=40).any(|step| from.lerp(to, f64::from(step) / 40.0).length() < radius)
    };
    let in_box = |at: [f64; 3], size: [f64; 3], rotation: Option<[f32; 4]>| {
        let back = glam::Quat::from_array(rotation.unwrap()).as_dquat().inverse();
        (back * (point - DVec3::from(at))).abs().cmplt(DVec3::from(size) / 2.0).all()
    };
    let last = edits.iter().rev().find_map(|edit| match *edit {
        Edit::Dig { from, to, radius } => in_capsule(from, to, radius).then_some(false),
        Edit::Fill { from, to, radius, .. } => in_capsule(from, to, radius).then_some(true),
        Edit::DigBox { at, size, rotation } => in_box(at, size, rotation).then_some(false),
        Edit::FillBox { at, size, rotation, .. } => in_box(at, size, rotation).then_some(true),
        _ => None,
    });
    last.unwrap_or_else(|| point.y < world.height(point.xz().into()).unwrap().unwrap())
}
