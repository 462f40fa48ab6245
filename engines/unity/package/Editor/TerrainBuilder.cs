using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Terrane.Import
{
    /// <summary>Makes a Terrain of each tile, with its layers, holes, props and water.</summary>
    internal sealed class TerrainBuilder
    {
        /// <summary>The smallest map of weights that Unity takes.</summary>
        private const int LeastMapSide = 16;

        private readonly ExportFolder export;
        private readonly TerrainSettings settings;
        private readonly AssetFolder assets;
        private readonly ModelAssets models;
        private readonly Dictionary<int, TerrainLayer> layers = new();

        public TerrainBuilder(ExportFolder export, AssetFolder assets, ModelAssets models) =>
            (this.export, settings, this.assets, this.models) = (export, export.Manifest.Settings, assets, models);

        public void Add(Tile tile, Transform parent)
        {
            string name = Path.GetFileNameWithoutExtension(tile.Heights).Replace("height", "Terrain");
            float[,] heights = TileMaps.Heights(export, tile);
            // Setting the resolution changes the size, so it comes first.
            TerrainData data = new() { heightmapResolution = settings.Resolution };
            data.size = new Vector3(settings.Width, settings.Height, settings.Width);
            data.alphamapResolution = export.Manifest.Textures.Length > 0 ? settings.MapResolution : LeastMapSide;
            data.baseMapResolution = Math.Min(settings.MapResolution, 1024);
            // Its weights are textures within the asset, and are lost if they are set before it exists.
            assets.Add(data, name, "asset");
            data.SetHeights(0, 0, heights);
            if (TileMaps.Surface(export, tile) is bool[,] surface) data.SetHoles(0, 0, surface);
            if (export.Manifest.Textures.Length > 0) Paint(data, tile);
            else Drape(data, tile, name);
            AddProps(data, tile, parent);
            EditorUtility.SetDirty(data);

            GameObject terrain = Terrain.CreateTerrainGameObject(data);
            terrain.name = name;
            terrain.transform.SetParent(parent, false);
            terrain.transform.position = Importer.ToVector(tile.Position);
            terrain.GetComponent<Terrain>().allowAutoConnect = true;
            if (WaterSurface.Of(export, tile, heights) is Geometry water) models.ShowWater($"{name} water", water, parent);
        }

        private void Paint(TerrainData data, Tile tile)
        {
            Splats splats = new(export, tile);
            data.terrainLayers = splats.Materials.Select(Layer).ToArray();
            foreach ((int firstRow, float[,,] weights) in splats.Bands()) data.SetAlphamaps(0, firstRow, weights);
        }

        private TerrainLayer Layer(int material)
        {
            if (layers.TryGetValue(material, out TerrainLayer layer)) return layer;
            GroundTexture own = export.Manifest.Textures[material];
            // Textures start anew on each Terrain, so a whole number of repeats leaves no seam.
            float size = settings.Width / (float)Math.Max(Math.Round(settings.Width / own.Size), 1);
            (Texture2D colour, Texture2D normal, Texture2D mask) =
                (assets.Texture(own.Colour, TextureUse.Colour), assets.Texture(own.Normal, TextureUse.Normal), assets.Texture(own.Mask, TextureUse.Mask));
            layer = new() { diffuseTexture = colour, normalMapTexture = normal, maskMapTexture = mask, tileSize = new Vector2(size, size) };
            return layers[material] = assets.Add(layer, own.Material, "terrainlayer");
        }

        /// <summary>An export with no textures gets its colour map as the only layer, with a pixel on each sample.</summary>
        private void Drape(TerrainData data, Tile tile, string name)
        {
            float spacing = settings.Width / settings.MapResolution, size = settings.Width + spacing;
            Texture2D colours = assets.Texture(tile.Colour, TextureUse.Draped);
            TerrainLayer layer = new() { diffuseTexture = colours, tileSize = new Vector2(size, size), tileOffset = new Vector2(spacing / 2, spacing / 2) };
            data.terrainLayers = new[] { assets.Add(layer, name, "terrainlayer") };
            float[,,] weights = new float[LeastMapSide, LeastMapSide, 1];
            for (int at = 0; at < weights.Length; at++) weights[at / LeastMapSide, at % LeastMapSide, 0] = 1;
            data.SetAlphamaps(0, 0, weights);
        }

        private void AddProps(TerrainData data, Tile tile, Transform parent)
        {
            Dictionary<ModelFiles, int> numbers = new();
            List<TreePrototype> prototypes = new();
            List<TreeInstance> trees = new();
            Color32 white = new(255, 255, 255, 255);
            foreach (PropRow prop in PropTable.Read(export, tile))
            {
                GameObject prefab = models.Prefab(prop.Kind, prop.Model);
                if (prop.Kind.IsBuilding)
                {
                    Transform building = ((GameObject)PrefabUtility.InstantiatePrefab(prefab, parent)).transform;
                    building.SetPositionAndRotation(Importer.ToVector(prop.Position), new Quaternion(prop.Rotation.X, prop.Rotation.Y, prop.Rotation.Z, prop.Rotation.W));
                    building.localScale = Vector3.one * prop.Scale;
                    PrefabUtility.RecordPrefabInstancePropertyModifications(building);
                    continue;
                }
                if (numbers.TryAdd(prop.Model, prototypes.Count)) prototypes.Add(new TreePrototype { prefab = prefab });
                trees.Add(new TreeInstance
                {
                    prototypeIndex = numbers[prop.Model],
                    position = Importer.ToVector(prop.Within(tile, settings)),
                    rotation = prop.Yaw,
                    widthScale = prop.Scale,
                    heightScale = prop.Scale,
                    color = white,
                    lightmapColor = white,
                });
            }
            data.treePrototypes = prototypes.ToArray();
            data.SetTreeInstances(trees.ToArray(), false);
        }
    }
}
