//! OpenEXR: grey, RGB, or one of any number of named channels.

use exr::image::FlatSamples;
use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use terrane_base::{Error, Result};
use terrane_recipe::Source;

use super::Format;
use crate::decode::errors::{CONVERT, check_memory, check_size, damaged, read_error, unreadable};
use crate::decode::{Input, bands, metadata, reader_1};
use crate::{Pixels, Raster};

pub(super) const FORMAT: Format = Format {
    names: &["EXR"],
    extensions: &["exr"],
    has_signature: true,
    is_in_reader_1: true,
    recognise: |input| input.head.starts_with(&[0x76, 0x2F, 0x31, 0x01]),
    read: |input| read(input).and_then(|raster| metadata::from_sidecars(input, raster.into())),
};

fn explain(cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(what) => unreadable(format!(
            "this kind of EXR cannot be read ({what}); save it with ZIP compression, or {CONVERT}"
        )),
        other => damaged(other),
    }
}

/// Its channels, by the layer that each is in and by their whole names. Deep layers are left out.
fn list_channels(source: &Source) -> Result<Vec<Vec<String>>> {
    let (file, mut layers) = (source.reader().map_err(read_error)?, Vec::new());
    for header in &MetaData::read_from_buffered(file, false).map_err(explain)?.headers {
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
        check_memory(bytes.max(4 * (width * height) as u64))?;
        let layer = header.own_attributes.layer_name.as_ref().map(|name| format!("{name}."));
        let whole = |own: String| match &layer {
            Some(layer) if !own.starts_with(layer) => format!("{layer}{own}"),
            _ => own,
        };
        if !header.deep {
            layers
                .push(header.channels.list.iter().map(|own| whole(own.name.to_string())).collect());
        }
    }
    Ok(layers)
}

fn read(input: &mut Input) -> Result<Raster> {
    let layers = list_channels(&input.source)?;
    let (names, first_layer) = (layers.concat(), layers.first().map_or(&[][..], Vec::as_slice));
    let lacking = || unreadable("it has no channel of heights; save it as grey or RGB");
    let usual = reader_1::exr_channel(first_layer).ok_or_else(lacking)?;
    let asked = bands::chosen(input.settings, &names)?;
    let named =
        input.context.reader.choose(None, bands::named_heights(&names).filter(|&at| at != usual));
    let index = asked.or(named).unwrap_or(usual);

    let file = input.source.reader().map_err(read_error)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let layers = if index < first_layer.len() {
        vec![
            reader
                .first_valid_layer()
                .all_attributes()
                .non_parallel()
                .from_buffered(file)
                .map_err(explain)?
                .layer_data,
        ]
    } else {
        reader
            .all_layers()
            .all_attributes()
            .non_parallel()
            .from_buffered(file)
            .map_err(explain)?
            .layer_data
            .into_vec()
    };
    let mut channels: Vec<_> = layers
        .into_iter()
        .flat_map(|layer| {
            let size = [layer.size.0, layer.size.1];
            layer
                .channel_data
                .list
                .into_iter()
                .map(move |channel| Some((size, channel.sample_data)))
        })
        .collect();
    let mut take = |at: usize| {
        let (size, values) = match channels.get_mut(at)?.take()? {
            (size, FlatSamples::F32(values)) => (size, values),
            (size, other) => (size, other.values_as_f32().collect()),
        };
        (values.len() == size[0] * size[1]).then_some((size, values))
    };
    let (size, first) = take(index).ok_or_else(lacking)?;
    if asked.is_some() {
        return Ok(Raster::grey(size, Pixels::F32(first)));
    }
    let is_colour = |name: &String| {
        let [(layer, own), (first_layer, _)] =
            [name, &names[0]].map(|name| name.rsplit_once('.').unwrap_or(("", name)));
        layer == first_layer && ["R", "G", "B", "A", "Y"].contains(&own)
    };
    let are_colours = names.iter().all(is_colour);
    let mut colour =
        |name| Some(take(reader_1::exr_named(first_layer, name).filter(|_| named.is_none())?)?.1);
    // Heights are often in red alone, with the other channels empty or copies of it.
    let differs = |other: &Vec<f32>| {
        other.iter().any(|value| *value != other[0])
            && other.iter().zip(&first).any(|(a, b)| a.to_bits() != b.to_bits())
    };
    let [green, blue, alpha] = ["G", "B", "A"].map(&mut colour);
    let is_rgb = green.is_some() && blue.is_some() && green.iter().chain(&blue).any(differs);
    if !are_colours || !is_rgb && [&green, &blue, &alpha].into_iter().flatten().any(differs) {
        bands::note_choice(input, &names, index);
    }
    Ok(match [green, blue] {
        [Some(green), Some(blue)] if is_rgb => {
            let colours = (0..first.len()).flat_map(|at| [first[at], green[at], blue[at]]);
            Raster { size, channels: 3, pixels: Pixels::F32(colours.collect()) }
        }
        _ => Raster::grey(size, Pixels::F32(first)),
    })
}
