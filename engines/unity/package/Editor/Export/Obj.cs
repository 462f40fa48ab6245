using System;
using System.Globalization;
using System.IO;

namespace Terrane.Import
{
    /// <summary>Reads the OBJ files of an export's models, in which a corner's position, UV and normal have one index.</summary>
    internal static class Obj
    {
        public static Geometry Read(ExportFolder export, string file)
        {
            Geometry model = new();
            int line = 0;
            foreach (string text in File.ReadLines(export.PathOf(file)))
            {
                line++;
                string[] words = text.Split(' ', StringSplitOptions.RemoveEmptyEntries);
                IOException Damaged() => ExportFolder.Damaged(file, $"line {line} cannot be read");
                string Word(int at) => at < words.Length ? words[at] : throw Damaged();
                float Number(int at) => float.TryParse(Word(at), NumberStyles.Float, CultureInfo.InvariantCulture, out float value) && float.IsFinite(value) ? value : throw Damaged();
                int Corner(int at) => int.TryParse(Word(at).Split('/')[0], out int index) && index >= 1 && index <= model.Positions.Count ? index - 1 : throw Damaged();

                // The files are right-handed. Like Unity's own importer, this mirrors x, which reverses each triangle.
                switch (words.Length > 0 ? words[0] : "")
                {
                    case "v": model.Positions.Add(new(-Number(1), Number(2), Number(3))); break;
                    case "vn": model.Normals.Add(new(-Number(1), Number(2), Number(3))); break;
                    case "vt": model.Uvs.Add(new(Number(1), Number(2))); break;
                    case "usemtl": model.Parts.Add((Word(1), new())); break;
                    case "f" when model.Parts.Count == 0 || words.Length != 4: throw Damaged();
                    case "f": model.Parts[^1].Indices.AddRange(new[] { Corner(1), Corner(3), Corner(2) }); break;
                }
            }
            bool isWhole = model.Parts.Count > 0 && model.Normals.Count == model.Positions.Count && model.Uvs.Count == model.Positions.Count;
            return isWhole ? model : throw ExportFolder.Damaged(file, "it is not a whole model");
        }
    }
}
