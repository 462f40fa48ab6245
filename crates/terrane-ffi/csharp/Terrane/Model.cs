#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>
    /// A mesh of up to 100,000 triangles, for structures to be instances of. It belongs to no world, so whatever takes or
    /// gives its coordinates is told the axes. A world that it was added to keeps it when it is disposed.
    /// </summary>
    public sealed unsafe class Model : Owned
    {
        /// <summary>The name of the cube of 1 m that every world has, with the middle of its base at the origin.</summary>
        public const string Box = "box";

        internal Model(TerraneModel handle) : base(handle.id) { }

        internal TerraneModel Handle => new() { id = Id };

        private protected override int Destroy() => Api.terrane_model_destroy(Handle);

        /// <summary>Three indices for each triangle, and one colour for each or none. A part with no open edge is solid, if its front faces are outside.</summary>
        public static Model FromArrays(Axes axes, ReadOnlySpan<Vector3> positions, ReadOnlySpan<int> indices, ReadOnlySpan<Rgba> colours = default)
        {
            if (!colours.IsEmpty && 3L * colours.Length != indices.Length)
            {
                throw new TerraneException(ErrorKind.Argument, $"the mesh has {colours.Length} colours for {indices.Length} indices; give one for each triangle");
            }
            TerraneModel model;
            // An empty array is fixed as null.
            fixed (uint* packed = Array.ConvertAll(colours.ToArray(), colour => colour.Packed))
            fixed (Vector3* vertices = positions)
            fixed (int* corners = indices)
                Check(Api.terrane_model_create((uint)axes, (float*)vertices, (uint)positions.Length, (uint*)corners, (uint)indices.Length, packed, &model));
            return new(model);
        }

        /// <summary>An OBJ or glTF file. Whatever the game's axes, the file is in metres and right-handed, with Y up.</summary>
        public static Model FromFile(string path)
        {
            TerraneModel model;
            fixed (byte* text = Text(path)) Check(Api.terrane_model_from_file(text, &model));
            return new(model);
        }

        /// <summary>The name is for messages. No other file is read, so an OBJ has no colours, and a .gltf must hold its own data.</summary>
        public static Model FromBytes(string name, ReadOnlySpan<byte> contents)
        {
            TerraneModel model;
            fixed (byte* text = Text(name), bytes = contents) Check(Api.terrane_model_from_bytes(text, bytes, (uint)contents.Length, &model));
            return new(model);
        }

        /// <summary>A sample house of 12 by 8 m, with its door and a balcony to the south, and an upper floor 3.2 m up.</summary>
        public static Model House()
        {
            TerraneModel model;
            Check(Api.terrane_model_house(&model));
            return new(model);
        }

        /// <summary>A sample footbridge along x, 3 m wide and 4 to 200 m long, with its origin halfway between its ends.</summary>
        public static Model Footbridge(float length)
        {
            TerraneModel model;
            Check(Api.terrane_model_footbridge(length, &model));
            return new(model);
        }

        private TerraneModelInfo Info(Axes axes = default)
        {
            TerraneModelInfo info;
            Check(Api.terrane_model_info(Handle, (uint)axes, &info));
            return info;
        }

        /// <summary>The same on every machine and in any axes. Key the game's own meshes by it.</summary>
        public ulong Hash => Info().hash;
        public bool HasColours => Info().has_colours != 0;

        /// <summary>The least and the greatest corner of the box around its triangles.</summary>
        public (Vec3 Min, Vec3 Max) Bounds(Axes axes)
        {
            TerraneModelInfo info = Info(axes);
            return (Vec3.Of(info.min), Vec3.Of(info.max));
        }

        public Vector3[] Positions(Axes axes) => MemoryMarshal.Cast<float, Vector3>(
            All<float>((buffer, room, count) => Api.terrane_model_positions(Handle, (uint)axes, buffer, room, count))).ToArray();

        /// <summary>Three for each triangle.</summary>
        public int[] Indices(Axes axes) => All<int>((buffer, room, count) => Api.terrane_model_indices(Handle, (uint)axes, (uint*)buffer, room, count));

        /// <summary>Three coloured corners for each triangle, as <see cref="World.PropModel"/> gives. One that has no colours is white.</summary>
        public ModelVertex[] Corners(Axes axes) => All<ModelVertex>((buffer, room, count) =>
            Api.terrane_model_corners(Handle, (uint)axes, (TerraneModelVertex*)buffer, room, count));
    }
}
