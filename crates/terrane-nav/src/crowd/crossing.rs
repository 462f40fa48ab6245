//! Takes agents across links.

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane_base::Result;

use super::agent::{Agent, AgentState, Crossing};
use crate::cache::TileCache;

impl Agent {
    /// Puts it on the link that it has come to, or moves it along the one that it is on.
    pub(super) fn cross(&mut self, tiles: &TileCache, seconds: f64) -> Result<()> {
        if let Some(crossing) = &mut self.crossing {
            if !self.settings.waits_on_links {
                let walked = self.settings.speed * seconds;
                crossing.progress =
                    (crossing.progress + walked / crossing.link.price().max(1e-9)).min(1.0);
                let (feet, is_over) = (
                    DVec3::from(crossing.from).lerp(crossing.to.into(), crossing.progress),
                    crossing.progress == 1.0,
                );
                (self.position, self.height) = (feet.xz(), feet.y);
                if is_over {
                    self.land();
                }
            }
        } else if let (AgentState::Moving, Some(next), [], Some(course)) =
            (self.state, self.next_link(), self.walk(), &self.course)
        {
            let to = tiles.at_height(
                course.outcome.corners[next.corner + 1],
                course.outcome.heights[next.corner + 1],
            )?;
            let (link, reversed) = (next.link.clone(), next.reversed);
            self.crossing = Some(Box::new(Crossing {
                link,
                reversed,
                from: self.position(),
                to,
                progress: 0.0,
            }));
            (self.state, self.velocity, self.stalled) = (AgentState::OnLink, DVec2::ZERO, 0.0);
            // A path that is under way starts from this side.
            self.needs_path |= self.pending_aim.take().is_some();
            self.pass_corners(1);
        }
        Ok(())
    }

    /// Puts it at the end of its link. It is back on the mesh once the tile there has been read.
    pub(super) fn land(&mut self) {
        if let Some(crossing) = &mut self.crossing {
            (self.position, self.height, crossing.progress) =
                (DVec3::from(crossing.to).xz(), crossing.to[1], 1.0);
            self.needs_relocating = true;
        }
    }

    pub(super) fn is_in_the_air(&self) -> bool {
        self.crossing.as_ref().is_some_and(|crossing| crossing.progress < 1.0)
    }
}
