using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Terrane;
using Terrane.Import;
using Terrane.Live;
using UnityEditor;
using UnityEngine;
using static Tests;

/// <summary>Imports exports, and compares what Unity is handed with the command's samples and the world's queries.</summary>
internal sealed class ImportTests
{
    private readonly string source;
    private readonly string[] materials;
    private readonly GameObject root;
    private readonly Terrain[] terrains;
    /// <summary>The scene's origin in the world, in Unity's axes.</summary>
    private readonly Vector3 origin;

    private ImportTests(string source, string folder, string flags)
    {
        Command.Answer export = Command.Ask($"export {source} --to unity -o {folder} {flags}");
        (this.source, materials, origin) = (source, export.materials, new Vector3((float)export.scene_origin[0], 0, (float)-export.scene_origin[1]));
        root = Importer.Import(folder);
        terrains = root.GetComponentsInChildren<Terrain>(false);
    }

    public static void Run()
    {
        ImportTests land = new("world.terrane", "land", $"--area {Place.Area} --tile-size 65");
        using World world = World.Open(land.source, new WorldSettings { Axes = Axes.LeftHanded });
        Require(land.terrains.Length == 6, "there are 3 by 2 terrains");
        Test("terrains have the world's heights", land.RequireHeights);
        Test("terrains have the world's holes", land.RequireHoles);
        Test("terrains have the world's materials, as textured layers", land.RequireWeights);
        Test("trees and buildings stand where the world has them", () => land.RequireProps(world));
        Test("structures and sites are where the world has them", () => land.RequireStructures(world));
        Test("a river has its water", land.RequireWater);

        Test("a lake has its water, and a tile with no textures has its colour map", () =>
        {
            ImportTests lake = new("riverlands", "lake", $"--area {Place.LakeArea} --tile-size 33 --no-textures --no-props");
            lake.RequireWater();
            Require(lake.terrains.Select(own => own.terrainData.terrainLayers.Single().diffuseTexture).Distinct().Count() == lake.terrains.Length, "each has its own picture");
        });
        Test("a tile of many bands has its weights, and the sea its water", () =>
        {
            ImportTests coast = new("archipelago", "coast", $"--area {Place.SeaArea} --tile-size 513 --no-props");
            coast.RequireWeights();
            coast.RequireWater();
        });
        Test("a marsh has its pools", new ImportTests("riverlands", "marsh", $"--area {Place.MarshArea} --no-textures --no-props").RequireWater);
    }

    /// <summary>Up to about 1500 places of each terrain's grid, with the command's sample at each.</summary>
    /// <param name="along">The share of a terrain's width at which a column or a row lies.</param>
    /// <param name="past">The sample is taken so many columns and rows further on.</param>
    private IEnumerable<(Terrain Terrain, int X, int Z, Vector3 Position, Command.Sample Sample)> Grid(int side, Func<int, double> along, int count = 1500, (int X, int Z) past = default)
    {
        int stride = side * side / count | 1;
        while (stride > 1 && side % stride == 0) stride += 2;
        var places = terrains.SelectMany(terrain => Enumerable.Range(0, side * side).Where(at => at % stride == 0).Select(at => (terrain, X: at % side, Z: at / side))).ToArray();
        (double X, double Z)[] points = places.Select(place =>
        {
            (Vector3 corner, Vector3 size) = (origin + place.terrain.transform.position, place.terrain.terrainData.size);
            return (corner.x + size.x * along(place.X + past.X), corner.z + size.z * along(place.Z + past.Z));
        }).ToArray();
        return Command.Samples(source, points).Select((sample, at) =>
            (places[at].terrain, places[at].X, places[at].Z, new Vector3((float)(points[at].X - origin.x), 0, (float)(points[at].Z - origin.z)), sample));
    }

    private int Cells => terrains[0].terrainData.heightmapResolution - 1;

    private void RequireHeights()
    {
        foreach (var (terrain, x, z, _, sample) in Grid(Cells + 1, at => (double)at / Cells).Where(own => own.Sample.height != null))
        {
            TerrainData data = terrain.terrainData;
            RequireNear(terrain.transform.position.y + data.Heights[z, x] * data.size.y, sample.height.Value, data.size.y / 65536, "a height");
        }
    }

