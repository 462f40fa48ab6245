#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>Samples lie at each crossing of a column and a row, row by row. A sample's neighbours mean nothing.</summary>
    public readonly unsafe ref struct Places
    {
        private readonly TerranePlaces own;

        internal Places(TerranePlaces own) => this.own = own;

        public int Count => (int)(own.columns * own.rows);
        /// <summary>The world's.</summary>
        public ulong Seed => own.seed;
        public Vec2 this[int sample] => (uint)sample < Count
            ? new(own.xs[sample % own.columns], own.ys[sample / own.columns])
            : throw new ArgumentOutOfRangeException(nameof(sample));
    }

    public readonly unsafe ref struct HeightGrid
    {
        private readonly TerraneHeightGrid* own;

        internal HeightGrid(TerraneHeightGrid* own) => this.own = own;

        public Places Places => new(own->places);
        public Span<float> Heights => new(own->heights, Places.Count);
        /// <summary>From a river, a lake or the sea, up to 500.</summary>
        public ReadOnlySpan<float> WaterDistances => new(own->water_distances, Places.Count);
    }

    public readonly unsafe ref struct MaterialGrid
    {
        private readonly TerraneMaterialGrid* own;

        internal MaterialGrid(TerraneMaterialGrid* own) => this.own = own;

        public Places Places => new(own->places);
        public ReadOnlySpan<float> Heights => new(own->heights, Places.Count);
        public int MaterialCount => (int)own->material_count;

        /// <summary>The number of the material with this name, or -1.</summary>
        public int Material(string name)
        {
            int number = MaterialCount - 1;
            while (number >= 0 && Marshal.PtrToStringUTF8((IntPtr)own->material_names[number]) != name)
            {
                number--;
            }
            return number;
        }

        /// <summary>One material's weight at each sample. None may be below 0, and each sample needs some.</summary>
        public Span<float> Weights(int material) =>
            new Span<float>(own->weights, MaterialCount * Places.Count).Slice(material * Places.Count, Places.Count);

        /// <summary>Lays a material over a share, from 0 to 1, of what one sample has.</summary>
        public void Paint(int sample, int material, float share)
        {
            for (int other = 0; other < MaterialCount; other++)
            {
                Weights(other)[sample] *= 1 - share;
            }
            Weights(material)[sample] += share;
        }
    }

    public delegate void HeightChange(HeightGrid grid);
    public delegate void MaterialChange(MaterialGrid grid);
    public delegate float FieldValue(Vec2 point, ulong seed);
    public delegate float Score(string kind, Vec3 position, ulong seed);

    /// <summary>
    /// Code of the game's that a <c>[[stage]]</c> of the recipe names. Put it in <see cref="WorldSettings.Stages"/>.
    /// Its functions are called from any thread, must depend on position alone, and must not call the library. If one
    /// throws, gives NaN or breaks its bounds, all later work on that world's ground fails.
    /// </summary>
    public sealed unsafe class Stage
    {
        public Stage(string name, uint version) => (Name, Version) = (name, version);

        public string Name { get; }
        public uint Version { get; }
        /// <summary>The least and the most that <see cref="Heights"/> adds to any height.</summary>
        public (float Least, float Most) Moves;
        public HeightChange? Heights;
        public MaterialChange? Materials;
        /// <summary>By the names under which the recipe's conditions test them.</summary>
        public readonly Dictionary<string, FieldValue> Fields = new();
        /// <summary>0 is a veto, 1 changes nothing, and more draws a site there.</summary>
        public Score? Sites;
        /// <summary>The chance that a prop stays.</summary>
        public Score? Props;
        /// <summary>The first that one of its functions threw.</summary>
        public Exception? Failure { get; private set; }

        /// <summary>IL2CPP looks for an attribute of this name.</summary>
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate int OnGrid(IntPtr user, IntPtr grid);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate float OnPoint(IntPtr user, uint field, double x, double y, ulong seed);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate float OnCandidate(IntPtr user, IntPtr candidate);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] private delegate void OnRelease(IntPtr user);

        /// <summary>Never collected, since the library holds their addresses.</summary>
        private static readonly Delegate[] Callbacks =
        {
            new OnGrid(Lent.Heights), new OnGrid(Lent.Materials), new OnPoint(Lent.Field),
            new OnCandidate(Lent.Site), new OnCandidate(Lent.Prop), new OnRelease(Lent.Release),
        };

        /// <summary>A stage's functions as they were when a world was opened. No exception may leave these.</summary>
        private sealed class Lent
        {
            private readonly Stage owner, copy;
            private readonly FieldValue[] fields;

            public Lent(Stage stage) => (owner, copy, fields) = (stage, (Stage)stage.MemberwiseClone(), stage.Fields.Values.ToArray());

            private static Lent Of(IntPtr user) => (Lent)GCHandle.FromIntPtr(user).Target!;

            private T Failed<T>(Exception failure, T result)
            {
                owner.Failure ??= failure;
                return result;
            }

            [MonoPInvokeCallback(typeof(OnGrid))]
            public static int Heights(IntPtr user, IntPtr grid)
            {
                try { Of(user).copy.Heights!(new((TerraneHeightGrid*)grid)); return 0; }
                catch (Exception failure) { return Of(user).Failed(failure, 1); }
            }

            [MonoPInvokeCallback(typeof(OnGrid))]
            public static int Materials(IntPtr user, IntPtr grid)
            {
                try { Of(user).copy.Materials!(new((TerraneMaterialGrid*)grid)); return 0; }
                catch (Exception failure) { return Of(user).Failed(failure, 1); }
            }

            [MonoPInvokeCallback(typeof(OnPoint))]
            public static float Field(IntPtr user, uint field, double x, double y, ulong seed)
            {
                try { return Of(user).fields[field](new(x, y), seed); }
                catch (Exception failure) { return Of(user).Failed(failure, float.NaN); }
            }

            private float Judge(Score score, TerraneCandidate* own)
            {
                try { return score(Marshal.PtrToStringUTF8((IntPtr)own->kind)!, Vec3.Of(own->position), own->seed); }
                catch (Exception failure) { return Failed(failure, float.NaN); }
            }

            [MonoPInvokeCallback(typeof(OnCandidate))]
            public static float Site(IntPtr user, IntPtr site) => Of(user).Judge(Of(user).copy.Sites!, (TerraneCandidate*)site);

            [MonoPInvokeCallback(typeof(OnCandidate))]
            public static float Prop(IntPtr user, IntPtr prop) => Of(user).Judge(Of(user).copy.Props!, (TerraneCandidate*)prop);

            [MonoPInvokeCallback(typeof(OnRelease))]
            public static void Release(IntPtr user) => GCHandle.FromIntPtr(user).Free();
        }

        /// <summary>A list for the caller to destroy.</summary>
        internal static TerraneStages List(IReadOnlyList<Stage> stages)
        {
            List<GCHandle> pins = new();
            IntPtr Pinned(Array? array)
            {
                pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            }
            void* Callback(int which, object? wanted) => wanted is null ? null : (void*)Marshal.GetFunctionPointerForDelegate(Callbacks[which]);
            try
            {
                TerraneStage[] all = stages.Select(stage => new TerraneStage
                {
                    size = (uint)sizeof(TerraneStage),
                    name = (byte*)Pinned(Text(stage.Name)),
                    version = stage.Version,
                    field_count = (uint)stage.Fields.Count,
                    field_names = (byte**)Pinned(stage.Fields.Keys.Select(name => Pinned(Text(name))).ToArray()),
                    least_move = stage.Moves.Least,
                    most_move = stage.Moves.Most,
                    heights = Callback(0, stage.Heights),
                    materials = Callback(1, stage.Materials),
                    field = Callback(2, stage.Fields),
                    site_score = Callback(3, stage.Sites),
                    prop_score = Callback(4, stage.Props),
                    release = Callback(5, stage),
                    user = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(new Lent(stage))),
                }).ToArray();
                TerraneStages list;
                fixed (TerraneStage* first = all) Check(Api.terrane_stages_create(first, (uint)all.Length, &list));
                return list;
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }
    }
}
