//! Edits of the top of the ground. They ignore the y of their positions.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use terrane::{Edit, Level, Stamp};

use super::convert::{clockwise_degrees, colour, given, named};
use crate::image;
use crate::report::Outcome;
use crate::terrain::Terrane3D;

/// In pixels.
const WIDEST_STAMP: i32 = 256;

#[godot_api(secondary)]
impl Terrane3D {
    /// Digs a bowl with a rim, scorches it, and removes the props in it. By default it is 0.4 radii deep, and its
    /// rim is 0.08 radii high. For the report of this and every other edit, see [method apply_edit].
    #[func]
    fn crater(
        &mut self,
        at: Vector3,
        radius: f64,
        #[opt(default = f64::NAN)] depth: f64,
        #[opt(default = f64::NAN)] rim: f64,
        #[opt(default = 0.85)] scorch: f64,
    ) -> VarDictionary {
        let (depth, rim) = (given(depth), given(rim));
        self.edit_with(|origin| {
            Ok(Edit::Crater { at: origin.on_map(at), radius, depth, rim, scorch })
        })
    }

    /// Adds a smooth mound, which is `height` metres high in its middle.
    #[func]
    fn raise(&mut self, at: Vector3, radius: f64, height: f64) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::Raise { at: origin.on_map(at), radius, height }))
    }

    /// Digs a smooth hollow, which is `depth` metres deep in its middle.
    #[func]
    fn lower(&mut self, at: Vector3, radius: f64, depth: f64) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::Lower { at: origin.on_map(at), radius, depth }))
    }

    /// Evens out bumps of up to about half the radius. `strength` is from 0 to 1.
    #[func]
    fn smooth(
        &mut self,
        at: Vector3,
        radius: f64,
        #[opt(default = 1.0)] strength: f64,
    ) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::Smooth { at: origin.on_map(at), radius, strength }))
    }

    /// Levels the ground to `height`, by default that in the middle. It has full effect within 0.6 radii.
    #[func]
    fn flatten(
        &mut self,
        at: Vector3,
        radius: f64,
        #[opt(default = f64::NAN)] height: f64,
        #[opt(default = 1.0)] strength: f64,
    ) -> VarDictionary {
        let height = given(height);
        self.edit_with(|origin| {
            Ok(Edit::Flatten { at: origin.on_map(at), radius, height, strength })
        })
    }

    /// Adds the red channel of `image` to the ground, where white adds `height` metres. Its longer side is `size`
    /// metres, and its top is to -Z until `angle` turns it about Y, in radians. One of over 256 pixels a side is
    /// scaled down.
    #[func]
    fn stamp(
        &mut self,
        at: Vector3,
        image: Option<Gd<Image>>,
        size: f64,
        height: f64,
        #[opt(default = 0.0)] angle: f64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let (at, angle) = (origin.on_map(at), clockwise_degrees(angle));
            Ok(Edit::Stamp { at, size, height, angle, picture: stamp_of(image)? })
        })
    }

    /// Makes a path `width` metres wide along `points`, and clears its props. It climbs evenly from `height`, by
    /// default the ground's at the first point, to `end_height`, by default the same. `edge` is the width of a bank
    /// that blends into the ground outside, and `material` paints it too. The y of `points` is ignored. Give NAN for
    /// a height's default.
    #[func]
    #[expect(clippy::too_many_arguments, reason = "most are optional")]
    fn level_line(
        &mut self,
        points: PackedVector3Array,
        width: f64,
        #[opt(default = f64::NAN)] height: f64,
        #[opt(default = f64::NAN)] end_height: f64,
        #[opt(default = 0.0)] edge: f64,
        #[opt(default = "")] material: GString,
        #[opt(default = false)] keep_props: bool,
    ) -> VarDictionary {
        let (height, end_height, material) = (given(height), given(end_height), named(&material));
        self.edit_with(|origin| {
            let (points, polygon) = (origin.outline_of(&points), false);
            Ok(Edit::Level(Level {
                points,
                width,
                height,
                end_height,
                polygon,
                edge,
                keep_props,
                material,
            }))
        })
    }

    /// Like [method level_line], inside a polygon. With an `end_height` it climbs towards the corner that is
    /// farthest from its first.
    #[func]
    fn level_polygon(
        &mut self,
        points: PackedVector3Array,
        #[opt(default = f64::NAN)] height: f64,
        #[opt(default = f64::NAN)] end_height: f64,
        #[opt(default = 0.0)] edge: f64,
        #[opt(default = "")] material: GString,
        #[opt(default = false)] keep_props: bool,
    ) -> VarDictionary {
        let (height, end_height, material) = (given(height), given(end_height), named(&material));
        self.edit_with(|origin| {
            let (points, width, polygon) = (origin.outline_of(&points), 0.0, true);
            Ok(Edit::Level(Level {
                points,
                width,
                height,
                end_height,
                polygon,
                edge,
                keep_props,
                material,
            }))
        })
    }

    /// Colours the ground. The alpha of `color` is its strength.
    #[func]
    fn paint(&mut self, at: Vector3, radius: f64, color: Color) -> VarDictionary {
        self.edit_with(|origin| {
            let (colour, strength) = (Some(colour(color)?), color.a.into());
            Ok(Edit::Paint { at: origin.on_map(at), radius, colour, strength })
        })
    }

    /// Wipes off paint and scorch marks.
    #[func]
    fn wipe(
        &mut self,
        at: Vector3,
        radius: f64,
        #[opt(default = 1.0)] strength: f64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            Ok(Edit::Paint { at: origin.on_map(at), radius, colour: None, strength })
        })
    }

    /// Covers the ground with one of [method get_material_names]. Queries, ground cover and the costs of paths
    /// follow. An empty `material` brings back the recipe's.
    #[func]
    fn paint_material(
        &mut self,
        at: Vector3,
        radius: f64,
        material: GString,
        #[opt(default = 1.0)] strength: f64,
    ) -> VarDictionary {
        let material = named(&material);
        self.edit_with(|origin| {
            Ok(Edit::PaintMaterial { at: origin.on_map(at), radius, material, strength })
        })
    }

    /// Takes away the ground's cells in a circle, as for your own cellar. A hole has no mesh, collider or height.
    #[func]
    fn cut_hole(&mut self, at: Vector3, radius: f64) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::CutHole { at: origin.on_map(at), radius }))
    }

    /// Brings back the cells in a circle.
    #[func]
    fn close_hole(&mut self, at: Vector3, radius: f64) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::CloseHole { at: origin.on_map(at), radius }))
    }
}

fn stamp_of(image: Option<Gd<Image>>) -> Outcome<Stamp> {
    let image = image.filter(|own| !own.is_empty()).ok_or("the stamp's image is null or empty")?;
    let mut copy = image::converted(&image, Format::RF)
        .ok_or("the stamp's image cannot be decompressed; import it as lossless")?;
    let sides = [copy.get_width(), copy.get_height()];
    let longest = sides[0].max(sides[1]).max(WIDEST_STAMP);
    let [width, height] =
        sides.map(|side| (i64::from(side) * i64::from(WIDEST_STAMP) / i64::from(longest)).max(1));
    copy.resize(width as i32, height as i32);
    let reds = copy.get_data().to_float32_array();
    let values = reds.as_slice().iter().map(|red| (red * 65_535.0).round() as u16);
    Ok(Stamp::new([width as usize, height as usize], values.collect())?)
}
