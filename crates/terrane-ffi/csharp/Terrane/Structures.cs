#nullable enable
using System;
using System.Numerics;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>Names a structure for good, on every machine.</summary>
    public readonly struct StructureId : IEquatable<StructureId>
    {
        /// <summary>For one that an edit added, <c>Low</c> is its number.</summary>
        public readonly ulong High, Low;

        public StructureId(ulong high, ulong low) => (High, Low) = (high, low);

        /// <summary>Of the structure that was, or will be, added with this number.</summary>
        public static unsafe StructureId Numbered(ulong number)
        {
            TerraneStructureId id;
            Check(Api.terrane_structure_id(number, &id));
            return Of(id);
        }

        internal TerraneStructureId Native => new() { high = High, low = Low };

        internal static StructureId Of(TerraneStructureId own) => new(own.high, own.low);

        public bool Equals(StructureId other) => High == other.High && Low == other.Low;

        public override bool Equals(object? other) => other is StructureId id && Equals(id);

        public override int GetHashCode() => HashCode.Combine(High, Low);
    }

    /// <summary>An instance of a model. To draw it, scale the model, then rotate it, then move it.</summary>
    public readonly unsafe struct Structure
    {
        private readonly TerraneStructure own;

        internal Structure(TerraneStructure own) => this.own = own;

        public StructureId Id => StructureId.Of(own.id);
        /// <summary>For the recipe's own it is "bridge", or the kind of the prop.</summary>
        public string ModelName
        {
            get
            {
                TerraneStructure copy = own;
                return FromField(copy.model_name);
            }
        }
        /// <summary>Its model's <see cref="Model.Hash"/>. Ask for the model only if the game has no mesh with this hash yet.</summary>
        public ulong ModelHash => own.model_hash;
        /// <summary>Of its model's origin.</summary>
        public Vec3 Position => Vec3.Of(own.position);
        public Quaternion Rotation => new(own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w);
        public Vector3 Scale => new((float)own.scale.x, (float)own.scale.y, (float)own.scale.z);
        /// <summary>The least and the greatest corner of a box around it.</summary>
        public (Vec3 Min, Vec3 Max) Bounds => (Vec3.Of(own.min), Vec3.Of(own.max));
        /// <summary>If not, it only blocks walkers.</summary>
        public bool IsWalkable => own.is_walkable != 0;
        /// <summary>The prop that it is too, if it is one of the recipe's buildings.</summary>
        public PropId? Prop => own.is_prop != 0 ? PropId.Of(own.prop) : null;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Gives a model a name, as an edit. Structures that were added under that name before keep their mesh.</summary>
        public void AddModel(string name, Model model)
        {
            fixed (byte* text = Text(name)) Check(Api.terrane_world_add_model(Handle, text, model.Handle));
        }

        /// <summary>The model that was last added under a name. Dispose it.</summary>
        public Model? FindModel(string name)
        {
            TerraneModel model;
            uint isFound;
            fixed (byte* text = Text(name)) Check(Api.terrane_world_model(Handle, text, &isFound, &model));
            return isFound != 0 ? new Model(model) : null;
        }

        /// <summary>Sorted. <see cref="Model.Box"/> is always among them.</summary>
        public string[] ModelNames() => Texts((buffer, room, count) => Api.terrane_world_model_names(Handle, buffer, room, count));

        /// <summary>Places an instance of a model, as an edit. It stays where it is when the ground is edited.</summary>
        /// <param name="scale">Along the model's own axes, each from 0.001 to 1000. For <see cref="Model.Box"/> it is the size.</param>
        /// <param name="isWalkable">If not, it only blocks walkers.</param>
        /// <param name="number">For its id: one that no structure has. With 0 it follows from the model and where it is put.</param>
        public StructureId AddStructure(string model, Vec3 position, Quaternion? rotation = null, Vector3? scale = null, bool isWalkable = true, ulong number = 0)
        {
            TerraneStructureSettings own;
            Check(Api.terrane_structure_settings_init(&own, (uint)sizeof(TerraneStructureSettings)));
            (own.is_walkable, own.number) = (Flag(isWalkable), number);
            if (rotation is Quaternion turn) own.rotation = *(TerraneQuat*)&turn;
            if (scale is Vector3 size) own.scale = new() { x = size.X, y = size.Y, z = size.Z };
            TerraneStructureId id;
            fixed (byte* text = Text(model)) Check(Api.terrane_world_add_structure(Handle, text, position.Native, &own, &id));
            return StructureId.Of(id);
        }

        /// <summary>Moves one that an edit added, with its data. By default it keeps its rotation.</summary>
        public void MoveStructure(StructureId id, Vec3 position, Quaternion? rotation = null)
        {
            Quaternion turn = rotation ?? default;
            Check(Api.terrane_world_move_structure(Handle, id.Native, position.Native, rotation is null ? null : (TerraneQuat*)&turn));
        }

        /// <summary>It may be one of the recipe's bridges or buildings. Its data goes to <see cref="LastEdit.DataRemoved"/>.</summary>
        public void RemoveStructure(StructureId id) => Check(Api.terrane_world_remove_structure(Handle, id.Native));

        /// <summary>Those that reach into an area, loaded or not, with the recipe's bridges and buildings.</summary>
        public Structure[] StructuresIn(Area area) => All<Structure>((buffer, room, count) =>
            Api.terrane_world_structures(Handle, area.Native, (TerraneStructure*)buffer, room, count));

        /// <summary>Null if it was removed, or is not of this world.</summary>
        public Structure? FindStructure(StructureId id)
        {
            TerraneStructure structure;
            uint isFound;
            Check(Api.terrane_world_structure(Handle, id.Native, &isFound, &structure));
            return isFound != 0 ? new Structure(structure) : null;
        }

        /// <summary>As that was when the structure was added. Dispose it.</summary>
        public Model StructureModel(StructureId id)
        {
            TerraneModel model;
            Check(Api.terrane_world_structure_model(Handle, id.Native, &model));
            return new(model);
        }
    }
}
