using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrane.Live
{
    /// <summary>Draws a stream's batches of props by instancing, with the world's own models. Dispose it to destroy their meshes.</summary>
    public sealed class PropDrawer : IDisposable
    {
        /// <summary>The most instances that Unity draws at once, with a shader that takes any scale.</summary>
        private const int MostInADraw = 511;
        /// <summary>In metres. Lower kinds, such as grass, cast no shadow.</summary>
        private const double LeastToCastShadows = 1;

        private readonly World world;
        private readonly Material material;
        private readonly Dictionary<(int Kind, int Variant), Mesh> models = new();
        private readonly Dictionary<ulong, List<(RenderParams Settings, Mesh Model, Matrix4x4[] Places)>> batches = new();

        /// <param name="material">It must have GPU instancing on.</param>
        public PropDrawer(World world, Material material) => (this.world, this.material) = (world, material);

        public void Add(ulong id, PropBatch batch)
        {
            List<(RenderParams, Mesh, Matrix4x4[])> draws = new();
            bool castsShadows = world.PropKinds[batch.Kind].Height >= LeastToCastShadows;
            Vector3 origin = batch.Origin.ToUnity();
            for (ReadOnlySpan<PropInstance> rest = batch.Instances; !rest.IsEmpty;)
            {
                int variant = rest[0].Variant, count = 1;
                while (count < Math.Min(rest.Length, MostInADraw) && rest[count].Variant == variant) count++;
                Matrix4x4[] places = new Matrix4x4[count];
                // Given no bounds, Unity would work them out in every frame.
                Bounds bounds = new(origin + rest[0].Position.ToUnity(), Vector3.zero);
                float largest = 0;
                for (int at = 0; at < count; at++)
                {
                    Vector3 position = origin + rest[at].Position.ToUnity();
                    places[at] = Matrix4x4.TRS(position, rest[at].Rotation.ToUnity(), Vector3.one * rest[at].Scale);
                    bounds.Encapsulate(position);
                    largest = Math.Max(largest, rest[at].Scale);
                }
                Mesh model = Model(batch.Kind, variant);
                bounds.Expand(2 * largest * (model.bounds.center.magnitude + model.bounds.extents.magnitude));
                ShadowCastingMode shadows = castsShadows ? ShadowCastingMode.On : ShadowCastingMode.Off;
                draws.Add((new RenderParams(material) { worldBounds = bounds, shadowCastingMode = shadows, receiveShadows = true }, model, places));
                rest = rest.Slice(count);
            }
            batches.Add(id, draws);
        }

        public void Remove(ulong id) => batches.Remove(id);

        /// <summary>Call it once in each frame.</summary>
        public void Draw()
        {
            // A dedicated server has no graphics.
            if (!SystemInfo.supportsInstancing) return;
            foreach (var draws in batches.Values)
            {
                foreach ((RenderParams settings, Mesh model, Matrix4x4[] places) in draws) Graphics.RenderMeshInstanced(settings, model, 0, places);
            }
        }

        public void Dispose()
        {
            foreach (Mesh model in models.Values) UnityEngine.Object.Destroy(model);
            models.Clear();
            batches.Clear();
        }

        private Mesh Model(int kind, int variant) =>
            models.TryGetValue((kind, variant), out Mesh model) ? model : models[(kind, variant)] = Meshes.Of(world.PropModel(kind, variant));
    }
}
