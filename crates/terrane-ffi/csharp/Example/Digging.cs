#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Terrane;
using static Program;

/// <summary>Tunnels, fields, a moat and a cave.</summary>
internal static class Digging
{
    private static Vector3 Single(Vec3 own) => new((float)own.X, (float)own.Y, (float)own.Z);

    /// <summary>The same edits as JSON, and in each of the axes, give one world.</summary>
    public static void TunnelInAnyAxes()
    {
        using World server = Building.OpenPlain(Axes.RightHanded);
        foreach (string edit in new[]
        {
            "{'dig': {'from': [10, -8, -12], 'to': [10, -8, 18], 'radius': 3}}",
            "{'dig_box': {'at': [10, -8, 20], 'size': [12, 4, 6], 'rotation': [0, 0.28, 0, 0.96]}}",
            "{'fill': {'from': [10, -12, 0], 'to': [10, -4, 0], 'radius': 1.25, 'material': 'turf'}}",
            "{'fill_box': {'at': [-9, 9, 5], 'size': [4, 3, 8]}}",
            "{'smooth_volume': {'at': [-9, 9, 9], 'radius': 3}}",
        })
        {
            server.ApplyJson(edit.Replace('\'', '"'));
        }
        foreach (Axes axes in new[] { Axes.RightHanded, Axes.LeftHanded, Axes.LeftHandedZUp })
        {
            bool isZUp = axes == Axes.LeftHandedZUp;
            Vec3 Size(double east, double up, double south) => isZUp ? new(east, south, up) : new(east, up, south);
            Vec3 At(double east, double up, double south) => Size(east, up, axes == Axes.LeftHanded ? -south : south);
            using World world = Building.OpenPlain(axes);
            int rock = world.UndergroundMaterials.ToList().IndexOf("rock");
            Require(world.MaterialAt(At(10, -8, 9)) == rock && world.Floor(At(10, -8, 9)) is null, "there is rock under the turf");

            double dug = world.Dig(At(10, -8, -12), At(10, -8, 18), 3).VolumeRemoved;
            Removed removed = LastEdit.MaterialsRemoved().Single();
            Require(removed.Material == rock && Math.Abs(removed.Volume - dug) < 0.01, "a dig says what it took");
            Require(Math.Abs(dug / (Math.PI * 9 * (30 + 4)) - 1) < 0.05, "that is a cylinder and a ball");
            Quaternion turn = isZUp ? new(0, 0, -0.28f, 0.96f) : new(0, axes == Axes.LeftHanded ? -0.28f : 0.28f, 0, 0.96f);
            dug += world.DigBox(At(10, -8, 20), Size(12, 4, 6), turn).VolumeRemoved;
            Vector3 end = Single(At(10, -8, 20)) + Vector3.Transform(new(-5, 0, 0), turn);
            Require(!world.IsSolid(new(end.X, end.Y, end.Z)), "a box turns as the game would turn it");
            dug -= world.Fill(At(10, -12, 0), At(10, -4, 0), 1.25, material: 0).VolumeAdded;
            dug -= world.FillBox(At(-9, 9, 5), Size(4, 3, 8)).VolumeAdded;
            world.SmoothVolume(At(-9, 9, 9), 3);
            Require(world.Hash() == server.Hash(), $"the world is the same in {axes}");
            Require(world.MaterialAt(At(10, -8, 0)) == 0 && world.MaterialAt(At(10, -8, 9)) is null, "a pillar stands in the tunnel");
            Require(Math.Abs(world.Floor(At(10, -8, 9))!.Value + 11) < 0.3 && Math.Abs(world.Floor(At(10, 5, 9))!.Value) < 1e-9, "it has a floor, and ground over it");
            RequireRefusal(ErrorKind.Argument, () => world.Fill(At(0, 0, 0), At(0, 0, 0), 2, material: 99), "an unknown material");
            RequireRefusal(ErrorKind.Limit, () => world.Dig(At(0, 0, 0), At(0, 0, 0), 1e6), "a huge dig");

            // Swapping y and z turns the sign of a cross product, and leaves the order of the corners.
            CheckStream(world, At(10, 2, 0), isZUp ? dug : -dug);
        }
    }

