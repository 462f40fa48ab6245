//! A brush for every edit, with its cursor on the ground, and undo by whole strokes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::recipe::Colour;
use terrane::{NewProp, Prop, Stamp};

use super::camera::{REACH, Rig};
use super::digging::Aim;
use super::pose::Mode;
use crate::document::Document;
use crate::input::{Action, Keys, Pointer, WorldView};
use crate::notices::Notices;

/// Seconds between the dabs of a brush that is held down.
const DAB_INTERVAL: f32 = 0.05;
/// The same for Dig and Fill, each of which moves the ground by a whole radius.
const BITE_INTERVAL: f32 = 0.3;
/// The widest brush, in spacings. Edits can be wider, but would hold up the frame.
const MAX_RADIUS: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Look,
    Crater,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Paint,
    Stamp,
    Agent,
    Path,
    CutHole,
    CloseHole,
    AddProp,
    RemoveProp,
    RestoreProp,
    Build,
    Walkers,
    Dig,
    Fill,
    Round,
    Level,
    Material,
    Pour,
}

impl Tool {
    /// With its name and what it does. The first ten have the keys 1 to 9 and 0.
    pub const ALL: [(Self, &str, &str); 23] = [
        (Self::Look, "Look", "Drag to look around."),
        (Self::Crater, "Crater", "Click to blast a crater."),
        (Self::Raise, "Raise", "Hold to pile up ground."),
        (Self::Lower, "Lower", "Hold to sink the ground."),
        (Self::Smooth, "Smooth", "Hold to even out bumps."),
        (Self::Flatten, "Flatten", "Drag to level ground to the height where you began."),
        (Self::Paint, "Paint", "Drag to colour the ground. With Shift, to wipe it clean."),
        (Self::Stamp, "Stamp", "Click to add a picture's heights. With Shift, to dig them."),
        (Self::Agent, "Agents", "Click to place foragers."),
        (Self::Path, "Path", "Click a start, then any goal. With Shift, a new start."),
        (Self::Build, "Build", ""),
        (
            Self::Walkers,
            "Walkers",
            "Click to place some, then any floor to send them. With Shift, to place more.",
        ),
        (Self::Dig, "Dig", "Hold to tunnel where you aim. Press G to walk in."),
        (Self::Fill, "Fill", "Hold to build out from the ground, as for an arch."),
        (Self::Round, "Round off", "Hold to smooth what was dug or filled."),
        (Self::Level, "Level", "Click corners, then the first again or Enter."),
        (Self::Material, "Material", "Drag to lay a material. With Shift, to take it up."),
        (Self::Pour, "Pour", "Hold to pour water."),
        (Self::CutHole, "Cut hole", "Drag to take away the ground, as for a mesh of your own."),
        (Self::CloseHole, "Close hole", "Drag to bring it back."),
        (Self::AddProp, "Add prop", "Click to stand a prop."),
        (Self::RemoveProp, "Clear props", "Drag to remove props."),
        (
            Self::RestoreProp,
            "Regrow",
            "Drag to bring back props removed since the world was opened.",
        ),
    ];

    pub fn has_radius(self) -> bool {
        use Tool::*;
        !(self.reaches_floors() || self.has_ball() || matches!(self, Look | AddProp | Level | Pour))
    }

    /// Whether it works in three dimensions.
    pub fn has_ball(self) -> bool {
        matches!(self, Self::Dig | Self::Fill | Self::Round)
    }

    /// Whether structures stop its cursor.
    pub fn reaches_floors(self) -> bool {
        matches!(self, Self::Path | Self::Agent | Self::Build | Self::Walkers)
    }

    pub fn has_strength(self) -> bool {
        use Tool::*;
        matches!(self, Crater | Raise | Lower | Smooth | Flatten | Paint | Stamp | Round | Material)
    }

