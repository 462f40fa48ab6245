//! Refusals for files that hold elevation in a format that is not read here.

use terrane_base::Error;

use super::decoded::unreadable;

pub(crate) const CONVERT: &str = "convert it with `gdal_translate -ot Float32 FILE heights.tif`";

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
pub(crate) fn refusal(head: &[u8], extension: &str) -> Option<Error> {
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

pub(crate) fn unknown() -> Error {
    unreadable(format!(
        "not a recipe (.toml), a picture or elevation data that can be read; use PNG, JPEG, WebP, \
         TGA, BMP, TIFF, EXR, .hgt, .asc or .xyz, or {CONVERT}. For headerless data, put its .hdr \
         beside it, or give --raw-size W,H and --raw-type (`raw_size` and `raw_type` in a recipe)"
    ))
}
