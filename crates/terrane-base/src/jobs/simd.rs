//! The choice of instruction set.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Level, SimdBase};

use crate::{Error, Result};

#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
use fearless_simd::Simd as _;

/// An instruction set for the kernels. Every one gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The best that this processor has.
    #[default]
    Auto,
    /// No explicit vector instructions.
    Scalar,
    /// SSE2, on any x86-64.
    Sse2,
    /// SSE4.2.
    Sse42,
    /// AVX2.
    Avx2,
    /// AVX-512, as on Ice Lake, Zen 4 and later.
    Avx512,
    /// NEON, on any 64-bit Arm.
    Neon,
}

const NAMES: [(Simd, &str); 7] = [
    (Simd::Auto, "auto"),
    (Simd::Scalar, "scalar"),
    (Simd::Sse2, "sse2"),
    (Simd::Sse42, "sse4.2"),
    (Simd::Avx2, "avx2"),
    (Simd::Avx512, "avx512"),
    (Simd::Neon, "neon"),
];

impl Simd {
    /// The instruction sets that this processor runs, slowest first, without `Auto`.
    pub fn available() -> Vec<Self> {
        NAMES[1..].iter().map(|&(simd, _)| simd).filter(|simd| simd.level().is_some()).collect()
    }

    pub(crate) fn level(self) -> Option<Level> {
        let best = Level::new();
        match self {
            Self::Auto => Some(best),
            Self::Scalar => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => best.as_sse2().map(|token| token.level()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => best.as_sse4_2().map(|token| token.level()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map(|token| token.level()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => best.as_avx512().map(|token| token.level()),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => best.as_neon().map(|token| token.level()),
            _ => None,
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(NAMES.iter().find(|(simd, _)| simd == self).map_or("", |(_, name)| name))
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '.', '_'], "");
        let found = NAMES.iter().find(|(_, name)| plain(name) == plain(text));
        found.map(|&(simd, _)| simd).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::argument(format!("unknown SIMD level `{text}`; use one of {names}"))
        })
    }
}

/// Floats in one vector at `level`.
pub fn lanes(level: Level) -> usize {
    fn width<S: fearless_simd::Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    fearless_simd::dispatch!(level, simd => width(simd))
}

/// Compiles plain loops once per SIMD level and runs the copy for `level`.
/// Whatever the body calls must be `#[inline(always)]` to share in that.
#[macro_export]
macro_rules! vectorised {
    ($level:expr, $body:expr) => {
        fearless_simd::dispatch!($level, _simd => $body)
    };
}
