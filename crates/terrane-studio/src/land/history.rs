//! Undo by whole strokes, and what those have removed.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::Prop;

use crate::document::Document;
use crate::input::Action;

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
    pub(super) removed: Vec<Prop>,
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

pub fn keep(
    mut edited: MessageReader<TerrainEdited>,
    mut actions: MessageReader<Action>,
    (history, mut document): (ResMut<History>, ResMut<Document>),
    mut edits: MessageWriter<EditTerrain>,
    mut added: Local<Vec<terrane::PropId>>,
) {
    let History { strokes, undone, removed } = history.into_inner();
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
