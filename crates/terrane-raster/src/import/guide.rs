//! Reads a painted guide as landforms.

use terrane_recipe::Landform;

use crate::{Pixels, Raster, brightness};

/// A pixel is sea if its blue is this much stronger than its red, and about as strong as its green.
const BLUENESS: i16 = 24;

/// A picture whose channels are those of `Rasters::guides`. With a legend, mark `i + 1` is the
/// landform `names[i]`, and 0 leaves the land as it is.
pub(super) fn landforms(picture: &Raster, marks: Option<&[u8]>, names: &[String]) -> Raster {
    let of_landform = |form: Landform| {
        let [land, plateau] = [form != Landform::Sea, form == Landform::Plateau];
        [255 * u8::from(land), (255.0 * form.relief()) as u8, 255 * u8::from(plateau), 255]
    };
    let of_name = |name: &String| {
        let found = Landform::PAINTED.into_iter().find(|own| own.0.eq_ignore_ascii_case(name));
        found.map_or([0; 4], |(_, form)| of_landform(form))
    };
    let legend = Vec::from_iter([[0; 4]].into_iter().chain(names.iter().map(of_name)));
    let pixel = |at: usize| {
        if let Some(marks) = marks {
            return legend[usize::from(marks[at])];
        }
        let [red, green, blue, alpha] = picture.rgba(at);
        let lead = |other: u8| i16::from(blue) - i16::from(other);
        match lead(red) > BLUENESS && lead(green) > -BLUENESS {
            true => [0, 0, 0, alpha],
            false => [255, brightness([red, green, blue].map(f64::from)).round() as u8, 0, alpha],
        }
    };
    let pixels = Pixels::U8((0..picture.len()).flat_map(pixel).collect());
    Raster { size: picture.size, channels: 4, pixels }
}
