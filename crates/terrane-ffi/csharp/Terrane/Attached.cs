#nullable enable
using System;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>What the game's bytes are attached to. A prop's id, a structure's id and a point each convert to one.</summary>
    public readonly struct Anchor
    {
        internal readonly TerraneAnchor Native;

        internal Anchor(TerraneAnchor own) => Native = own;

        public static implicit operator Anchor(PropId id) => new(new() { kind = Api.TERRANE_ANCHOR_PROP, prop = id.Native });

        public static implicit operator Anchor(StructureId id) => new(new() { kind = Api.TERRANE_ANCHOR_STRUCTURE, structure = id.Native });

        /// <summary>The square metre of ground that holds the point.</summary>
        public static implicit operator Anchor(Vec2 point) => new(new() { kind = Api.TERRANE_ANCHOR_GROUND, point = point.Native });

        public PropId? Prop => Native.kind == Api.TERRANE_ANCHOR_PROP ? PropId.Of(Native.prop) : null;
        public StructureId? Structure => Native.kind == Api.TERRANE_ANCHOR_STRUCTURE ? StructureId.Of(Native.structure) : null;
        /// <summary>A square metre includes its north-west corner, and is listed by that.</summary>
        public Vec2? Ground => Native.kind == Api.TERRANE_ANCHOR_GROUND ? Vec2.Of(Native.point) : null;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Keeps up to 64 KiB with something, as an edit. They go when it is removed. None removes them.</summary>
        public void Attach(Anchor anchor, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data) Check(Api.terrane_world_attach(Handle, &anchor.Native, bytes, (uint)data.Length));
        }

        /// <summary>Empty if it has none, or is gone.</summary>
        public byte[] Attached(Anchor anchor) => All<byte>((buffer, room, count) =>
        {
            TerraneAnchor own = anchor.Native;
            return Api.terrane_world_attached(Handle, &own, buffer, room, count);
        });

        /// <summary>Whatever in an area has bytes attached. One of the recipe's buildings is listed as a prop.</summary>
        public Anchor[] AnchorsIn(Area area) => All<Anchor>((buffer, room, count) =>
            Api.terrane_world_anchors(Handle, area.Native, (TerraneAnchor*)buffer, room, count));
    }
}
