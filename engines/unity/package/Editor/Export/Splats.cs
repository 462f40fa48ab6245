using System;
using System.Collections.Generic;
using System.Linq;

namespace Terrane.Import
{
    /// <summary>The weights of the materials that a tile has. Every four layers cost a pass, so the others are left out.</summary>
    internal sealed class Splats
    {
        private readonly List<(int Material, byte[][] Rows)> layers = new();
        private readonly int side;

        public Splats(ExportFolder export, Tile tile)
        {
            side = export.Manifest.Settings.MapResolution;
            byte[][] rows = null;
            for (int material = 0; material < export.Manifest.Textures.Length; material++)
            {
                if (material % 4 == 0) rows = Png.Read(export.PathOf(tile.Splats[material / 4]), side, 4);
                if (HasAny(rows, material % 4)) layers.Add((material, rows));
            }
        }

        /// <summary>Each layer's place in the manifest's textures.</summary>
        public int[] Materials => layers.Select(layer => layer.Material).ToArray();

        /// <summary>Bands of rows, by z, x and layer. A whole tile as floats could take gigabytes.</summary>
        public IEnumerable<(int FirstRow, float[,,] Weights)> Bands()
        {
            int count = Math.Min(side, 256);
            for (int first = 0; first < side; first += count)
            {
                float[,,] weights = new float[count, side, layers.Count];
                for (int layer = 0; layer < layers.Count; layer++)
                {
                    (int material, byte[][] rows) = layers[layer];
                    for (int z = 0; z < count; z++)
                    {
                        for (int x = 0; x < side; x++) weights[z, x, layer] = rows[first + z][4 * x + material % 4] / 255f;
                    }
                }
                yield return (first, weights);
            }
        }

        private static bool HasAny(byte[][] rows, int channel)
        {
            foreach (byte[] row in rows)
            {
                for (int at = channel; at < row.Length; at += 4)
                {
                    if (row[at] != 0) return true;
                }
            }
            return false;
        }
    }
}
