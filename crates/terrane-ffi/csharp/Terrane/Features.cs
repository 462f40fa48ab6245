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

    /// <summary>What touches an area, each sorted by id. Lines are whole, and so may run far outside it.</summary>
    public sealed unsafe class Features
    {
        internal Features(TerraneFeatures list)
        {
            uint reaches, lakes;
            Check(Api.terrane_features_count(list, Api.TERRANE_FEATURE_REACH, &reaches));
            Check(Api.terrane_features_count(list, Api.TERRANE_FEATURE_LAKE, &lakes));
            (Rivers, Lakes) = (new Reach[reaches], new Lake[lakes]);
            for (uint number = 0; number < reaches; number++)
            {
                TerraneReach reach;
                Check(Api.terrane_features_reach(list, number, &reach));
                Rivers[number] = new(reach);
            }
            for (uint number = 0; number < lakes; number++)
            {
                TerraneLake lake;
                Check(Api.terrane_features_lake(list, number, &lake));
                Lakes[number] = new(lake);
            }
        }

        public Reach[] Rivers { get; }
        public Lake[] Lakes { get; }
    }
}
