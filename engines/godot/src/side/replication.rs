//! What one machine sends to another: edits, poses, snapshots and hashes.

use godot::prelude::*;
use terrane::ErrorKind;
use terrane::side::{FragmentId, Pose, Terrain};

use super::Terrane2D;
use crate::report::{Outcome, logged};

/// The first byte of poses.
const POSES_VERSION: u8 = 1;

#[godot_api(secondary)]
impl Terrane2D {
    /// Applies an edit that is written in JSON, as [signal edited] gives it, and gives its report. It is in the map's
    /// pixels. Apply all of another machine's, in order.
    #[func]
    fn apply_edit(&mut self, edit: GString) -> VarDictionary {
        self.edit_with(|_, _| {
            let parsed = serde_json::from_str(&edit.to_string());
            Ok(vec![parsed.map_err(|cause| format!("the edit cannot be read: {cause}"))?])
        })
    }

    /// The same on two machines when their pixels, fragments, sand and water are, and the same as `terrane info`
    /// gives for a save. Fragments' poses are left out. It reads only the tiles that have changed.
    #[func]
    fn get_hash(&mut self) -> GString {
        self.query(|map, _| Ok(GString::from(&format!("{:016x}", map.hash())))).unwrap_or_default()
    }

    /// Where all fragments are, for [method set_fragment_poses]. They may be sent unreliably.
    #[func]
    fn get_fragment_poses(&mut self) -> PackedByteArray {
        self.query(|map, _| {
            let poses: Vec<_> = map.fragments().map(|own| (own.id(), own.pose())).collect();
            Ok(postcard::to_extend(&poses, vec![POSES_VERSION])?.into())
        })
        .unwrap_or_default()
    }

    /// Moves fragments to where another machine has them. Those that it does not have are skipped.
    #[func]
    fn set_fragment_poses(&mut self, poses: PackedByteArray) -> bool {
        logged(self.map().and_then(|map| move_fragments(map, poses.as_slice()))).is_some()
    }

    /// The whole map as bytes, with its fragments and its sand and water in motion. With `only_changes` it leaves out
    /// what this node's properties make, so the other node must have the same ones.
    #[func]
    fn get_snapshot(&mut self, #[opt(default = false)] only_changes: bool) -> PackedByteArray {
        let bytes = if only_changes {
            self.map_and_untouched().map(|(map, untouched)| map.snapshot_since(untouched))
        } else {
            self.map().map(|map| map.snapshot())
        };
        logged(bytes).unwrap_or_default().into()
    }

    /// Becomes the map of [method get_snapshot]. Its save and its data stay. Gives false if that failed.
    #[func]
    fn restore_snapshot(&mut self, snapshot: PackedByteArray) -> bool {
        let restored = self.restore(snapshot.as_slice());
        self.finish(restored)
    }
}

impl Terrane2D {
    fn restore(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.follow_source();
        let Some(map) = &mut self.map else {
            self.install(Some(Terrain::from_snapshot(bytes)?));
            return Ok(());
        };
        match map.restore(bytes) {
            // It holds only changes, and this map has some of its own.
            Err(error) if error.kind() == ErrorKind::Argument => {
                let (map, untouched) = self.map_and_untouched().map_err(|_| error)?;
                let mut whole = untouched.clone();
                whole.restore(bytes)?;
                map.restore(&whole.snapshot())?;
            }
            other => other?,
        }
        self.outbox.queue("opened", []);
        Ok(())
    }
}

fn move_fragments(map: &mut Terrain, bytes: &[u8]) -> Outcome<()> {
    let is_valid = |(_, Pose { position: [x, y], angle }): &(FragmentId, Pose)| {
        [x, y, angle].iter().all(|part| part.abs() <= 1e9)
    };
    let poses = match bytes.strip_prefix(&[POSES_VERSION]).map(postcard::take_from_bytes::<Vec<_>>)
    {
        Some(Ok((poses, []))) if poses.iter().all(is_valid) => poses,
        _ => Err("these bytes are not from `get_fragment_poses`, or are from a newer release")?,
    };
    // Poses may arrive before or after the edits that make and merge their fragments.
    poses.into_iter().for_each(|(id, pose)| _ = map.move_fragment(id, pose));
    Ok(())
}
