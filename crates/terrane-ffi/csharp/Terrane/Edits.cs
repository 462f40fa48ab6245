#nullable enable
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>One change to a world. Machines that apply the same edits in the same order have the same world.</summary>
    public readonly struct Edit
    {
        internal readonly TerraneEdit Native;

        private Edit(uint kind, Vec2 at, double radius, double amount = 0, uint colour = 0) =>
            Native = new() { kind = kind, at = at.Native, radius = radius, amount = amount, colour = colour };

        /// <summary>A scorched bowl with a rim. With a depth of 0 it is 0.4 radii deep.</summary>
        public static Edit Crater(Vec2 at, double radius, double depth = 0) => new(Api.TERRANE_EDIT_CRATER, at, radius, depth);

        public static Edit Raise(Vec2 at, double radius, double height) => new(Api.TERRANE_EDIT_RAISE, at, radius, height);

        public static Edit Lower(Vec2 at, double radius, double depth) => new(Api.TERRANE_EDIT_LOWER, at, radius, depth);

        public static Edit Smooth(Vec2 at, double radius, double strength = 1) => new(Api.TERRANE_EDIT_SMOOTH, at, radius, strength);

        /// <summary>By default to the height of the centre.</summary>
        public static Edit Flatten(Vec2 at, double radius, double height = double.NaN) => new(Api.TERRANE_EDIT_FLATTEN, at, radius, height);

        public static Edit Paint(Vec2 at, double radius, Rgba colour, double strength = 1) =>
            new(Api.TERRANE_EDIT_PAINT, at, radius, strength, colour.Packed);

        /// <summary>Wipes off paint and scorch marks.</summary>
        public static Edit Wipe(Vec2 at, double radius, double strength = 1) => new(Api.TERRANE_EDIT_WIPE, at, radius, strength);

        public static Edit CutHole(Vec2 at, double radius) => new(Api.TERRANE_EDIT_CUT_HOLE, at, radius);

        public static Edit CloseHole(Vec2 at, double radius) => new(Api.TERRANE_EDIT_CLOSE_HOLE, at, radius);
    }

    public readonly struct EditReport
    {
        private readonly TerraneEditReport own;

        internal EditReport(TerraneEditReport own) => this.own = own;

        /// <summary>Holds all that changed; null if nothing did.</summary>
        public Area? Area => own.has_changed != 0 ? Terrane.Area.Of(own.area) : null;
        /// <summary>In cubic metres.</summary>
        public double VolumeAdded => own.volume_added;
        public double VolumeRemoved => own.volume_removed;
        public int PropsRemoved => (int)own.props_removed;
    }

    /// <summary>What an edit took away of one material.</summary>
    public readonly struct Removed
    {
        private readonly TerraneRemoved own;

        internal Removed(TerraneRemoved own) => this.own = own;

        /// <summary>Its place in <see cref="World.UndergroundMaterials"/>.</summary>
        public int Material => (int)own.material;
        /// <summary>In cubic metres.</summary>
        public double Volume => own.volume;
    }

    /// <summary>
    /// What the last edit of a world that succeeded on this thread did, whichever method made it. A player's undo or
    /// redo counts; the whole world's does not.
    /// </summary>
    public static unsafe class LastEdit
    {
        private static TerraneLastEdit Read()
        {
            TerraneLastEdit own = new() { size = (uint)sizeof(TerraneLastEdit) };
            Check(Api.terrane_last_edit(&own));
            return own;
        }

        public static EditReport Report => new(Read().report);
        public static PropId? PropAdded => Read() is { has_prop: not 0 } own ? PropId.Of(own.prop_added) : null;
        public static StructureId? StructureAdded => Read() is { has_structure: not 0 } own ? StructureId.Of(own.structure_added) : null;
        public static ulong? MarkerAdded => Read() is { has_marker: not 0 } own ? own.marker_added : null;

        /// <summary>Its <see cref="EditReport.VolumeRemoved"/> by material, in the order of their names.</summary>
        public static Removed[] MaterialsRemoved() =>
            All<Removed>((buffer, room, count) => Api.terrane_last_materials_removed((TerraneRemoved*)buffer, room, count));

        /// <summary>The data that went with the props and structures that it removed, such as a chest's contents.</summary>
        public static (Anchor Owner, byte[] Data)[] DataRemoved()
        {
            var all = new (Anchor, byte[])[Read().data_removed];
            for (uint number = 0; number < all.Length; number++)
            {
                TerraneAnchor owner;
                uint count;
                Check(Api.terrane_last_data_removed(number, &owner, null, 0, &count));
                byte[] data = new byte[count];
                fixed (byte* buffer = data) Check(Api.terrane_last_data_removed(number, null, buffer, count, &count));
                all[number] = (new(owner), data);
            }
            return all;
        }
    }
}
