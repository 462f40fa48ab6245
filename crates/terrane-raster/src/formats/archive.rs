//! One raster inside a `.zip` or a `.gz`.

use terrane_base::Result;
use terrane_recipe::{Heightmap, Source, without_gz};

use super::{FORMATS, Format, ascii_grid, xyz};
use crate::decode::errors::{read_error, unreadable};
use crate::decode::zip::{Zip, read_all};
use crate::decode::{Context, Input, head};

/// An archive that [`open`] left packed: one inside another, or one given to reader 1.
pub(super) const FORMAT: Format = Format {
    recognise: |input| is_packed(&input.head),
    read: |_| Err(unreadable("this is a compressed archive; unpack it first")),
    is_in_reader_1: true,
    ..Format::UNLISTED
};

const GZIP: [u8; 3] = [0x1F, 0x8B, 8];
const TEXTS: &[&str] = &["txt", "csv", "dat"];
const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "pgm", "ppm", "pnm"];
const OTHERS: &[&str] = &["dat", "bin"];

fn is_packed(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(&GZIP)
}

/// Opens a file, or the raster inside it if it is an archive.
pub(super) fn open<'a, 'b>(
    context: &'a mut Context<'b>,
    source: Source,
    settings: &'a Heightmap,
) -> Result<Input<'a, 'b>> {
    let (name, head) = (source.path().to_path_buf(), head(&source)?);
    if !context.reader.allows(is_packed(&head)) {
        return Input::new(context, name, source, None, settings);
    }
    let file = source.reader().map_err(read_error)?;
    if head.starts_with(&GZIP) {
        let source = read_all(flate2::bufread::MultiGzDecoder::new(file), &without_gz(&name))?;
        return Input::new(context, name, source, None, settings);
    }
    let mut zip = Zip::open(file)?;
    let data: Vec<_> = FORMATS.iter().flat_map(|format| format.extensions).copied().collect();
    let index = find_raster(&mut zip, &data)?;
    let source = zip.read(index)?;
    if zip.with_extensions(&[&data, PICTURES, &["csv", "dat"]].concat()).len() > 1 {
        let chosen = source.path();
        context.assume(
            &name,
            format_args!("of its files, {chosen:?} is read; unpack it to name another"),
        );
    }
    Input::new(context, name, source, Some(zip), settings)
}

/// Surveys pack previews, tables and notes with their data. So the raster is the file with one of
/// the `data` extensions, or else the text that holds a grid, or else the picture.
fn find_raster(zip: &mut Zip, data: &[&str]) -> Result<usize> {
    let is_grid = |head: Vec<u8>| ascii_grid::is_ascii_grid(&head) || xyz::is_xyz(&head, "");
    let mut grids = zip.with_extensions(TEXTS);
    grids.retain(|file| zip.head(file.0).is_some_and(is_grid));
    let [data, pictures, others] = [data, PICTURES, OTHERS].map(|own| zip.with_extensions(own));
    let ranks = [data, grids, pictures, others, zip.files.clone()];
    match &ranks.into_iter().find(|files| !files.is_empty()).unwrap_or_default()[..] {
        [] => Err(unreadable("this zip file is empty; download it again")),
        [(index, _)] => Ok(*index),
        several => {
            let names: Vec<_> =
                several.iter().take(3).map(|file| format!("{:?}", file.1)).collect();
            Err(unreadable(format!(
                "this zip file holds {} files that could be the ground, such as {}; unpack it, and name one or list them as `tiles` in a recipe",
                several.len(),
                names.join(", ")
            )))
        }
    }
}
