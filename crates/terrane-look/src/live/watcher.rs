//! The areas of a world that have changed from one frame to the next.

use terrane_base::grid::Area;
use terrane_world::sparse::{Changed, Changes, Subject};
use terrane_world::world::World;

/// Follows a world's edits.
pub struct Watcher {
    cursor: u64,
    /// Around the water that the last poll found to have moved.
    pub flooded: Option<Area>,
}

/// An area whose ground or props have changed.
#[derive(Clone, Copy, Debug)]
pub struct Edited {
    pub area: Area,
    /// In metres: the widest step between samples that show it. It is 0 if only props changed.
    pub step: f64,
}

impl Watcher {
    pub fn new(world: &World) -> Self {
        Self { cursor: world.edits().revision(), flooded: None }
    }

    /// What has changed since the last call, but for water.
    pub fn poll(&mut self, world: &World) -> Vec<Edited> {
        /// Past this many, looking for each costs more than making everything again.
        const MOST: usize = 256;
        let spacing = world.spacing();
        let everything =
            || vec![Edited { area: world.reachable().area(spacing), step: f64::INFINITY }];
        self.flooded = None;
        let all = match world.edits().poll(&mut self.cursor) {
            None => Vec::new(),
            Some(Changes::Known(all)) => all,
            Some(_) => return everything(),
        };
        let area = |own: &Changed| own.rect.grown(1).area(spacing);
        let (water, rest): (Vec<_>, Vec<_>) =
            (all.iter().filter(|own| own.subject != Subject::Data))
                .partition(|own| matches!(own.subject, Subject::Water(_)));
        self.flooded = water.into_iter().map(area).reduce(|a, b| a.joined(&b));
        let edited = rest.iter().map(|own| Edited {
            area: area(own),
            step: own.top_level.map_or(0.0, |level| f64::from(level).exp2() * spacing),
        });
        if rest.len() <= MOST { edited.collect() } else { everything() }
    }
}

impl Edited {
    /// Whether samples `step` metres apart over `area` may have changed.
    pub fn shows_in(&self, area: &Area, step: f64) -> bool {
        step <= self.step && self.area.grown(2.0 * step).overlap(area).is_some()
    }
}