    /// <summary>Its volumes are closed, so their triangles add up to <paramref name="expected"/> only if they face the air.</summary>
    private static void CheckStream(World world, Vec3 eye, double expected)
    {
        using TerrainStream plain = new(world, new StreamSettings { ViewRange = 100 });
        plain.AddCamera(eye);
        Require(plain.Load().ToArray().All(own => own.Kind != ChangeKind.AddVolume), "volumes come only when they are asked for");

        using TerrainStream stream = new(world, new StreamSettings { ViewRange = 100, Volumes = true });
        stream.AddCamera(eye);
        stream.AddBody(eye);
        (HashSet<ulong> shown, Dictionary<ulong, double> drawn, double solid) = (new(), new(), 0);
        static double Enclosed(Vector3[] positions, IEnumerable<int> indices, Vec3 origin) => indices.Select(at => positions[at] + Single(origin))
            .Chunk(3).Sum(own => Vector3.Dot(own[0], Vector3.Cross(own[1], own[2])) / 6.0);
        foreach (Change change in stream.Load())
        {
            if (change.Kind == ChangeKind.ShowChunk) shown.Add(change.Id);
            if (change.Kind == ChangeKind.RemoveVolume) drawn.Remove(change.Id);
            if (change.Kind == ChangeKind.AddVolume)
            {
                Volume volume = stream.Volume(change.Id);
                Vector3 behind = Single(volume.Origin) + volume.Positions[0] - 0.6f * volume.Normals[0], before = behind + 1.2f * volume.Normals[0];
                Require(world.IsSolid(new(behind.X, behind.Y, behind.Z)) && !world.IsSolid(new(before.X, before.Y, before.Z)), "a normal points into the air");
                Require(shown.Contains(volume.Chunk) && volume.Materials[0] < world.UndergroundMaterials.Count, "a volume belongs to a shown chunk");
                drawn.Add(change.Id, Enclosed(volume.Positions.ToArray(), volume.Indices.ToArray().Select(at => (int)at), volume.Origin));
            }
            if (change.Kind == ChangeKind.AddCollider)
            {
                foreach (VolumePart part in stream.ColliderVolumes(change.Id))
                {
                    solid += Enclosed(part.Triangles.Positions.ToArray(), part.Triangles.Indices.ToArray(), stream.Collider(change.Id).Origin);
                }
            }
        }
        Require(Math.Abs(drawn.Values.Sum() / expected - 1) < 0.1, $"the meshes enclose {expected} cubic metres, rather than {drawn.Values.Sum()}");
        Require(Math.Abs(solid - drawn.Values.Sum()) < 0.5, "the colliders enclose the same");
        while (world.Undo()) { }
        Require(stream.Load().ToArray().Where(own => own.Kind == ChangeKind.RemoveVolume).Count(own => drawn.Remove(own.Id)) > 0 && drawn.Count == 0, "undo removes them");
    }

    /// <summary>In Unity's axes.</summary>
    public static void TillAndFlood()
    {
        using World world = World.FromRecipe(
            "biome = [{ name = 'plain', noise = [] }]\nmaterial = [{ name = 'turf' }, { name = 'soil', slopes = [80, 90] }]",
            new WorldSettings { Axes = Axes.LeftHanded });
        int soil = world.Materials.ToList().IndexOf("soil");
        world.PaintMaterial(new(5, 9), 3, soil);
        Require(world.GroundAt(new(5, 9))!.Value.Material == soil && world.GroundAt(new(5, -9))!.Value.Material != soil, "a field is tilled");
        world.PaintMaterial(new(5, 9), 6, material: null);
        Require(world.GroundAt(new(5, 9))!.Value.Material != soil, "and grows over");
        world.Level(new Vec2[] { new(-30, 0), new(-30, 20) }, 4, new LevelSettings { Height = 0, EndHeight = 4, Material = soil });
        Require(world.GroundAt(new(-30, 15)) is { Height: > 2.95 and < 3.05 } ramp && ramp.Material == soil, "a ramp rises to the north");

        Vec2[] ring = { new(20, 20), new(40, 20), new(40, 40), new(20, 40), new(20, 20) };
        world.Level(ring, 4, new LevelSettings { Height = -2 });
        using TerrainStream stream = new(world, new StreamSettings { ViewRange = 100, WaterUpdates = true });
        stream.AddCamera(new(30, 2, 30));
        stream.Load();
        world.Pour(ring[0], 200);
        Require(world.GroundAt(ring[2])!.Value.WaterDepth == 0, "water waits to be moved");
        for (int frame = 0; frame < 300; frame++) world.FlowWater(0.5);
        double depth = world.GroundAt(ring[2])!.Value.WaterDepth;
        Require(depth > 0.3 && Math.Abs(depth - world.GroundAt(ring[0])!.Value.WaterDepth) < 0.05, "it runs round the moat, and ends level");
        Require(world.GroundAt(new(30, 30))!.Value.WaterDepth == 0, "the keep stays dry");
        Change[] changes = stream.Load().ToArray();
        Require(changes.All(own => own.Kind != ChangeKind.AddChunk), "no ground is sent again");
        Require(changes.Any(own => own.Kind == ChangeKind.UpdateWater && stream.ChunkWater(own.Id).Positions.ToArray()
            .Any(vertex => Math.Abs(vertex.Y - (depth - 2)) < 0.05)), "its surface is sent alone");
        RequireRefusal(ErrorKind.Argument, () => world.Pour(ring[0], double.NaN), "pouring no amount");
    }

    public static void FindCave()
    {
        using World world = World.Open("sierra", new WorldSettings { Axes = Axes.LeftHanded });
        Cave cave = world.FeaturesIn(Area.Around(default, 1500)).Caves.First();
        Vec3 chamber = cave.Chambers[0], head = new(chamber.X, chamber.Y + 1.5, chamber.Z);
        Require(Math.Abs(world.Height(new(cave.Mouth.X, cave.Mouth.Z))!.Value - cave.Mouth.Y) < 0.5, "a cave's mouth is on the ground");
        Require(!world.IsSolid(head) && world.Height(new(head.X, head.Z)) > head.Y + 2, "its chamber is hollow, and under it");
        Require(Math.Abs(world.Floor(head)!.Value - chamber.Y) < 0.5, "and has a floor");
    }
}
