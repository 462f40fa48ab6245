//! Which of a file's channels or bands holds the heights.

use terrane_base::Result;
use terrane_recipe::Heightmap;

use super::errors::unreadable;
use super::{Context, Decoded, Input};
use crate::{Pixels, Raster, brightness, classify};

const FLAG: &str = "--channel NAME (`channel` in a recipe)";

/// The names of a picture's channels.
pub(crate) fn colours(count: usize) -> Vec<String> {
    let names: &[&str] =
        if count <= 2 { &["grey", "alpha"] } else { &["red", "green", "blue", "alpha"] };
    (0..count)
        .map(|at| names.get(at).map_or_else(|| (at + 1).to_string(), |&name| name.into()))
        .collect()
}

/// Up to 12 names, for a message.
fn list(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(12).map(|name| format!("{name:.40?}")).collect();
    shown.join(", ") + if names.len() > shown.len() { " and more" } else { "" }
}

/// The band that the settings ask for: by its name, its number from 1, or a colour's initial.
pub(crate) fn chosen(settings: &Heightmap, names: &[String]) -> Result<Option<usize>> {
    let Some(asked) = &settings.channel else { return Ok(None) };
    let plain = asked.trim().to_lowercase().replace("gray", "grey");
    let colours = colours(names.len());
    let by_number = || plain.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
    let found = (names.iter().position(|name| name == asked))
        .or_else(|| names.iter().position(|name| name.to_lowercase() == plain))
        .or_else(by_number);
    // An EXR lists R, G and B by the alphabet, so their places say nothing.
    let by_colour = || match plain.as_str() {
        "red" | "green" | "blue" | "alpha"
            if names.iter().any(|name| name.len() == 1 && name.parse::<u8>().is_err()) =>
        {
            names.iter().position(|name| name.eq_ignore_ascii_case(&plain[..1]))
        }
        "r" | "g" | "b" | "a" => {
            colours.iter().position(|name| name != "grey" && name.starts_with(&plain))
        }
        _ => colours.iter().position(|name| *name == plain),
    };
    found.or_else(by_colour).map(Some).ok_or_else(|| {
        unreadable(format!(
            "it has no channel {asked:?}; give one of {}, or its number from 1",
            list(names)
        ))
    })
}

/// For a format with one band: refuses settings that ask for another.
pub(crate) fn check_single(settings: &Heightmap) -> Result<()> {
    chosen(settings, &colours(1)).map(drop)
}

/// The one whose name best says that it holds heights: `height`, then `Elevation.R`, then `elev_m`.
pub(crate) fn named_heights(names: &[String]) -> Option<usize> {
    let is_exact = |part: &str| ["height", "elevation", "h", "dem", "dtm"].contains(&part);
    let is_like =
        |part: &str| ["height", "elev", "altitude", "disp"].iter().any(|word| part.contains(word));
    let rank = |name: &String| {
        let name = name.to_lowercase();
        if ["error", "uncert", "std", "mask", "accura"].iter().any(|word| name.contains(word)) {
            return None;
        }
        let (layer, own) = name.rsplit_once('.').unwrap_or(("", &name));
        let is_first = ["r", "x", "y", "z", "v"].contains(&own);
        [is_exact(own), is_first && is_like(layer), is_like(own)].iter().position(|&holds| holds)
    };
    names
        .iter()
        .enumerate()
        .filter_map(|(at, name)| Some((rank(name)?, at)))
        .min()
        .map(|best| best.1)
}

/// Among bands that are not colours: the one asked for, the one so named, or else the first.
pub(crate) fn of_heights(input: &mut Input, names: &[String]) -> Result<usize> {
    if let Some(band) = chosen(input.settings, names)? {
        return Ok(band);
    }
    let band = input.context.reader.choose(0, named_heights(names).unwrap_or(0));
    note_choice(input, names, band);
    Ok(band)
}

pub(crate) fn note_choice(input: &mut Input, names: &[String], taken: usize) {
    if names.len() > 1 {
        input.assume(format_args!(
            "of its channels {}, {:.40?} is taken as height; {FLAG} picks another",
            list(names),
            names[taken]
        ));
    }
}

/// The channel of a picture that the settings ask for, or else all of it. An alpha that cuts a
/// shape out stays, as its mask.
pub(crate) fn chosen_of(raster: Raster, settings: &Heightmap) -> Result<Decoded> {
    let Some(channel) = chosen(settings, &colours(raster.channels))? else {
        return Ok(raster.into());
    };
    let alpha = raster.channels - 1;
    let is_mask = raster.has_alpha()
        && channel != alpha
        && classify::is_cut_out(&raster, 0.0)
        && !classify::is_clear(&raster);
    Ok(Decoded { mask: is_mask.then(|| raster.channel(alpha)), ..raster.channel(channel).into() })
}

/// One value for each pixel, when no channel was asked for.
pub(crate) fn to_grey(raster: Raster, context: &mut Context, settings: &Heightmap) -> Raster {
    if raster.channels <= 2 {
        return if raster.channels == 1 { raster } else { raster.channel(0) };
    }
    let value = |at: usize, channel: usize| raster.pixels.get(at * raster.channels + channel);
    let (mut only, names) = (None, colours(3));
    if !classify::has_equal_channels(&raster) {
        let varies =
            |channel: &usize| (0..raster.len()).any(|at| value(at, *channel) != value(0, *channel));
        only = match (0..3).filter(varies).collect::<Vec<_>>()[..] {
            [channel] => Some(channel),
            // Floats are data, often heights packed with masks, and a mix of them means nothing.
            _ => matches!(raster.pixels, Pixels::F32(_) | Pixels::F64(_)).then_some(0),
        };
        only = context.reader.choose(None, only);
        if only.is_some() || !classify::is_grey(&raster) {
            let taken =
                only.map_or("the brightness of red, green and blue", |channel| &names[channel]);
            context.assume(
                settings.name(),
                format_args!(
                    "its channels differ, and {taken} is taken as height; {FLAG} picks one"
                ),
            );
        }
    }
    let mut grey = raster.channel(only.unwrap_or(0));
    if only.is_none() {
        (0..raster.len()).for_each(|at| {
            grey.pixels.set(at, brightness([0, 1, 2].map(|channel| value(at, channel))))
        });
    }
    grey
}
