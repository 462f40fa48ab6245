// Stand-ins for the parts of UnityEditor that the package calls. The project is the working folder.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;
using Object = UnityEngine.Object;

[assembly: InternalsVisibleTo("Tests")]

namespace UnityEditor
{
    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { }
    }

    public sealed class Selection
    {
        public static GameObject activeGameObject { get; set; }
    }

    public class Undo
    {
        public static void RegisterCreatedObjectUndo(Object objectToUndo, string name) { }
    }

    public class EditorUtility
    {
        internal static string ChosenFolder, Message;
        internal static float CancelsAt = 2;
        internal static bool ShowsProgress;

        public static string OpenFolderPanel(string title, string folder, string defaultName) => ChosenFolder;
        public static bool DisplayDialog(string title, string message, string ok) => (Message = message) != null;
        public static void ClearProgressBar() => ShowsProgress = false;
        public static void SetDirty(Object target) { }

        public static bool DisplayCancelableProgressBar(string title, string info, float progress)
        {
            ShowsProgress = true;
            return progress >= CancelsAt;
        }
    }

    public sealed class AssetDatabase
    {
        internal static readonly Dictionary<string, Object> Assets = new();

        public static string GenerateUniqueAssetPath(string path) => Enumerable.Range(0, 1000)
            .Select(number => number == 0 ? path : $"{Path.ChangeExtension(path, null)} {number}{Path.GetExtension(path)}")
            .First(own => !File.Exists(own) && !Directory.Exists(own));

        public static string CreateFolder(string parentFolder, string newFolderName) => $"guid:{parentFolder}/{Directory.CreateDirectory($"{parentFolder}/{newFolderName}").Name}";
        public static string GUIDToAssetPath(string guid) => guid.Substring("guid:".Length);
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => Assets.GetValueOrDefault(assetPath) as T;
        public static void SaveAssets() { }

        public static void CreateAsset(Object asset, string path)
        {
            string extension = asset switch { Material => ".mat", TerrainLayer => ".terrainlayer", GameObject => ".prefab", _ => ".asset" };
            if (Path.GetExtension(path) != extension) throw new ArgumentException($"{path} must end in {extension}");
            File.Open(path, FileMode.CreateNew).Dispose();
            Register(asset, path);
        }

        public static void ImportAsset(string path)
        {
            if (!File.ReadAllBytes(path).AsSpan().StartsWith(new byte[] { 0x89, 0x50, 0x4E, 0x47 })) return;
            Register(new Texture2D(), path);
            AssetImporter.ByPath[path] = new TextureImporter();
        }

        public static bool DeleteAsset(string path)
        {
            Directory.Delete(path, true);
            foreach (string inner in Assets.Keys.Where(own => own.StartsWith($"{path}/")).ToList()) Assets.Remove(inner);
            return true;
        }

        private static void Register(Object asset, string path)
        {
            (asset.AssetPath, asset.name) = (path, Path.GetFileNameWithoutExtension(path));
            Assets.Add(path, asset);
        }
    }

    public sealed class PrefabUtility
    {
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath)
        {
            GameObject prefab = Copy(instanceRoot);
            AssetDatabase.CreateAsset(prefab, assetPath);
            return prefab;
        }

        public static Object InstantiatePrefab(Object assetComponentOrGameObject, Transform parent)
        {
            GameObject own = Copy((GameObject)assetComponentOrGameObject);
            own.transform.SetParent(parent, false);
            return own;
        }

        public static void RecordPrefabInstancePropertyModifications(Object targetObject) { }

        /// <summary>It has transforms of its own, and shares the other components.</summary>
        private static GameObject Copy(GameObject from)
        {
            GameObject own = new(from.name);
            own.Components.AddRange(from.Components.Where(component => component is not Transform));
            from.transform.Children.ForEach(child => Copy(child.gameObject).transform.SetParent(own.transform, false));
            return own;
        }
    }

    public class AssetImporter : Object
    {
        internal static readonly Dictionary<string, AssetImporter> ByPath = new();

        public static AssetImporter GetAtPath(string path) => ByPath.GetValueOrDefault(path);

        public void SaveAndReimport() { }
    }

    public enum TextureImporterType { Default, NormalMap }

    public enum TextureImporterNPOTScale { None, ToNearest }

    public sealed class TextureImporter : AssetImporter
    {
        public int maxTextureSize { get; set; }
        public TextureImporterNPOTScale npotScale { get; set; }
        public TextureImporterType textureType { get; set; }
        public TextureWrapMode wrapMode { get; set; }
        public bool sRGBTexture { get; set; }
        public bool alphaIsTransparency { get; set; }
        public bool mipmapEnabled { get; set; }
        public bool mipMapsPreserveCoverage { get; set; }
    }
}
