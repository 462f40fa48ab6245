//! The tools of a 3D world, and the settings that each takes.

/// Seconds between the dabs of a brush that is held down.
const DAB_INTERVAL: f32 = 0.05;
/// The same for Dig and Fill, each of which moves the ground by a whole radius.
const BITE_INTERVAL: f32 = 0.3;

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
    pub fn interval(self) -> Option<f32> {
        match self {
            Self::Dig | Self::Fill => Some(BITE_INTERVAL),
            Self::Round | Self::Pour => Some(DAB_INTERVAL),
            Self::Crater | Self::Stamp => None,
            _ => self.has_radius().then_some(DAB_INTERVAL),
        }
    }
}
