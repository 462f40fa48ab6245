//! A Wavefront OBJ for each model, for programs that read no glTF.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use terrane_base::colour::srgb_byte;
use terrane_base::{Result, write_whole};

use super::{Material, Models, Part, Pictures, Shape};
use crate::{Export, Target};

const LIBRARY: &str = "models.mtl";

impl Shape {
    fn file(&self) -> String {
        format!("{}.obj", self.name)
    }

    fn far_file(&self) -> String {
        if self.far.is_empty() { self.file() } else { format!("{}_far.obj", self.name) }
    }
}

impl Material {
    /// Its factor in sRGB, from 0 to 1.
    fn srgb(&self) -> [f64; 3] {
        self.factor().to_array().map(|part| (f64::from(srgb_byte(part)) / 0.0255).round() / 1e4)
    }
}

impl Models {
    /// For `import.json`: the files of each shape of a kind.
    pub fn list_shapes(&self, kind: usize) -> Value {
        let entry = |own: &Shape| json!({ "file": own.file(), "far_file": own.far_file() });
        self.kinds[kind].iter().map(entry).collect()
    }

    /// For `import.json`.
    pub fn list_materials(&self) -> Value {
        let entry = |own: &Material| {
            let mut entry =
                json!({ "name": own.name, "colour": own.srgb(), "cut_out": own.is_cut_out });
            for (key, file) in [("texture", own.texture()), ("normal", own.normal_map())] {
                if let Some(file) = file {
                    entry[key] = file.into();
                }
            }
            entry
        };
        self.materials.iter().map(entry).collect()
    }

    /// The file of a structure's model, if it has one.
    pub fn structure_file(&self, model: &str) -> Option<String> {
        self.structures.get(model).map(Shape::file)
    }

    /// Writes every model, with the library of materials and its pictures.
    pub fn write_objs(&self, export: &Export, pictures: &Pictures, folder: &Path) -> Result<()> {
        let shapes = self.kinds.iter().flatten().chain(self.structures.values());
        // Unity's importer negates x, and the export negates z. Half a turn makes up the difference.
        let turn = if export.settings.target == Target::Unity { -1.0 } else { 1.0 };
        export.in_parallel(shapes.collect(), |shape| {
            let levels = [(shape.file(), &shape.near), (shape.far_file(), &shape.far)];
            levels.into_iter().filter(|(_, parts)| !parts.is_empty()).try_for_each(
                |(name, parts)| {
                    write_whole(&folder.join(name), |file| {
                        self.write_obj(file, &shape.name, parts, turn)
                    })
                },
            )
        })?;
        export.in_parallel(pictures.0.iter().collect(), |(name, png)| {
            write_whole(&folder.join(name), |file| file.write_all(png))
        })?;
        write_whole(&folder.join(LIBRARY), |file| {
            self.materials.iter().try_for_each(|own| write_material(file, own))
        })
    }

    /// `turn` multiplies x and z.
    fn write_obj(
        &self,
        file: &mut dyn Write,
        name: &str,
        parts: &[Part],
        turn: f32,
    ) -> std::io::Result<()> {
        writeln!(file, "mtllib {LIBRARY}\no {name}")?;
        let (mut first, mut current) = (1, None);
        for Part { material, surface } in parts {
            if current.replace(material) != Some(material) {
                writeln!(file, "usemtl {}", self.materials[*material].name)?;
            }
            for (tag, all) in [("v", &surface.positions), ("vn", &surface.normals)] {
                all.iter().try_for_each(|[x, y, z]| {
                    writeln!(file, "{tag} {:.4} {y:.4} {:.4}", turn * x, turn * z)
                })?;
            }
            // A texture's first row is at the top.
            surface.uvs.iter().try_for_each(|[u, v]| writeln!(file, "vt {u:.4} {:.4}", 1.0 - v))?;
            for corners in surface.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|at| first + usize::from(at));
                writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
            first += surface.positions.len();
        }
        Ok(())
    }
}

fn write_material(file: &mut dyn Write, material: &Material) -> std::io::Result<()> {
    let [red, green, blue] = material.factor().to_array();
    writeln!(file, "newmtl {}\nKd {red:.4} {green:.4} {blue:.4}\nKs 0 0 0", material.name)?;
    let cover = material.texture().filter(|_| material.is_cut_out);
    for (tag, name) in
        [("map_Kd", material.texture()), ("map_d", cover), ("norm", material.normal_map())]
    {
        name.iter().try_for_each(|name| writeln!(file, "{tag} {name}"))?;
    }
    writeln!(file)
}
