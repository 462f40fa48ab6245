//! One drag of a brush, from the press to the release.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use terrane::{Area, World};

use super::brush::{Aim, Brush, Tool};

/// In spacings: the side of the squares that a step of undo keeps.
const SQUARE: f64 = 128.0;
/// A pointer that would need more dabs than this between two of its places has jumped to other ground.
const MOST_DABS: f64 = 12.0;

pub struct Stroke {
    pub tool: Tool,
    pub start: Aim,
    /// Of the last dab.
    last: Aim,
    /// The seconds since then.
    waited: f64,
    /// The side of a square in metres, and those that have changed.
    side: f64,
    squares: BTreeSet<[i64; 2]>,
}

impl Stroke {
    pub fn new(world: &World, tool: Tool, start: Aim) -> Self {
        let side = SQUARE * world.spacing();
        Self { tool, start, last: start, waited: 0.0, side, squares: BTreeSet::new() }
    }

    pub fn press(&mut self, world: &World, brush: &Brush) -> terrane::Result<()> {
        if self.tool == Tool::Level { Ok(()) } else { self.dab(world, brush, self.start) }
    }

    pub fn hold(
        &mut self,
        world: &World,
        brush: &Brush,
        aim: Aim,
        seconds: f64,
    ) -> terrane::Result<()> {
        self.waited += seconds;
        if self.tool.interval().is_some_and(|own| self.waited >= own) {
            self.waited = 0.0;
            self.drag(world, brush, aim)?;
        }
        Ok(())
    }

    pub fn release(&mut self, world: &World, brush: &Brush, aim: Aim) -> terrane::Result<()> {
        match self.tool {
            Tool::Level => self.dab(world, brush, aim),
            Tool::Crater | Tool::Dig | Tool::Fill | Tool::Round => Ok(()),
            _ if self.distance_to(aim) < brush.radius / 2.0 => Ok(()),
            _ => self.drag(world, brush, aim),
        }
    }

    /// Between them they hold all that it has changed.
    pub fn areas(&self) -> Vec<Area> {
        let middle = |square: &[i64; 2]| square.map(|own| (own as f64 + 0.5) * self.side);
        self.squares.iter().map(|square| Area::around(middle(square), self.side / 2.0)).collect()
    }

    fn distance_to(&self, aim: Aim) -> f64 {
        self.last.point.xz().distance(aim.point.xz())
    }

    /// Leaves no gap after the last dab, however fast the pointer is.
    fn drag(&mut self, world: &World, brush: &Brush, aim: Aim) -> terrane::Result<()> {
        let (from, radii) = (self.last.point, self.distance_to(aim) / brush.radius);
        let (count, step) = match self.tool {
            _ if self.tool.has_ball() || radii > MOST_DABS / 2.0 => (1.0, 1.0),
            Tool::AddProps => (radii.floor(), 1.0 / radii),
            _ => {
                let count = (2.0 * radii).ceil().max(1.0);
                (count, 1.0 / count)
            }
        };
        (1..=count as u32).try_for_each(|number| {
            let point = from.lerp(aim.point, f64::from(number) * step);
            self.dab(world, brush, Aim { point, ..aim })
        })
    }

    fn dab(&mut self, world: &World, brush: &Brush, aim: Aim) -> terrane::Result<()> {
        self.last = aim;
        for edit in brush.dab(world, aim, self.start)? {
            let Some(area) = world.apply(edit)?.area else { continue };
            // A report stops at the edge of the world, and a ball does not.
            let area = area.grown(
                2.0 * world.spacing() + if self.tool.has_ball() { 2.0 * brush.radius } else { 0.0 },
            );
            let [min, max] =
                [area.min, area.max].map(|own| own.map(|c| (c / self.side).floor() as i64));
            self.squares
                .extend((min[0]..=max[0]).flat_map(|x| (min[1]..=max[1]).map(move |z| [x, z])));
        }
        Ok(())
    }
}
