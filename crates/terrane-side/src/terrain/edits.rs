//! Edits, fragments and loose material.

use std::borrow::Borrow;

use terrane_base::Result;

use super::Terrain;
use crate::edits::Editor;
use crate::flow::grains::Grain;
use crate::fragments::Fragment;
use crate::fragments::rest::{Body, resting_places};
use crate::ground::Brush;
use crate::types::{
    Edit, EditReport, FragmentId, MAX_STEPS, Pixel, Placement, Pose, Scorch, Shape, check_point,
    stale_id,
};

/// Sand that runs out from under a piece lets it fall again, this many times at most.
const MAX_ROUNDS: usize = 8;

impl Terrain {
    /// Applies an edit. One that is refused changes nothing.
    pub fn apply(&mut self, edit: impl Borrow<Edit>) -> Result<EditReport> {
        let (edit, frame) = (edit.borrow(), self.frame());
        let Self { settings, ground, flow, fragments, next_fragment, .. } = self;
        edit.check(settings.materials.len())?;
        let report = EditReport::new(settings.materials.len());
        Editor { settings, frame, ground, flow, fragments, next_fragment, report }.apply(edit)
    }

    /// An [`Edit::CarveFragment`] for each fragment that `shape` may reach at its present pose.
    ///
    /// Poses differ between machines, so the one that is in charge makes these and sends them.
    pub fn fragment_cuts(&self, shape: &Shape, scorch: Option<Scorch>) -> Result<Vec<Edit>> {
        shape.check()?;
        let margin = scorch.map_or(0.0, |scorch| scorch.width.into());
        let cut = |fragment: &Fragment| {
            let placement = self.placement(fragment.pose);
            let local = fragment.to_local(shape, placement);
            let (brush, ground) = (Brush::new(&local), &fragment.ground);
            let reaches =
                |index| margin > 0.0 || ground.under(&brush, index, |t| t.solid()).is_some();
            ground.tiles_within(brush.bounds(margin)).any(reaches).then(|| Edit::CarveFragment {
                fragment: fragment.id,
                placement,
                shape: shape.clone(),
                scorch,
            })
        };
        Ok(self.fragments().filter_map(cut).collect())
    }

    /// Lets go of held pieces, drops and rolls every fragment until it rests, merges it, and steps
    /// until no sand or water moves. The same terrain always settles the same way.
    ///
    /// Returns the edits that it applied, for other machines.
    pub fn settle(&mut self) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let mut apply = |terrain: &mut Self, edit: Edit| {
            let report = terrain.apply(&edit);
            edits.push(edit);
            report
        };
        for _ in 0..MAX_ROUNDS {
            apply(self, Edit::Release)?;
            let (bodies, mut moved) = resting_places(&self.ground, self.frame(), self.fragments());
            for Body { id, placement, .. } in bodies {
                apply(self, Edit::Merge { fragment: id, placement })?;
            }
            while !self.is_at_rest() && apply(self, Edit::Step { count: MAX_STEPS })?.moved > 0 {
                moved = true;
            }
            if !moved {
                break;
            }
        }
        Ok(edits)
    }

    /// Whether [`Edit::Step`] has nothing to do.
    pub fn is_at_rest(&self) -> bool {
        self.flow.is_at_rest()
    }

    /// The loose pixels that are in flight, with their centres in world units. They are in no tile
    /// until they land, so the host draws them as particles.
    pub fn grains(&self) -> impl ExactSizeIterator<Item = ([f64; 2], Pixel)> + '_ {
        self.flow.grains.flying.iter().map(|grain| self.describe(grain))
    }

    /// The grains that had no room to land, and wait inside the ground for some. They are in no
    /// tile and not in [`Terrain::grains`], and are not to be drawn.
    pub fn buried_grains(&self) -> impl ExactSizeIterator<Item = ([f64; 2], Pixel)> + '_ {
        self.flow.grains.buried.iter().map(|grain| self.describe(grain))
    }

    fn describe(&self, grain: &Grain) -> ([f64; 2], Pixel) {
        (self.frame().to_world(grain.corners()), grain.pixel())
    }

    /// The pieces that are loose, oldest first.
    pub fn fragments(&self) -> impl ExactSizeIterator<Item = &Fragment> {
        self.fragments.values()
    }

    /// Fails once the fragment has been merged, discarded or carved away.
    pub fn fragment(&self, id: FragmentId) -> Result<&Fragment> {
        self.fragments.get(&id).ok_or_else(|| stale_id(id))
    }

    /// Records where the host's physics has moved a fragment. This is not an edit, and is no part
    /// of the hash.
    pub fn move_fragment(&mut self, id: FragmentId, pose: Pose) -> Result<()> {
        check_point("fragment's position", pose.position)?;
        check_point("fragment's angle", [pose.angle; 2])?;
        self.fragments.get_mut(&id).ok_or_else(|| stale_id(id))?.pose = pose;
        Ok(())
    }

    /// A pose, rounded for an edit.
    pub fn placement(&self, pose: Pose) -> Placement {
        self.frame().placement(pose)
    }
}
