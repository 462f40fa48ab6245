//! The brush's settings, and the edits that it makes.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::recipe::Colour;
use terrane::{NewProp, Prop, Stamp};

use super::camera::Rig;
use super::cursor::Cursor;
use super::digging::Aim;
use super::history::History;
use super::pose::Mode;
use super::tool::Tool;
use crate::input::{Action, Keys, Pointer};
use crate::notices::Notices;

/// The widest brush, in spacings. Edits can be wider, but would hold up the frame.
const MAX_RADIUS: f64 = 256.0;

#[derive(Resource)]
pub struct Brush {
    pub tool: Tool,
    /// In metres.
    pub radius: f64,
    pub radii: std::ops::RangeInclusive<f64>,
    /// From 0 to 1.
    pub strength: f64,
    pub colour: [u8; 3],
    pub stamp: Stamp,
    /// Of the stamp, in degrees.
    pub angle: f64,
    /// The name of a kind of prop.
    pub kind: String,
    /// The radius of the tools that work in three dimensions, in metres.
    pub ball: f64,
    pub balls: std::ops::RangeInclusive<f64>,
    /// The names of what Fill builds with, and of what Material and Level lay.
    pub filling: String,
    pub material: String,
    /// What each dab pours, in cubic metres.
    pub bucket: f64,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            tool: Tool::Look,
            radius: 12.0,
            radii: 1.0..=MAX_RADIUS,
            strength: 0.5,
            colour: [176, 138, 86],
            stamp: volcano(),
            angle: 0.0,
            kind: "tree".into(),
            ball: 2.0,
            balls: 1.0..=12.0,
            filling: "rock".into(),
            material: "dirt".into(),
            bucket: 10.0,
        }
    }
}

/// The stamp that there is until the user picks a picture.
fn volcano() -> Stamp {
    const SIDE: usize = 96;
    let height = |at: usize| {
        let point = vec2((at % SIDE) as f32, (at / SIDE) as f32) / (SIDE - 1) as f32 * 2.0 - 1.0;
        let turn = point.to_angle();
        let out = point.length() * (1.0 + 0.05 * (9.0 * turn).sin() + 0.04 * (14.0 * turn).cos());
        let (cone, vent) = ((1.0 - out).max(0.0).powf(1.6), 0.45 + 7.0 * point.length_squared());
        (cone.min(vent) / 0.75 * 65535.0) as u16
    };
    Stamp::new([SIDE; 2], (0..SIDE * SIDE).map(height).collect()).expect("it is within the limit")
}

impl Brush {
    pub fn fit_to(&mut self, world: &terrane::World) {
        let spacing = world.spacing();
        (self.radius, self.radii) = (12.0 * spacing, spacing..=MAX_RADIUS * spacing);
        if world.prop_kinds().iter().all(|kind| kind.name != self.kind) {
            self.kind = Self::default().kind;
        }
        // A voxel is about a metre, but for a finer world's, which is its spacing.
        let voxel = spacing.min(1.0);
        (self.ball, self.balls) = (2.0_f64.min(12.0 * voxel), voxel..=12.0 * voxel);
        let lists = [
            (&mut self.filling, world.underground_materials()),
            (&mut self.material, world.materials()),
        ];
        for (name, known) in lists {
            if let Some(last) = known.last().filter(|_| known.iter().all(|own| own.name != *name)) {
                name.clone_from(&last.name);
            }
        }
    }

    /// Where its ball goes, with the cursor at `point`.
    pub(super) fn aim_at(&self, point: Vec3, (rig, camera): (&Rig, &Transform)) -> Aim {
        let is_tunnelling = rig.mode == Mode::Walk && self.tool == Tool::Dig;
        Aim { eye: camera.translation, point, radius: self.ball, is_tunnelling }
    }

