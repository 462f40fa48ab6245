using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Terrane.Import
{
    /// <summary>The sea, lakes and rivers over a tile, as one mesh from the scene's origin. Their edges end under the banks.</summary>
    internal sealed class WaterSurface
    {
        private readonly Geometry mesh = new();
        private readonly List<int> indices = new();
        private readonly Vector3 least, most;
        private readonly float spacing;

        private WaterSurface(Tile tile, TerrainSettings settings)
        {
            least = new(tile.Position[0], float.MinValue, tile.Position[2]);
            most = new(least.X + settings.Width, float.MaxValue, least.Z + settings.Width);
            spacing = settings.Width / settings.MapResolution;
            mesh.Parts.Add(("water", indices));
        }

        /// <summary>Null if the tile has no water.</summary>
        /// <param name="lowest">The height of its lowest ground.</param>
        public static Geometry Of(ExportFolder export, Tile tile, float lowest)
        {
            WaterSurface water = new(tile, export.Manifest.Settings);
            if (export.Manifest.SeaLevel is float level && level > lowest) water.AddLevel(level, water.least.X, water.most.X, water.least.Z, water.most.Z);
            foreach (Line lake in export.Features.Lakes.Where(lake => lake.Points.Length > 2)) water.AddLake(lake.Points);
            foreach (Line river in export.Features.Rivers) water.AddRiver(river);
            return water.indices.Count > 0 ? water.mesh : null;
        }

        /// <summary>A strip for each row of samples, between the places where it crosses the shore.</summary>
        private void AddLake(Point[] shore)
        {
            List<float> crossings = new();
            (float south, float north) = (shore.Min(point => point.Z), shore.Max(point => point.Z));
            for (int row = 0; row * spacing <= most.Z - least.Z; row++)
            {
                float z = least.Z + row * spacing;
                if (z < south || z > north) continue;
                crossings.Clear();
                for (int at = 0; at < shore.Length; at++)
                {
                    (Point from, Point to) = (shore[at], shore[(at + 1) % shore.Length]);
                    if (from.Z < z != to.Z < z) crossings.Add(from.X + (to.X - from.X) * (z - from.Z) / (to.Z - from.Z));
                }
                crossings.Sort();
                for (int at = 0; at < crossings.Count; at += 2)
                {
                    AddLevel(shore[0].Y, crossings[at] - spacing, crossings[at + 1] + spacing, z - spacing / 2, z + spacing / 2);
                }
            }
        }

        private void AddRiver(Line river)
        {
            Vector3[] points = Array.ConvertAll(river.Points, point => new Vector3(point.X, point.Y, point.Z));
            Vector3 ToRightBank(int at)
            {
                Vector3 along = points[Math.Min(at + 1, points.Length - 1)] - points[Math.Max(at - 1, 0)], right = new(along.Z, 0, -along.X);
                return right * ((river.Widths[at] / 2 + spacing) / Math.Max(right.Length(), 1e-6f));
            }
            for (int at = 1; at < points.Length; at++)
            {
                (Vector3 near, Vector3 far) = (ToRightBank(at - 1), ToRightBank(at));
                Add(points[at - 1] - near, points[at] - far, points[at] + far, points[at - 1] + near);
            }
        }

        private void AddLevel(float y, float west, float east, float south, float north) =>
            Add(new(west, y, south), new(west, y, north), new(east, y, north), new(east, y, south));

        /// <summary>The part over the tile of a polygon that is clockwise from above.</summary>
        private void Add(params Vector3[] polygon)
        {
            List<Vector3> corners = polygon.ToList();
            corners = Clip(Clip(corners, point => point.X - least.X), point => most.X - point.X);
            corners = Clip(Clip(corners, point => point.Z - least.Z), point => most.Z - point.Z);
            int first = mesh.Positions.Count;
            for (int at = 2; at < corners.Count; at++) indices.AddRange(new[] { first, first + at - 1, first + at });
            mesh.Positions.AddRange(corners);
            mesh.Normals.AddRange(corners.Select(_ => Vector3.UnitY));
            mesh.Uvs.AddRange(corners.Select(corner => new Vector2(corner.X, corner.Z)));
        }

        /// <summary>Sutherland and Hodgman's method. It keeps the part where the distance is 0 or more.</summary>
        private static List<Vector3> Clip(List<Vector3> corners, Func<Vector3, float> distance)
        {
            List<Vector3> kept = new();
            for (int at = 0; at < corners.Count; at++)
            {
                (Vector3 from, Vector3 to) = (corners[at], corners[(at + 1) % corners.Count]);
                (float near, float far) = (distance(from), distance(to));
                if (near >= 0) kept.Add(from);
                if (near * far < 0) kept.Add(Vector3.Lerp(from, to, near / (near - far)));
            }
            return kept;
        }
    }
}
