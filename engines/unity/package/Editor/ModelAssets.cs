using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrane.Import
{
    /// <summary>The meshes, materials and prefabs of an export. Each is made when it is first used.</summary>
    internal sealed class ModelAssets
    {
        /// <summary>The height of a view of 60°, at a distance of 1.</summary>
        private const float ViewHeight = 1.155f;
        /// <summary>A prop's far model is drawn from this share of its draw distance.</summary>
        private const float NearShare = 0.125f;

        private readonly ExportFolder export;
        private readonly AssetFolder assets;
        private readonly Dictionary<string, (Mesh Mesh, Material[] Materials)> meshes = new();
        private readonly Dictionary<string, Material> materials = new();
        private readonly Dictionary<ModelFiles, GameObject> prefabs = new();
        private Material water;

        public ModelAssets(ExportFolder export, AssetFolder assets) => (this.export, this.assets) = (export, assets);

        public static GameObject Child(string name, Transform parent)
        {
            GameObject child = new(name);
            child.transform.SetParent(parent, false);
            return child;
        }

        /// <summary>A new object that draws an OBJ file.</summary>
        public GameObject Show(string name, string file, Transform parent)
        {
            string path = export.PathOf(file);
            if (!meshes.TryGetValue(path, out var model))
            {
                Geometry geometry = Obj.Read(export, file);
                model = meshes[path] = (AddMesh(geometry, Path.GetFileNameWithoutExtension(file)), geometry.Parts.Select(part => MaterialOf(part.Material, file)).ToArray());
            }
            return Show(name, model.Mesh, model.Materials, parent);
        }

        public GameObject ShowWater(string name, Geometry surface, Transform parent)
        {
            int[] colour = export.Manifest.WaterColour;
            if (water == null) water = assets.Add(Lit(new Color(colour[0] / 255f, colour[1] / 255f, colour[2] / 255f), 0.85f), "water", "mat");
            GameObject own = Show(name, AddMesh(surface, name), new[] { water }, parent);
            own.GetComponent<MeshRenderer>().shadowCastingMode = ShadowCastingMode.Off;
            return own;
        }

        /// <summary>It has a LODGroup, without which a Terrain neither turns a tree nor draws it with an ordinary material.</summary>
        public GameObject Prefab(Kind kind, ModelFiles model)
        {
            if (prefabs.TryGetValue(model, out GameObject prefab)) return prefab;
            GameObject root = new($"{kind.Name} {Array.IndexOf(kind.Models, model)}");
            try
            {
                GameObject near = Show("Near", model.Near, root.transform), far = Show("Far", model.Far, root.transform);
                Vector3 box = near.GetComponent<MeshFilter>().sharedMesh.bounds.size;
                float least = Math.Min(Math.Max(box.y, Math.Max(box.x, box.z)) / (ViewHeight * Math.Max(kind.DrawDistance, 1)), 0.1f);
                LODGroup group = root.AddComponent<LODGroup>();
                group.SetLODs(new LOD[] { new(least / NearShare, new Renderer[] { near.GetComponent<MeshRenderer>() }), new(least, new Renderer[] { far.GetComponent<MeshRenderer>() }) });
                group.RecalculateBounds();
                if (kind.IsBuilding)
                {
                    root.AddComponent<MeshCollider>().sharedMesh = near.GetComponent<MeshFilter>().sharedMesh;
                }
                else if (kind.Footprint > 0)
                {
                    // The only collider that a Terrain takes from a tree. Its lower end is buried.
                    CapsuleCollider capsule = root.AddComponent<CapsuleCollider>();
                    (capsule.radius, capsule.height) = (kind.Footprint, kind.Height + kind.Footprint);
                    capsule.center = new Vector3(0, (kind.Height - kind.Footprint) / 2, 0);
                }
                return prefabs[model] = assets.AddPrefab(root);
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(root);
            }
        }

        private static GameObject Show(string name, Mesh mesh, Material[] materials, Transform parent)
        {
            GameObject own = Child(name, parent);
            own.AddComponent<MeshFilter>().sharedMesh = mesh;
            own.AddComponent<MeshRenderer>().sharedMaterials = materials;
            return own;
        }

        private Mesh AddMesh(Geometry geometry, string name)
        {
            Mesh mesh = new() { indexFormat = geometry.Positions.Count > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            mesh.SetVertices(geometry.Positions.ConvertAll(Importer.ToVector));
            mesh.SetNormals(geometry.Normals.ConvertAll(Importer.ToVector));
            mesh.SetUVs(0, geometry.Uvs.ConvertAll(uv => new Vector2(uv.X, uv.Y)));
            mesh.subMeshCount = geometry.Parts.Count;
            for (int part = 0; part < geometry.Parts.Count; part++) mesh.SetTriangles(geometry.Parts[part].Indices, part);
            mesh.RecalculateBounds();
            mesh.RecalculateTangents();
            return assets.Add(mesh, name, "asset");
        }

        private Material MaterialOf(string name, string file)
        {
            if (materials.TryGetValue(name, out Material material)) return material;
            ModelMaterial own = Array.Find(export.Manifest.ModelMaterials, each => each.Name == name) ?? throw ExportFolder.Damaged(file, $"its material \"{name}\" is unknown");
            Texture2D colours = own.Texture == null ? null : assets.Texture(own.Texture, own.IsCutOut ? TextureUse.CutOut : TextureUse.Colour);
            Texture2D normals = own.Normal == null ? null : assets.Texture(own.Normal, TextureUse.Normal);
            material = Lit(new Color(own.Colour[0], own.Colour[1], own.Colour[2]), 0.1f);
            material.mainTexture = colours;
            // Each pipeline has its own names for these, and ignores the others'.
            if (normals != null)
            {
                material.SetTexture("_BumpMap", normals);
                material.SetTexture("_NormalMap", normals);
                material.EnableKeyword("_NORMALMAP");
            }
            if (own.IsCutOut)
            {
                foreach (string key in new[] { "_Mode", "_AlphaClip", "_AlphaCutoffEnable" }) material.SetFloat(key, 1);
                material.EnableKeyword("_ALPHATEST_ON");
                material.SetOverrideTag("RenderType", "TransparentCutout");
                material.renderQueue = (int)RenderQueue.AlphaTest;
            }
            return materials[name] = assets.Add(material, name, "mat");
        }

        /// <summary>With the usual shader of the project's render pipeline.</summary>
        private static Material Lit(Color colour, float smoothness)
        {
            RenderPipelineAsset pipeline = GraphicsSettings.currentRenderPipeline;
            Material material = new(pipeline != null ? pipeline.defaultShader : Shader.Find("Standard")) { color = colour, enableInstancing = true };
            material.SetFloat("_Glossiness", smoothness);
            material.SetFloat("_Smoothness", smoothness);
            return material;
        }
    }
}
