#nullable enable
using System;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>What is left null has the library's default.</summary>
    public sealed class SideSettings
    {
        /// <summary>Whether triangles are clockwise, as Unity wants them.</summary>
        public bool Clockwise;
        public Anchoring Anchoring;
        public ulong? Seed;
        public double? PixelsPerUnit;
        /// <summary>The world's origin, from 0, 0 at the bottom left to 1, 1.</summary>
        public Vec2? Pivot;
        /// <summary>How many pixels outlines and convex parts may stray.</summary>
        public double? Tolerance;
        /// <summary>A sprite's pixels of this colour, as 0xRRGGBB, are empty.</summary>
        public uint? Key;

        internal unsafe TerraneSideSettings Native()
        {
            TerraneSideSettings own;
            Check(Api.terrane_side_settings_init(&own, (uint)sizeof(TerraneSideSettings)));
            (own.is_clockwise, own.anchoring) = (Flag(Clockwise), (uint)Anchoring);
            (own.has_key, own.key) = (Flag(Key.HasValue), Key ?? 0);
            (own.has_seed, own.seed, own.pixels_per_unit) = (Flag(Seed.HasValue), Seed ?? 0, PixelsPerUnit ?? 0);
            (own.pivot, own.tolerance) = (Pivot?.Native ?? own.pivot, Tolerance ?? own.tolerance);
            return own;
        }
    }

    /// <summary>
    /// Ground that is seen from the side. Edits and regions count in pixels, with y down; all else is in world
    /// units, with y up. The spans that a method gives last until it is called again.
    /// </summary>
    public sealed unsafe class SideTerrain : Owned
    {
        private SideTerrain(TerraneSide handle) : base(handle.id) { }

        private TerraneSide Handle => new() { id = Id };

        private protected override int Destroy() => Api.terrane_side_destroy(Handle);

        /// <summary>Opens a side-view preset by its name, or a recipe, a sprite or a save by its path.</summary>
        public static SideTerrain Open(string name, SideSettings? settings = null)
        {
            TerraneSideSettings own = (settings ?? new()).Native();
            TerraneSide handle;
            fixed (byte* text = Text(name)) Check(Api.terrane_side_open(text, &own, &handle));
            return new(handle);
        }

        /// <summary>Makes ground of the pixels that are not clear. The top row comes first.</summary>
        public static SideTerrain FromPixels(ReadOnlySpan<Rgba> pixels, int width, int height, SideSettings? settings = null)
        {
            if (width < 0 || height < 0 || (long)width * height != pixels.Length)
            {
                throw new ArgumentException($"{pixels.Length} pixels are not {width} × {height}");
            }
            TerraneSideSettings own = (settings ?? new()).Native();
            TerraneSide handle;
            fixed (Rgba* first = pixels) Check(Api.terrane_side_from_pixels((byte*)first, (uint)width, (uint)height, &own, &handle));
            return new(handle);
        }

        private TerraneSideInfo Info()
        {
            TerraneSideInfo info;
            Check(Api.terrane_side_info(Handle, &info));
            return info;
        }

        /// <summary>In pixels.</summary>
        public int Width => (int)Info().width;
        public int Height => (int)Info().height;
        public double PixelsPerUnit => Info().pixels_per_unit;
        public int FragmentCount => (int)Info().fragment_count;
        /// <summary>Whether no sand or water moves.</summary>
        public bool IsAtRest => Info().is_at_rest != 0;

        public Vec2 ToPixels(Vec2 point)
        {
            TerraneVec2 pixels;
            Check(Api.terrane_side_to_pixels(Handle, point.Native, &pixels));
            return Vec2.Of(pixels);
        }

        public ulong Hash()
        {
            ulong hash;
            Check(Api.terrane_side_hash(Handle, &hash));
            return hash;
        }

        /// <summary>Moves a point, or a circle, until it meets the map's solid pixels.</summary>
        public SideHit? SweepCircle(Vec2 start, Vec2 direction, double length, double radius = 0)
        {
            TerraneSideHit hit;
            Check(Api.terrane_side_sweep_circle(Handle, start.Native, radius, direction.Native, length, &hit));
            return hit.is_hit != 0 ? new SideHit(hit) : null;
        }

        public SideEditReport Apply(SideEdit edit)
        {
            TerraneSideEditReport report;
            Check(Api.terrane_side_apply(Handle, &edit.Native, &report));
            return new(report);
        }

        /// <summary>Any edit, of any shape, as a line of <c>terrane carve --edits</c>.</summary>
        public SideEditReport ApplyJson(string json)
        {
            TerraneSideEditReport report;
            fixed (byte* text = Text(json)) Check(Api.terrane_side_apply_json(Handle, text, &report));
            return new(report);
        }

        /// <summary>Advances sand and water, by about a pixel a step.</summary>
        public void Step(int count = 3) => Check(Api.terrane_side_step(Handle, (uint)count));

        /// <summary>What has changed since the last call; the first names every tile.</summary>
        public ReadOnlySpan<SideChange> Changes()
        {
            TerraneSideChanges changes;
            Check(Api.terrane_side_changes(Handle, &changes));
            return new(changes.items, (int)changes.count);
        }

        /// <summary>Covers a tile's solid pixels exactly. Its UVs span the whole map.</summary>
        public SideMesh Mesh(int column, int row)
        {
            TerraneSideMesh mesh;
            Check(Api.terrane_side_mesh(Handle, (uint)column, (uint)row, &mesh));
            return new(mesh);
        }

        /// <summary>With the ground on their left. An open one ends where a neighbour's starts.</summary>
        public Polylines Outline(int column, int row)
        {
            TerranePolylines polylines;
            Check(Api.terrane_side_outline(Handle, (uint)column, (uint)row, &polylines));
            return new(polylines);
        }

        public Pixels Draw(Region region, bool withLiquids = true)
        {
            TerranePixels pixels;
            Check(Api.terrane_side_draw(Handle, *(TerraneRegion*)&region, Flag(withLiquids), &pixels));
            return new(pixels);
        }

        /// <summary>Fills as much of <paramref name="grains"/> as it can, and gives how many there are.</summary>
        public int Grains(Span<Grain> grains)
        {
            uint count;
            fixed (Grain* buffer = grains) Check(Api.terrane_side_grains(Handle, (TerraneGrain*)buffer, (uint)grains.Length, &count));
            return (int)count;
        }

        public Fragment Fragment(ulong id)
        {
            TerraneFragment fragment;
            Check(Api.terrane_side_fragment(Handle, id, &fragment));
            return new(fragment);
        }

        /// <summary>Tells where your physics has moved its origin. The angle is in radians, anticlockwise.</summary>
        public void MoveFragment(ulong id, Vec2 position, double angle) => Check(Api.terrane_side_move_fragment(Handle, id, position.Native, angle));

        /// <summary>Makes one that has come to rest part of the map again.</summary>
        public void MergeFragment(ulong id) => Check(Api.terrane_side_merge_fragment(Handle, id));

        public void DiscardFragment(ulong id) => Check(Api.terrane_side_discard_fragment(Handle, id));

        /// <summary>With no path, it writes only what has changed to the save that the terrain has.</summary>
        public void Save(string? path = null)
        {
            fixed (byte* text = Text(path)) Check(Api.terrane_side_save(Handle, text));
        }

        /// <summary>Keeps bytes of the game's own with the terrain. None removes the key.</summary>
        public void SetData(string key, ReadOnlySpan<byte> data)
        {
            fixed (byte* text = Text(key), bytes = data) Check(Api.terrane_side_set_data(Handle, text, bytes, (uint)data.Length));
        }

        public byte[] Data(string key) => All<byte>((buffer, room, count) =>
        {
            fixed (byte* text = Text(key)) return Api.terrane_side_data(Handle, text, buffer, room, count);
        });

        /// <summary>All of it as compact bytes, for a player who joins late.</summary>
        public byte[] Snapshot() => All<byte>((buffer, room, count) => Api.terrane_side_snapshot(Handle, buffer, room, count));

        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* bytes = snapshot) Check(Api.terrane_side_restore(Handle, bytes, (uint)snapshot.Length));
        }
    }
}
