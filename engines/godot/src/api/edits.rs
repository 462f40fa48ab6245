//! The way that every edit takes: into the world, to its report, and to those who listen.

use std::collections::VecDeque;

use godot::prelude::*;
use terrane::{Edit, EditReport, World};

use super::attached::anchor_value;
use super::convert::{numbered, text};
use super::props::prop_record;
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

pub(super) enum Notice {
    Edited(String, VarDictionary),
    RegionChanged(PackedByteArray, Rect2),
}

/// A listener may edit too. Its notice waits here, or later listeners would hear the two out of order.
#[derive(Default)]
pub(super) struct Outbox {
    waiting: VecDeque<Notice>,
    is_sending: bool,
}

#[godot_api(secondary)]
impl Terrane3D {
    /// Applies an edit that is written in JSON, as [signal edited] gives it. Its positions are the world's, so the
    /// origin does not matter. The `terrane` command's shorter forms, such as `angle` for `rotation`, are refused.
    ///
    /// Like every edit, it gives an empty dictionary if it is refused, and otherwise a report: whether anything
    /// `changed`, and in what `area`; the `id` of what it added; `volume_added` and `volume_removed` in cubic
    /// metres; `removed`, which is the latter by material; `props_removed`; `data_removed`, each with its `anchor`
    /// and its `data`; and the `player`, from [member editing_player].
    #[func]
    fn apply_edit(&mut self, edit: GString) -> VarDictionary {
        self.edit_with(|_| {
            let parsed = serde_json::from_str(&edit.to_string());
            Ok(parsed.map_err(|cause| format!("the edit cannot be read: {cause}"))?)
        })
    }
}

impl Terrane3D {
    pub(super) fn edit_with(
        &mut self,
        make: impl FnOnce(Origin) -> Outcome<Edit>,
    ) -> VarDictionary {
        logged(make(self.origin()).and_then(|edit| self.commit_edit(&edit))).unwrap_or_default()
    }

    fn commit_edit(&mut self, edit: &Edit) -> Outcome<VarDictionary> {
        let (world, player) = (self.world()?, numbered("the player", self.editing_player)?);
        let revision = world.edits().revision();
        let report = match player {
            Some(player) => world.apply_as(player, edit)?,
            None => world.apply(edit)?,
        };
        // Still water would otherwise cost a message in every frame.
        let is_idle = matches!(edit, Edit::Flow { .. }) && world.edits().revision() == revision;
        let report = report_record(world, self.origin(), &report, self.editing_player);
        if !is_idle && self.base().has_connections("edited") {
            self.send_notices([Notice::Edited(serde_json::to_string(edit)?, report.clone())]);
        }
        Ok(report)
    }

    pub(super) fn send_notices(&mut self, notices: impl IntoIterator<Item = Notice>) {
        self.calls.outbox.waiting.extend(notices);
        if std::mem::replace(&mut self.calls.outbox.is_sending, true) {
            return;
        }
        while let Some(notice) = self.calls.outbox.waiting.pop_front() {
            match notice {
                Notice::Edited(edit, report) => {
                    self.emit(|own| own.signals().edited().emit(&edit, &report))
                }
                Notice::RegionChanged(region, area) => {
                    self.emit(|own| own.signals().region_changed().emit(&region, area));
                }
            }
        }
        self.calls.outbox.is_sending = false;
    }
}

pub(super) fn report_record(
    world: &World,
    origin: Origin,
    report: &EditReport,
    player: i64,
) -> VarDictionary {
    let id = (report.prop_added.map(|id| id.to_string()))
        .or(report.structure_added.map(|id| id.to_string()))
        .or(report.marker_added.map(|id| id.to_string()));
    let removed = report.removed.iter().map(|(name, own)| (name.to_variant(), own.to_variant()));
    let props = report.props_removed.iter().map(|prop| prop_record(world, origin, prop));
    let data = report.data_removed.iter().map(|(anchor, data)| {
        record! {
            "anchor" => anchor_value(origin, *anchor),
            "data" => PackedByteArray::from(data.as_slice()),
        }
    });
    record! {
        "changed" => report.area.is_some(),
        "area" => report.area.map(|area| origin.rect_of(area)).unwrap_or_default(),
        "id" => text(id),
        "volume_added" => report.volume_added,
        "volume_removed" => report.volume_removed,
        "removed" => VarDictionary::from_iter(removed),
        "props_removed" => Array::from_iter(props),
        "data_removed" => Array::from_iter(data),
        "player" => player,
    }
}
