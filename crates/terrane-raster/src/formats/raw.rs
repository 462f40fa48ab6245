//! Headerless heightmaps. What the user does not say of their layout is guessed, and they are told.

use terrane_base::Result;
use terrane_recipe::{ByteOrder, RawType, ReadAs};

use super::raw_guess::{guess_order, guess_type, guess_width, sample};
use super::{Format, unknown};
use crate::Raster;
use crate::decode::errors::{check_size, unreadable};
use crate::decode::samples::Samples;
use crate::decode::{Decoded, Input, Values, bands, metadata};

/// It takes any file, so it comes last.
pub(super) const FORMAT: Format = Format {
    names: &[],
    extensions: &["raw", "r8", "r16", "r32"],
    has_signature: false,
    is_in_reader_1: true,
    recognise: |_| true,
    read,
};

/// The types that a file is taken to have when the user names none.
const USUAL_TYPES: [RawType; 3] = [RawType::U8, RawType::U16, RawType::F32];

/// Fails if neither its extension nor the settings call it raw, and it does not look like ground.
fn read(input: &mut Input) -> Result<Decoded> {
    let (source, settings) = (&input.source.clone(), input.settings);
    let is_named_raw = ["raw", "r8", "r16", "r32", "bin"].contains(&&*input.extension)
        || settings.has_raw_layout()
        || settings.raw_order.is_some();
    let channels = settings.raw_channels.unwrap_or(1) as usize;
    let kind = type_of(input, channels)?;
    let (depth, stride) = (kind.depth(), kind.depth() * channels);
    let names = bands::colours(channels);
    let band = bands::chosen(settings, &names)?;
    let skip = band.unwrap_or(0) * depth;
    let (likely, is_smooth) =
        guess_order(sample(source, stride)?.get(skip..).unwrap_or_default(), kind, stride);
    let order = settings.raw_order.unwrap_or(likely);
    let len = source.len / stride as u64;
    if !(is_named_raw || len >= 256 && len.isqrt().pow(2) == len && is_smooth) {
        return Err(unknown());
    }
    check_size([len.isqrt(), len.div_ceil(len.isqrt().max(1))])?;
    let pixels = Samples { kind, order, stride }.read(source, skip as u64, len as usize)?;
    let guess = || guess_width(&pixels, len as usize).filter(|_| len * stride as u64 == source.len);
    let width = settings.raw_size.map(|size| size[0] as usize).or_else(guess).ok_or_else(|| {
        unreadable(format!(
            "its {} bytes make no square of {kind} values, and show no width; if the file is not cut \
             off, give --raw-size W,H, --raw-type or --raw-channels (`raw_size`, `raw_type` and \
             `raw_channels` in a recipe)",
            source.len
        ))
    })?;
    let size = [width, len as usize / width];
    note_guesses(input, size, kind, order);

    let is_in_colour = settings.read_as.is_some_and(|kind| kind != ReadAs::Heightmap)
        && (2..=4).contains(&channels);
    let raster = if is_in_colour && band.is_none() && kind.white().is_none() {
        let pixels =
            Samples { kind, order, stride: depth }.read(source, 0, len as usize * channels)?;
        Raster { size, channels, pixels }
    } else {
        if band.is_none() {
            bands::note_choice(input, &names, 0);
        }
        Raster::grey(size, pixels)
    };
    let values = Values { white: kind.white(), ..Values::default() };
    metadata::from_sidecars(input, Decoded { values, ..raster.into() })
}

fn type_of(input: &Input, channels: usize) -> Result<RawType> {
    let (bytes, named) = (input.source.len, input.settings.raw_type);
    let pixel = |kind: &RawType| (kind.depth() * channels) as u64;
    if let Some(size) = input.settings.raw_size {
        let [width, height] = check_size(size.map(u64::from))?;
        let len = |kind: &RawType| (width * height) as u64 * pixel(kind);
        let kinds = named.as_ref().map_or(&USUAL_TYPES[..], std::slice::from_ref);
        return kinds.iter().copied().find(|kind| len(kind) == bytes).ok_or_else(|| {
            let takes: Vec<_> =
                kinds.iter().map(|kind| format!("{} as {kind}", len(kind))).collect();
            unreadable(format!(
                "it has {bytes} bytes, but {width} × {height} pixels take {}; correct --raw-size, \
                 --raw-type or --raw-channels (`raw_size`, `raw_type` and `raw_channels` in a \
                 recipe), or get the whole file",
                takes.join(", ")
            ))
        });
    }
    let is_square = |kind: &RawType| (bytes / pixel(kind)).isqrt().pow(2) * pixel(kind) == bytes;
    Ok(match (named, &*input.extension) {
        (Some(kind), _) => kind,
        (_, "r8") => RawType::U8,
        (_, "r16") => RawType::U16,
        (_, "r32") => RawType::F32,
        _ if channels > 1 => USUAL_TYPES.into_iter().find(is_square).unwrap_or(RawType::U8),
        _ => guess_type(&sample(&input.source, 1)?, bytes),
    })
}

fn note_guesses(input: &mut Input, [width, height]: [usize; 2], kind: RawType, order: ByteOrder) {
    let settings = input.settings;
    if settings.raw_size.is_none() && width != height {
        input.warn(format_args!("it is not square, and looks {width} × {height}; if it is not, it may be cut off, or need --raw-size W,H"));
    }
    let order = if order == ByteOrder::Big { "big" } else { "little" };
    let guesses = [
        settings.raw_size.is_none().then(|| format!("--raw-size {width},{height}")),
        settings.raw_type.is_none().then(|| format!("--raw-type {kind}")),
        (settings.raw_channels.is_none()
            && (settings.raw_type.is_none() || settings.raw_size.is_none()))
        .then(|| "--raw-channels 1".into()),
        (settings.raw_order.is_none() && kind != RawType::U8)
            .then(|| format!("--raw-order {order}")),
    ];
    let flags: Vec<String> = guesses.into_iter().flatten().collect();
    if !flags.is_empty() {
        input.assume(format_args!("it has no header, and is read with {}; if the ground looks wrong, give others (in a recipe, as `raw_type` and the like)", flags.join(" ")));
    }
}
