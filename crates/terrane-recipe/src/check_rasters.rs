//! The range of every setting of the heightmap and the layers.

use terrane_base::grid::MAX_COORDINATE;

use crate::check::{Checked, HEIGHTS, LENGTHS, Scope, check_layers};
use crate::conditions::check_defined;
use crate::prop::check_kind_name;
use crate::{Heightmap, Landform, Layer, LayerRole, Recipe, suggest};

const MAX_LAYERS: usize = 32;
const MAX_TILES: usize = 4096;
const MAX_LEGEND: usize = 255;

impl Recipe {
    pub(super) fn check_rasters(&self, top: &Scope) -> Checked {
        top.require("reader", self.reader.is_none_or(|own| (1..=2).contains(&own)), || {
            "`reader` is 1 or 2; leave it out for the newest".into()
        })?;
        let kinds = self.prop_names();
        if let Some(heightmap) = &self.heightmap {
            top.require("size", self.size.is_none(), || {
                "a heightmap sets the world's size; remove `size` and set `spacing`".into()
            })?;
            check_heightmap(&top.inner("heightmap"), heightmap, &kinds)?;
        }
        top.at_most("layer", self.layers.len(), MAX_LAYERS)?;
        for (index, layer) in self.layers.iter().enumerate() {
            check_layer(&top.inner("layer").inner(index), layer, &kinds, &self.biome_names())?;
        }
        Ok(())
    }
}

fn check_heightmap(scope: &Scope, map: &Heightmap, kinds: &[&str]) -> Checked {
    let has_file = !map.file.as_os_str().is_empty();
    scope.require("file", has_file || !map.tiles.is_empty(), || {
        "the heightmap names no picture; add a line such as file = \"hills.png\"".into()
    })?;
    scope.require("tiles", !has_file || map.tiles.is_empty(), || {
        "the heightmap has both `file` and `tiles`; move the file into `tiles`".into()
    })?;
    scope.require("tiles", map.tiles.iter().all(|row| !row.is_empty()), || {
        "a row of `tiles` is empty; write them like [[\"nw.png\", \"ne.png\"]]".into()
    })?;
    scope.at_most("tiles", map.tiles.iter().map(Vec::len).sum(), MAX_TILES)?;
    scope.require(
        "crop",
        map.crop.is_none_or(|[.., width, height]| width > 0 && height > 0),
        || "`crop` is empty; give [column, row, width, height]".into(),
    )?;
    scope.require("raw_size", map.raw_size.is_none_or(|size| !size.contains(&0)), || {
        "`raw_size` is empty; give the columns and the rows".into()
    })?;
    scope.optional("raw_channels", map.raw_channels.map(f64::from), 1.0..=16.0)?;
    scope.require("nodata", map.nodata.is_none_or(f64::is_finite), || {
        "NaN and infinity are always missing data; leave `nodata` out".into()
    })?;
    scope.require("key", map.key.is_none() || map.channel.is_none(), || {
        "one channel has no colour; in place of `key`, give its value as `nodata`".into()
    })?;
    for height in map.height_range.into_iter().flatten() {
        scope.within("height_range", height, HEIGHTS)?;
    }
    for coordinate in map.origin {
        scope.within("origin", coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
    }
    scope.optional("pixel_size", map.pixel_size, 0.001..=100_000.0)?;
    scope.within("height_scale", map.height_scale, -1000.0..=1000.0)?;
    scope.within("height_offset", map.height_offset, HEIGHTS)?;
    scope.within("detail", map.detail, 0.0..=1000.0)?;
    scope.optional("blend", map.blend, LENGTHS)?;
    let (scope, picture) = (scope.inner("picture"), &map.picture);
    scope.within("brightness", picture.brightness, HEIGHTS)?;
    scope.within("brightness_blur", picture.brightness_blur.into(), 1.0..=4096.0)?;
    scope.within("min_saturation", picture.min_saturation, 0.0..=1.0)?;
    scope.within("min_value", picture.min_value, 0.0..=1.0)?;
    check_kinds(&scope, &picture.kinds, kinds)?;
    check_layers(&scope, picture.noise.as_deref().unwrap_or_default())
}

fn check_kinds(scope: &Scope, own: &[String], kinds: &[&str]) -> Checked {
    let mut named = own.iter().filter(|name| !name.is_empty());
    named.try_for_each(|name| check_kind_name(scope, "kinds", name, kinds))
}

fn check_layer(scope: &Scope, layer: &Layer, kinds: &[&str], biomes: &[&str]) -> Checked {
    scope.require("file", !layer.file.as_os_str().is_empty(), || {
        "the layer names no picture; add a line such as file = \"colours.png\"".into()
    })?;
    if let Some(area @ [x0, z0, x1, z1]) = layer.area {
        area.into_iter()
            .try_for_each(|c| scope.within("area", c, -MAX_COORDINATE..=MAX_COORDINATE))?;
        scope.require("area", (x1 - x0).abs().min((z1 - z0).abs()) >= 0.01, || {
            "`area` is empty; give two opposite corners, as [x0, z0, x1, z1]".into()
        })?;
    }
    scope.within("tolerance", layer.tolerance, 0.0..=1.0)?;
    scope.within("opacity", layer.opacity, 0.0..=1.0)?;
    scope.optional("blend", layer.blend, 0.0..=*LENGTHS.end())?;
    for density in layer.density.into_iter().flatten() {
        scope.within("density", density, 0.0..=40_000.0)?;
    }
    check_kinds(scope, &layer.kinds(), kinds)?;
    scope.at_most("legend", layer.legend.len(), MAX_LEGEND)?;
    let mut names = layer.legend.values();
    match layer.role {
        LayerRole::Props => {
            names.try_for_each(|name| check_kind_name(scope, "legend", name, kinds))
        }
        LayerRole::Biomes => {
            scope.require("role", names.len() > 0, || {
                "a layer of biomes needs a legend, such as legend = { \"#00ff00\" = \"forest\" }".into()
            })?;
            names.try_for_each(|name| check_defined(scope, "legend", "biome", name, biomes))
        }
        LayerRole::Guide => names.try_for_each(|name| {
            let known = Landform::PAINTED.map(|(name, _)| name);
            scope.require("legend", known.iter().any(|own| own.eq_ignore_ascii_case(name)), || {
                format!("a guide cannot paint `{name}`; {}", suggest(name, &known))
            })
        }),
        _ => scope.require("legend", names.len() == 0, || {
            "only biomes, props and guides have a legend; set role = \"biomes\", \"props\" or \"guide\"".into()
        }),
    }
}
