#nullable enable
using System;
using System.Linq;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>A <see cref="Link"/>, a <see cref="Door"/> or a <see cref="Zone"/>: what only walkers notice. It is a copy, so changing it changes no world.</summary>
    public abstract class Marker
    {
        /// <summary>As an <c>OpenTo</c>: every group of walkers.</summary>
        public const uint AllGroups = Api.TERRANE_ALL_GROUPS;

        /// <summary>To add one, a number that no marker has; with 0 it follows from the other fields.</summary>
        public ulong Id;

        private protected Marker() { }

        internal abstract ulong AddTo(TerraneWorld world);
    }

    /// <summary>A way between two walkable places that is not walked: a jump, a ladder or a teleport.</summary>
    public sealed unsafe class Link : Marker
    {
        /// <summary>Each end must be within about a metre of where the walker can stand.</summary>
        public Vec3 From, To;
        public bool BothWays;
        /// <summary>The game's word for how to play it out, of up to 256 bytes.</summary>
        public string Kind = "";
        /// <summary>In metres of plain walking. By default its length.</summary>
        public double? Cost;
        /// <summary>A bit for each group of walkers that can take it.</summary>
        public uint OpenTo = AllGroups;

        public Link(Vec3 from, Vec3 to) => (From, To) = (from, to);

        internal Link(TerraneLink own) : this(Vec3.Of(own.from), Vec3.Of(own.to)) =>
            (Id, BothWays, Kind, Cost, OpenTo) = (own.id, own.both_ways != 0, FromField(own.kind), own.has_cost != 0 ? own.cost : null, own.open_to);

        internal override ulong AddTo(TerraneWorld world)
        {
            TerraneLinkSettings own;
            Check(Api.terrane_link_settings_init(&own, (uint)sizeof(TerraneLinkSettings)));
            (own.id, own.both_ways, own.open_to) = (Id, Flag(BothWays), OpenTo);
            (own.has_cost, own.cost) = (Flag(Cost.HasValue), Cost ?? 0);
            ulong id;
            fixed (byte* kind = Text(Kind)) Check(Api.terrane_world_add_link(world, From.Native, To.Native, kind, &own, &id));
            return id;
        }
    }

    /// <summary>A box that walkers pass only while it is open to them. Rays and bodies pass it always.</summary>
    public sealed unsafe class Door : Marker
    {
        /// <summary>The middle of its threshold.</summary>
        public Vec3 Position;
        public double Width, Height, Thickness = 0.1;
        /// <summary>In degrees, clockwise as seen from above. At 0 its width runs from west to east.</summary>
        public double Angle;
        /// <summary>A bit for each group of walkers that can pass. With 0, which is the default, it is shut.</summary>
        public uint OpenTo;

        public Door(Vec3 position, double width, double height) => (Position, Width, Height) = (position, width, height);

        internal Door(TerraneDoor own) : this(Vec3.Of(own.position), own.width, own.height) =>
            (Id, Thickness, Angle, OpenTo) = (own.id, own.thickness, own.angle, own.open_to);

        internal override ulong AddTo(TerraneWorld world)
        {
            TerraneDoor own = new() { id = Id, position = Position.Native, width = Width, height = Height, thickness = Thickness, angle = Angle, open_to = OpenTo };
            ulong id;
            Check(Api.terrane_world_add_door(world, &own, &id));
            return id;
        }
    }

    /// <summary>A marked area, which each kind of walker can price with <see cref="Cost.Zone"/>.</summary>
    public sealed unsafe class Zone : Marker
    {
        /// <summary>Of 1 to 256 bytes. Any number of zones can share one.</summary>
        public string Name;
        /// <summary>3 to 256, in either order.</summary>
        public Vec2[] Points;
        /// <summary>It marks only the floors between these. By default all.</summary>
        public (double Lowest, double Highest)? Heights;

        public Zone(string name, params Vec2[] points) => (Name, Points) = (name, points);

        internal Zone(TerraneZone own, Vec2[] points) : this(FromField(own.name), points) =>
            (Id, Heights) = (own.id, own.has_heights != 0 ? (own.lowest, own.highest) : null);

        internal override ulong AddTo(TerraneWorld world)
        {
            TerraneZone own = new() { id = Id, has_heights = Flag(Heights.HasValue) };
            (own.lowest, own.highest) = Heights ?? (0, 0);
            ToField(Name, own.name);
            ulong id;
            fixed (Vec2* first = Points) Check(Api.terrane_world_add_zone(world, &own, (TerraneVec2*)first, (uint)Points.Length, &id));
            return id;
        }
    }

    public sealed unsafe partial class World
    {
        private const int MostZonePoints = 256;

        /// <summary>Adds a link, a door or a zone, as an edit, and gives its id.</summary>
        public ulong AddMarker(Marker marker) => marker.AddTo(Handle);

        /// <summary>Opens a door or a link to the groups whose bits are set, and shuts it to the others, as an edit.</summary>
        public void SetOpen(ulong marker, uint openTo) => Check(Api.terrane_world_set_open(Handle, marker, openTo));

        public void RemoveMarker(ulong marker) => Check(Api.terrane_world_remove_marker(Handle, marker));

        /// <summary>The doors and zones that reach into an area, and the links that have an end there, sorted by id.</summary>
        public Marker[] MarkersIn(Area area) =>
            All<TerraneMarker>((buffer, room, count) => Api.terrane_world_markers(Handle, area.Native, buffer, room, count))
                .Select(own => FindMarker(own.id)).OfType<Marker>().ToArray();

        /// <summary>Null if it was removed, or is not of this world.</summary>
        public Marker? FindMarker(ulong id)
        {
            uint isFound, count;
            TerraneLink link;
            Check(Api.terrane_world_link(Handle, id, &isFound, &link));
            if (isFound != 0) return new Link(link);
            TerraneDoor door;
            Check(Api.terrane_world_door(Handle, id, &isFound, &door));
            if (isFound != 0) return new Door(door);
            TerraneZone zone;
            TerraneVec2* points = stackalloc TerraneVec2[MostZonePoints];
            Check(Api.terrane_world_zone(Handle, id, &isFound, &zone, points, MostZonePoints, &count));
            return isFound != 0 ? new Zone(zone, new ReadOnlySpan<Vec2>(points, Math.Min((int)count, MostZonePoints)).ToArray()) : null;
        }
    }
}
