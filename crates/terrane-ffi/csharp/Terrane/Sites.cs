#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Terrane.Native;

namespace Terrane
{
    /// <summary>A place of one of the recipe's kinds, such as a village.</summary>
    public readonly unsafe struct Site
    {
        private readonly TerraneSite own;

        internal Site(TerraneSite own) => this.own = own;

        /// <summary>The same on every machine.</summary>
        public string Id
        {
            get
            {
                TerraneSite copy = own;
                return Marshal.PtrToStringUTF8((IntPtr)copy.id)!;
            }
        }
        /// <summary>Its place in <see cref="World.SiteKinds"/>.</summary>
        public int Kind => (int)own.kind;
        /// <summary>For the game to vary what it builds there.</summary>
        public uint Seed => own.seed;
        /// <summary>Its middle, on the unedited ground.</summary>
        public Vec3 Position => Vec3.Of(own.position);
        /// <summary>Turns north to its heading.</summary>
        public Quaternion Rotation => new(own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w);
        /// <summary>In degrees clockwise from north.</summary>
        public double Heading => own.heading;
        /// <summary>Within this, its ground is levelled or terraced, and cleared.</summary>
        public double Radius => own.radius;
    }

    /// <summary>A straight deck. The ground beneath is left as it is.</summary>
    public readonly unsafe struct Bridge
    {
        private readonly TerraneBridge own;

        internal Bridge(TerraneBridge own) => this.own = own;

        /// <summary>The same for every road that crosses it.</summary>
        public string Id
        {
            get
            {
                TerraneBridge copy = own;
                return Marshal.PtrToStringUTF8((IntPtr)copy.id)!;
            }
        }
        /// <summary>What rays and bodies hit, and what to remove to tear it down.</summary>
        public StructureId Structure => StructureId.Of(own.structure);
        /// <summary>The middle of one end of its deck.</summary>
        public Vec3 From => Vec3.Of(own.from);
        public Vec3 To => Vec3.Of(own.to);
        public double Width => own.width;
        /// <summary>The most that its deck is above the ground.</summary>
        public double Height => own.height;
    }

    /// <summary>A road from one site to a neighbour.</summary>
    public sealed class SiteRoad
    {
        internal unsafe SiteRoad(TerraneRoad own)
        {
            (Id, Width) = (Marshal.PtrToStringUTF8((IntPtr)own.id)!, own.width);
            (From, To) = (Marshal.PtrToStringUTF8((IntPtr)own.from)!, Marshal.PtrToStringUTF8((IntPtr)own.to)!);
            Points = new ReadOnlySpan<Vec3>(own.points, (int)own.point_count).ToArray();
            Bridges = new ReadOnlySpan<Bridge>(own.bridges, (int)own.bridge_count).ToArray();
        }

        /// <summary>The same from any area.</summary>
        public string Id { get; }
        /// <summary>The id of the site that it starts at.</summary>
        public string From { get; }
        public string To { get; }
        /// <summary>The middle of its surface, at most 50 m apart. On a bridge they are on the deck.</summary>
        public Vec3[] Points { get; }
        public double Width { get; }
        public Bridge[] Bridges { get; }
    }
}
