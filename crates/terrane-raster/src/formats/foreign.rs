//! Refusals for files that hold elevation in a format that is not read here.

use terrane_base::Error;

use super::{Format, unknown};
use crate::decode::errors::{CONVERT, unreadable};

pub(super) const FORMAT: Format = Format {
    names: &[],
    extensions: &[
        "img", "adf", "dt0", "dt1", "dt2", "las", "laz", "nc", "bt", "ter", "hf2", "gpkg", "grd",
    ],
    has_signature: false,
    is_in_reader_1: false,
    recognise: |input| {
        !input.settings.has_raw_layout() && refusal(&input.head, &input.extension).is_some()
    },
    read: |input| Err(refusal(&input.head, &input.extension).unwrap_or_else(unknown)),
};

pub(super) const GIT_LFS: Format = Format {
    recognise: |input| input.head.starts_with(b"version https://git-lfs"),
    read: |_| Err(unreadable("this is a Git LFS pointer, not the file; run `git lfs pull`")),
    is_in_reader_1: true,
    ..Format::UNLISTED
};

/// By their first bytes.
const RASTERS: [(&[u8], &str); 16] = [
    (b"UHL1", "DTED"),
    (b"TERRAGENTERRAIN", "Terragen"),
    (b"binterr", "Binary Terrain"),
    (b"HF2\0\0\0", "HF2"),
    (b"trrn", "Leveller"),
    (b"EHFA_HEADER_TAG", "ERDAS Imagine"),
    (b"CDF\x01\0", "netCDF"),
    (b"CDF\x02\0", "netCDF"),
    (b"\x89HDF\r\n", "HDF5 or netCDF"),
    (b"\0\0\0\x0CjP  ", "JPEG 2000"),
    (b"DSAA\r", "Surfer"),
    (b"DSAA\n", "Surfer"),
    (b"DSRB\x04\0", "Surfer"),
    (b"PDS_VERSION_ID", "PDS"),
    (b"<VRTDataset", "GDAL VRT"),
    (b"SQLite format 3", "GeoPackage"),
];
const ARCHIVES: [&[u8]; 4] = [b"7z\xBC\xAF\x27\x1C", b"Rar!\x1A\x07", b"\xFD7zXZ\0", b"BZh91AY"];

/// `None` if the file is of no format that is known.
fn refusal(head: &[u8], extension: &str) -> Option<Error> {
    let problem = if let Some((_, name)) = RASTERS.iter().find(|known| head.starts_with(known.0)) {
        format!("this is a {name} file, which cannot be read; {CONVERT}")
    } else if head.starts_with(b"LASF") {
        "this is a point cloud; make a grid of it with PDAL, or get the survey's GeoTIFF".into()
    } else if ARCHIVES.iter().any(|start| head.starts_with(start))
        || ["tar", "tgz"].contains(&extension)
    {
        "this is an archive other than a .zip or a .gz of one file; unpack it first".into()
    } else if ["hdr", "prj", "tfw", "pgw", "jgw", "wld"].contains(&extension)
        && head.is_ascii()
        && !head.starts_with(b"#?")
    {
        "this only describes the file beside it; name that one".into()
    } else {
        return None;
    };
    Some(unreadable(problem))
}
