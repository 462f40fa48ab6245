//! Value noise, for clouds, ripples and the grain of rock.

use glam::{DVec2, Vec2, ivec4, vec2, vec4};

use crate::light::scramble;

/// Two fields of octaves of value noise, about -1 to 1, with features one unit wide. For looks only.
pub fn fractal_noise(mut point: DVec2, octaves: u32) -> Vec2 {
    let (mut sum, mut amplitude) = (Vec2::ZERO, 0.6);
    for _ in 0..octaves {
        sum += amplitude * value_noise(point);
        (point, amplitude) = (point.rotate(DVec2::new(1.7, 1.3)), amplitude * 0.55);
    }
    sum
}

#[inline]
fn value_noise(point: DVec2) -> Vec2 {
    /// Adding this leaves a value rounded to a whole number in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let lifted = point - 0.5 + ROUNDER;
    let (part, [column, row]) = (
        (point - (lifted - ROUNDER)).as_vec2(),
        [lifted.x.to_bits() as u32, lifted.y.to_bits() as u32],
    );
    let corner = |x: u32, y: u32| scramble(column.wrapping_add(x), row.wrapping_add(y)) as i32;
    let (corners, eased) = (
        ivec4(corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)),
        part * part * (3.0 - 2.0 * part),
    );
    let weights = vec4(1.0 - eased.x, eased.x, 1.0 - eased.x, eased.x)
        * vec4(1.0 - eased.y, 1.0 - eased.y, eased.y, eased.y);
    vec2(corners.as_vec4().dot(weights), (corners << 12_i32).as_vec4().dot(weights))
        / 2_147_483_648.0
}
