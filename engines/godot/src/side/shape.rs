//! The shapes of edits.

use godot::classes::Texture2D;
use godot::prelude::*;
use terrane::side::{Shape, Sprite};

use super::source::sprite_of;
use super::space::Space;
use crate::report::{Outcome, logged};

enum Form {
    Circle { centre: Vector2, radius: f64 },
    Rectangle { rect: Rect2, rotation: f32 },
    Capsule { from: Vector2, to: Vector2, radius: f64 },
    Polygon(Vec<Vector2>),
    Stencil { sprite: Sprite, centre: Vector2, rotation: f32, scale: f64 },
}

/// Where an edit of a [Terrane2D] acts, in global coordinates.
///
/// Make one with a static method, as in `terrain.carve(TerraneShape2D.circle(position, 30))`. It covers the pixels
/// whose centres are inside it. Rotations are in radians, clockwise, like a node's.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TerraneShape2D {
    form: Form,
}

#[godot_api]
impl TerraneShape2D {
    /// All that is less than `radius` from `center`.
    #[func]
    fn circle(center: Vector2, radius: f64) -> Gd<Self> {
        Self::of(Form::Circle { centre: center, radius })
    }

    /// A rectangle, turned about its middle.
    #[func]
    fn rectangle(rect: Rect2, #[opt(default = 0.0)] rotation: f32) -> Gd<Self> {
        Self::of(Form::Rectangle { rect, rotation })
    }

    /// A tunnel: all that is less than `radius` from a line.
    #[func]
    fn capsule(from: Vector2, to: Vector2, radius: f64) -> Gd<Self> {
        Self::of(Form::Capsule { from, to, radius })
    }

    /// Any polygon of 3 to 4096 points, filled by the even-odd rule.
    #[func]
    fn polygon(points: PackedVector2Array) -> Gd<Self> {
        Self::of(Form::Polygon(points.to_vec()))
    }

    /// What is not transparent in a texture, placed as a centered [Sprite2D] would be. A fill takes its colours.
    /// Gives null if the texture cannot be read.
    #[func]
    fn stencil(
        texture: Option<Gd<Texture2D>>,
        center: Vector2,
        #[opt(default = 0.0)] rotation: f32,
        #[opt(default = 1.0)] scale: f64,
    ) -> Option<Gd<Self>> {
        let texture = logged(texture.ok_or("the stencil's texture is null"))?;
        let sprite = logged(sprite_of(&texture))?;
        Some(Self::of(Form::Stencil { sprite, centre: center, rotation, scale }))
    }
}

impl TerraneShape2D {
    fn of(form: Form) -> Gd<Self> {
        Gd::from_object(Self { form })
    }
}

/// In the pixels of one map. The library checks the numbers.
pub fn on_map(shape: Option<Gd<TerraneShape2D>>, space: Space) -> Outcome<Shape> {
    let shape =
        shape.ok_or("the shape is null; make one with TerraneShape2D.circle or the like")?;
    let (at, unit) = (|point| space.pixels(point), space.scale());
    let across = |rotation| space.to_local.basis_xform(Vector2::from_angle(rotation));
    // The library's angles are anticlockwise.
    let angle = |rotation| f64::from(-across(rotation).angle());
    Ok(match shape.bind().form {
        Form::Circle { centre, radius } => Shape::circle(at(centre), radius / unit),
        Form::Rectangle { rect, rotation } => Shape::Rectangle {
            centre: at(rect.position + rect.size / 2.0),
            size: [rect.size.x, rect.size.y].map(|side| f64::from(side) / unit),
            angle: angle(rotation),
        },
        Form::Capsule { from, to, radius } => Shape::capsule(at(from), at(to), radius / unit),
        Form::Polygon(ref points) => {
            Shape::Polygon { points: points.iter().copied().map(at).collect() }
        }
        Form::Stencil { ref sprite, centre, rotation, scale } => {
            // The library places the centre of a pixel, which an even side has not in its middle.
            let [x, y] = sprite.size().map(|side| if side % 2 == 0 { 0.5 } else { 0.0 });
            let shift = Vector2::new(x, y).rotated(across(rotation).angle());
            let ([x, y], scale) = (at(centre), scale / unit);
            Shape::Stencil {
                sprite: if space.is_mirrored() { upside_down(sprite)? } else { sprite.clone() },
                centre: [x + f64::from(shift.x) * scale, y + f64::from(shift.y) * scale],
                angle: angle(rotation),
                scale,
            }
        }
    })
}

fn upside_down(sprite: &Sprite) -> terrane::Result<Sprite> {
    let rows = sprite.pixels().chunks(sprite.size()[0] as usize);
    Sprite::new(sprite.size(), rows.rev().flatten().copied().collect())
}
