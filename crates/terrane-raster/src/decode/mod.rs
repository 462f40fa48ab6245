//! What all formats share: the file being read, its sidecars and metadata, and the result.

pub(crate) mod bands;
mod context;
mod decoded;
pub(crate) mod errors;
pub(crate) mod gdal_xml;
mod input;
pub(crate) mod metadata;
pub(crate) mod orientation;
pub(crate) mod reader_1;
pub(crate) mod samples;
pub(crate) mod zip;

pub(crate) use context::Context;
pub(crate) use decoded::{Decoded, Values};
pub(crate) use input::{Input, head};