    private void RequireHoles()
    {
        int holes = 0;
        foreach (var (terrain, x, z, position, sample) in Grid(Cells, at => (at + 0.5) / Cells, Cells * Cells))
        {
            Require((terrain.terrainData.Surface?[z, x] ?? true) == (sample.height != null), $"the cell at {position} is a hole only if the world's is");
            if (sample.height == null) holes++;
        }
        Require(holes > 10, "there are holes");
    }

    private void RequireWeights()
    {
        List<double> errors = new();
        HashSet<string> seen = new();
        // Unity's shader puts a map's first and last pixels on the terrain's edges, so each is a blend of four samples.
        var cells = new[] { (X: 0, Z: 0), (X: 1, Z: 0), (X: 0, Z: 1), (X: 1, Z: 1) }.SelectMany(corner => Grid(Cells, at => (double)at / Cells, past: corner)
            .Select(own => (own.Terrain, own.X, own.Z, own.Sample, Share: Math.Abs((1 - corner.X - own.X / (Cells - 1.0)) * (1 - corner.Z - own.Z / (Cells - 1.0))))));
        foreach (var corners in cells.GroupBy(own => (own.Terrain, own.X, own.Z)).Where(cell => cell.All(own => own.Sample.height != null)))
        {
            (Terrain terrain, int x, int z) = corners.Key;
            TerrainData data = terrain.terrainData;
            Dictionary<string, float> weights = data.terrainLayers.Select((layer, at) => (layer.name, data.Weights[z, x, at])).ToDictionary(own => own.name, own => own.Item2);
            RequireNear(weights.Values.Sum(), 1, 0.001, "the sum of the weights");
            errors.Add(materials.Max(name => Math.Abs(weights.GetValueOrDefault(name) - corners.Sum(own => own.Share * own.Sample.materials.GetValueOrDefault(name)))));
            seen.UnionWith(weights.Where(own => own.Value > 0.5).Select(own => own.Key));
        }
        Require(seen.Count >= 3, "there are several materials");
        RequireNear(errors.Max(), 0, 0.02, "the greatest error of a weight");
        foreach (TerrainLayer layer in terrains.SelectMany(own => own.terrainData.terrainLayers))
        {
            TextureImporter[] maps = new[] { layer.diffuseTexture, layer.normalMapTexture, layer.maskMapTexture }.Select(own => (TextureImporter)AssetImporter.GetAtPath(own.AssetPath)).ToArray();
            Require(layer.diffuseTexture.name.Contains(layer.name), "a layer has its material's picture");
            Require(maps[0].sRGBTexture && maps[1].textureType == TextureImporterType.NormalMap && !maps[2].sRGBTexture, "each picture is imported for its use");
            RequireNear(Math.IEEERemainder(terrains[0].terrainData.size.x, layer.tileSize.x), 0, 0.001, "the part of a repeat at a terrain's edge");
        }
    }

    private Area Covered => new(
        new Vec2(origin.x, origin.z),
        new Vec2(origin.x + terrains.Max(own => own.transform.position.x + own.terrainData.size.x), origin.z + terrains.Max(own => own.transform.position.z + own.terrainData.size.z)));

