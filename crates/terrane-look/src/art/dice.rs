//! Seeded chance for art.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use terrane_base::noise::hash::Seed;

#[derive(Clone, Copy)]
pub struct Dice(pub Seed);

impl Dice {
    pub fn named(name: &str) -> Self {
        Self(Seed(0).named(name))
    }

    /// From 0 to 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        self.point().x
    }

    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Within `reach` of zero.
    #[inline]
    pub fn around(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// In the unit square.
    #[inline]
    pub fn point(&mut self) -> Vec2 {
        self.0 = self.0.with(1);
        Vec2::from(self.0.unit_pair().map(|part| (part as f32).min(1.0 - f32::EPSILON)))
    }

    pub fn heading(&mut self) -> Vec2 {
        Vec2::from_angle(TAU * self.unit())
    }

    /// On the unit sphere.
    pub fn direction(&mut self) -> Vec3 {
        let (y, level) = (self.around(1.0), self.heading());
        let level = level * (1.0 - y * y).sqrt();
        Vec3::new(level.x, y, level.y)
    }

    pub fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[(self.unit() * all.len() as f32) as usize]
    }
}
