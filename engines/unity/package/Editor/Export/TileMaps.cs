using System;
using System.IO;

namespace Terrane.Import
{
    /// <summary>A tile's heights, holes and water as a TerrainData takes them: indexed by z and then x, from the south-west.</summary>
    internal static class TileMaps
    {
        /// <summary>As shares of the terrain's height.</summary>
        public static float[,] Heights(ExportFolder export, Tile tile)
        {
            int side = export.Manifest.Settings.Resolution;
            byte[] bytes = Samples(export, tile.Heights, sizeof(ushort));
            float[,] heights = new float[side, side];
            for (int z = 0, at = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++, at += 2) heights[z, x] = (bytes[at] | bytes[at + 1] << 8) / 65536f;
            }
            return heights;
        }

        /// <summary>In metres, or NaN on dry ground.</summary>
        public static float[,] WaterLevels(ExportFolder export, Tile tile)
        {
            int side = export.Manifest.Settings.Resolution;
            byte[] bytes = Samples(export, tile.WaterLevels, sizeof(float));
            float[,] levels = new float[side, side];
            Buffer.BlockCopy(bytes, 0, levels, 0, bytes.Length);
            return levels;
        }

        private static byte[] Samples(ExportFolder export, string file, int bytesEach)
        {
            int side = export.Manifest.Settings.Resolution, length = bytesEach * side * side;
            byte[] bytes = File.ReadAllBytes(export.PathOf(file));
            return bytes.Length == length ? bytes : throw ExportFolder.Damaged(file, $"it has {bytes.Length} bytes, not {length}");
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
