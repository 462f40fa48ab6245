using System;
using System.Collections.Generic;
using System.Numerics;

namespace Terrane.Import
{
    /// <summary>All the water over a tile, as one mesh from the scene's origin. Its edges end under the banks.</summary>
    internal sealed class WaterSurface
    {
        /// <summary>The steps in x and z to a cell's corners, clockwise from above.</summary>
        private static readonly (int X, int Z)[] Corners = { (0, 0), (0, 1), (1, 1), (1, 0) };
        private readonly Geometry mesh = new();
        private readonly List<int> indices = new();
        private readonly Tile tile;
        private readonly TerrainSettings settings;
        private readonly float[,] heights, levels;

        private WaterSurface(ExportFolder export, Tile tile, float[,] heights)
        {
            (this.tile, settings, this.heights, levels) = (tile, export.Manifest.Settings, heights, TileMaps.WaterLevels(export, tile));
            mesh.Parts.Add(("water", indices));
        }

        /// <summary>Null if the tile has no water.</summary>
        /// <param name="heights">From <see cref="TileMaps.Heights"/>.</param>
        public static Geometry Of(ExportFolder export, Tile tile, float[,] heights)
        {
            WaterSurface water = new(export, tile, heights);
            for (int z = 0; z < water.settings.MapResolution; z++) water.AddRow(z);
            return water.indices.Count > 0 ? water.mesh : null;
        }

        /// <summary>A quad for each cell that has water, or for each run of cells where it is level.</summary>
        private void AddRow(int z)
        {
            Span<float> own = stackalloc float[4], next = stackalloc float[4];
            for (int x = 0, cells; x < settings.MapResolution; x += cells)
            {
                cells = 1;
                if (!Read(x, z, own)) continue;
                while (IsLevel(own) && x + cells < settings.MapResolution && Read(x + cells, z, next) && next.SequenceEqual(own)) cells++;
                AddQuad(x, z, cells, own);
            }
        }

        private static bool IsLevel(ReadOnlySpan<float> corners) => corners[0] == corners[1] && corners[0] == corners[2] && corners[0] == corners[3];

        /// <summary>False if the cell is dry. A dry corner takes the cell's highest level, or its own ground if that is lower.</summary>
        private bool Read(int x, int z, Span<float> corners)
        {
            float highest = float.MinValue;
            for (int at = 0; at < 4; at++)
            {
                corners[at] = levels[z + Corners[at].Z, x + Corners[at].X];
                if (corners[at] > highest) highest = corners[at];
            }
            if (highest == float.MinValue) return false;
            for (int at = 0; at < 4; at++)
            {
                float ground = tile.Position[1] + settings.Height * heights[z + Corners[at].Z, x + Corners[at].X];
                if (float.IsNaN(corners[at])) corners[at] = Math.Min(highest, ground);
            }
            return true;
        }

        private void AddQuad(int x, int z, int cells, ReadOnlySpan<float> corners)
        {
            (int first, float spacing) = (mesh.Positions.Count, settings.Width / settings.MapResolution);
            indices.AddRange(new[] { first, first + 1, first + 2, first, first + 2, first + 3 });
            for (int at = 0; at < 4; at++)
            {
                Vector2 place = new(tile.Position[0] + (x + cells * Corners[at].X) * spacing, tile.Position[2] + (z + Corners[at].Z) * spacing);
                mesh.Positions.Add(new Vector3(place.X, corners[at], place.Y));
                mesh.Normals.Add(Vector3.UnitY);
                mesh.Uvs.Add(place);
            }
        }
    }
}
