//! The XML in which GDAL keeps what a format has no room for: a TIFF's tag, or an `.aux.xml`.

use roxmltree::{Document, Node};

use super::metadata::{Band, Metadata};
use crate::georef::{Crs, GeoTransform};

fn parse(xml: &str) -> Option<Document<'_>> {
    Document::parse(xml.trim_matches(['\0', ' ', '\n'])).ok()
}

fn number(text: Option<&str>) -> Option<f64> {
    text?.trim().parse().ok()
}

/// A TIFF's tag: the name and the values of each of its `count` bands. `None` if it is not XML.
pub(crate) fn bands(xml: &str, count: usize) -> Option<Vec<(Option<String>, Band)>> {
    // Some programs write a bare `&`, and no scale or unit holds one.
    let xml = xml.replace('&', "+");
    let document = parse(if xml.trim_matches('\0').trim().is_empty() { "<none/>" } else { &xml })?;
    let band = |at: usize| {
        let item = |name: &str| {
            let is_it = |node: &Node| {
                node.attribute("sample").is_none_or(|sample| sample.parse() == Ok(at))
                    && ["role", "name"].iter().any(|&key| {
                        node.attribute(key).is_some_and(|own| own.eq_ignore_ascii_case(name))
                    })
                    && (node.has_attribute("role")
                        || name == "units" && node.has_attribute("sample"))
            };
            document.root_element().children().find(is_it)?.text()
        };
        let unit = item("unittype").or(item("units")).map(Into::into);
        (
            item("description").map(Into::into),
            Band {
                unit,
                offset: number(item("offset")),
                scale: number(item("scale")),
                nodata: None,
            },
        )
    };
    Some((0..count).map(band).collect())
}

/// An `.aux.xml`, for one band, counted from 0. Most hold only statistics, and say nothing.
pub(crate) fn auxiliary(xml: &str, band: usize) -> Metadata {
    fn text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
        parent.children().find(|node| node.has_tag_name(name))?.text()
    }
    let Some(document) = parse(xml) else { return Metadata::default() };
    let root = document.root_element();
    let grid = text(root, "GeoTransform").and_then(|list| {
        let numbers: Option<Vec<f64>> = list.split(',').map(|part| number(Some(part))).collect();
        let [x, xx, xy, y, yx, yy] = numbers?.try_into().ok()?;
        Some(GeoTransform { corner: [x, y], across: [xx, yx], down: [xy, yy] })
            .filter(GeoTransform::is_valid)
    });
    let own = root.children().find(|node| {
        node.has_tag_name("PAMRasterBand")
            && number(node.attribute("band")) == Some(band as f64 + 1.0)
    });
    let band = own.map(|own| Band {
        unit: text(own, "UnitType").map(Into::into),
        offset: number(text(own, "Offset")),
        scale: number(text(own, "Scale")),
        nodata: number(text(own, "NoDataValue")),
    });
    let crs = text(root, "SRS").and_then(Crs::from_text).unwrap_or_default();
    Metadata { grid, crs, band: band.unwrap_or_default(), ..Metadata::default() }
}
