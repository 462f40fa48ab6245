#nullable enable
using System;
using System.Runtime.InteropServices;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>What a reach flows into.</summary>
    public enum ReachEnd : uint
    {
        River = Api.TERRANE_REACH_END_RIVER,
        Lake = Api.TERRANE_REACH_END_LAKE,
        Sea = Api.TERRANE_REACH_END_SEA,
        /// <summary>It leaves a heightmap, or a bounded world of generator 1.</summary>
        Edge = Api.TERRANE_REACH_END_EDGE,
    }

    public readonly struct RiverPoint
    {
        /// <summary>On the water, in the middle of the river.</summary>
        public readonly Vec3 Position;
        public readonly double Width;

        public RiverPoint(Vec3 position, double width) => (Position, Width) = (position, width);
    }

    /// <summary>A stretch of river, from a source, a lake or a junction down to the next junction, lake or sea.</summary>
    public sealed class Reach
    {
        internal unsafe Reach(TerraneReach own)
        {
            (Id, Into) = (Marshal.PtrToStringUTF8((IntPtr)own.id)!, Marshal.PtrToStringUTF8((IntPtr)own.into));
            (Points, Ends) = (new ReadOnlySpan<RiverPoint>(own.points, (int)own.point_count).ToArray(), (ReachEnd)own.ends);
        }

        /// <summary>The same from any area.</summary>
        public string Id { get; }
        /// <summary>Downstream, and at most 50 m apart.</summary>
        public RiverPoint[] Points { get; }
        public ReachEnd Ends { get; }
        /// <summary>The id of the next reach, if it ends in a river.</summary>
        public string? Into { get; }
    }

    public sealed class Lake
    {
        internal unsafe Lake(TerraneLake own)
        {
            (Id, Level) = (Marshal.PtrToStringUTF8((IntPtr)own.id)!, own.level);
            Outline = new ReadOnlySpan<Vec2>(own.outline, (int)own.corner_count).ToArray();
        }

        /// <summary>The same from any area.</summary>
        public string Id { get; }
        /// <summary>The height of its surface.</summary>
        public double Level { get; }
        /// <summary>The corners of its outer shore. The last joins the first.</summary>
        public Vec2[] Outline { get; }
    }

    /// <summary>A natural cave.</summary>
    public sealed class Cave
    {
        internal unsafe Cave(TerraneCave own)
        {
            (Id, Mouth) = (Marshal.PtrToStringUTF8((IntPtr)own.id)!, Vec3.Of(own.mouth));
            Chambers = new ReadOnlySpan<Vec3>(own.chambers, (int)own.chamber_count).ToArray();
        }

        /// <summary>The same from any area.</summary>
        public string Id { get; }
        /// <summary>On walkable ground, just outside.</summary>
        public Vec3 Mouth { get; }
        /// <summary>On the floor, in the middle of each. There is at least one.</summary>
        public Vec3[] Chambers { get; }
    }

    /// <summary>What touches an area, each sorted by id. Lines are whole, and so may run far outside it.</summary>
    public sealed unsafe class Features
    {
        private delegate int Reader<T>(TerraneFeatures list, uint number, T* member) where T : unmanaged;

        private static T[] Read<T>(TerraneFeatures list, uint kind, Reader<T> read) where T : unmanaged
        {
            uint count;
            Check(Api.terrane_features_count(list, kind, &count));
            T[] all = new T[count];
            for (uint number = 0; number < count; number++)
            {
                fixed (T* member = &all[number]) Check(read(list, number, member));
            }
            return all;
        }

        private Features(TerraneFeatures list)
        {
            Rivers = Array.ConvertAll(Read<TerraneReach>(list, Api.TERRANE_FEATURE_REACH, Api.terrane_features_reach), own => new Reach(own));
            Lakes = Array.ConvertAll(Read<TerraneLake>(list, Api.TERRANE_FEATURE_LAKE, Api.terrane_features_lake), own => new Lake(own));
            Sites = Array.ConvertAll(Read<TerraneSite>(list, Api.TERRANE_FEATURE_SITE, Api.terrane_features_site), own => new Site(own));
            Roads = Array.ConvertAll(Read<TerraneRoad>(list, Api.TERRANE_FEATURE_ROAD, Api.terrane_features_road), own => new SiteRoad(own));
            Caves = Array.ConvertAll(Read<TerraneCave>(list, Api.TERRANE_FEATURE_CAVE, Api.terrane_features_cave), own => new Cave(own));
        }

        /// <summary>Copies a list, and destroys it.</summary>
        internal static Features Take(TerraneFeatures list)
        {
            try
            {
                return new(list);
            }
            finally
            {
                Api.terrane_features_destroy(list);
            }
        }

        public Reach[] Rivers { get; }
        public Lake[] Lakes { get; }
        public Site[] Sites { get; }
        public SiteRoad[] Roads { get; }
        public Cave[] Caves { get; }
    }
}
