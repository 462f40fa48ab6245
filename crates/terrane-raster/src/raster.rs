//! The pixels of a file, kept in their own type.

use std::ops::Range;

/// A type that files store values in.
pub(crate) trait Value: Copy + Default + PartialOrd + Into<f64> {
    /// The nearest value of this type.
    fn nearest(value: f64) -> Self;
}

macro_rules! values {
    ($($type:ty: $round:expr),*) => {$(
        impl Value for $type {
            #[inline(always)]
            fn nearest(value: f64) -> Self {
                $round(value) as $type
            }
        }
    )*};
}
values!(u8: add_half, u16: add_half, i16: f64::round, f32: f64::from, f64: f64::from);

/// With the cast that follows, rounds what is not negative. `f64::round` is a call on older x86.
#[inline(always)]
fn add_half(value: f64) -> f64 {
    value + 0.5
}

/// Row by row from the top left, with each pixel's channels together.
#[derive(Clone)]
pub(crate) enum Pixels {
    U8(Vec<u8>),
    U16(Vec<u16>),
    I16(Vec<i16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates an expression with `$values` bound to the vector inside, whatever its type.
macro_rules! with_values {
    ($pixels:expr, $values:ident => $body:expr) => {
        match $pixels {
            $crate::Pixels::U8($values) => $body,
            $crate::Pixels::U16($values) => $body,
            $crate::Pixels::I16($values) => $body,
            $crate::Pixels::F32($values) => $body,
            $crate::Pixels::F64($values) => $body,
        }
    };
}
pub(crate) use with_values;

impl Pixels {
    /// `len` zeros of the same type.
    pub fn zeros(&self, len: usize) -> Self {
        match self {
            Self::U8(_) => Self::U8(vec![0; len]),
            Self::U16(_) => Self::U16(vec![0; len]),
            Self::I16(_) => Self::I16(vec![0; len]),
            Self::F32(_) => Self::F32(vec![0.0; len]),
            Self::F64(_) => Self::F64(vec![0.0; len]),
        }
    }

    /// The bytes of one value.
    pub fn depth(&self) -> u64 {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) | Self::I16(_) => 2,
            Self::F32(_) => 4,
            Self::F64(_) => 8,
        }
    }

    #[inline]
    pub fn get(&self, at: usize) -> f64 {
        with_values!(self, values => widen(values[at]))
    }

    #[inline]
    pub fn set(&mut self, at: usize, value: f64) {
        with_values!(self, values => values[at] = Value::nearest(value));
    }

    /// The stored value of white.
    pub fn full_scale(&self) -> f64 {
        match self {
            Self::U8(_) => u8::MAX.into(),
            Self::U16(_) => u16::MAX.into(),
            Self::I16(_) => i16::MAX.into(),
            Self::F32(_) | Self::F64(_) => 1.0,
        }
    }
}

#[inline(always)]
pub(crate) fn widen(value: impl Value) -> f64 {
    value.into()
}

#[derive(Clone)]
pub(crate) struct Raster {
    /// Columns and rows, each at least one.
    pub size: [usize; 2],
    /// Grey, grey and alpha, RGB, or RGB and alpha.
    pub channels: usize,
    pub pixels: Pixels,
}

impl Raster {
    pub fn grey(size: [usize; 2], pixels: Pixels) -> Self {
        Self { size, channels: 1, pixels }
    }

    /// In pixels.
    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    /// The pixel at `at`, counted row by row, in 8 bits.
    #[inline]
    pub fn rgba(&self, at: usize) -> [u8; 4] {
        let first = at * self.channels;
        let byte = |channel: usize| match &self.pixels {
            Pixels::U8(values) => values[first + channel],
            other => (other.get(first + channel) * 255.0 / other.full_scale() + 0.5) as u8,
        };
        match self.channels {
            1 => [byte(0), byte(0), byte(0), u8::MAX],
            2 => [byte(0), byte(0), byte(0), byte(1)],
            3 => [byte(0), byte(1), byte(2), u8::MAX],
            _ => [byte(0), byte(1), byte(2), byte(3)],
        }
    }

    /// One byte for each pixel, from its colour.
    pub fn map_to_bytes(&self, byte: impl Fn([u8; 4]) -> u8) -> Vec<u8> {
        // A run of pixels is first split into planes, over which `byte` vectorises.
        const RUN: usize = 256;
        let (mut out, mut packed, mut planes) = (vec![0; self.len()], [0; RUN], [[0; RUN]; 4]);
        for (first, out) in (0..).step_by(RUN).zip(out.chunks_mut(RUN)) {
            let run = packed.iter_mut().take(out.len());
            match (&self.pixels, self.channels) {
                (Pixels::U8(values), 4) => run
                    .zip(&values.as_chunks().0[first..])
                    .for_each(|(bits, &rgba)| *bits = u32::from_le_bytes(rgba)),
                (Pixels::U8(values), 3) => run
                    .zip(&values.as_chunks().0[first..])
                    .for_each(|(bits, &[r, g, b])| *bits = u32::from_le_bytes([r, g, b, u8::MAX])),
                _ => run
                    .zip(first..)
                    .for_each(|(bits, at)| *bits = u32::from_le_bytes(self.rgba(at))),
            }
            for (plane, shift) in planes.iter_mut().zip([0, 8, 16, 24]) {
                plane
                    .iter_mut()
                    .zip(&packed)
                    .for_each(|(value, bits)| *value = (bits >> shift) as u8);
            }
            let [reds, greens, blues, alphas] = &planes;
            for at in 0..out.len().min(RUN) {
                out[at] = byte([reds[at], greens[at], blues[at], alphas[at]]);
            }
        }
        out
    }

    /// One of its channels, exactly.
    pub fn channel(&self, channel: usize) -> Self {
        fn pick<T: Copy>(values: &[T], channels: usize, channel: usize) -> Vec<T> {
            match channels {
                // A known stride lets the commonest case vectorise.
                4 if channel == 3 => {
                    values.as_chunks::<4>().0.iter().map(|pixel| pixel[3]).collect()
                }
                _ => values.chunks_exact(channels).map(|pixel| pixel[channel]).collect(),
            }
        }
        let pixels = match &self.pixels {
            Pixels::U8(values) => Pixels::U8(pick(values, self.channels, channel)),
            Pixels::U16(values) => Pixels::U16(pick(values, self.channels, channel)),
            Pixels::I16(values) => Pixels::I16(pick(values, self.channels, channel)),
            Pixels::F32(values) => Pixels::F32(pick(values, self.channels, channel)),
            Pixels::F64(values) => Pixels::F64(pick(values, self.channels, channel)),
        };
        Self::grey(self.size, pixels)
    }

    /// The least and greatest value of any channel.
    pub fn range(&self) -> [f64; 2] {
        self.extremes(std::iter::once(0..self.len() * self.channels))
    }

    /// The least and greatest value in some runs of values.
    pub fn extremes(&self, runs: impl Iterator<Item = Range<usize>>) -> [f64; 2] {
        fn of<T: Value>(values: &[T]) -> [f64; 2] {
            let low = values.iter().fold(values[0], |low, &v| if v < low { v } else { low });
            let high = values.iter().fold(values[0], |high, &v| if v > high { v } else { high });
            [low.into(), high.into()]
        }
        let each = runs.map(|run| with_values!(&self.pixels, values => of(&values[run])));
        each.fold([f64::MAX, f64::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
    }
}

/// Rec. 709 weights on the stored values, with no gamma.
pub(crate) fn brightness([red, green, blue]: [f64; 3]) -> f64 {
    green + 0.2126 * (red - green) + 0.0722 * (blue - green)
}