    /// The seconds between its dabs, if it repeats while it is held.
    fn interval(self) -> Option<f32> {
        match self {
            Self::Dig | Self::Fill => Some(BITE_INTERVAL),
            Self::Round | Self::Pour => Some(DAB_INTERVAL),
            Self::Crater | Self::Stamp => None,
            _ => self.has_radius().then_some(DAB_INTERVAL),
        }
    }
}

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

    /// The edits of one dab. `start_height` is the height at which the stroke began.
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

/// The point of the ground or of a structure under the pointer.
#[derive(Resource, Default)]
pub struct Cursor {
    pub point: Option<Vec3>,
    /// The height of the last point.
    height: Option<f32>,
}

#[derive(Default)]
struct Stroke {
    edits: usize,
    /// The cubic metres that they removed, by material.
    dug: BTreeMap<String, f64>,
}

#[derive(Resource, Default)]
pub struct History {
    /// Oldest first.
    strokes: Vec<Stroke>,
    undone: Vec<Stroke>,
    /// The props that edits have removed, so that they can be found again.
    removed: Vec<Prop>,
    /// The height at which the present stroke began, and the seconds since its last dab.
    start_height: f64,
    waited: f32,
}

impl History {
    pub fn begin_stroke(&mut self) {
        self.strokes.retain(|own| own.edits > 0);
        self.strokes.push(Stroke::default());
    }

    /// The cubic metres removed since the world was opened, by material, less what was undone.
    pub fn dug(&self) -> BTreeMap<&str, f64> {
        let mut all = BTreeMap::new();
        for (material, volume) in self.strokes.iter().flat_map(|own| &own.dug) {
            *all.entry(&**material).or_default() += volume;
        }
        all
    }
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

pub fn aim(
    (pointer, keys, camera): (Res<Pointer>, Keys, WorldView),
    ground: TerrainQuery,
    mut brush: ResMut<Brush>,
    mut cursor: ResMut<Cursor>,
) {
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
    let (ray, world) = (pointer.ray(*camera).filter(|_| brush.tool != Tool::Look), ground.world());
    cursor.point = ray.zip(world).and_then(|(ray, world)| {
        let reach = (REACH * world.spacing()) as f32;
        let hit = if brush.tool.reaches_floors() {
            ground.raycast_floor(ray, reach)
        } else {
            ground.raycast_ground(ray, reach)
        };
        let from_above = hit.filter(|hit| hit.normal.dot(*ray.direction) < 0.0);
        // A hole has no ground to hit, so over one the cursor stays at the height that it had.
        let over_hole =
            || ray.plane_intersection_point(Vec3::Y * cursor.height?, InfinitePlane3d::default());
        let is_about_holes = matches!(brush.tool, Tool::CutHole | Tool::CloseHole);
        from_above.map(|hit| hit.position).or_else(|| over_hole().filter(|_| is_about_holes))
    });
    cursor.height = cursor.point.map(|point| point.y).or(cursor.height);
}

pub fn apply(
    (pointer, keys, time): (Res<Pointer>, Keys, Res<Time>),
    (brush, cursor, camera): (Res<Brush>, Res<Cursor>, Single<(&Rig, &Transform)>),
    ground: TerrainQuery,
    mut history: ResMut<History>,
    mut notices: ResMut<Notices>,
    mut edits: MessageWriter<EditTerrain>,
) {
    let (Some(point), Some(world)) = (cursor.point, ground.world()) else { return };
    history.waited += time.delta_secs();
    let is_due = brush.tool.interval().is_some_and(|own| history.waited >= own);
    if pointer.has_pressed {
        history.begin_stroke();
        history.start_height = ground.origin().to_world(point)[1];
    } else if !(pointer.is_held && is_due) {
        return;
    }
    history.waited = 0.0;
    let at = ground.origin().on_map(point);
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
        Tool::Dig => vec![aim_at(point, &brush, *camera).dig(ground.origin())],
        Tool::Fill => {
            Vec::from_iter(aim_at(point, &brush, *camera).fill(&brush.filling, ground.origin()))
        }
        Tool::Round => {
            vec![aim_at(point, &brush, *camera).round_off(brush.strength, ground.origin())]
        }
        _ => brush.dab(at, history.start_height, keys.has_shift()).into_iter().collect(),
    };
    edits.write_batch(dab.into_iter().map(EditTerrain::Apply));
}

