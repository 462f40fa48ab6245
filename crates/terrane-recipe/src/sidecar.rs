//! The small files that go beside a raster, and say what it does not.

use std::path::{Path, PathBuf};

use crate::Heightmap;

/// A file beside a raster that says how to read it.
#[derive(Clone, Copy)]
pub enum Sidecar {
    /// ESRI's or ENVI's `.hdr`: the layout of a headerless file, and its place.
    Header,
    /// Six numbers that place its pixels.
    WorldFile,
    /// `.prj`: its coordinate system.
    Projection,
    /// GDAL's `.aux.xml`: whatever its format has no room for.
    Auxiliary,
    /// GDAL's `.msk`: which pixels are missing.
    Mask,
}

impl Sidecar {
    /// The names that it may have beside `path`, the likeliest first.
    pub fn paths(self, path: &Path) -> Vec<PathBuf> {
        let own = path.extension().unwrap_or_default().to_string_lossy();
        let extensions = match self {
            Self::Header => vec!["hdr".into(), format!("{own}.hdr")],
            Self::WorldFile => {
                let ends: String = own.chars().take(1).chain(own.chars().last()).collect();
                let tiff = own.eq_ignore_ascii_case("tiff").then(|| "tifw".into());
                [format!("{ends}w"), format!("{own}w"), "wld".into()]
                    .into_iter()
                    .chain(tiff)
                    .collect()
            }
            Self::Projection => vec!["prj".into()],
            Self::Auxiliary => vec![format!("{own}.aux.xml")],
            Self::Mask => vec![format!("{own}.msk")],
        };
        let cases =
            extensions.into_iter().flat_map(|end| [end.to_lowercase(), end.to_uppercase(), end]);
        let mut paths = Vec::new();
        for other in cases.map(|end| path.with_extension(end.trim_start_matches('.'))) {
            if other != path && !paths.contains(&other) {
                paths.push(other);
            }
        }
        paths
    }
}

/// The name of the file inside a `.gz`.
pub fn without_gz(path: &Path) -> PathBuf {
    let is_gz = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("gz"));
    if is_gz { path.with_extension("") } else { path.into() }
}

impl Heightmap {
    /// Where world files, `.prj` files and the like may lie beside its own. Whoever fills
    /// `OpenSettings::files` adds those that exist.
    pub fn sidecars(&self) -> Vec<PathBuf> {
        use Sidecar::*;
        let own = self
            .tiles
            .iter()
            .flatten()
            .chain([&self.file])
            .filter(|path| path.file_name().is_some());
        own.flat_map(|path| {
            [Header, WorldFile, Projection, Auxiliary, Mask]
                .map(|kind| kind.paths(&without_gz(path)))
        })
        .flatten()
        .collect()
    }
}
