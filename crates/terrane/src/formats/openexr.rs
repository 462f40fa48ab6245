//! OpenEXR, grey or RGB.

use exr::image::FlatSamples;
use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};

use super::decoded::{Decoded, check_room, check_size, damaged, unreadable};
use super::picture::failed_read;
use crate::error::{Error, Result};
use crate::field::{Pixels, Raster};
use crate::recipe::Source;

pub(super) const SIGNATURE: [u8; 4] = [0x76, 0x2F, 0x31, 0x01];

fn explain(cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(what) => unreadable(format!(
            "this kind of EXR cannot be read ({what}); save it with ZIP compression"
        )),
        other => damaged(other),
    }
}

pub(super) fn read(source: &Source) -> Result<Decoded> {
    let open = || source.reader().map_err(failed_read);
    for header in &MetaData::read_from_buffered(open()?, false).map_err(explain)?.headers {
        let [width, height] = check_size([header.layer_size.0 as u64, header.layer_size.1 as u64])?;
        let packing = if header.compression == exr::compression::Compression::Uncompressed {
            1
        } else {
            20_000
        };
        let bytes = (width * height).saturating_mul(header.channels.bytes_per_pixel) as u64;
        if bytes / packing > source.len {
            return Err(damaged(format!(
                "{} bytes cannot hold {width} × {height} pixels",
                source.len
            )));
        }
        if bytes > 5 << 30 {
            return Err(Error::limit(
                "its channels are past the limit of 5 GiB; save only the heights",
            ));
        }
        check_room(bytes.max(4 * (width * height) as u64))?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().non_parallel().from_buffered(open()?);
    let layer = image.map_err(explain)?.layer_data;
    let (size, mut channels) = ([layer.size.0, layer.size.1], layer.channel_data.list.into_vec());
    let mut take = |name: &str| {
        let is_named = |full: String| {
            name.is_empty()
                || full.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let at = channels.iter().rposition(|channel| is_named(channel.name.to_string()))?;
        let values = match channels.remove(at).sample_data {
            FlatSamples::F32(values) => values,
            other => other.values_as_f32().collect(),
        };
        Some(values).filter(|values| values.len() == size[0] * size[1])
    };
    let first = ["R", "Y", "Z", ""].into_iter().find_map(&mut take);
    let first =
        first.ok_or_else(|| unreadable("it has no channel of heights; save it as grey or RGB"))?;
    // Heights are often in red alone, with the other channels empty or copies of it.
    let differs = |other: &Vec<f32>| {
        other.iter().any(|value| *value != other[0])
            && other.iter().zip(&first).any(|(a, b)| a.to_bits() != b.to_bits())
    };
    let raster = match [take("G"), take("B")] {
        [Some(green), Some(blue)] if differs(&green) || differs(&blue) => {
            let colours = (0..first.len()).flat_map(|at| [first[at], green[at], blue[at]]);
            Raster { size, channels: 3, pixels: Pixels::F32(colours.collect()) }
        }
        _ => Raster::grey(size, Pixels::F32(first)),
    };
    Ok(raster.into())
}
