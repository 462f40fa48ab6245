using System;
using System.IO;

namespace Terrane.Import
{
    /// <summary>A tile's heights and holes as a TerrainData takes them: indexed by z and then x, from the south-west.</summary>
    internal static class TileMaps
    {
        /// <summary>As shares of the terrain's height.</summary>
        public static float[,] Heights(ExportFolder export, Tile tile)
        {
            int side = export.Manifest.Settings.Resolution;
            byte[] bytes = File.ReadAllBytes(export.PathOf(tile.Heights));
            if (bytes.Length != 2 * side * side) throw ExportFolder.Damaged(tile.Heights, $"it has {bytes.Length} bytes, not {2 * side * side}");
            float[,] heights = new float[side, side];
            for (int z = 0, at = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++, at += 2) heights[z, x] = (bytes[at] | bytes[at + 1] << 8) / 65536f;
            }
            return heights;
        }

        public static float Least(float[,] heights)
        {
            float least = 1;
            foreach (float height in heights) least = Math.Min(least, height);
            return least;
        }

        /// <summary>False for each cell that is a hole. Null if there is none.</summary>
        public static bool[,] Surface(ExportFolder export, Tile tile)
        {
            int side = export.Manifest.Settings.MapResolution;
            byte[][] rows = Png.Read(export.PathOf(tile.Holes), side, 1);
            bool[,] surface = new bool[side, side];
            bool isWhole = true;
            for (int z = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++) isWhole &= surface[z, x] = rows[z][x] < 128;
            }
            return isWhole ? null : surface;
        }
    }
}
