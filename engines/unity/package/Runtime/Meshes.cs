using System;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrane.Live
{
    /// <summary>Makes meshes of a stream's buffers, with sRGB vertex colours. Use it on the main thread, and destroy what it makes.</summary>
    public static class Meshes
    {
        /// <summary>The share of its colour that a wall keeps where no daylight reaches.</summary>
        private const float Darkest = 0.3f;

        /// <summary>It has no triangles until <see cref="SetIndices"/>.</summary>
        public static Mesh Of(Chunk chunk) => Shaded(chunk.Positions, chunk.Normals, Reused<Color32>.Copy(chunk.Colours));

        public static Mesh Of(Volume volume)
        {
            Color32[] colours = Reused<Color32>.Copy(volume.Colours);
            ReadOnlySpan<byte> daylight = volume.Daylight;
            for (int at = 0; at < daylight.Length; at++)
            {
                (Color32 own, float share) = (colours[at], Darkest + (1 - Darkest) * daylight[at] / 255);
                colours[at] = new Color32((byte)(own.r * share), (byte)(own.g * share), (byte)(own.b * share), own.a);
            }
            Mesh mesh = Shaded(volume.Positions, volume.Normals, colours);
            SetIndices(mesh, volume.Indices);
            return mesh;
        }

        public static Mesh Of(Water water, Rgba colour)
        {
            int count = water.Positions.Length;
            Mesh mesh = Bare(water.Positions);
            mesh.SetNormals(Reused<Vector3>.Fill(Vector3.up, count), 0, count);
            mesh.SetColors(Reused<Color32>.Fill(colour.ToUnity(), count), 0, count);
            SetIndices(mesh, water.Indices);
            return mesh;
        }

        /// <summary>For a <c>MeshCollider</c>.</summary>
        public static Mesh Of(Triangles triangles)
        {
            Mesh mesh = Bare(triangles.Positions);
            mesh.SetTriangles(Reused<int>.Copy(triangles.Indices), 0, triangles.Indices.Length, 0);
            return mesh;
        }

        /// <summary>A prop, a bridge or a structure, with flat faces.</summary>
        public static Mesh Of(ModelVertex[] corners)
        {
            int count = corners.Length;
            Mesh mesh = Bare(Array.ConvertAll(corners, corner => corner.Position));
            mesh.SetColors(Array.ConvertAll(corners, corner => corner.Colour.ToUnity()), 0, count);
            int[] indices = Reused<int>.Take(count);
            for (int at = 0; at < count; at++) indices[at] = at;
            mesh.SetTriangles(indices, 0, count, 0);
            mesh.RecalculateNormals();
            return mesh;
        }

        public static void SetIndices(Mesh mesh, ReadOnlySpan<ushort> indices) => mesh.SetTriangles(Reused<ushort>.Copy(indices), 0, indices.Length, 0);

        private static Mesh Bare(ReadOnlySpan<System.Numerics.Vector3> positions)
        {
            Mesh mesh = new() { indexFormat = positions.Length > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            mesh.SetVertices(Reused<Vector3>.Copy(positions), 0, positions.Length);
            return mesh;
        }

        private static Mesh Shaded(ReadOnlySpan<System.Numerics.Vector3> positions, ReadOnlySpan<System.Numerics.Vector3> normals, Color32[] colours)
        {
            Mesh mesh = Bare(positions);
            mesh.SetNormals(Reused<Vector3>.Copy(normals), 0, normals.Length);
            mesh.SetColors(colours, 0, positions.Length);
            return mesh;
        }

        /// <summary>A mesh takes arrays and copies them, so one array of each type serves all, and leaves no garbage.</summary>
        private static class Reused<T> where T : struct
        {
            private static T[] items = Array.Empty<T>();

            /// <summary>At least this long.</summary>
            public static T[] Take(int count) => items.Length >= count ? items : items = new T[Math.Max(count, 2 * items.Length)];

            /// <summary>The two types must have the same layout.</summary>
            public static T[] Copy<TFrom>(ReadOnlySpan<TFrom> from) where TFrom : struct
            {
                MemoryMarshal.Cast<TFrom, T>(from).CopyTo(Take(from.Length));
                return items;
            }

            public static T[] Fill(T value, int count)
            {
                Array.Fill(Take(count), value, 0, count);
                return items;
            }
        }
    }
}
