//! Grey pictures as heights.

use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};

use crate::error::{Error, ErrorKind, Result};
use crate::field::{Pixels, Raster};

const MAX_PIXELS: u64 = 16_385 * 16_385;

pub(crate) fn read_heightmap(path: &Path) -> Result<Raster> {
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = reader.map_err(|cause| Error::io(path, &cause))?;
    reader.limits(Limits::no_limits());
    let unreadable = |cause: ImageError| {
        let problem = match cause {
            ImageError::Unsupported(_) => "not a recipe (.toml) or a PNG heightmap".to_owned(),
            other => {
                format!("the picture is damaged or cut off ({other}); save or download it again")
            }
        };
        Error::new(ErrorKind::Format, problem).in_file(path)
    };
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let problem =
            format!("{width} × {height} pixels are past the limit of 16385²; crop or shrink it");
        return Err(Error::limit(problem).in_file(path));
    }
    let pixels = match DynamicImage::from_decoder(decoder).map_err(unreadable)? {
        grey @ (DynamicImage::ImageLuma8(_) | DynamicImage::ImageLumaA8(_)) => {
            Pixels::Bytes(grey.into_luma8().into_raw())
        }
        grey @ (DynamicImage::ImageLuma16(_) | DynamicImage::ImageLumaA16(_)) => {
            Pixels::Words(grey.into_luma16().into_raw())
        }
        _ => {
            let problem = "the picture is in colour; save it as 8- or 16-bit grey";
            return Err(Error::new(ErrorKind::Format, problem).in_file(path));
        }
    };
    Ok(Raster::new([width as usize, height as usize], pixels))
}
