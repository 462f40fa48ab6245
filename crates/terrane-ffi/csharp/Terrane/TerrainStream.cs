#nullable enable
using System;
using System.Numerics;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>What is left null has the library's default.</summary>
    public sealed class StreamSettings
    {
        /// <summary>Whether to send <see cref="ChangeKind.Morph"/>, which needs a shader.</summary>
        public bool Morph;
        /// <summary>Multiplies every distance of the levels of detail.</summary>
        public double? Detail;
        /// <summary>In metres.</summary>
        public double? ViewRange;
        /// <summary>Multiplies every prop's draw distance; 0 streams none.</summary>
        public double? PropDetail;
        /// <summary>A body has colliders within this share of the finest level's distance.</summary>
        public double? CollisionReach;
        /// <summary>And along its velocity, for this many seconds.</summary>
        public double? LookAhead;
        /// <summary>Caps on memory.</summary>
        public ulong? CacheBytes, PropBytes;
        /// <summary>An update ends once it has added this many things; 0 is no limit.</summary>
        public ulong? UploadsPerUpdate;
        /// <summary>Sites and bridges are sent within this many metres of any observer. With 0, none are.</summary>
        public double SiteRange;
        /// <summary>The same for the structures that edits have placed, up to 4000. Colliders have them in any case.</summary>
        public double StructureRange;
        /// <summary>In pixels. With it, levels of detail are chosen by how wrong they would look.</summary>
        public double? ScreenError;
        /// <summary>For that: half the picture's rows, over the tangent of half its vertical field of view.</summary>
        public double? FocalLength;
        /// <summary>Whether the game takes tunnels, arches and caves, as changes and in colliders. If not, it gets the uncut top of the ground.</summary>
        public bool Volumes;
        /// <summary>Whether the game takes <see cref="ChangeKind.UpdateWater"/>. If not, a chunk whose water has moved is replaced.</summary>
        public bool WaterUpdates;

        internal unsafe TerraneStreamSettings Native()
        {
            TerraneStreamSettings own;
            Check(Api.terrane_stream_settings_init(&own, (uint)sizeof(TerraneStreamSettings)));
            (own.morph, own.detail, own.view_range) = (Flag(Morph), Detail ?? own.detail, ViewRange ?? own.view_range);
            (own.prop_detail, own.collision_reach) = (PropDetail ?? own.prop_detail, CollisionReach ?? own.collision_reach);
            (own.look_ahead, own.uploads_per_update) = (LookAhead ?? own.look_ahead, UploadsPerUpdate ?? own.uploads_per_update);
            (own.cache_bytes, own.prop_bytes) = (CacheBytes ?? own.cache_bytes, PropBytes ?? own.prop_bytes);
            (own.site_range, own.structure_range) = (SiteRange, StructureRange);
            (own.screen_error, own.focal_length) = (ScreenError ?? 0, FocalLength ?? own.focal_length);
            (own.volumes, own.water_updates) = (Flag(Volumes), Flag(WaterUpdates));
            return own;
        }
    }

    public enum ChangeKind : uint
    {
        /// <summary>Upload <see cref="TerrainStream.Chunk"/>, and keep it hidden.</summary>
        AddChunk = Api.TERRANE_CHANGE_ADD_CHUNK,
        /// <summary>Draw it with <see cref="Change.Indices"/>.</summary>
        ShowChunk = Api.TERRANE_CHANGE_SHOW_CHUNK,
        HideChunk = Api.TERRANE_CHANGE_HIDE_CHUNK,
        RemoveChunk = Api.TERRANE_CHANGE_REMOVE_CHUNK,
        /// <summary>Draw it with other indices.</summary>
        Restitch = Api.TERRANE_CHANGE_RESTITCH,
        Morph = Api.TERRANE_CHANGE_MORPH,
        AddProps = Api.TERRANE_CHANGE_ADD_PROPS,
        RemoveProps = Api.TERRANE_CHANGE_REMOVE_PROPS,
        AddCollider = Api.TERRANE_CHANGE_ADD_COLLIDER,
        RemoveCollider = Api.TERRANE_CHANGE_REMOVE_COLLIDER,
        /// <summary>Build on <see cref="TerrainStream.Site"/>. This and the next three need a <see cref="StreamSettings.SiteRange"/>.</summary>
        AddSite = Api.TERRANE_CHANGE_ADD_SITE,
        RemoveSite = Api.TERRANE_CHANGE_REMOVE_SITE,
        AddBridge = Api.TERRANE_CHANGE_ADD_BRIDGE,
        RemoveBridge = Api.TERRANE_CHANGE_REMOVE_BRIDGE,
        /// <summary>Draw <see cref="TerrainStream.Structure"/>. This and the next need a <see cref="StreamSettings.StructureRange"/>.</summary>
        AddStructure = Api.TERRANE_CHANGE_ADD_STRUCTURE,
        /// <summary>One that moves is removed and added again.</summary>
        RemoveStructure = Api.TERRANE_CHANGE_REMOVE_STRUCTURE,
        /// <summary>Draw <see cref="TerrainStream.Volume"/>. This and the next need <see cref="StreamSettings.Volumes"/>.</summary>
        AddVolume = Api.TERRANE_CHANGE_ADD_VOLUME,
        /// <summary>A volume is removed before its chunk is hidden.</summary>
        RemoveVolume = Api.TERRANE_CHANGE_REMOVE_VOLUME,
        /// <summary>Replace a chunk's water with <see cref="TerrainStream.ChunkWater"/>. It needs <see cref="StreamSettings.WaterUpdates"/>.</summary>
        UpdateWater = Api.TERRANE_CHANGE_UPDATE_WATER,
    }

    /// <summary>One thing for the game to do.</summary>
    public unsafe struct Change
    {
        private TerraneChange own;

        internal Change(TerraneChange own) => this.own = own;

        public readonly ChangeKind Kind => (ChangeKind)own.kind;
        /// <summary>Of the chunk, the collider, the batch of props, the site, the bridge, the structure or the volume.</summary>
        public readonly ulong Id => own.id;
        /// <summary>Which of the 16 shared tables the indices are; null if the chunk has holes, or the mouth of a volume.</summary>
        public readonly int? Table => own.table >= 0 ? own.table : null;
        public readonly ReadOnlySpan<ushort> Indices => new(own.indices, (int)own.index_count);
        /// <summary>At the chunk's north-west, north-east, south-west and south-east corners.</summary>
        public readonly Vector4 Morph => new(own.morph[0], own.morph[1], own.morph[2], own.morph[3]);
    }

    /// <summary>
    /// Meshes, props and colliders around observers. The spans that it gives point into the library's own
    /// memory, and last until the next update.
    /// </summary>
    public sealed unsafe class TerrainStream : Owned
    {
        public TerrainStream(World world, StreamSettings? settings = null) : base(Create(world, settings ?? new())) { }

        private static ulong Create(World world, StreamSettings settings)
        {
            TerraneStreamSettings own = settings.Native();
            TerraneStream handle;
            Check(Api.terrane_stream_create(world.Handle, &own, &handle));
            return handle.id;
        }

        private TerraneStream Handle => new() { id = Id };

        private protected override int Destroy() => Api.terrane_stream_destroy(Handle);

        /// <summary>Whether, after the last update, the game had all that the observers want.</summary>
        public bool IsComplete { get; private set; }

        /// <summary>It gets meshes and props.</summary>
        public ulong AddCamera(Vec3 position) => AddObserver(false, position);

        /// <summary>It gets colliders.</summary>
        public ulong AddBody(Vec3 position) => AddObserver(true, position);

        private ulong AddObserver(bool isBody, Vec3 position)
        {
            ulong observer;
            Check(Api.terrane_stream_add_observer(Handle, Flag(isBody), position.Native, &observer));
            return observer;
        }

        public void MoveObserver(ulong observer, Vec3 position, Vec3 velocity = default) =>
            Check(Api.terrane_stream_move_observer(Handle, observer, position.Native, velocity.Native));

        public void RemoveObserver(ulong observer) => Check(Api.terrane_stream_remove_observer(Handle, observer));

        /// <summary>Works within a budget. Apply all the changes, in order, before the next frame is drawn.</summary>
        public ReadOnlySpan<Change> Update(double budgetSeconds = 0.002)
        {
            TerraneChanges changes;
            Check(Api.terrane_stream_update(Handle, budgetSeconds, &changes));
            IsComplete = changes.is_complete != 0;
            return new(changes.items, (int)changes.count);
        }

        /// <summary>Waits until all is loaded: for a loading screen or a teleport.</summary>
        public ReadOnlySpan<Change> Load() => Update(double.PositiveInfinity);

        /// <summary>A chunk that the last update added.</summary>
        public Chunk Chunk(ulong id)
        {
            TerraneChunk chunk;
            Check(Api.terrane_stream_chunk(Handle, id, &chunk));
            return new(chunk);
        }

        /// <summary>For a number below that chunk's <see cref="Terrane.Chunk.MaterialCount"/>.</summary>
        public MaterialWeights ChunkMaterial(ulong id, int number)
        {
            TerraneWeights weights;
            Check(Api.terrane_stream_chunk_material(Handle, id, (uint)number, &weights));
            return new(weights);
        }

        /// <summary>The same chunk as it is stored, to draw from textures.</summary>
        public Planes ChunkPlanes(ulong id)
        {
            TerranePlanes planes;
            Check(Api.terrane_stream_chunk_planes(Handle, id, &planes));
            return new(planes);
        }

        /// <summary>For a number below its <see cref="Planes.MaterialCount"/>.</summary>
        public MaterialPlanes ChunkMaterialPlanes(ulong id, int number)
        {
            TerraneMaterialPlanes planes;
            Check(Api.terrane_stream_chunk_material_planes(Handle, id, (uint)number, &planes));
            return new(planes);
        }

        public Water ChunkWater(ulong id)
        {
            TerraneWater water;
            Check(Api.terrane_stream_chunk_water(Handle, id, &water));
            return new(water);
        }

        /// <summary>A collider that the last update added, as a heightfield.</summary>
        public Heightfield Collider(ulong id)
        {
            TerraneCollider collider;
            Check(Api.terrane_stream_collider(Handle, id, &collider));
            return new(collider);
        }

        /// <summary>The same ground as triangles, from the heightfield's origin.</summary>
        public Triangles ColliderTriangles(ulong id)
        {
            TerraneTriangles triangles;
            Check(Api.terrane_stream_collider_triangles(Handle, id, &triangles));
            return new(triangles);
        }

        /// <summary>The structures over that collider, to make solid with it. They include the recipe's bridges and buildings.</summary>
        public ReadOnlySpan<StructurePart> ColliderStructures(ulong id)
        {
            TerraneStructureParts parts;
            Check(Api.terrane_stream_collider_structures(Handle, id, &parts));
            return new(parts.items, (int)parts.count);
        }

        /// <summary>The tunnels, arches and caves of that collider, to make solid with it.</summary>
        public ReadOnlySpan<VolumePart> ColliderVolumes(ulong id)
        {
            TerraneVolumeParts parts;
            Check(Api.terrane_stream_collider_volumes(Handle, id, &parts));
            return new(parts.items, (int)parts.count);
        }

        /// <summary>A piece of a volume that the last update added.</summary>
        public Volume Volume(ulong id)
        {
            TerraneVolume volume;
            Check(Api.terrane_stream_volume(Handle, id, &volume));
            return new(volume);
        }

        /// <summary>A batch that the last update added.</summary>
        public PropBatch Props(ulong id)
        {
            TerraneProps props;
            Check(Api.terrane_stream_props(Handle, id, &props));
            return new(props);
        }

        /// <summary>A site that the last update added.</summary>
        public Site Site(ulong id)
        {
            TerraneSite site;
            Check(Api.terrane_stream_site(Handle, id, &site));
            return new(site);
        }

        /// <summary>A bridge that the last update added.</summary>
        public Bridge Bridge(ulong id)
        {
            TerraneBridge bridge;
            Check(Api.terrane_stream_bridge(Handle, id, &bridge));
            return new(bridge);
        }

        /// <summary>A built-in model of that bridge, from its first end, with three vertices to a triangle.</summary>
        public ModelVertex[] BridgeModel(ulong id) => All<ModelVertex>((buffer, room, count) =>
            Api.terrane_stream_bridge_model(Handle, id, (TerraneModelVertex*)buffer, room, count));

        /// <summary>A structure that the last update added.</summary>
        public Structure Structure(ulong id)
        {
            TerraneStructure structure;
            Check(Api.terrane_stream_structure(Handle, id, &structure));
            return new(structure);
        }

        /// <summary>The model of that structure. Dispose it.</summary>
        public Model StructureModel(ulong id)
        {
            TerraneModel model;
            Check(Api.terrane_stream_structure_model(Handle, id, &model));
            return new(model);
        }
    }
}
