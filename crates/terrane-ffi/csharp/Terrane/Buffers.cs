#nullable enable
using System;
using System.Numerics;
using Terrane.Native;

namespace Terrane
{
    /// <summary>Vertices, row by row from the north-west corner.</summary>
    public readonly unsafe ref struct Chunk
    {
        private readonly TerraneChunk own;

        internal Chunk(TerraneChunk own) => this.own = own;

        private int Count => (int)own.vertex_count;

        /// <summary>What positions are relative to.</summary>
        public Vec3 Origin => Vec3.Of(own.origin);
        public Area Area => Area.Of(own.area);
        public double Side => own.side;
        public float Lowest => own.lowest;
        public float Highest => own.highest;
        /// <summary>0 is the finest.</summary>
        public int Level => (int)own.level;
        public int MaterialCount => (int)own.material_count;
        public bool HasWater => own.has_water != 0;
        public ReadOnlySpan<Vector3> Positions => new(own.positions, Count);
        public ReadOnlySpan<Vector3> Normals => new(own.normals, Count);
        public ReadOnlySpan<Vector2> Uvs => new(own.uvs, Count);
        public ReadOnlySpan<Rgba> Colours => new(own.colours, Count);
        /// <summary>For morphing: the next coarser level's values under each vertex.</summary>
        public ReadOnlySpan<float> ParentHeights => new(own.parent_heights, Count);
        public ReadOnlySpan<Vector3> ParentNormals => new(own.parent_normals, Count);
        public ReadOnlySpan<Rgba> ParentColours => new(own.parent_colours, Count);
    }

    public readonly unsafe ref struct MaterialWeights
    {
        private readonly TerraneWeights own;

        internal MaterialWeights(TerraneWeights own) => this.own = own;

        /// <summary>Its place in <see cref="World.Materials"/>.</summary>
        public int Material => (int)own.material;
        /// <summary>Out of 255, for each vertex.</summary>
        public ReadOnlySpan<byte> Weights => new(own.weights, (int)own.vertex_count);
        public ReadOnlySpan<byte> ParentWeights => new(own.parent_weights, (int)own.vertex_count);
    }

    public readonly unsafe ref struct Water
    {
        private readonly TerraneWater own;

        internal Water(TerraneWater own) => this.own = own;

        /// <summary>From the chunk's origin.</summary>
        public ReadOnlySpan<Vector3> Positions => new(own.positions, (int)own.vertex_count);
        /// <summary>In metres; negative on the bank.</summary>
        public ReadOnlySpan<float> Depths => new(own.depths, (int)own.vertex_count);
        /// <summary>On the map, in metres a second.</summary>
        public ReadOnlySpan<Vector2> Flows => new(own.flows, (int)own.vertex_count);
        public ReadOnlySpan<ushort> Indices => new(own.indices, (int)own.index_count);
    }

    /// <summary>The upright cylinder with which a prop blocks bodies.</summary>
    public readonly struct Footprint
    {
        private readonly TerraneFootprint own;

        internal Footprint(TerraneFootprint own) => this.own = own;

        public PropId Prop => PropId.Of(own.prop);
        public Vec3 Foot => Vec3.Of(own.foot);
        public double Radius => own.radius;
        public double Height => own.height;
    }

    /// <summary>Columns and rows rise from the origin. Each cell is cut from north-east to south-west.</summary>
    public readonly unsafe ref struct Heightfield
    {
        private readonly TerraneCollider own;

        internal Heightfield(TerraneCollider own) => this.own = own;

        public Vec3 Origin => Vec3.Of(own.origin);
        public double Spacing => own.spacing;
        public int Columns => (int)own.columns;
        public int Rows => (int)own.rows;
        public ReadOnlySpan<float> Heights => new(own.heights, Columns * Rows);
        /// <summary>The column and then the row of each cell that has no ground, or whose ground is in its volumes.</summary>
        public ReadOnlySpan<ushort> Holes => new(own.holes, 2 * (int)own.hole_count);
        public ReadOnlySpan<Footprint> Footprints => new(own.footprints, (int)own.footprint_count);
    }