fn aim_at(point: Vec3, brush: &Brush, (rig, camera): (&Rig, &Transform)) -> Aim {
    let is_tunnelling = rig.mode == Mode::Walk && brush.tool == Tool::Dig;
    Aim { eye: camera.translation, point, radius: brush.ball, is_tunnelling }
}

pub fn keep_history(
    mut edited: MessageReader<TerrainEdited>,
    mut actions: MessageReader<Action>,
    (history, mut document): (ResMut<History>, ResMut<Document>),
    mut edits: MessageWriter<EditTerrain>,
    mut added: Local<Vec<terrane::PropId>>,
) {
    let History { strokes, undone, removed, .. } = history.into_inner();
    for TerrainEdited { edit, report, .. } in edited.read() {
        // A flow is no step of undo.
        if matches!(edit, Edit::Flow { .. }) {
            document.revision += u64::from(report.area.is_some());
            continue;
        }
        let mut stroke = strokes.pop().unwrap_or_default();
        stroke.edits += 1;
        for (material, volume) in &report.removed {
            *stroke.dug.entry(material.clone()).or_default() += volume;
        }
        strokes.push(stroke);
        if report.area.is_some() {
            undone.clear();
        }
        added.extend(report.prop_added.filter(|_| matches!(edit, Edit::AddProp(_))));
        // Only the recipe's own props can be restored.
        removed.extend(report.props_removed.iter().filter(|prop| !added.contains(&prop.id)));
        if !report.props_removed.is_empty() {
            removed.sort_by_key(|prop| prop.id);
            removed.dedup_by_key(|prop| prop.id);
        }
        document.revision += 1;
    }
    for action in actions.read() {
        let (from, to, step) = match action {
            Action::Undo => (&mut *strokes, &mut *undone, EditTerrain::Undo),
            Action::Redo => (&mut *undone, &mut *strokes, EditTerrain::Redo),
            _ => continue,
        };
        from.retain(|own| own.edits > 0);
        if let Some(stroke) = from.pop() {
            edits.write_batch(std::iter::repeat_n(step, stroke.edits));
            to.push(stroke);
            document.revision += 1;
        }
    }
}

pub fn draw_cursor(
    (brush, cursor, camera): (Res<Brush>, Res<Cursor>, Single<(&Rig, &Transform)>),
    ground: TerrainQuery,
    mut gizmos: Gizmos,
) {
    const SIDES: u8 = 48;
    let Some(centre) = cursor.point else { return };
    let size = centre.distance(camera.1.translation) * 0.012;
    if brush.tool.has_ball() {
        let middle = aim_at(centre, &brush, *camera).centre();
        let facing = Isometry3d::new(middle, camera.1.rotation);
        gizmos.circle(facing, brush.ball as f32, Color::WHITE).resolution(SIDES.into());
        gizmos.sphere(centre, size, Color::WHITE);
        return;
    }
    let radius = if brush.tool.has_radius() { brush.radius as f32 } else { size };
    let rim = (0..=SIDES).map(|side| {
        let Vec2 { x, y } = Vec2::from_angle(f32::from(side) * TAU / f32::from(SIDES)) * radius;
        let point = centre + vec3(x, 0.0, y);
        let height = ground.height(point).filter(|_| !brush.tool.reaches_floors());
        point.with_y(height.unwrap_or(centre.y) + 0.1 * size)
    });
    gizmos.linestrip(rim, Color::WHITE);
    gizmos.line(centre, centre + Vec3::Y * 2.0 * size, Color::WHITE);
}
