#nullable enable
using System;
using System.Numerics;
using Terrane.Native;

namespace Terrane
{
    public enum Axes : uint
    {
        /// <summary>X east, Y up, Z south; front faces counter-clockwise. Godot.</summary>
        RightHanded = Api.TERRANE_AXES_RIGHT_HANDED,
        /// <summary>X east, Y up, Z north; front faces clockwise. Unity.</summary>
        LeftHanded = Api.TERRANE_AXES_LEFT_HANDED,
        /// <summary>X east, Y south, Z up.</summary>
        LeftHandedZUp = Api.TERRANE_AXES_LEFT_HANDED_Z_UP,
    }

    /// <summary>A point on the map, by its two level axes, or a point of a side view.</summary>
    public readonly struct Vec2
    {
        public readonly double X, Y;

        public Vec2(double x, double y) => (X, Y) = (x, y);

        internal TerraneVec2 Native => new() { x = X, y = Y };

        internal static Vec2 Of(TerraneVec2 own) => new(own.x, own.y);

        public override string ToString() => $"({X}, {Y})";
    }

    /// <summary>In metres. Doubles keep a far world exact.</summary>
    public readonly struct Vec3
    {
        public readonly double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        internal TerraneVec3 Native => new() { x = X, y = Y, z = Z };

        internal static Vec3 Of(TerraneVec3 own) => new(own.x, own.y, own.z);

        public override string ToString() => $"({X}, {Y}, {Z})";
    }

    /// <summary>A rectangle on the map, edges included.</summary>
    public readonly struct Area
    {
        public readonly Vec2 Min, Max;

        public Area(Vec2 min, Vec2 max) => (Min, Max) = (min, max);

        public static Area Around(Vec2 centre, double reach) =>
            new(new(centre.X - reach, centre.Y - reach), new(centre.X + reach, centre.Y + reach));

        internal TerraneArea Native => new() { min = Min.Native, max = Max.Native };

        internal static Area Of(TerraneArea own) => new(Vec2.Of(own.min), Vec2.Of(own.max));
    }

    /// <summary>sRGB and alpha, laid out as Unity's Color32.</summary>
    public readonly struct Rgba
    {
        public readonly byte R, G, B, A;

        public Rgba(byte r, byte g, byte b, byte a = 255) => (R, G, B, A) = (r, g, b, a);

        internal uint Packed => (uint)(R << 16 | G << 8 | B);

        internal static Rgba Of(uint packed) => new((byte)(packed >> 16), (byte)(packed >> 8), (byte)packed);
    }

    /// <summary>Names a prop for good, on every machine.</summary>
    public readonly struct PropId : IEquatable<PropId>
    {
        public readonly ulong High, Low;

        public PropId(ulong high, ulong low) => (High, Low) = (high, low);

        internal TerranePropId Native => new() { high = High, low = Low };

        internal static PropId Of(TerranePropId own) => new(own.high, own.low);

        public bool Equals(PropId other) => High == other.High && Low == other.Low;

        public override bool Equals(object? other) => other is PropId id && Equals(id);

        public override int GetHashCode() => HashCode.Combine(High, Low);
    }

    public readonly struct Prop
    {
        private readonly TerraneProp own;

        internal Prop(TerraneProp own) => this.own = own;

        public PropId Id => PropId.Of(own.id);
        /// <summary>Its place in <see cref="World.PropKinds"/>.</summary>
        public int Kind => (int)own.kind;
        public int Variant => (int)own.variant;
        /// <summary>Its foot, on the ground.</summary>
        public Vec3 Position => Vec3.Of(own.position);
        public Quaternion Rotation => new(own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w);
        public double Scale => own.scale;
    }

    /// <summary>Lengths are for a prop of scale 1.</summary>
    public readonly struct PropKind
    {
        private readonly TerranePropKind own;

        internal PropKind(string name, TerranePropKind own) => (Name, this.own) = (name, own);

        public string Name { get; }
        public double Height => own.height;
        /// <summary>The radius that blocks bodies and paths; 0 if it does not.</summary>
        public double Footprint => own.footprint;
        public double DrawDistance => own.draw_distance;
        public int Variants => (int)own.variants;
        public Rgba Colour => Rgba.Of(own.colour);
    }

    /// <summary>A corner of a model. Three in a row make a triangle.</summary>
    public readonly struct ModelVertex
    {
        private readonly TerraneModelVertex own;

        internal ModelVertex(TerraneModelVertex own) => this.own = own;

        public Vector3 Position => new(own.x, own.y, own.z);
        public Rgba Colour => Rgba.Of(own.colour);
    }

    public readonly struct Ground
    {
        private readonly TerraneGround own;

        internal Ground(TerraneGround own) => this.own = own;

        public double Height => own.height;
        public Vec3 Normal => Vec3.Of(own.normal);
        public float SlopeDegrees => own.slope_degrees;
        public double WaterDepth => own.water_depth;
        /// <summary>The strongest, as a place in <see cref="World.Biomes"/>.</summary>
        public int Biome => (int)own.biome;
        /// <summary>The strongest, as a place in <see cref="World.Materials"/>; -1 if there are none.</summary>
        public int Material => own.material;
    }

    public readonly struct Hit
    {
        private readonly TerraneStructureHit own;

        internal Hit(TerraneStructureHit own) => this.own = own;

        public double Distance => own.hit.distance;
        public Vec3 Position => Vec3.Of(own.hit.position);
        public Vec3 Normal => Vec3.Of(own.hit.normal);
        /// <summary>Null unless it was a prop.</summary>
        public PropId? Prop => own.hit.is_prop != 0 ? PropId.Of(own.hit.prop) : null;
        /// <summary>Null unless it was a structure. The recipe's buildings are both.</summary>
        public StructureId? Structure => own.is_structure != 0 ? StructureId.Of(own.structure) : null;
    }
}
