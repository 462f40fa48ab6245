#nullable enable
using System;
using System.Numerics;
using Terrane.Native;

namespace Terrane
{
    /// <summary>Which pieces stay after a cut.</summary>
    public enum Anchoring : uint
    {
        Default = Api.TERRANE_ANCHORING_DEFAULT,
        Largest = Api.TERRANE_ANCHORING_LARGEST,
        Bottom = Api.TERRANE_ANCHORING_BOTTOM,
        Borders = Api.TERRANE_ANCHORING_BORDERS,
        Everything = Api.TERRANE_ANCHORING_EVERYTHING,
    }

    /// <summary>It covers the pixels within a radius of a line, or of a point if the line has no end.</summary>
    public readonly struct SideEdit
    {
        internal readonly TerraneSideEdit Native;

        private SideEdit(uint kind, Vec2 from, Vec2? to, double radius, byte value = 0) =>
            Native = new() { kind = kind, value = value, from = from.Native, to = (to ?? from).Native, radius = radius };

        /// <summary>Cuts the map and its fragments, and burns a rim of <paramref name="scorch"/> pixels.</summary>
        public static SideEdit Carve(Vec2 from, double radius, Vec2? to = null, byte scorch = 0) => new(Api.TERRANE_SIDE_EDIT_CARVE, from, to, radius, scorch);

        /// <summary>By default, material 0 is ground, 1 bedrock, 2 sand and 3 water.</summary>
        public static SideEdit Fill(Vec2 from, double radius, byte material, Vec2? to = null) => new(Api.TERRANE_SIDE_EDIT_FILL, from, to, radius, material);

        public static SideEdit Crumble(Vec2 from, double radius, Vec2? to = null) => new(Api.TERRANE_SIDE_EDIT_CRUMBLE, from, to, radius);

        public static SideEdit Drain(Vec2 from, double radius, Vec2? to = null) => new(Api.TERRANE_SIDE_EDIT_DRAIN, from, to, radius);

        /// <summary>Throws sand and water outwards, at up to 32 pixels a step.</summary>
        public static SideEdit Throw(Vec2 centre, double radius, byte speed) => new(Api.TERRANE_SIDE_EDIT_THROW, centre, null, radius, speed);
    }

    public readonly struct SideEditReport
    {
        private readonly TerraneSideEditReport own;

        internal SideEditReport(TerraneSideEditReport own) => this.own = own;

        public long PixelsRemoved => (long)own.removed;
        public long PixelsAdded => (long)own.added;
        /// <summary>That came loose.</summary>
        public int Fragments => (int)own.fragments;
    }

    public readonly struct SideHit
    {
        private readonly TerraneSideHit own;

        internal SideHit(TerraneSideHit own) => this.own = own;

        public double Distance => own.distance;
        public Vec2 Point => Vec2.Of(own.point);
        public Vec2 Normal => Vec2.Of(own.normal);
        public int Material => (int)own.material;
    }

    /// <summary>Pixels, from the top left.</summary>
    public readonly struct Region
    {
        public readonly int Left, Top, Width, Height;

        public Region(int left, int top, int width, int height) => (Left, Top, Width, Height) = (left, top, width, height);
    }

    public enum SideChangeKind : uint
    {
        /// <summary>Drop everything; the changes that follow describe all of it.</summary>
        Reset = Api.TERRANE_SIDE_CHANGE_RESET,
        Tile = Api.TERRANE_SIDE_CHANGE_TILE,
        AddFragment = Api.TERRANE_SIDE_CHANGE_ADD_FRAGMENT,
        ReshapeFragment = Api.TERRANE_SIDE_CHANGE_RESHAPE_FRAGMENT,
        MoveFragment = Api.TERRANE_SIDE_CHANGE_MOVE_FRAGMENT,
        RemoveFragment = Api.TERRANE_SIDE_CHANGE_REMOVE_FRAGMENT,
    }

    public readonly struct SideChange
    {
        private readonly TerraneSideChange own;

        internal SideChange(TerraneSideChange own) => this.own = own;

        public SideChangeKind Kind => (SideChangeKind)own.kind;
        public ulong Fragment => own.fragment;
        /// <summary>Of a tile: its place, its pixels, and what to fetch again.</summary>
        public int Column => (int)own.column;
        public int Row => (int)own.row;
        public Region Region => new((int)own.region.left, (int)own.region.top, (int)own.region.width, (int)own.region.height);
        public bool HasNewPixels => own.has_new_pixels != 0;
        public bool HasNewMesh => own.has_new_mesh != 0;
        public bool HasNewOutline => own.has_new_outline != 0;
    }

    /// <summary>A loose pixel in flight.</summary>
    public readonly struct Grain
    {
        public readonly Vector2 Position;
        public readonly Rgba Colour;

        public Grain(Vector2 position, Rgba colour) => (Position, Colour) = (position, colour);
    }

    public readonly unsafe ref struct SideMesh
    {
        private readonly TerraneSideMesh own;

        internal SideMesh(TerraneSideMesh own) => this.own = own;

        public ReadOnlySpan<Vector2> Positions => new(own.positions, (int)own.vertex_count);
        /// <summary>From 0, 0 at the texture's first pixel.</summary>
        public ReadOnlySpan<Vector2> Uvs => new(own.uvs, (int)own.vertex_count);
        public ReadOnlySpan<int> Indices => new(own.indices, (int)own.index_count);
    }

    /// <summary>Lists of points.</summary>
    public readonly unsafe ref struct Polylines
    {
        private readonly TerranePolylines own;

        internal Polylines(TerranePolylines own) => this.own = own;

        public int Count => (int)own.count;

        public ReadOnlySpan<Vector2> this[int number] => (uint)number < own.count
            ? new((Vector2*)own.points + own.starts[number], (int)(own.starts[number + 1] - own.starts[number]))
            : throw new IndexOutOfRangeException();
    }

    public readonly unsafe ref struct Pixels
    {
        private readonly TerranePixels own;

        internal Pixels(TerranePixels own) => this.own = own;

        public int Width => (int)own.width;
        public int Height => (int)own.height;
        /// <summary>With the top row first.</summary>
        public ReadOnlySpan<Rgba> Colours => new(own.rgba, Width * Height);
    }

    /// <summary>A loose piece. Its mesh, parts and centre of mass are about its own origin.</summary>
    public readonly ref struct Fragment
    {
        private readonly TerraneFragment own;

        internal Fragment(TerraneFragment own) => this.own = own;

        public Vec2 Position => Vec2.Of(own.position);
        /// <summary>In radians, anticlockwise.</summary>
        public double Angle => own.angle;
        public double Mass => own.mass;
        public Vec2 CentreOfMass => Vec2.Of(own.centre_of_mass);
        public double Inertia => own.inertia;
        /// <summary>The fragment that it broke from, whose motion it should take on.</summary>
        public ulong? Parent => own.has_parent != 0 ? own.parent : null;
        public Pixels Texture => new(own.texture);
        public SideMesh Mesh => new(own.mesh);
        /// <summary>Convex, with at most 8 points each.</summary>
        public Polylines Parts => new(own.parts);
    }
}
