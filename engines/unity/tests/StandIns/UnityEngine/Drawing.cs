using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }

    public enum ShadowCastingMode { Off, On }

    public enum RenderQueue { AlphaTest = 2450 }

    public abstract class RenderPipelineAsset : Object
    {
        public virtual Shader defaultShader => null;
    }

    public sealed class GraphicsSettings : Object
    {
        public static RenderPipelineAsset currentRenderPipeline => null;
    }
}

namespace UnityEngine
{
    public sealed class Mesh : Object
    {
        internal Vector3[] Positions, Normals;
        internal Vector2[] Uvs;
        internal Color32[] Colours;
        internal int[][] Parts = { Array.Empty<int>() };

        public IndexFormat indexFormat { get; set; }
        public Bounds bounds { get; set; }
        public int subMeshCount { get => Parts.Length; set => Array.Resize(ref Parts, value); }
        internal IEnumerable<int> Indices => Parts.SelectMany(part => part);

        public void SetVertices(Vector3[] inVertices, int start, int length) => Positions = inVertices.AsSpan(start, length).ToArray();
        public void SetVertices(List<Vector3> inVertices) => Positions = inVertices.ToArray();
        public void SetNormals(Vector3[] inNormals, int start, int length) => Normals = ForEachVertex(inNormals.AsSpan(start, length).ToArray());
        public void SetNormals(List<Vector3> inNormals) => Normals = ForEachVertex(inNormals.ToArray());
        public void SetColors(Color32[] inColors, int start, int length) => Colours = ForEachVertex(inColors.AsSpan(start, length).ToArray());
        public void SetUVs(int channel, List<Vector2> uvs) => Uvs = ForEachVertex(uvs.ToArray());
        public void SetTriangles(List<int> triangles, int submesh) => SetTriangles(triangles.ToArray(), 0, triangles.Count, submesh);

        public void SetTriangles(ushort[] triangles, int trianglesStart, int trianglesLength, int submesh, bool calculateBounds = true, int baseVertex = 0) =>
            SetTriangles(Array.ConvertAll(triangles.AsSpan(trianglesStart, trianglesLength).ToArray(), index => (int)index), 0, trianglesLength, submesh);

        public void SetTriangles(int[] triangles, int trianglesStart, int trianglesLength, int submesh, bool calculateBounds = true, int baseVertex = 0)
        {
            int limit = Math.Min(Positions.Length, indexFormat == IndexFormat.UInt16 ? 65_536 : int.MaxValue);
            Parts[submesh] = triangles.AsSpan(trianglesStart, trianglesLength).ToArray();
            if (trianglesLength % 3 != 0 || Array.Exists(Parts[submesh], index => index < 0 || index >= limit)) throw new ArgumentException("these are not the mesh's triangles");
            RecalculateBounds();
        }

        public void RecalculateBounds()
        {
            Vector3 least = Positions.FirstOrDefault(), most = least;
            foreach (Vector3 own in Positions)
            {
                least = new(Math.Min(least.x, own.x), Math.Min(least.y, own.y), Math.Min(least.z, own.z));
                most = new(Math.Max(most.x, own.x), Math.Max(most.y, own.y), Math.Max(most.z, own.z));
            }
            bounds = new((least + most) / 2, most - least);
        }

        public void RecalculateNormals() { }

        public void RecalculateTangents() { }

        private T[] ForEachVertex<T>(T[] values) => values.Length == Positions.Length ? values : throw new ArgumentException("there must be one for each vertex");
    }

    public sealed class Shader : Object
    {
        public static Shader Find(string name) => name == "Standard" ? new() { name = name } : null;
    }

    public enum TextureWrapMode { Repeat, Clamp }

    public class Texture : Object { }

    public sealed class Texture2D : Texture { }

    public class Material : Object
    {
        internal readonly HashSet<string> Keywords = new();

        public Material(Shader shader) => _ = shader ?? throw new ArgumentNullException(nameof(shader));

        public Color color { get; set; }
        public Texture mainTexture { get; set; }
        public bool enableInstancing { get; set; }
        public int renderQueue { get; set; }

        public void SetFloat(string name, float value) { }
        public void SetTexture(string name, Texture value) { }
        public void SetOverrideTag(string tag, string val) { }
        public void EnableKeyword(string keyword) => Keywords.Add(keyword);
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public class Renderer : Component
    {
        public Material[] sharedMaterials { get; set; }
        public Material sharedMaterial { get => sharedMaterials[0]; set => sharedMaterials = new[] { value }; }
        public ShadowCastingMode shadowCastingMode { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public struct LOD
    {
        public float screenRelativeTransitionHeight;
        public Renderer[] renderers;

        public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) =>
            (this.screenRelativeTransitionHeight, this.renderers) = (screenRelativeTransitionHeight, renderers);
    }

    public class LODGroup : Component
    {
        internal LOD[] Levels;

        public void SetLODs(LOD[] lods)
        {
            float[] heights = lods.Select(lod => lod.screenRelativeTransitionHeight).Prepend(1).Append(0).ToArray();
            Levels = heights.Zip(heights.Skip(1), (near, far) => near > far).All(falls => falls) ? lods : throw new ArgumentException("the heights must fall from 1 to 0");
        }

        public void RecalculateBounds() { }
    }

    public struct RenderParams
    {
        public RenderParams(Material mat) : this() => material = mat;

        public Material material { get; set; }
        public Bounds worldBounds { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public bool receiveShadows { get; set; }
    }

    public sealed class SystemInfo
    {
        public static bool supportsInstancing => true;
    }

    public class Graphics
    {
        internal static readonly List<(Bounds Bounds, Mesh Mesh, Matrix4x4[] Places)> Draws = new();

        public static void RenderMeshInstanced<T>(in RenderParams rparams, Mesh mesh, int submeshIndex, T[] instanceData, int instanceCount = -1, int startInstance = 0)
            where T : unmanaged
        {
            if (!rparams.material.enableInstancing || mesh == null || instanceData.Length > 511) throw new InvalidOperationException("this cannot be instanced");
            Draws.Add((rparams.worldBounds, mesh, (Matrix4x4[])(object)instanceData));
        }
    }
}
