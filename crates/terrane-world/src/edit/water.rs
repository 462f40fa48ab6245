//! What pouring would do to the water. A flow is no step of undo, so `World` runs that itself.

use terrane_base::{Error, Result};

use super::{Edit, Target};
use crate::flow::pour;
use crate::sparse::Delta;

/// In cubes of one spacing. On level ground it covers about 50,000 samples.
const MAX_VOLUME: f64 = 1e6;

impl Target<'_> {
    pub(super) fn move_water(&self, edit: &Edit, delta: &mut Delta) -> Result<()> {
        let &Edit::Pour { at, volume } = edit else { return Ok(()) };
        let spacing = self.ground.spacing();
        let most = MAX_VOLUME * spacing * spacing * spacing;
        if volume.is_nan() || volume <= 0.0 {
            return Err(Error::argument(format!(
                "the edit's volume is {volume}; use cubic metres above 0"
            )));
        }
        if volume > most {
            return Err(Error::limit(format!(
                "the edit's volume of {volume:?} m³ is past the limit of a cube of 100 spacings, here {most:.0} m³; use several smaller edits"
            )));
        }
        if self.ground.height(at)?.is_none() {
            return Err(Error::argument(format!("there is no ground at {at:?} to pour water on")));
        }
        let reachable = self.ground.reachable;
        let nearest = [0, 1]
            .map(|i| ((at[i] / spacing).round() as i64).clamp(reachable.min[i], reachable.max[i]));
        delta.set_water(pour(self.ground, nearest, volume)?, None);
        Ok(())
    }
}
