//! Georeferencing: coordinate systems, units, and where a grid lies.

pub(crate) mod crs;
pub(crate) mod gdal_xml;
pub(crate) mod survey;