    /// The edit of one dab. `start_height` is the height at which the stroke began.
    fn dab(&self, at: [f64; 2], start_height: f64, has_shift: bool) -> Option<Edit> {
        let Self { radius, strength, .. } = *self;
        let lift = 0.06 * radius * strength;
        Some(match self.tool {
            Tool::Crater => Edit::Crater {
                at,
                radius,
                depth: Some(0.8 * radius * strength),
                rim: None,
                scorch: 0.8,
            },
            Tool::Raise => Edit::Raise { at, radius, height: lift },
            Tool::Lower => Edit::Lower { at, radius, depth: lift },
            Tool::Smooth => Edit::Smooth { at, radius, strength },
            Tool::Flatten => Edit::Flatten { at, radius, height: Some(start_height), strength },
            Tool::Paint => Edit::Paint {
                at,
                radius,
                colour: (!has_shift).then_some(Colour(self.colour)),
                strength,
            },
            Tool::Stamp => Edit::Stamp {
                at,
                size: 2.0 * radius,
                height: radius * strength * if has_shift { -1.2 } else { 1.2 },
                angle: self.angle,
                picture: self.stamp.clone(),
            },
            Tool::Material => Edit::PaintMaterial {
                at,
                radius,
                material: (!has_shift).then(|| self.material.clone()),
                strength,
            },
            Tool::Pour => Edit::Pour { at, volume: self.bucket },
            Tool::CutHole => Edit::CutHole { at, radius },
            Tool::CloseHole => Edit::CloseHole { at, radius },
            Tool::AddProp => {
                let mut prop = NewProp::new(&self.kind, at);
                let turn = ((at[0] + at[1]) * 7.0).rem_euclid(TAU.into());
                prop.rotation = Quat::from_rotation_y(turn as f32).to_array();
                Edit::AddProp(prop)
            }
            _ => return None,
        })
    }
}

/// The stroke of the button that is down.
#[derive(Default)]
pub struct Drag {
    /// In the world's metres. `None` until the cursor has been on the ground.
    start_height: Option<f64>,
    /// Seconds since the last dab.
    waited: f32,
}

pub fn choose_stamp(
    mut actions: MessageReader<Action>,
    mut brush: ResMut<Brush>,
    mut notices: ResMut<Notices>,
) {
    for action in actions.read() {
        if let Action::UseStamp(path) = action {
            match Stamp::from_file(path) {
                Ok(stamp) => brush.stamp = stamp,
                Err(error) => notices.problem(error.into()),
            }
        }
    }
}

pub fn follow_keys(keys: Keys, mut brush: ResMut<Brush>) {
    brush.tool = keys.digit().map_or(brush.tool, |digit| Tool::ALL[digit].0);
    if keys.tapped(KeyCode::KeyB) {
        brush.tool = Tool::Build;
    }
    if keys.tapped(KeyCode::KeyT) {
        brush.tool = if brush.tool == Tool::Dig { Tool::Fill } else { Tool::Dig };
    }
    let Brush { tool, radius, radii, ball, balls, .. } = &mut *brush;
    let (size, range) = if tool.has_ball() { (ball, balls) } else { (radius, radii) };
    *size = (*size * keys.resize()).clamp(*range.start(), *range.end());
}

pub fn apply(
    (pointer, keys, time): (Res<Pointer>, Keys, Res<Time>),
    (brush, cursor, camera): (Res<Brush>, Res<Cursor>, Single<(&Rig, &Transform)>),
    ground: TerrainQuery,
    (mut history, mut drag): (ResMut<History>, Local<Drag>),
    mut notices: ResMut<Notices>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if pointer.has_pressed {
        drag.start_height = None;
    }
    let (Some(point), Some(world)) = (cursor.point, ground.world()) else { return };
    drag.waited += time.delta_secs();
    let is_due = brush.tool.interval().is_some_and(|own| drag.waited >= own);
    if !(pointer.has_pressed || pointer.is_held && is_due) {
        return;
    }
    drag.waited = 0.0;
    let origin = ground.origin();
    let start_height = *drag.start_height.get_or_insert_with(|| {
        history.begin_stroke();
        origin.to_world(point)[1]
    });
    let (at, aim) = (origin.on_map(point), brush.aim_at(point, *camera));
    let is_under =
        |prop: &Prop| (prop.position[0] - at[0]).hypot(prop.position[2] - at[1]) < brush.radius;
    let dab: Vec<Edit> = match brush.tool {
        Tool::RemoveProp => {
            let props = world.props(terrane::Area::around(at, brush.radius), None);
            let props = props.map_err(|error| notices.problem(error.into())).unwrap_or_default();
            props.into_iter().filter(is_under).map(|prop| Edit::RemoveProp(prop.id)).collect()
        }
        Tool::RestoreProp => {
            let is_gone = |prop: &&Prop| is_under(prop) && world.prop(prop.id) == Ok(None);
            history.removed.iter().filter(is_gone).map(|prop| Edit::RestoreProp(prop.id)).collect()
        }
        Tool::Dig => vec![aim.dig(origin)],
        Tool::Fill => Vec::from_iter(aim.fill(&brush.filling, origin)),
        Tool::Round => vec![aim.round_off(brush.strength, origin)],
        _ => Vec::from_iter(brush.dab(at, start_height, keys.has_shift())),
    };
    edits.write_batch(dab.into_iter().map(EditTerrain::Apply));
}
