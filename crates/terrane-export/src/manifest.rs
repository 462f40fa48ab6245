//! `import.json`, and the import instructions that are printed for people.

use serde_json::{Map as Object, Value, json};

use crate::heights::HeightScale;
use crate::maps::{MAX_WEIGHTS, Map};
use crate::tiling::Tile;
use crate::{Export, Target, features, props, structures, textures};

/// Of `import.json` and the files that it names. Raise it when an earlier importer would misread them.
const FORMAT: u32 = 1;

/// To nine decimals, which hides floating-point noise.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

impl Export {
    /// The text of `import.json`. It lists every tile, whichever shard writes it.
    pub fn manifest(&self) -> String {
        let (target, world) = (self.settings.target, self.world());
        let area = [self.area().min, self.area().max];
        let mut manifest = json!({
            "format": FORMAT,
            "target": target.name(),
            "spacing": self.ground.spacing(),
            "samples": self.tiling.samples,
            "area": area.as_flattened(),
            "scene_origin": self.scene_origin,
            "settings": Object::from_iter(self.import_settings().into_iter().map(|(key, _, value)| (key.into(), value))),
            "tiles": Vec::from_iter(self.tiling.tiles().map(|tile| self.tile_entry(&tile))),
        });
        if target.is_engine() || self.has_textures() {
            manifest["materials"] = world.weight_names().into_iter().take(MAX_WEIGHTS).collect();
        }
        if target.is_engine() {
            manifest["sea_level"] = world.sea_level().into();
            manifest["water_colour"] = json!(world.water_colour().0);
        }
        if self.has_props {
            manifest["prop_models"] = props::MODELS.into();
            manifest["prop_kinds"] = props::list_kinds(self);
        }
        if self.has_obj_models() {
            manifest["model_materials"] = self.models.list_materials();
        }
        if self.has_features {
            manifest["features"] = features::FILE.into();
        }
        if !self.structures.is_empty() {
            manifest["structures"] = structures::list(self).into();
            manifest["structure_models"] = structures::MODELS.into();
        }
        if self.has_textures() {
            manifest["textures"] = textures::list(self).into();
        }
        format!("{manifest:#}\n")
    }

    fn tile_entry(&self, tile: &Tile) -> Value {
        let target = self.settings.target;
        let mut entry = json!({ "origin": self.ground.place(tile.first), "samples": tile.size, "index": tile.index });
        let corner = [0, 1].map(|axis| {
            rounded(
                (tile.index[axis] * (self.tiling.sides[axis] - self.tiling.shared)) as f64
                    * self.ground.spacing(),
            )
        });
        match target {
            Target::Unity => entry["position"] = json!([corner[0], self.scale.low, corner[1]]),
            Target::Unreal => {
                entry["position"] = json!([
                    rounded(100.0 * corner[0]),
                    rounded(100.0 * corner[1]),
                    self.location_z()
                ])
            }
            Target::Godot => {
                entry["position"] = json!([corner[0], 0.0, corner[1]]);
                entry["position_in_samples"] = json!(tile.first);
            }
            _ => {}
        }
        let extension = target.mesh_extension();
        let files = [
            ("file", tile.file("terrain", extension), target.is_mesh()),
            ("navmesh", tile.file("navmesh", extension), self.has_navmesh),
            ("props", tile.file("props", "csv"), self.has_props),
            ("prop_meshes", tile.file("props", "obj"), self.has_props && target == Target::Obj),
            (
                "structure_meshes",
                tile.file("structures", "obj"),
                target == Target::Obj && !structures::of_tile(self, tile).is_empty(),
            ),
        ];
        for (key, file, is_written) in files {
            if is_written {
                entry[key] = file.into();
            }
        }
        for (map, file) in self.maps(tile) {
            let key = match map {
                Map::Height(_) => "file",
                Map::Normal => "normal",
                Map::Colour if target == Target::Godot => "ground_colour",
                Map::Colour | Map::Tint => "colour",
                Map::Control => "control",
                Map::Holes => "holes",
                Map::Water => "water",
                Map::WaterLevel => "water_level",
                Map::Roads => "roads",
                Map::Weight(_) => "weights",
                Map::Splat(_) => "splats",
            };
            match (map, &mut entry[key]) {
                (_, Value::Array(files)) => files.push(file.into()),
                (Map::Weight(_) | Map::Splat(_), empty) => *empty = json!([file]),
                (_, empty) => *empty = file.into(),
            }
        }
        entry
    }

