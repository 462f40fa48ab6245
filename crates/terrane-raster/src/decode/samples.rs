//! Values that are stored one after another, with nothing around them.

use std::io::{Read, Seek, SeekFrom};

use terrane_base::Result;
use terrane_recipe::{ByteOrder, RawType, Source};

use super::errors::{check_memory, read_error, unreadable};
use crate::Pixels;

/// How values lie in a file.
#[derive(Clone, Copy)]
pub(crate) struct Samples {
    pub kind: RawType,
    pub order: ByteOrder,
    /// The bytes from one value to the next that is wanted.
    pub stride: usize,
}

impl Samples {
    /// `count` values from the byte at `start`.
    pub fn read(self, source: &Source, start: u64, count: usize) -> Result<Pixels> {
        const RUN: usize = 1 << 14;
        let runs = (0..count)
            .step_by(RUN)
            .map(|at| (start + at as u64 * self.stride as u64, RUN.min(count - at)));
        self.read_runs(&mut source.reader().map_err(read_error)?, runs, count)
    }

    /// Each run is a byte to start at and a count above 0. There are `total` values in all.
    pub fn read_runs(
        self,
        file: &mut (impl Read + Seek),
        runs: impl Iterator<Item = (u64, usize)>,
        total: usize,
    ) -> Result<Pixels> {
        let job = Job { samples: self, file, runs, total };
        Ok(match self.kind {
            RawType::U8 => Pixels::U8(job.run(u8::from_le_bytes)?),
            RawType::U16 => Pixels::U16(job.run(u16::from_le_bytes)?),
            RawType::I16 => Pixels::I16(job.run(i16::from_le_bytes)?),
            RawType::F32 => Pixels::F32(job.run(f32::from_le_bytes)?),
            RawType::F64 => Pixels::F64(job.run(f64::from_le_bytes)?),
            RawType::U24 => {
                Pixels::F64(job.run(|[a, b, c]| u32::from_le_bytes([a, b, c, 0]).into())?)
            }
            RawType::U32 => Pixels::F64(job.run(|bytes| u32::from_le_bytes(bytes).into())?),
            RawType::I32 => Pixels::F64(job.run(|bytes| i32::from_le_bytes(bytes).into())?),
            other => return Err(unreadable(format!("values of type {other} cannot be read"))),
        })
    }
}

struct Job<'a, F, R> {
    samples: Samples,
    file: &'a mut F,
    runs: R,
    total: usize,
}

impl<F: Read + Seek, R: Iterator<Item = (u64, usize)>> Job<'_, F, R> {
    fn run<T, const N: usize>(self, from_little: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let Samples { order, stride, .. } = self.samples;
        check_memory(self.total as u64 * size_of::<T>() as u64)?;
        let (mut values, mut block) = (Vec::with_capacity(self.total), Vec::new());
        for (start, count) in self.runs {
            block.resize((count - 1) * stride + N, 0);
            self.file
                .seek(SeekFrom::Start(start))
                .and_then(|_| self.file.read_exact(&mut block))
                .map_err(read_error)?;
            if stride != N {
                (1..count).for_each(|at| block.copy_within(at * stride..at * stride + N, at * N));
            }
            let packed = block[..count * N].as_chunks_mut::<N>().0;
            if order == ByteOrder::Big {
                packed.iter_mut().for_each(|bytes| bytes.reverse());
            }
            values.extend(packed.iter().map(|&bytes| from_little(bytes)));
        }
        Ok(values)
    }
}