    public readonly unsafe ref struct Triangles
    {
        private readonly TerraneTriangles own;

        internal Triangles(TerraneTriangles own) => this.own = own;

        public ReadOnlySpan<Vector3> Positions => new(own.positions, (int)own.vertex_count);
        public ReadOnlySpan<int> Indices => new(own.indices, (int)own.index_count);
    }

    /// <summary>The triangles of one structure that reach over a collider.</summary>
    public readonly struct StructurePart
    {
        private readonly TerraneStructurePart own;

        internal StructurePart(TerraneStructurePart own) => this.own = own;

        public StructureId Structure => StructureId.Of(own.structure);
        /// <summary>From the heightfield's origin. They last until the stream's next update.</summary>
        public Triangles Triangles => new(own.triangles);
    }

    /// <summary>A piece of a tunnel, an arch or a cave, with the ground around its mouth.</summary>
    public readonly unsafe ref struct Volume
    {
        private readonly TerraneVolume own;

        internal Volume(TerraneVolume own) => this.own = own;

        private int Count => (int)own.vertex_count;

        /// <summary>What positions are relative to: its chunk's origin.</summary>
        public Vec3 Origin => Vec3.Of(own.origin);
        /// <summary>The id of the shown chunk that it belongs to, and morphs with.</summary>
        public ulong Chunk => own.chunk;
        public ReadOnlySpan<Vector3> Positions => new(own.positions, Count);
        public ReadOnlySpan<Vector3> Normals => new(own.normals, Count);
        /// <summary>They are not darkened.</summary>
        public ReadOnlySpan<Rgba> Colours => new(own.colours, Count);
        /// <summary>Places in <see cref="World.UndergroundMaterials"/>.</summary>
        public ReadOnlySpan<byte> Materials => new(own.materials, Count);
        /// <summary>How much of each vertex is the open ground, out of 255. Shade that share as the chunk is shaded.</summary>
        public ReadOnlySpan<byte> GroundShares => new(own.ground_shares, Count);
        /// <summary>How much of the light of the sun and the sky reaches each vertex, out of 255.</summary>
        public ReadOnlySpan<byte> Daylight => new(own.daylight, Count);
        /// <summary>For morphing. Only the vertices that it shares with its chunk move.</summary>
        public ReadOnlySpan<float> ParentHeights => new(own.parent_heights, Count);
        public ReadOnlySpan<Vector3> ParentNormals => new(own.parent_normals, Count);
        public ReadOnlySpan<Rgba> ParentColours => new(own.parent_colours, Count);
        /// <summary>Front faces are towards the air.</summary>
        public ReadOnlySpan<ushort> Indices => new(own.indices, (int)own.index_count);
    }

    /// <summary>The walls, floors and ceilings in a cube of 16 voxels a side.</summary>
    public readonly struct VolumePart
    {
        private readonly TerraneVolumePart own;

        internal VolumePart(TerraneVolumePart own) => this.own = own;

        /// <summary>Parts with the same id have the same triangles. Most outlive an edit, so keep the shapes made of them.</summary>
        public ulong Id => own.id;
        /// <summary>From the heightfield's origin. They last until the stream's next update.</summary>
        public Triangles Triangles => new(own.triangles);
    }

    /// <summary>36 bytes, laid out for an instance buffer.</summary>
    public readonly struct PropInstance
    {
        /// <summary>From the batch's origin.</summary>
        public readonly Vector3 Position;
        public readonly float Scale;
        private readonly float x, y, z, w;
        public readonly int Variant;

        public PropInstance(Vector3 position, float scale, Quaternion rotation, int variant) =>
            (Position, Scale, x, y, z, w, Variant) = (position, scale, rotation.X, rotation.Y, rotation.Z, rotation.W, variant);

        public Quaternion Rotation => new(x, y, z, w);
    }

    public readonly unsafe ref struct PropBatch
    {
        private readonly TerraneProps own;

        internal PropBatch(TerraneProps own) => this.own = own;

        public Vec3 Origin => Vec3.Of(own.origin);
        /// <summary>Its place in <see cref="World.PropKinds"/>.</summary>
        public int Kind => (int)own.kind;
        /// <summary>Sorted by variant.</summary>
        public ReadOnlySpan<PropInstance> Instances => new(own.instances, (int)own.count);
        public ReadOnlySpan<PropId> Ids => new(own.ids, (int)own.count);
    }
}
