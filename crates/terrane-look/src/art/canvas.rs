//! A square of relief and colour that repeats, on which whatever is highest shows.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};
use terrane_base::colour::srgb_byte;

use super::field::{Field, blurred};
use super::{Dice, Texels, Texture};

/// The height of a texel that nothing covers.
const EMPTY: f32 = -1.0;

/// Places and heights are shares of its side, and colours are linear.
pub struct Canvas {
    pub side: usize,
    pub dice: Dice,
    heights: Vec<f32>,
    colours: Vec<Vec3>,
    /// Multiplies the material's roughness.
    pub roughness: Vec<f32>,
}

/// One end of a stroke.
#[derive(Clone, Copy)]
pub struct Nib {
    pub place: Vec2,
    pub radius: f32,
    pub height: f32,
    pub colour: Vec3,
}

pub fn nib(place: Vec2, radius: f32, height: f32, colour: Vec3) -> Nib {
    Nib { place, radius, height, colour }
}

impl Canvas {
    /// `side` is a power of two.
    pub fn new(side: usize, name: &str) -> Self {
        let texels = side * side;
        Self {
            side,
            dice: Dice::named(name),
            heights: vec![EMPTY; texels],
            colours: vec![Vec3::ZERO; texels],
            roughness: vec![1.0; texels],
        }
    }

    pub fn noise(&mut self, cells: [usize; 2], octaves: u32, gain: f32) -> Field {
        Field::fractal(self.side, cells, octaves, gain, &mut self.dice)
    }

    /// Covers it all, from each texel's number and place.
    pub fn fill(&mut self, mut texel: impl FnMut(usize, Vec2) -> (f32, Vec3)) {
        for (at, (height, colour)) in self.heights.iter_mut().zip(&mut self.colours).enumerate() {
            let place =
                (vec2((at % self.side) as f32, (at / self.side) as f32) + 0.5) / self.side as f32;
            (*height, *colour) = texel(at, place);
        }
    }

    /// Changes what is there, from each texel's number.
    pub fn glaze(&mut self, mut texel: impl FnMut(usize, &mut f32, &mut Vec3)) {
        let texels = self.heights.iter_mut().zip(&mut self.colours).enumerate();
        texels.for_each(|(at, (height, colour))| texel(at, height, colour));
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        let [x, y] =
            (place * self.side as f32).to_array().map(|own| own as i32 as usize & (self.side - 1));
        self.heights[y * self.side + x]
    }

    /// Draws a shape that lies within `reach` of `centre`, from each texel's offset.
    #[inline]
    fn stamp(&mut self, centre: Vec2, reach: f32, shape: impl Fn(Vec2) -> Option<(f32, Vec3)>) {
        let (scale, wrap) = (self.side as f32, self.side - 1);
        // Moved by whole sides, so that a cast rounds down.
        let centre = centre + 2.0;
        let [low, high] = [-reach, reach].map(|reach| ((centre + reach) * scale + 0.5).as_uvec2());
        for y in low.y..high.y {
            for x in low.x..high.x {
                let at = (y as usize & wrap) * self.side + (x as usize & wrap);
                if let Some((height, colour)) =
                    shape((vec2(x as f32, y as f32) + 0.5) / scale - centre)
                    && height > self.heights[at]
                {
                    (self.heights[at], self.colours[at]) = (height, colour);
                }
            }
        }
    }

    /// A blade, a needle or a twig, which curves aside by `bow` times its length.
    pub fn stroke(&mut self, from: Nib, to: Nib, bow: f32) {
        let (along, texel) = (to.place - from.place, 1.0 / self.side as f32);
        let steps = (along.length() / texel.max(0.5 * from.radius.min(to.radius))) as usize + 1;
        for step in 0..=steps {
            let t = step as f32 / steps as f32;
            let centre = from.place + along * t + along.perp() * (4.0 * bow * t * (1.0 - t));
            let radius = (from.radius + (to.radius - from.radius) * t).max(0.6 * texel);
            let (height, colour) =
                (from.height + (to.height - from.height) * t, from.colour.lerp(to.colour, t));
            self.stamp(centre, radius, |offset| {
                let inside = radius * radius - offset.length_squared();
                (inside >= 0.0).then(|| (height + inside.sqrt(), colour))
            });
        }
    }

    /// A leaf from its stalk to its tip, `width` times as wide as it is long, with `lobes` along each edge.
    pub fn leaf(
        &mut self,
        stalk: Vec2,
        along: Vec2,
        [width, lobes]: [f32; 2],
        height: f32,
        colour: Vec3,
    ) {
        let (length, tilt) = (along.length(), self.dice.heading() * 0.4);
        let fold = self.dice.between(-0.1, 0.5);
        self.stamp(stalk + along / 2.0, 0.56 * length, |offset| {
            let (t, aside) =
                (0.5 + offset.dot(along) / (length * length), offset.perp_dot(along) / length);
            if !(0.0..1.0).contains(&t) || aside.abs() > 0.6 * width * length {
                return None;
            }
            let edge = 0.5 * width * length * (PI * t.powf(0.8)).sin().max(0.0).powf(0.8);
            let edge = edge * (1.0 + 0.2 * (TAU * lobes * t).sin());
            let shade = if aside > 0.0 { 1.08 } else { 0.9 } * (0.85 + 0.3 * t);
            (aside.abs() < edge)
                .then(|| (height + offset.dot(tilt) + fold * aside.abs(), colour * shade))
        });
    }

