#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    public enum ReadAs : uint
    {
        /// <summary>Grey pictures are heightmaps, and coloured ones pictures.</summary>
        Auto = Api.TERRANE_READ_AS_AUTO,
        Heightmap = Api.TERRANE_READ_AS_HEIGHTMAP,
        Picture = Api.TERRANE_READ_AS_PICTURE,
        TerrainRgb = Api.TERRANE_READ_AS_TERRAIN_RGB,
        Terrarium = Api.TERRANE_READ_AS_TERRARIUM,
        Walkable = Api.TERRANE_READ_AS_WALKABLE,
    }

    /// <summary>What is left null has the library's default.</summary>
    public sealed class WorldSettings
    {
        /// <summary>Holds for the world, its streams and its navmeshes.</summary>
        public Axes Axes;
        /// <summary>Background threads. By default one fewer than there are cores, which all worlds share, except in an editor that reloads code.</summary>
        public int? Workers;
        public ulong? Seed;
        /// <summary>Metres between samples.</summary>
        public double? Spacing;
        /// <summary>For a heightmap without units, the heights of 0 and of full scale.</summary>
        public (double Lowest, double Highest)? HeightRange;
        public ReadAs ReadAs;
        /// <summary>Removes the terraces of an 8-bit heightmap.</summary>
        public bool Smooth;
        /// <summary>Caps on memory.</summary>
        public ulong? EditBytes, UndoBytes, GroundBytes, PlanBytes, DataBytes, VolumeBytes;
        /// <summary>The game's own code, for the stages that the recipe names.</summary>
        public readonly List<Stage> Stages = new();

        internal unsafe TerraneWorldSettings Native()
        {
            TerraneWorldSettings own;
            Check(Api.terrane_world_settings_init(&own, (uint)sizeof(TerraneWorldSettings)));
            (own.axes, own.read_as, own.smooth) = ((uint)Axes, (uint)ReadAs, Flag(Smooth));
            (own.has_seed, own.seed) = (Flag(Seed.HasValue), Seed ?? 0);
            (own.workers, own.spacing) = (Workers ?? Unloading.Workers ?? own.workers, Spacing ?? own.spacing);
            (own.lowest, own.highest) = HeightRange ?? (0, 0);
            (own.edit_bytes, own.undo_bytes) = (EditBytes ?? own.edit_bytes, UndoBytes ?? own.undo_bytes);
            (own.ground_bytes, own.plan_bytes) = (GroundBytes ?? own.ground_bytes, PlanBytes ?? own.plan_bytes);
            (own.data_bytes, own.volume_bytes) = (DataBytes ?? own.data_bytes, VolumeBytes ?? own.volume_bytes);
            return own;
        }
    }

    /// <summary>A terrain. Any thread may use it. Disposing does not save.</summary>
    public sealed unsafe partial class World : Owned
    {
        private readonly TerraneWorldInfo info;

        private World(TerraneWorld handle) : base(handle.id)
        {
            TerraneWorldInfo own;
            Check(Api.terrane_world_info(handle, &own));
            info = own;
            Biomes = Names(Api.TERRANE_LIST_BIOMES, info.biome_count);
            Materials = Names(Api.TERRANE_LIST_MATERIALS, info.material_count);
            PropKinds = Names(Api.TERRANE_LIST_PROP_KINDS, info.prop_kind_count).Select(KindOf).ToArray();
            uint siteKinds;
            Check(Api.terrane_world_site_kind_count(handle, &siteKinds));
            SiteKinds = Names(Api.TERRANE_LIST_SITE_KINDS, siteKinds);
            uint underground;
            Check(Api.terrane_world_underground_material_count(handle, &underground));
            UndergroundMaterials = Names(Api.TERRANE_LIST_UNDERGROUND_MATERIALS, underground);
        }

        private delegate int Opener(TerraneWorldSettings* settings, TerraneWorld* world);

        private static World Open(WorldSettings? settings, Opener open)
        {
            settings ??= new();
            TerraneWorldSettings own = settings.Native();
            TerraneStages stages = Stage.List(settings.Stages);
            try
            {
                TerraneWorld handle;
                own.stages = stages.id;
                Check(open(&own, &handle));
                return new(handle);
            }
            finally
            {
                Api.terrane_stages_destroy(stages);
            }
        }

        internal TerraneWorld Handle => new() { id = Id };

        private protected override int Destroy() => Api.terrane_world_destroy(Handle);

        /// <summary>Opens a preset by its name, or a recipe, elevation data, a picture or a save by its path.</summary>
        public static World Open(string name, WorldSettings? settings = null) => Open(settings, (own, handle) =>
        {
            fixed (byte* text = Text(name)) return Api.terrane_world_open(text, own, handle);
        });

        /// <summary>Opens elevation data with the detail, water, materials and props of a preset of generator 2.</summary>
        public static World OpenLike(string path, string preset, WorldSettings? settings = null) => Open(settings, (own, handle) =>
        {
            fixed (byte* file = Text(path), name = Text(preset)) return Api.terrane_world_open_like(file, name, own, handle);
        });

        public static World FromRecipe(string toml, WorldSettings? settings = null) => Open(settings, (own, handle) =>
        {
            fixed (byte* text = Text(toml)) return Api.terrane_world_from_recipe(text, own, handle);
        });

        private string[] Names(uint list, uint length) => Enumerable.Range(0, (int)length).Select(number =>
        {
            byte[] name = All<byte>((buffer, room, count) => Api.terrane_world_name(Handle, list, (uint)number, buffer, room, count));
            return Encoding.UTF8.GetString(name, 0, name.Length - 1);
        }).ToArray();

        private PropKind KindOf(string name, int number)
        {
            TerranePropKind kind;
            Check(Api.terrane_world_prop_kind(Handle, (uint)number, &kind));
            return new(name, kind);
        }

        /// <summary>What its files left open, and what was odd about them or its recipe. Show these to whoever chose them.</summary>
        public string[] Notes()
        {
            byte[] text = All<byte>((buffer, room, count) => Api.terrane_world_notes(Handle, buffer, room, count));
            return Encoding.UTF8.GetString(text, 0, text.Length - 1).Split('\n', StringSplitOptions.RemoveEmptyEntries);
        }

        public IReadOnlyList<string> Biomes { get; }
        public IReadOnlyList<string> Materials { get; }
        /// <summary>What can be dug and filled: <see cref="Materials"/> at the same places, and then any others.</summary>
        public IReadOnlyList<string> UndergroundMaterials { get; }
        public IReadOnlyList<PropKind> PropKinds { get; }
        /// <summary>In the recipe's order.</summary>
        public IReadOnlyList<string> SiteKinds { get; }
        /// <summary>Metres between the finest samples.</summary>
        public double Spacing => info.spacing;
        /// <summary>Null if it is endless.</summary>
        public Area? Bounds => info.is_endless != 0 ? null : Area.Of(info.bounds);
        /// <summary>Null if it has no water.</summary>
        public Rgba? WaterColour => info.has_water != 0 ? Rgba.Of(info.water_colour) : null;

        /// <summary>Dry, gentle ground near the middle, to put a player on.</summary>
        public Vec2 FindStart()
        {
            TerraneVec2 point;
            Check(Api.terrane_world_start(Handle, &point));
            return Vec2.Of(point);
        }

        /// <summary>Worlds with the same hash have the same ground and props, whatever their axes.</summary>
        public ulong Hash()
        {
            ulong hash;
            Check(Api.terrane_world_hash(Handle, &hash));
            return hash;
        }

        /// <summary>The same, but it throws if a source file of over 64 MiB has changed or gone, rather than leave it out.</summary>
        public ulong CheckedHash()
        {
            ulong hash;
            Check(Api.terrane_world_try_hash(Handle, &hash));
            return hash;
        }

        /// <summary>Loaded or not; null where there is no ground.</summary>
        public double? Height(Vec2 point)
        {
            double height;
            Check(Api.terrane_world_heights(Handle, (TerraneVec2*)&point, 1, &height));
            return double.IsNaN(height) ? null : height;
        }

        /// <summary>NaN where there is no ground.</summary>
        public void Heights(ReadOnlySpan<Vec2> points, Span<double> heights)
        {
            fixed (Vec2* from = points)
            fixed (double* to = heights.Slice(0, points.Length))
                Check(Api.terrane_world_heights(Handle, (TerraneVec2*)from, (uint)points.Length, to));
        }

        public Ground? GroundAt(Vec2 point)
        {
            TerraneGround ground;
            Check(Api.terrane_world_ground(Handle, point.Native, &ground));
            return ground.is_found != 0 ? new Ground(ground) : null;
        }

        /// <summary>The current on the map, in metres a second; 0 in still water and on dry land.</summary>
        public Vec2 Flow(Vec2 point)
        {
            TerraneVec2 flow;
            Check(Api.terrane_world_flow(Handle, point.Native, &flow));
            return Vec2.Of(flow);
        }

        /// <summary>The rivers, lakes, sites, roads and caves that touch an area, as they were before any edit. Far from what is loaded it takes longer than a frame.</summary>
        public Features FeaturesIn(Area area)
        {
            TerraneFeatures list;
            Check(Api.terrane_world_features(Handle, area.Native, &list));
            return Features.Take(list);
        }

        /// <summary>The roads between sites that touch an area, whole and with their bridges.</summary>
        public SiteRoad[] SiteRoadsIn(Area area)
        {
            TerraneFeatures list;
            Check(Api.terrane_world_site_roads(Handle, area.Native, &list));
            return Features.Take(list).Roads;
        }

        /// <summary>The sites that touch an area, loaded or not, of one kind or of all.</summary>
        public Site[] SitesIn(Area area, int? kind = null) => All<Site>((buffer, room, count) =>
            Api.terrane_world_sites(Handle, area.Native, kind ?? -1, (TerraneSite*)buffer, room, count));

        /// <summary>The reach is at most 65 km, unless the kind is unique.</summary>
        public Site? NearestSite(Vec2 point, double reach, int? kind = null)
        {
            TerraneSite site;
            uint isFound;
            Check(Api.terrane_world_nearest_site(Handle, point.Native, reach, kind ?? -1, &isFound, &site));
            return isFound != 0 ? new Site(site) : null;
        }

        /// <summary>Null if the id is not of this world.</summary>
        public Site? FindSite(string id)
        {
            TerraneSite site;
            uint isFound;
            fixed (byte* text = Text(id)) Check(Api.terrane_world_site(Handle, text, &isFound, &site));
            return isFound != 0 ? new Site(site) : null;
        }

        /// <summary>Throws unless the game's stages depend on position alone. Give it an area that they change.</summary>
        public void CheckStages(Area area) => Check(Api.terrane_world_check_stages(Handle, area.Native));

        /// <summary>The first ground or structure on a ray, loaded or not.</summary>
        public Hit? Raycast(Vec3 origin, Vec3 direction, double length = double.PositiveInfinity, bool hitsProps = false) =>
            Raycast(origin, direction, length, hitsProps, hitsStructures: true);

        /// <summary>The recipe's buildings stop only a ray that hits both props and structures.</summary>
        public Hit? Raycast(Vec3 origin, Vec3 direction, double length, bool hitsProps, bool hitsStructures)
        {
            TerraneStructureHit hit;
            Check(Api.terrane_world_raycast_structures(Handle, origin.Native, direction.Native, length, Flag(hitsProps), Flag(hitsStructures), &hit));
            return hit.hit.is_hit != 0 ? new Hit(hit) : null;
        }

        /// <summary>Whether no ground, prop or structure is between two positions. They may lie on the ground.</summary>
        public bool LineOfSight(Vec3 from, Vec3 to)
        {
            uint isClear;
            Check(Api.terrane_world_line_of_sight(Handle, from.Native, to.Native, &isClear));
            return isClear != 0;
        }

        /// <summary>With <paramref name="pixels"/> along the area's longer side. It takes longer than a frame, so call it from another thread.</summary>
        public Map DrawMap(Area area, int pixels, MapSettings? settings = null)
        {
            TerraneMapSettings own = (settings ?? new()).Native();
            uint width, height;
            Check(Api.terrane_world_draw_map(Handle, area.Native, (uint)pixels, &own, null, 0, &width, &height));
            Map map = new((int)width, (int)height);
            fixed (Rgba* rgba = map.Pixels)
                Check(Api.terrane_world_draw_map(Handle, area.Native, (uint)pixels, &own, (byte*)rgba, 4 * width * height, &width, &height));
            return map;
        }

        /// <summary>Fills as much of <paramref name="props"/> as it can, and gives how many there are.</summary>
        public int Props(Area area, Span<Prop> props, int? kind = null)
        {
            uint count;
            fixed (Prop* buffer = props)
                Check(Api.terrane_world_props(Handle, area.Native, kind ?? -1, (TerraneProp*)buffer, (uint)props.Length, &count));
            return (int)count;
        }

        public Prop? NearestProp(Vec2 point, double reach, int? kind = null)
        {
            uint isFound;
            TerraneProp prop;
            Check(Api.terrane_world_nearest_prop(Handle, point.Native, reach, kind ?? -1, &isFound, &prop));
            return isFound != 0 ? new Prop(prop) : null;
        }

        /// <summary>Null if it was removed, or is not of this world.</summary>
        public Prop? FindProp(PropId id)
        {
            uint isFound;
            TerraneProp prop;
            Check(Api.terrane_world_prop(Handle, id.Native, &isFound, &prop));
            return isFound != 0 ? new Prop(prop) : null;
        }

        /// <summary>The untextured model of a variant: the recipe's own mesh, or else the built-in one.</summary>
        public ModelVertex[] PropModel(int kind, int variant) => All<ModelVertex>((buffer, room, count) =>
            Api.terrane_world_prop_model(Handle, (uint)kind, (uint)variant, (TerraneModelVertex*)buffer, room, count));

        public PropId AddProp(int kind, Vec2 point, Quaternion? rotation = null, float scale = 1, int variant = 0)
        {
            Quaternion turn = rotation ?? Quaternion.Identity;
            TerranePropId id;
            Check(Api.terrane_world_add_prop(Handle, (uint)kind, point.Native, *(TerraneQuat*)&turn, scale, (uint)variant, &id));
            return PropId.Of(id);
        }

        /// <summary>Its id follows from its kind, its place and the number alone, so a client that predicts the edit has the server's id.</summary>
        /// <param name="number">Below 2^29. No prop that stands in the same square of 64 m may have it.</param>
        public PropId AddNumberedProp(uint number, int kind, Vec2 point, Quaternion? rotation = null, float scale = 1, int variant = 0)
        {
            Quaternion turn = rotation ?? Quaternion.Identity;
            TerranePropId id;
            Check(Api.terrane_world_add_numbered_prop(Handle, number, (uint)kind, point.Native, *(TerraneQuat*)&turn, scale, (uint)variant, &id));
            return PropId.Of(id);
        }

        public void RemoveProp(PropId id) => Check(Api.terrane_world_remove_prop(Handle, id.Native));

        /// <summary>Brings back one of the recipe's props that was removed. Any other id is stale.</summary>
        public void RestoreProp(PropId id) => Check(Api.terrane_world_restore_prop(Handle, id.Native));

        /// <summary>Queries see it at once, and streams and navmeshes at their next updates.</summary>
        public EditReport Apply(Edit edit)
        {
            TerraneEditReport report;
            Check(Api.terrane_world_apply(Handle, &edit.Native, &report));
            return new(report);
        }

        /// <summary>Any edit, as a line of <c>terrane edit --edits</c> without the command's shorter forms. Its points are always right-handed.</summary>
        public EditReport ApplyJson(string json)
        {
            TerraneEditReport report;
            fixed (byte* text = Text(json)) Check(Api.terrane_world_apply_json(Handle, text, &report));
            return new(report);
        }

        /// <summary>
        /// The same world, for one player. Every edit through it also joins that player's own history, and its
        /// <see cref="Undo"/> and <see cref="Redo"/> step through that alone. Dispose it too; the history stays.
        /// </summary>
        public World AsPlayer(uint player)
        {
            TerraneWorld handle;
            Check(Api.terrane_world_as_player(Handle, player, &handle));
            return new(handle);
        }

        /// <summary>False if there was nothing to take back.</summary>
        public bool Undo()
        {
            uint hasChanged;
            Check(Api.terrane_world_undo(Handle, &hasChanged));
            return hasChanged != 0;
        }

        public bool Redo()
        {
            uint hasChanged;
            Check(Api.terrane_world_redo(Handle, &hasChanged));
            return hasChanged != 0;
        }

        /// <summary>How many edits can be taken back, and how many applied again, in the history of the whole world.</summary>
        public (int Undo, int Redo) UndoSteps()
        {
            uint undo, redo;
            Check(Api.terrane_world_undo_steps(Handle, &undo, &redo));
            return ((int)undo, (int)redo);
        }

        /// <summary>Takes the edits, the undo history and the data of a world that may have another recipe.</summary>
        public void TakeOverFrom(World old) => Check(Api.terrane_world_take_over_from(Handle, old.Handle));

        /// <summary>Between them they hold every edit. Their regions serve a late joiner in parts.</summary>
        public Area[] EditedAreas() =>
            Array.ConvertAll(All<TerraneArea>((buffer, room, count) => Api.terrane_world_edited_areas(Handle, buffer, room, count)), area => Area.Of(area));

        /// <summary>The edited state of an area as compact bytes, for a player who joins late.</summary>
        public byte[] Region(Area area) => All<byte>((buffer, room, count) => Api.terrane_world_region(Handle, area.Native, buffer, room, count));

        /// <summary>A hash of what that region would hold, without reading it. Where two machines' differ, send the region.</summary>
        public ulong RegionHash(Area area)
        {
            ulong hash;
            Check(Api.terrane_world_region_hash(Handle, area.Native, &hash));
            return hash;
        }

        /// <summary>It refuses the bytes of a world with another recipe, seed or source files.</summary>
        public void ApplyRegion(ReadOnlySpan<byte> region)
        {
            fixed (byte* bytes = region) Check(Api.terrane_world_apply_region(Handle, bytes, (uint)region.Length));
        }

        /// <summary>With no path, to the save that the world has. A save is whole or absent.</summary>
        public void Save(string? path = null)
        {
            fixed (byte* text = Text(path)) Check(Api.terrane_world_save(Handle, text));
        }

        /// <summary>The same on another thread; see <see cref="PollSave"/>.</summary>
        public void StartSave(string? path = null)
        {
            fixed (byte* text = Text(path)) Check(Api.terrane_world_start_save(Handle, text));
        }

        /// <summary>True if no save is under way any more. It throws once if the last one failed.</summary>
        public bool PollSave()
        {
            uint isDone;
            Check(Api.terrane_world_poll_save(Handle, &isDone));
            return isDone != 0;
        }

        /// <summary>Whether there are edits or data that no finished save holds.</summary>
        public bool HasUnsavedChanges()
        {
            uint hasChanges;
            Check(Api.terrane_world_has_unsaved_changes(Handle, &hasChanges));
            return hasChanges != 0;
        }

        /// <summary>Where saving to a new path has had to give up edits of the ground, which another program overwrote in the old save.</summary>
        public Area[] LostAreas() =>
            Array.ConvertAll(All<TerraneArea>((buffer, room, count) => Api.terrane_world_lost_areas(Handle, buffer, room, count)), area => Area.Of(area));

        /// <summary>Keeps bytes of the game's own with the world. None removes the key.</summary>
        public void SetData(string key, ReadOnlySpan<byte> data)
        {
            fixed (byte* text = Text(key), bytes = data) Check(Api.terrane_world_set_data(Handle, text, bytes, (uint)data.Length));
        }

        public byte[] Data(string key) => All<byte>((buffer, room, count) =>
        {
            fixed (byte* text = Text(key)) return Api.terrane_world_data(Handle, text, buffer, room, count);
        });

        /// <summary>The keys that have data, sorted.</summary>
        public string[] DataKeys() => Texts((buffer, room, count) => Api.terrane_world_data_keys(Handle, buffer, room, count));
    }
}
