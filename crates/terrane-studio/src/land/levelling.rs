//! The Level tool: a strip along a line, or the inside of a polygon.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::brushes::Brush;
use super::cursor::Cursor;
use super::history::History;
use super::lines::draped;
use super::tool::Tool;
use crate::input::{Keys, Pointer};

const COLOUR: Color = Color::srgb(1.0, 0.85, 0.1);

#[derive(Resource)]
pub struct Leveller {
    /// Those clicked so far, in the world's coordinates.
    pub corners: Vec<[f64; 3]>,
    /// Set to apply them.
    pub is_finished: bool,
    pub is_polygon: bool,
    pub is_ramp: bool,
    /// In metres: of a line's strip, of its banks, and how far it lies under the corners.
    pub width: f64,
    pub edge: f64,
    pub depth: f64,
    pub keeps_props: bool,
    /// Whether it takes the brush's material.
    pub paints: bool,
}

impl Default for Leveller {
    fn default() -> Self {
        Self {
            corners: Vec::new(),
            is_finished: false,
            is_polygon: false,
            is_ramp: false,
            width: 4.0,
            edge: 2.0,
            depth: 0.0,
            keeps_props: false,
            paints: false,
        }
    }
}

fn apart(a: &[f64; 3], b: &[f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

impl Leveller {
    pub fn has_enough(&self) -> bool {
        self.corners.len() >= 2 + usize::from(self.is_polygon)
    }

    fn edit(&self, material: &str) -> Option<Edit> {
        let first = self.corners.first().filter(|_| self.has_enough())?;
        let end = match self.is_polygon {
            true => self.corners.iter().max_by(|a, b| apart(a, first).total_cmp(&apart(b, first))),
            false => self.corners.last(),
        };
        Some(Edit::Level(terrane::Level {
            points: self.corners.iter().map(|&[x, _, z]| [x, z]).collect(),
            width: if self.is_polygon { 0.0 } else { self.width },
            height: Some(first[1] - self.depth),
            end_height: end.filter(|_| self.is_ramp).map(|own| own[1] - self.depth),
            polygon: self.is_polygon,
            edge: self.edge,
            keep_props: self.keeps_props,
            material: self.paints.then(|| material.into()),
        }))
    }
}

pub fn click(
    (pointer, keys, brush, cursor): (Res<Pointer>, Keys, Res<Brush>, Res<Cursor>),
    (mut leveller, mut history): (ResMut<Leveller>, ResMut<History>),
    origin: Res<TerrainOrigin>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if brush.tool != Tool::Level || keys.tapped(KeyCode::Escape) {
        return leveller.corners.clear();
    }
    let mut is_finished = std::mem::take(&mut leveller.is_finished) || keys.tapped(KeyCode::Enter);
    if let Some(point) = cursor.point.filter(|_| pointer.has_pressed) {
        let corner = origin.to_world(point);
        let closes =
            |first: &[f64; 3]| leveller.corners.len() > 2 && apart(first, &corner) < leveller.width;
        let first = leveller.corners.first().copied().filter(closes);
        is_finished |= first.is_some();
        if first.is_none() || !leveller.is_polygon {
            leveller.corners.push(first.unwrap_or(corner));
        }
    }
    if let Some(edit) = is_finished.then(|| leveller.edit(&brush.material)).flatten() {
        history.begin_stroke();
        edits.write(edit.into());
        leveller.corners.clear();
    }
}

pub fn draw(
    (leveller, cursor): (Res<Leveller>, Res<Cursor>),
    ground: TerrainQuery,
    mut gizmos: Gizmos,
) {
    let mut corners =
        Vec::from_iter(leveller.corners.iter().map(|&own| ground.origin().to_local(own)));
    let Some(&first) = corners.first() else { return };
    corners.extend(cursor.point.into_iter().chain(leveller.is_polygon.then_some(first)));
    let half = if leveller.is_polygon { 0.0 } else { leveller.width as f32 / 2.0 };
    for ends in corners.windows(2) {
        let aside = (ends[1] - ends[0]).cross(Vec3::Y).normalize_or_zero() * half;
        for aside in [aside, -aside] {
            gizmos.linestrip(draped(ends[0] + aside, ends[1] + aside, &ground), COLOUR);
        }
    }
}
