//! One file of a heightmap while it is read: unpacked, with the files beside it, in its format.

use std::fmt::Display;
use std::path::PathBuf;

use image::ImageFormat;
use terrane_base::Result;
use terrane_recipe::parse::decode_text;
use terrane_recipe::{Heightmap, Sidecar, Source};

use super::archive::{self, Zip};
use super::decoded::{Decoded, unreadable};
use super::header::Header;
use super::{ascii_grid, bands, foreign, geotiff, openexr, picture, raw, srtm, xyz};
use crate::Pixels;
use crate::georef::survey::{Meaning, Survey};
use crate::import::library::Library;

/// A longer file is not one of the short texts that go beside a raster.
const MAX_TEXT_BYTES: u64 = 1 << 20;

pub(crate) struct Input<'a, 'b> {
    /// After unpacking, under its own name.
    pub source: Source,
    pub settings: &'a Heightmap,
    pub library: &'a mut Library<'b>,
    /// As the recipe gives it.
    name: PathBuf,
    /// If it came from one, the files beside it are in there too.
    zip: Option<Zip>,
}

impl<'a, 'b> Input<'a, 'b> {
    pub fn open(
        library: &'a mut Library<'b>,
        source: Source,
        settings: &'a Heightmap,
    ) -> Result<Self> {
        let (name, head) = (source.path().to_path_buf(), picture::head(&source)?);
        let (source, zip) = if archive::is_packed(&head) && library.reader.allows(true) {
            archive::unpack(&source)?
        } else {
            (source, None)
        };
        if zip.as_ref().is_some_and(Zip::has_choice) {
            library.assume(
                &name,
                format_args!(
                    "of its files, {:?} is read; unpack it to name another",
                    source.path()
                ),
            );
        }
        Ok(Self { source, settings, library, name, zip })
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.library.warn_once(&self.name, warning);
    }

    pub fn assume(&mut self, assumption: impl Display) {
        self.library.assume(&self.name, assumption);
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.source.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file of this kind that lies beside it. It becomes a source only through `keep`, so that
    /// one which says nothing new leaves the world's hash alone.
    pub fn beside(&mut self, kind: Sidecar) -> Option<Source> {
        kind.paths(self.source.path()).iter().find_map(|path| match &mut self.zip {
            Some(zip) => zip
                .find(path, if matches!(kind, Sidecar::Mask) { u64::MAX } else { MAX_TEXT_BYTES }),
            None => Source::find(path, self.library.files).ok(),
        })
    }

    pub fn text_beside(&mut self, kind: Sidecar) -> Option<(Source, String)> {
        let source = self.beside(kind).filter(|source| source.len <= MAX_TEXT_BYTES)?;
        // Only keys and numbers matter, so an older encoding in a name does no harm.
        let text = decode_text(&source.bytes().ok()?).unwrap_or_else(|readable| readable);
        Some((source, text))
    }

    pub fn keep(&mut self, sidecar: &Source) {
        let is_new = !self.library.sources.contains(sidecar);
        if self.library.reader.allows(is_new) {
            self.keep_as_released(sidecar);
        }
    }

    pub fn keep_as_released(&mut self, sidecar: &Source) {
        if self.zip.is_none() {
            self.library.keep(sidecar);
        }
    }

    /// Contents come before the extension, which may be wrong.
    pub fn decode(mut self) -> Result<Decoded> {
        let (head, extension) = (picture::head(&self.source)?, self.extension());
        let is_laid_out = self.settings.has_raw_layout();
        let is_headerless =
            is_laid_out || ["hgt", "raw", "r8", "r16", "r32"].contains(&&*extension);
        let format = picture::sniff(&self.source, &head);
        let is_exr = head.starts_with(&openexr::SIGNATURE);
        // A TGA has no signature, so headerless data can look like one.
        let is_signed = format.is_some_and(|format| format != ImageFormat::Tga)
            || is_exr
            || ascii_grid::is_ascii_grid(&head);
        if is_signed && is_laid_out {
            self.warn("it has a header, so the raw layout that was given is not used");
        }
        if !is_signed
            && extension != "tga"
            && let Some(header) = Header::beside(&mut self)
        {
            return header.read(&mut self);
        }
        match format.filter(|&format| format != ImageFormat::Tga || !is_headerless) {
            Some(ImageFormat::Tiff) => geotiff::read(&mut self),
            Some(format) => {
                let raster = picture::into_raster(picture::decode(&self.source, format)?);
                self.placed(bands::chosen_of(raster, self.settings)?)
            }
            None if is_exr => {
                let raster = openexr::read(&mut self)?;
                self.placed(raster.into())
            }
            None if is_signed => self.one_band(ascii_grid::read),
            None if archive::is_packed(&head) => {
                Err(unreadable("this is a compressed archive; unpack it first"))
            }
            None if head.starts_with(b"version https://git-lfs") => {
                Err(unreadable("this is a Git LFS pointer, not the file; run `git lfs pull`"))
            }
            None if !is_laid_out && (extension == "hgt" || srtm::looks_like_tile(&self.source)) => {
                self.one_band(srtm::read)
            }
            None => {
                let refusal = foreign::refusal(&head, &extension).filter(|_| !is_laid_out);
                if let Some(refusal) = refusal.filter(|_| self.library.reader.allows(true)) {
                    return Err(refusal);
                }
                if self.library.reader.allows(!is_laid_out && xyz::is_xyz(&head, &extension)) {
                    return self.one_band(xyz::read);
                }
                let decoded = raw::read(&mut self)?.ok_or_else(foreign::unknown)?;
                self.placed(decoded)
            }
        }
    }

    /// For a format that has no other channel to ask for.
    fn one_band(&mut self, read: fn(&mut Self) -> Result<Decoded>) -> Result<Decoded> {
        bands::chosen(self.settings, &bands::colours(1))?;
        read(self)
    }

    /// For a format that says nothing of its place or units, which the files beside it may.
    fn placed(&mut self, decoded: Decoded) -> Result<Decoded> {
        let survey = Survey::default().completed(self, 0);
        let is_plain_16 =
            matches!(decoded.raster.pixels, Pixels::U16(_)) && !survey.scales_values();
        if is_plain_16 && survey.grid.is_some() && self.settings.height_range.is_none() {
            self.assume("its values name no unit, and are scaled to natural slopes; if they are metres, give --height-range 0,65535 (`height_range` in a recipe)");
        }
        Ok(survey.settle(self, decoded, Meaning::default()))
    }
}