    /// A stone that lies at `floor`: a pebble with a `sharpness` of 0, and a shard with 1.
    pub fn stone(&mut self, centre: Vec2, radius: f32, floor: f32, sharpness: f32, colour: Vec3) {
        let (turn, stretch) = (self.dice.heading(), vec2(1.0, self.dice.between(1.05, 1.7)));
        let faces: [Vec2; 6] = std::array::from_fn(|at| {
            Vec2::from_angle(TAU / 6.0 * (at as f32 + self.dice.around(0.42)))
                * self.dice.between(1.0, 1.45)
        });
        let (lean, rise) =
            (self.dice.heading() * self.dice.between(0.1, 0.45), self.dice.between(0.4, 0.7));
        self.stamp(centre, 1.2 * radius, |offset| {
            let point = turn.rotate(offset) * stretch / radius;
            let polygon = faces.iter().fold(0.0, |most, face| point.dot(*face).max(most));
            let out = point.length() + (polygon - point.length()) * (0.3 + 0.7 * sharpness);
            (out < 1.0).then(|| {
                let (round, cut) =
                    ((1.0 - out * out).sqrt(), (2.6 * (1.0 - out)).min(0.8 + point.dot(lean)));
                (floor + rise * radius * (round + (cut - round) * sharpness), colour)
            })
        });
    }

    /// A texture with its height in alpha. `relief` multiplies its slopes, and `shade` how dark its
    /// crevices are.
    pub fn surface(&self, relief: f32, shade: f32) -> Texture {
        let (side, count) = (self.side, self.heights.len() as f32);
        let mean = self.heights.iter().sum::<f32>() / count;
        let spread = (self.heights.iter().map(|own| (own - mean).powi(2)).sum::<f32>() / count)
            .sqrt()
            .max(1e-6);
        let around = blurred(&self.heights, side, (side / 96).max(1));
        let sunken =
            Vec::from_iter(self.heights.iter().zip(around).map(|(own, around)| around - own));
        let usual = (sunken.iter().map(|own| own.abs()).sum::<f32>() / count).max(1e-6);
        let openness =
            |at: usize| (1.0 - shade * (0.25 + 0.3 * sunken[at] / usual)).clamp(0.15, 1.0);
        let mut texture =
            self.texture(relief, |at| 0.5 + 0.2 * (self.heights[at] - mean) / spread, openness);
        texture
            .details
            .rgba
            .iter_mut()
            .enumerate()
            .for_each(|(at, own)| own[3] = byte(openness(at)));
        texture
    }

    /// A texture that is clear wherever nothing was drawn.
    pub fn cut_out(&self) -> Texture {
        self.texture(1.0, |at| f32::from(self.heights[at] > EMPTY), |_| 1.0)
    }

    fn texture(
        &self,
        relief: f32,
        alpha: impl Fn(usize) -> f32,
        openness: impl Fn(usize) -> f32,
    ) -> Texture {
        let (side, wrap) = (self.side, self.side - 1);
        let (mut colours, mut details) = (Vec::new(), Vec::new());
        for (at, &own) in self.heights.iter().enumerate() {
            let (x, y) = (at & wrap, at / side);
            let height = |x: usize, y: usize| {
                Some(self.heights[(y & wrap) * side + (x & wrap)])
                    .filter(|&near| near.min(own) > EMPTY)
                    .unwrap_or(own)
            };
            let fall = vec2(
                height(x + wrap, y) - height(x + 1, y),
                height(x, y + 1) - height(x, y + wrap),
            );
            let normal =
                (fall * (0.5 * relief * side as f32)).clamp_length_max(2.0).extend(1.0).normalize();
            let [red, green, blue] = (self.colours[at] * openness(at)).to_array().map(srgb_byte);
            colours.push([red, green, blue, byte(alpha(at))]);
            details.push(
                [0.5 + 0.5 * normal.x, 0.5 + 0.5 * normal.y, self.roughness[at], 1.0].map(byte),
            );
        }
        Texture { colours: Texels { side, rgba: colours }, details: Texels { side, rgba: details } }
    }

    /// Scales what is drawn, so that its mean in each channel is `mean`.
    pub fn balance(&mut self, mean: f32) {
        let drawn = self.colours.iter().zip(&self.heights).filter(|&(_, &height)| height > EMPTY);
        let (sum, count) =
            drawn.fold((Vec3::ZERO, 0.0), |(sum, count), (own, _)| (sum + own, count + 1.0));
        let gain = mean * count / sum;
        self.glaze(|_, height, colour| {
            *colour = if *height > EMPTY { *colour * gain } else { Vec3::splat(mean) }
        });
    }
}

/// From a share of 1.
#[inline]
pub fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
