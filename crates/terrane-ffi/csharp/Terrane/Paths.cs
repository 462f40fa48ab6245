#nullable enable
using System;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>
    /// A factor on the length of a path, from 0.01 to 1000, or infinite where a walker never goes. A metre of ground costs
    /// the product of those that apply.
    /// </summary>
    public readonly struct Cost
    {
        /// <summary>Without its name.</summary>
        internal readonly TerraneCost Native;
        internal readonly string? Name;

        private Cost(uint kind, double factor, string? name = null, double degrees = 0) =>
            (Native, Name) = (new() { kind = kind, factor = factor, degrees = degrees }, name);

        /// <summary>Where a material is the strongest.</summary>
        public static Cost Material(string name, double factor) => new(Api.TERRANE_COST_MATERIAL, factor, name);

        /// <summary>Where a biome is the strongest.</summary>
        public static Cost Biome(string name, double factor) => new(Api.TERRANE_COST_BIOME, factor, name);

        /// <summary>In any <see cref="Terrane.Zone"/> of this name.</summary>
        public static Cost Zone(string name, double factor) => new(Api.TERRANE_COST_ZONE, factor, name);

        /// <summary>On ground that is steeper than this, up or down. Of several, only the steepest applies.</summary>
        public static Cost Slope(double degrees, double factor) => new(Api.TERRANE_COST_SLOPE, factor, degrees: degrees);

        /// <summary>On roads, pads and sites' paving, in place of the factors of the material and the biome.</summary>
        public static Cost Road(double factor) => new(Api.TERRANE_COST_ROAD, factor);

        /// <summary>In water of any depth.</summary>
        public static Cost Water(double factor) => new(Api.TERRANE_COST_WATER, factor);
    }

    /// <summary>A leg of a path that is not walked.</summary>
    public readonly struct PathLink
    {
        private readonly TerranePathLink own;

        internal PathLink(TerranePathLink own) => this.own = own;

        public Link Link => new(own.link);
        /// <summary>The place in <see cref="PathDetails.Corners"/> that it leaves from. It arrives at the next.</summary>
        public int Corner => (int)own.corner;
        /// <summary>Whether it is taken from its <see cref="Link.To"/> to its <see cref="Link.From"/>.</summary>
        public bool IsReversed => own.is_reversed != 0;
    }

    /// <summary>A whole path, with its cost and its links.</summary>
    public sealed class PathDetails
    {
        private readonly PathResult summary;

        /// <summary>Copies a kept path, and destroys it.</summary>
        internal unsafe PathDetails(TerraneKeptPath path)
        {
            try
            {
                TerranePathDetails own = new() { size = (uint)sizeof(TerranePathDetails) };
                Check(Api.terrane_kept_path_details(path, &own));
                (summary, Cost) = (new(own.path, own.corner_count), own.cost);
                Corners = new ReadOnlySpan<Vec3>(own.corners, (int)own.corner_count).ToArray();
                Links = new ReadOnlySpan<PathLink>(own.links, (int)own.link_count).ToArray();
                Onward = new ReadOnlySpan<Vec3>(own.onward, (int)own.onward_count).ToArray();
            }
            finally
            {
                Api.terrane_kept_path_destroy(path);
            }
        }

        public PathStatus Status => summary.Status;
        /// <summary>As seen from above.</summary>
        public double Length => summary.Length;
        public bool IsApproximate => summary.IsApproximate;
        /// <summary>Of a requested path: how often it has been planned.</summary>
        public ulong Revision => summary.Revision;
        /// <summary>Its length, with each metre priced by the walker's costs and each link by its own.</summary>
        public double Cost { get; }
        /// <summary>The start, each corner and the end, on the ground or a floor.</summary>
        public Vec3[] Corners { get; }
        /// <summary>Those that it takes, in order.</summary>
        public PathLink[] Links { get; }
        /// <summary>After a <see cref="PathStatus.Partial"/> path, the rough way on to the goal. It may cross cliffs and water.</summary>
        public Vec3[] Onward { get; }
    }
}
