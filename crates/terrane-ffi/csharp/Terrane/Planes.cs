#nullable enable
using System;
using Terrane.Native;

namespace Terrane
{
    /// <summary>In any axes, columns run east and rows south from <see cref="Origin"/>, with no padding.</summary>
    public readonly unsafe ref struct Planes
    {
        private readonly TerranePlanes own;

        internal Planes(TerranePlanes own) => this.own = own;

        /// <summary>The north-west corner of its square.</summary>
        public Vec3 Origin => Vec3.Of(own.origin);
        /// <summary>Vertices are clamped to this.</summary>
        public Area Area => Area.Of(own.area);
        public double Side => own.side;
        public float Lowest => own.lowest;
        public float Highest => own.highest;
        /// <summary>0 is the finest.</summary>
        public int Level => (int)own.level;
        public int MaterialCount => (int)own.material_count;
        public bool HasWater => own.has_water != 0;
        /// <summary>69 by 69: the vertices, and two more samples beyond each edge.</summary>
        public ReadOnlySpan<float> Heights => new(own.heights, 69 * 69);
        /// <summary>65 by 65 pairs: the east and south parts over 127. The up part is what their sizes leave of 1.</summary>
        public ReadOnlySpan<sbyte> Normals => new(own.normals, 2 * 65 * 65);
        public ReadOnlySpan<Rgba> Colours => new(own.colours, 65 * 65);
        /// <summary>33 by 33: the morph targets at the even columns and rows.</summary>
        public ReadOnlySpan<sbyte> ParentNormals => new(own.parent_normals, 2 * 33 * 33);
        public ReadOnlySpan<Rgba> ParentColours => new(own.parent_colours, 33 * 33);
    }

    public readonly unsafe ref struct MaterialPlanes
    {
        private readonly TerraneMaterialPlanes own;

        internal MaterialPlanes(TerraneMaterialPlanes own) => this.own = own;

        /// <summary>Its place in <see cref="World.Materials"/>.</summary>
        public int Material => (int)own.material;
        /// <summary>Out of 255.</summary>
        public ReadOnlySpan<byte> Weights => new(own.weights, 65 * 65);
        public ReadOnlySpan<byte> ParentWeights => new(own.parent_weights, 65 * 65);
    }
}
