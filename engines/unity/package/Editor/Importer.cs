using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Terrane.Import
{
    /// <summary>Turns the folder of <c>terrane export --to unity</c> into assets, and terrains in the open scene.</summary>
    public static class Importer
    {
        private const string Title = "Import Terrane Export";

        [MenuItem("Assets/" + Title + "...")]
        private static void ImportChosenFolder()
        {
            string folder = EditorUtility.OpenFolderPanel(Title, "", "");
            if (string.IsNullOrEmpty(folder)) return;
            try
            {
                Selection.activeGameObject = Import(folder);
            }
            catch (OperationCanceledException) { }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                EditorUtility.DisplayDialog(Title, failure.Message, "OK");
            }
        }

        /// <summary>
        /// Gives the new object that holds the terrains. The assets go into a new folder, so an earlier import is never
        /// changed. One that fails or is cancelled leaves nothing behind.
        /// </summary>
        /// <exception cref="IOException">A file is missing or damaged.</exception>
        /// <exception cref="OperationCanceledException">Cancel was pressed.</exception>
        public static GameObject Import(string folder)
        {
            ExportFolder export = new(folder);
            Tile[] tiles = export.Manifest.Tiles.Where(tile => export.Has(tile.Heights)).ToArray();
            int missing = export.Manifest.Tiles.Length - tiles.Length;
            if (tiles.Length == 0) throw new FileNotFoundException($"{folder} has none of its tiles");
            if (missing > 0) Debug.LogWarning($"{folder} lacks {missing} of its tiles, which may be in other shards; they are left out");

            string name = $"Terrane {new DirectoryInfo(folder).Name}";
            AssetFolder assets = new(export, name);
            GameObject root = new(name);
            try
            {
                ModelAssets models = new(export, assets);
                TerrainBuilder terrains = new(export, assets, models);
                for (int done = 0; done < tiles.Length; done++)
                {
                    if (EditorUtility.DisplayCancelableProgressBar(Title, tiles[done].Heights, (float)done / tiles.Length)) throw new OperationCanceledException();
                    terrains.Add(tiles[done], root.transform);
                }
                foreach (Placed structure in export.Manifest.Structures)
                {
                    GameObject own = models.Show(structure.Name, structure.Mesh, root.transform);
                    own.AddComponent<MeshCollider>().sharedMesh = own.GetComponent<MeshFilter>().sharedMesh;
                    own.transform.localScale = ToVector(structure.Scale);
                    Place(own, structure);
                }
                foreach (Placed site in export.Features.Sites) Place(ModelAssets.Child($"Site {site.Kind} {site.Id}", root.transform), site);
                AssetDatabase.SaveAssets();
                Undo.RegisterCreatedObjectUndo(root, Title);
                return root;
            }
            catch
            {
                UnityEngine.Object.DestroyImmediate(root);
                assets.Delete();
                throw;
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
        }

        internal static Vector3 ToVector(float[] parts) => new(parts[0], parts[1], parts[2]);

        internal static Vector3 ToVector(System.Numerics.Vector3 own) => new(own.X, own.Y, own.Z);

        private static void Place(GameObject own, Placed at) =>
            own.transform.SetPositionAndRotation(ToVector(at.Position), new Quaternion(at.Rotation[0], at.Rotation[1], at.Rotation[2], at.Rotation[3]));
    }
}
