#nullable enable
using System;
using System.Numerics;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>How <see cref="World.Level"/> shapes the ground. By default it is level with the first point, and has a crisp edge.</summary>
    public struct LevelSettings
    {
        /// <summary>Whether the points are a polygon, rather than a line.</summary>
        public bool IsPolygon;
        public bool KeepProps;
        /// <summary>Paints it with one of <see cref="World.Materials"/> too.</summary>
        public int? Material;
        /// <summary>At the first point.</summary>
        public double? Height;
        /// <summary>Makes a ramp, which has this height at a line's last point, or at the corner of a polygon that is farthest from its first.</summary>
        public double? EndHeight;
        /// <summary>The width of a bank that blends into the ground outside.</summary>
        public double Edge;

        internal readonly unsafe TerraneLevelSettings Native()
        {
            TerraneLevelSettings own;
            Check(Api.terrane_level_settings_init(&own, (uint)sizeof(TerraneLevelSettings)));
            (own.is_polygon, own.keep_props, own.material) = (Flag(IsPolygon), Flag(KeepProps), Material ?? own.material);
            (own.height, own.end_height, own.edge) = (Height ?? own.height, EndHeight ?? own.end_height, Edge);
            return own;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Takes away a capsule of ground, or a ball if its ends are the same. See <see cref="LastEdit.MaterialsRemoved"/>.</summary>
        public EditReport Dig(Vec3 from, Vec3 to, double radius)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_dig(Handle, from.Native, to.Native, radius, &report));
            return new(report);
        }

        /// <summary>Makes a capsule or a ball solid. What is solid already keeps its material.</summary>
        /// <param name="material">A place in <see cref="UndergroundMaterials"/>. By default rock.</param>
        public EditReport Fill(Vec3 from, Vec3 to, double radius, int? material = null)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_fill(Handle, from.Native, to.Native, radius, material ?? -1, &report));
            return new(report);
        }

        /// <summary>Takes away a box of ground. Its size is along its own axes.</summary>
        public EditReport DigBox(Vec3 centre, Vec3 size, Quaternion? rotation = null)
        {
            Quaternion turn = rotation ?? Quaternion.Identity;
            TerraneEditReport report;
            Check(Api.terrane_world_dig_box(Handle, centre.Native, size.Native, (TerraneQuat*)&turn, &report));
            return new(report);
        }

        /// <summary>Makes such a box solid, as <see cref="Fill"/> does.</summary>
        public EditReport FillBox(Vec3 centre, Vec3 size, Quaternion? rotation = null, int? material = null)
        {
            Quaternion turn = rotation ?? Quaternion.Identity;
            TerraneEditReport report;
            Check(Api.terrane_world_fill_box(Handle, centre.Native, size.Native, (TerraneQuat*)&turn, material ?? -1, &report));
            return new(report);
        }

        /// <summary>Rounds off what was dug or filled within a ball, and the walls of caves.</summary>
        public EditReport SmoothVolume(Vec3 centre, double radius, double strength = 1)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_smooth_volume(Handle, centre.Native, radius, strength, &report));
            return new(report);
        }

        /// <summary>Levels or ramps a strip along a line, or a polygon grown by half of the width, and clears its props.</summary>
        public EditReport Level(ReadOnlySpan<Vec2> points, double width, LevelSettings settings = default)
        {
            TerraneLevelSettings own = settings.Native();
            TerraneEditReport report;
            fixed (Vec2* corners = points)
                Check(Api.terrane_world_level(Handle, (TerraneVec2*)corners, (uint)points.Length, width, &own, &report));
            return new(report);
        }

        /// <summary>Covers a circle with one of <see cref="Materials"/>, or with null brings back the recipe's.</summary>
        public EditReport PaintMaterial(Vec2 at, double radius, int? material, double strength = 1)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_paint_material(Handle, at.Native, radius, material ?? -1, strength, &report));
            return new(report);
        }

        /// <summary>Heaps cubic metres of water on the ground, for <see cref="FlowWater"/> to move.</summary>
        public EditReport Pour(Vec2 at, double volume)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_pour(Handle, at.Native, volume, &report));
            return new(report);
        }

        /// <summary>Lets poured water run, and rivers, lakes and the sea fill what was dug beside them. It is no step of undo.</summary>
        public EditReport FlowWater(double seconds)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_flow_water(Handle, seconds, &report));
            return new(report);
        }

        /// <summary>Whether a position is inside the ground, with its tunnels, arches and caves. Props and structures do not count.</summary>
        public bool IsSolid(Vec3 position)
        {
            uint isSolid;
            Check(Api.terrane_world_is_solid(Handle, position.Native, &isSolid));
            return isSolid != 0;
        }

        /// <summary>The height of the first ground at or under a position that faces up; null if there is none.</summary>
        public double? Floor(Vec3 position)
        {
            double height;
            Check(Api.terrane_world_floor(Handle, position.Native, &height));
            return double.IsNaN(height) ? null : height;
        }

        /// <summary>What the ground at a position is made of, as a place in <see cref="UndergroundMaterials"/>; null in the air.</summary>
        public int? MaterialAt(Vec3 position)
        {
            int material;
            Check(Api.terrane_world_material_at(Handle, position.Native, &material));
            return material >= 0 ? material : null;
        }
    }
}
