//! The tools, and the edits that one dab of each makes.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use terrane::recipe::Colour;
use terrane::{Area, Edit, Level, NewProp, Prop, World};

/// In metres: how near a fill may come to the camera.
const ELBOW_ROOM: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Level,
    Crater,
    Paint,
    Material,
    Hole,
    Dig,
    Fill,
    Round,
    AddProps,
    ClearProps,
}

impl Tool {
    /// With its name and what it does.
    pub const ALL: [(Self, &str, &str); 15] = [
        (Self::Select, "No Brush", "Clicks select nodes, as usual."),
        (Self::Raise, "Raise", "Hold to pile up ground. With Shift, to sink it."),
        (Self::Lower, "Lower", "Hold to sink the ground. With Shift, to pile it up."),
        (Self::Smooth, "Smooth", "Hold to even out bumps."),
        (Self::Flatten, "Flatten", "Drag to bring ground to the height where you began."),
        (Self::Level, "Level", "Drag to lay a level strip. With Shift, a ramp between its ends."),
        (Self::Crater, "Crater", "Click to blast a crater."),
        (Self::Paint, "Paint Color", "Drag to color the ground. With Shift, to wipe it clean."),
        (Self::Material, "Paint Material", "Drag to lay a material. With Shift, to take it up."),
        (Self::Hole, "Cut Hole", "Drag to take away the ground. With Shift, to bring it back."),
        (Self::Dig, "Dig", "Hold to tunnel where you aim."),
        (Self::Fill, "Fill", "Hold to build out from the ground, as for an arch."),
        (Self::Round, "Round Off", "Hold to smooth what was dug or filled."),
        (Self::AddProps, "Add Props", "Click to stand a prop. Drag for more, a radius apart."),
        (Self::ClearProps, "Clear Props", "Drag to remove props."),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it works in three dimensions.
    pub fn has_ball(self) -> bool {
        matches!(self, Self::Dig | Self::Fill | Self::Round)
    }

    pub fn has_strength(self) -> bool {
        use Tool::*;
        matches!(self, Raise | Lower | Smooth | Flatten | Crater | Paint | Material | Round)
    }

    /// The seconds between its dabs, if it repeats while it is held.
    pub fn interval(self) -> Option<f64> {
        match self {
            Self::Select | Self::Level | Self::Crater => None,
            // Each moves the ground by a whole radius.
            Self::Dig | Self::Fill => Some(0.3),
            _ => Some(0.05),
        }
    }

    /// The materials or the kinds of prop that it chooses from.
    pub fn choices(self, world: &World) -> Vec<&str> {
        match self {
            Self::Material => world.materials().iter().map(|own| &*own.name).collect(),
            Self::Fill => world.underground_materials().iter().map(|own| &*own.name).collect(),
            Self::AddProps => world.prop_kinds().iter().map(|own| &*own.name).collect(),
            _ => Vec::new(),
        }
    }
}

pub struct Brush {
    pub tool: Tool,
    /// In metres.
    pub radius: f64,
    /// From 0 to 1.
    pub strength: f64,
    pub colour: Colour,
    /// One of `Tool::choices`.
    pub choice: String,
    pub has_shift: bool,
}

/// What the pointer is on, in the world's metres.
#[derive(Clone, Copy)]
pub struct Aim {
    pub eye: DVec3,
    pub point: DVec3,
}

impl Aim {
    pub fn on_map(self) -> [f64; 2] {
        [self.point.x, self.point.z]
    }
}

impl Brush {
    /// `start` is where the stroke began.
    pub fn dab(&self, world: &World, aim: Aim, start: Aim) -> terrane::Result<Vec<Edit>> {
        let Self { tool, radius, strength, has_shift, .. } = *self;
        let (at, from, choice) = (aim.on_map(), aim.point.to_array(), Some(self.choice.clone()));
        let lift = 0.06 * radius * strength;
        let edit = match tool {
            Tool::Select => return Ok(Vec::new()),
            Tool::Raise | Tool::Lower if (tool == Tool::Lower) == has_shift => {
                Edit::Raise { at, radius, height: lift }
            }
            Tool::Raise | Tool::Lower => Edit::Lower { at, radius, depth: lift },
            Tool::Smooth => Edit::Smooth { at, radius, strength },
            Tool::Flatten => Edit::Flatten { at, radius, height: Some(start.point.y), strength },
            Tool::Level => {
                let mut points = vec![start.on_map(), at];
                points.dedup();
                Edit::Level(Level {
                    end_height: (has_shift && points.len() > 1).then_some(aim.point.y),
                    points,
                    width: 2.0 * radius,
                    height: Some(start.point.y),
                    edge: radius,
                    ..Level::default()
                })
            }
            Tool::Crater => {
                let depth = Some(0.8 * radius * strength);
                Edit::Crater { at, radius, depth, rim: None, scorch: 0.8 }
            }
            Tool::Paint => {
                Edit::Paint { at, radius, colour: (!has_shift).then_some(self.colour), strength }
            }
            Tool::Material => Edit::PaintMaterial {
                at,
                radius,
                material: choice.filter(|_| !has_shift),
                strength,
            },
            Tool::Hole if has_shift => Edit::CloseHole { at, radius },
            Tool::Hole => Edit::CutHole { at, radius },
            Tool::Dig => {
                // A capsule, since balls in a row would leave ribs between them.
                let back = (aim.eye - aim.point).clamp_length_max(radius);
                Edit::Dig { from, to: Some((aim.point + back).into()), radius }
            }
            Tool::Fill if aim.eye.distance(aim.point) < radius + ELBOW_ROOM => {
                return Ok(Vec::new());
            }
            Tool::Fill => Edit::Fill { from, to: None, radius, material: choice },
            Tool::Round => Edit::SmoothVolume { at: from, radius, strength },
            Tool::AddProps => Edit::AddProp(self.prop(world, at)),
            Tool::ClearProps => {
                let is_under =
                    |Prop { position: [x, _, z], .. }: &Prop| (x - at[0]).hypot(z - at[1]) < radius;
                let props = world.props(Area::around(at, radius), None)?.into_iter();
                return Ok(props.filter(is_under).map(|own| Edit::RemoveProp(own.id)).collect());
            }
        };
        Ok(vec![edit])
    }

    /// Its turn, size and shape follow from its place, so that a row of them varies.
    fn prop(&self, world: &World, at: [f64; 2]) -> NewProp {
        let share = |rate: f64| ((at[0] + 1.618 * at[1]) * rate).rem_euclid(1.0);
        let kind = world.prop_kinds().iter().find(|own| own.name == self.choice);
        let mut prop = NewProp::new(&self.choice, at);
        if let Some(kind) = kind.filter(|own| !own.model.is_building()) {
            prop.scale = (0.85 + 0.3 * share(31.7)) as f32;
            prop.variant = (share(17.3) * f64::from(kind.variants)) as u32 % kind.variants.max(1);
        }
        prop.rotation = DQuat::from_rotation_y(TAU * share(7.1)).as_quat().to_array();
        prop
    }
}