    private void RequireProps(World world)
    {
        Prop[] props = new Prop[50_000];
        Array.Resize(ref props, world.Props(Covered, props));
        var trees = terrains.SelectMany(terrain => terrain.terrainData.Trees.Select(tree => (
            Tree: tree,
            Prefab: terrain.terrainData.treePrototypes[tree.prototypeIndex].prefab,
            Foot: origin + terrain.transform.position + Vector3.Of(tree.position.Numeric * terrain.terrainData.size.Numeric)))).ToArray();
        Transform[] houses = root.transform.Children.Where(own => own.gameObject.GetComponent<LODGroup>() is not null).ToArray();
        Require(houses.Length > 0 && trees.Length > 100 && trees.Length + houses.Length == props.Length, $"{trees.Length} trees and {houses.Length} houses are the world's {props.Length} props");
        Require(props.Any(prop => world.PropKinds[prop.Kind].Name.StartsWith("=")), "one has a name that CSV must quote");
        foreach ((var tree, Command.Sample sample) in trees.Zip(Command.Samples(source, trees.Select(own => ((double)own.Foot.x, (double)own.Foot.z))), ValueTuple.Create))
        {
            RequireNear(tree.Foot.y, sample.height.Value, 0.01, "a tree's foot");
        }
        foreach (Prop prop in props)
        {
            (Vector3 foot, PropKind kind) = (prop.Position.ToUnity(), world.PropKinds[prop.Kind]);
            Vector3 ahead = prop.Rotation.ToUnity() * new Vector3(0, 0, 1);
            if (Place.IsBuilding(kind))
            {
                Transform house = houses.Single(own => (origin + own.position - foot).magnitude < 0.01);
                RequireNear((house.rotation * new Vector3(0, 0, 1) - ahead).magnitude + Math.Abs(house.localScale.x - prop.Scale), 0, 0.001, "the error of a house's turn and scale");
                Require(house.gameObject.GetComponent<MeshCollider>() is not null, "a house is solid");
                continue;
            }
            (TreeInstance tree, GameObject prefab, _) = trees.Single(own => (own.Foot - foot).magnitude < 0.005);
            Require(prefab.name.Contains(kind.Name.StartsWith("=") ? "tall" : kind.Name), $"{prefab.name} is a {kind.Name}");
            RequireNear(tree.heightScale, prop.Scale, 0.001, "a tree's scale");
            RequireNear(prefab.GetComponent<CapsuleCollider>()?.radius ?? 0, kind.Footprint, 0.001, "its collider's radius");
            // One that leans has no exact heading.
            if ((prop.Rotation.ToUnity() * Vector3.up).y > 0.99) RequireNear(Math.Sin(tree.rotation) * ahead.x + Math.Cos(tree.rotation) * ahead.z, 1, 0.011, "the cosine of its error in heading");
        }
        foreach (GameObject prefab in trees.Select(own => own.Prefab).Distinct())
        {
            Require(prefab.AssetPath != null && prefab.GetComponent<LODGroup>().Levels.Length == 2, "a prefab is an asset with two levels");
            foreach (MeshFilter filter in prefab.GetComponentsInChildren<MeshFilter>(true))
            {
                Material[] own = filter.gameObject.GetComponent<MeshRenderer>().sharedMaterials;
                Require(filter.sharedMesh.AssetPath != null && own.Length == filter.sharedMesh.subMeshCount && own.All(each => each.AssetPath != null), "its meshes and materials are assets");
            }
        }
    }

    private void RequireStructures(World world)
    {
        Structure placed = world.FindStructure(StructureId.Numbered(1)).Value;
        (Transform place, Mesh mesh) = Drawn(root, placed.ModelName).Single();
        Place.RequireCorners(world, placed, place, mesh, origin);
        Require(place.gameObject.GetComponent<MeshCollider>().sharedMesh == mesh, "it is solid");
        foreach (int[] part in mesh.Parts)
        {
            for (int at = 0; at < part.Length; at += 3)
            {
                System.Numerics.Vector3 a = mesh.Positions[part[at]].Numeric, b = mesh.Positions[part[at + 1]].Numeric, c = mesh.Positions[part[at + 2]].Numeric;
                Require(System.Numerics.Vector3.Dot(System.Numerics.Vector3.Cross(b - a, c - a), mesh.Normals[part[at]].Numeric) > 0, "a triangle faces the way of its normal");
            }
        }
        Vector3[] sites = root.transform.Children.Where(own => own.gameObject.name.StartsWith("Site ")).Select(own => origin + own.position).ToArray();
        Require(AreSame(sites, world.SitesIn(Covered).Select(site => site.Position.ToUnity()).ToArray(), 0.01f), "the sites are the world's");
    }

    private void RequireWater()
    {
        (Transform, Mesh)[] water = Drawn(root, " water");
        (int wet, int dry, int wrong) = (0, 0, 0);
        foreach (var (_, _, _, position, sample) in Grid(Cells, at => (at + 0.37) / Cells, 500).Where(own => own.Sample.height != null))
        {
            double depth = Floors(water, position.x, position.z).DefaultIfEmpty(float.MinValue).Max() - sample.height.Value;
            if (sample.water_depth > 0) wet++;
            else dry++;
            if (Math.Abs(Math.Max(depth, 0) - sample.water_depth.Value) > 0.25) wrong++;
        }
        Require(wet > 20 && dry > 20 && wrong == 0, $"none of {wet} wet and {dry} dry places has the wrong depth, but {wrong} do");
    }
}
