using System;
using System.Collections.Generic;
using System.IO;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

namespace Terrane.Import
{
    internal enum TextureUse { Colour, CutOut, Draped, Normal, Mask }

    /// <summary>The new folder that holds one import's assets.</summary>
    internal sealed class AssetFolder
    {
        private readonly ExportFolder export;
        private readonly string path;
        private readonly Dictionary<(string, TextureUse), Texture2D> textures = new();

        public AssetFolder(ExportFolder export, string name)
        {
            this.export = export;
            string unused = Path.GetFileName(AssetDatabase.GenerateUniqueAssetPath($"Assets/{Plain(name)}"));
            path = AssetDatabase.GUIDToAssetPath(AssetDatabase.CreateFolder("Assets", unused));
            if (string.IsNullOrEmpty(path)) throw new IOException($"Unity could not make the folder Assets/{unused}");
        }

        public void Delete() => AssetDatabase.DeleteAsset(path);

        public T Add<T>(T asset, string name, string extension) where T : UnityEngine.Object
        {
            AssetDatabase.CreateAsset(asset, NewPath(name, extension));
            return asset;
        }

        public GameObject AddPrefab(GameObject model) => PrefabUtility.SaveAsPrefabAsset(model, NewPath(model.name, "prefab"));

        /// <summary>A copy of a picture of the export, which Unity's own importer reads.</summary>
        public Texture2D Texture(string file, TextureUse use)
        {
            if (textures.TryGetValue((file, use), out Texture2D texture)) return texture;
            string source = export.PathOf(file), copy = NewPath(Path.GetFileNameWithoutExtension(file), "png");
            File.Copy(source, copy);
            AssetDatabase.ImportAsset(copy);
            if (AssetImporter.GetAtPath(copy) is TextureImporter settings)
            {
                settings.textureType = use == TextureUse.Normal ? TextureImporterType.NormalMap : TextureImporterType.Default;
                settings.sRGBTexture = use is not (TextureUse.Normal or TextureUse.Mask);
                settings.wrapMode = use == TextureUse.Draped ? TextureWrapMode.Clamp : TextureWrapMode.Repeat;
                // Without these, leaves get dark edges, and thin out with distance.
                settings.alphaIsTransparency = settings.mipMapsPreserveCoverage = use == TextureUse.CutOut;
                // A project that began as 2D has mipmaps off.
                settings.mipmapEnabled = true;
                // By default a picture is shrunk to 2048 pixels, and to a power of two.
                (settings.maxTextureSize, settings.npotScale) = (8192, TextureImporterNPOTScale.None);
                settings.SaveAndReimport();
            }
            texture = AssetDatabase.LoadAssetAtPath<Texture2D>(copy);
            return texture != null ? textures[(file, use)] = texture : throw ExportFolder.Damaged(file, "Unity cannot read it");
        }

        private string NewPath(string name, string extension) => AssetDatabase.GenerateUniqueAssetPath($"{path}/{Plain(name)}.{extension}");

        /// <summary>A name that every file system takes.</summary>
        private static string Plain(string name)
        {
            string plain = Regex.Replace(name ?? "", @"[^\w \-]", "_");
            plain = plain.Substring(0, Math.Min(plain.Length, 64)).Trim();
            return plain.Length > 0 ? plain : "_";
        }
    }
}