    /// In centimetres.
    fn location_z(&self) -> f64 {
        (100.0 * (self.scale.low + self.scale.span / 2.0)).round() + 0.0
    }

    /// Each value to type in: its JSON key, its label in the target's dialog, and the value.
    fn import_settings(&self) -> Vec<(&'static str, &'static str, Value)> {
        let (HeightScale { low, span, .. }, side, spacing) =
            (self.scale, self.tiling.sides[0], self.ground.spacing());
        let width = rounded((side - 1) as f64 * spacing);
        match self.settings.target {
            Target::Unity => vec![
                ("depth", "Depth", 16.into()),
                ("resolution", "Resolution", side.into()),
                ("map_resolution", "Control Texture Resolution", (side - 1).into()),
                ("byte_order", "Byte Order", "Windows".into()),
                ("flip_vertically", "Flip Vertically", false.into()),
                ("terrain_width", "Terrain Size X", width.into()),
                ("terrain_height", "Terrain Size Y", span.into()),
                ("terrain_length", "Terrain Size Z", width.into()),
                ("position_y", "Position Y", low.into()),
            ],
            Target::Unreal => {
                let ((quads, sections), [columns, rows]) =
                    (self.tiling.components(), self.tiling.samples);
                let components = |samples: usize| (samples - 1) / (quads * sections);
                vec![
                    ("resolution", "Overall Resolution X", columns.into()),
                    ("resolution_y", "Overall Resolution Y", rows.into()),
                    ("section_size", "Section Size (quads)", quads.into()),
                    ("sections_per_component", "Sections Per Component (a side)", sections.into()),
                    ("components_x", "Number of Components X", components(columns).into()),
                    ("components_y", "Number of Components Y", components(rows).into()),
                    ("scale_x", "Scale X", rounded(100.0 * spacing).into()),
                    ("scale_y", "Scale Y", rounded(100.0 * spacing).into()),
                    ("scale_z", "Scale Z", rounded(span / 5.12).into()),
                    ("location_z", "Location Z", self.location_z().into()),
                ]
            }
            Target::Godot => vec![
                ("region_size", "Region Size", self.tiling.region_size().into()),
                ("vertex_spacing", "Vertex Spacing", rounded(spacing).into()),
                ("import_scale", "Import Scale", 1.into()),
                ("height_offset", "Height Offset", 0.into()),
            ],
            Target::Png => {
                vec![("height_range", "Heights of 0 and 65535 (m)", json!([low, low + span]))]
            }
            Target::Exr => vec![("height_unit", "Unit of heights", "m".into())],
            Target::Gltf | Target::Obj => vec![
                ("max_error", "Greatest error (m)", rounded(self.max_error()).into()),
                ("up", "Up axis", "Y".into()),
            ],
        }
    }

    /// What it holds, and the values to type into the target's import dialog, as lines of text.
    pub fn instructions(&self) -> String {
        let ([width, height], [columns, rows], target) =
            (self.tiling.samples, self.tiling.counts, self.settings.target);
        let tiles = if columns * rows == 1 {
            "one tile".into()
        } else {
            format!("{columns} × {rows} tiles")
        };
        let heading = match target {
            Target::Unity => {
                "In Unity: Assets, Import Terrane Export. Or Terrain Settings, Import Raw:"
            }
            Target::Unreal => "In Unreal: Landscape mode, Import from File.",
            Target::Godot => "In Godot: Terrain3D's importer scene.",
            _ => "To read it:",
        };
        let mut text = format!(
            "{width} × {height} samples, {} m apart, in {tiles}.\n{heading}\n",
            rounded(self.ground.spacing())
        );
        for (_, label, value) in self.import_settings() {
            text += &format!(
                "  {label:<33}{}\n",
                value.as_str().map_or_else(|| value.to_string(), String::from)
            );
        }
        if columns * rows > 1 {
            text += match target {
                Target::Unreal => {
                    "Pick height_x0_y0.png, and have Unreal read it as a tiled image.\n"
                }
                _ => "import.json has the position of each tile.\n",
            };
        }
        if target == Target::Gltf && self.has_props && !self.settings.prop_nodes {
            text += "Its props are instanced, which Godot and Unreal ignore; for those, export props as nodes (--prop-nodes).\n";
        }
        text
    }
}
