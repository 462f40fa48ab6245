using System;
using System.Linq;

namespace UnityEngine
{
    public sealed class Terrain : Behaviour
    {
        public TerrainData terrainData { get; set; }
        public bool allowAutoConnect { get; set; }

        public static GameObject CreateTerrainGameObject(TerrainData assignTerrain)
        {
            GameObject own = new("Terrain");
            own.AddComponent<Terrain>().terrainData = assignTerrain;
            return own;
        }
    }

    public sealed class TerrainLayer : Object
    {
        public Texture2D diffuseTexture { get; set; }
        public Texture2D normalMapTexture { get; set; }
        public Texture2D maskMapTexture { get; set; }
        public Vector2 tileSize { get; set; }
        public Vector2 tileOffset { get; set; }
    }

    public sealed class TreePrototype
    {
        public GameObject prefab { get; set; }
    }

    public struct TreeInstance
    {
        public Vector3 position;
        public float widthScale, heightScale, rotation;
        public Color32 color, lightmapColor;
        public int prototypeIndex;
    }

    /// <summary>Its arrays are indexed by z and then x.</summary>
    public sealed class TerrainData : Object
    {
        internal float[,] Heights;
        internal bool[,] Surface;
        internal float[,,] Weights;
        internal TreeInstance[] Trees;

        public int heightmapResolution { get; set; }
        public int alphamapResolution { get; set; }
        public int baseMapResolution { get; set; }
        public Vector3 size { get; set; }
        public TerrainLayer[] terrainLayers { get; set; }
        public TreePrototype[] treePrototypes { get; set; }

        public void SetHeights(int xBase, int yBase, float[,] heights) => Heights = Whole(heights, heightmapResolution);

        public void SetHoles(int xBase, int yBase, bool[,] holes) => Surface = Whole(holes, heightmapResolution - 1);

        public void SetAlphamaps(int x, int y, float[,,] map)
        {
            (int side, int layers) = (alphamapResolution, terrainLayers.Length);
            if (AssetPath == null || x != 0 || map.GetLength(1) != side || map.GetLength(2) != layers) throw new ArgumentException("these are not rows of an asset's weights");
            Weights ??= new float[side, side, layers];
            Array.Copy(map, 0, Weights, y * side * layers, map.Length);
        }

        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap) =>
            Trees = instances.All(tree => tree.prototypeIndex < treePrototypes.Length) ? instances : throw new ArgumentException("a tree has no prototype");

        private static T[,] Whole<T>(T[,] map, int side) => map.GetLength(0) == side && map.GetLength(1) == side ? map : throw new ArgumentException("the map has the wrong size");
    }
}
