#nullable enable
using System;
using System.Linq;
using System.Numerics;
using Terrane;

/// <summary>
/// A small game in Unity's axes. <c>Example play FOLDER</c> streams, digs, finds a path, draws a map, follows a
/// river, visits villages, runs its own stage, builds a house and walks in it, digs a tunnel, floods a moat,
/// carves a sprite, saves into the folder and prints its hashes. <c>Example fly</c> times a flight for <c>terrane-bench</c>.
/// </summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        if (arguments.Length == 1 && arguments[0] == "fly")
        {
            Flight.TimeOnRequest();
            return 0;
        }
        if (arguments.Length != 2 || arguments[0] != "play")
        {
            Console.Error.WriteLine("usage: Example play FOLDER | Example fly");
            return 2;
        }
        using World world = World.Open("highlands", new WorldSettings { Axes = Axes.LeftHanded });
        StreamAndDig(world);
        Walk(world);
        world.SetData("score", new byte[] { 42 });
        Require(world.HasUnsavedChanges() && world.DataKeys().SequenceEqual(new[] { "score" }), "the score is yet to be saved");
        world.Save($"{arguments[1]}/world.terrane");
        Require(!world.HasUnsavedChanges(), "nothing is left to save");
        using World reopened = World.Open($"{arguments[1]}/world.terrane");
        Require(reopened.Hash() == world.Hash() && reopened.Data("score")[0] == 42, "the save is whole");
        Require(reopened.Height(new(7, -90)) == world.Height(new(7, 90)), "north is north in both axes");
        DrawMap(world, reopened);
        FellAndRegrow();
        FollowRivers();
        Settling.VisitVillages();
        Settling.RunOwnStage();
        Building.MakeModels(arguments[1]);
        Building.PlaceAndStream();
        Building.AgreeInAnyAxes();
        Building.PlayAsTwo();
        Digging.TunnelInAnyAxes();
        Digging.TillAndFlood();
        Digging.FindCave();
        Walking.GoUpstairsAndJump();
        Walking.PayCosts();
        Walking.StartLongRoute();
        DressHeightmap(arguments[1]);
        ServeLateJoiner(world);
        SaveAfterAnotherWriter(world, arguments[1]);
        using World doubtful = World.FromRecipe("biome = [{ name = 'a' }, { name = 'b', moisture = [0, 0.5] }]");
        Require(world.Notes().Length == 0 && doubtful.Notes()[0].StartsWith("warning: "), "a doubtful recipe has a warning");
        FailsCleanly(world);
        Misuse.EveryFunctionSurvives();
        Console.WriteLine($"{world.Hash():x16} {Carve($"{arguments[1]}/side.terrane"):x16}");
        return 0;
    }

    internal static void Require(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException($"it is not so that {what}");
    }

    internal static void RequireRefusal(ErrorKind kind, Action action, string what)
    {
        ErrorKind? given = null;
        try
        {
            action();
        }
        catch (TerraneException error)
        {
            given = error.Kind;
        }
        Require(given == kind, $"{what} is refused as {kind}, rather than {given}");
    }

    internal static bool IsNear(Vec3 a, Vec3 b, double metres = 0.02) => Math.Abs(a.X - b.X) + Math.Abs(a.Y - b.Y) + Math.Abs(a.Z - b.Z) < metres;

    /// <summary>A real game would upload the buffers. This one checks them, and counts the chunks.</summary>
    private static int Apply(World world, TerrainStream stream, ReadOnlySpan<Change> changes)
    {
        int chunks = 0;
        foreach (Change change in changes)
        {
            if (change.Kind == ChangeKind.AddChunk)
            {
                Chunk chunk = stream.Chunk(change.Id);
                Vector3 vertex = chunk.Positions[200];
                Require(chunk.Level > 0 || world.Height(new(chunk.Origin.X + vertex.X, chunk.Origin.Z + vertex.Z)) == vertex.Y, "a vertex is on the ground");
                Planes planes = stream.ChunkPlanes(change.Id);
                Require(planes.Heights[(200 / 65 + 2) * 69 + 200 % 65 + 2] == vertex.Y, "its planes have the same height");
                Require(planes.MaterialCount == 0 || stream.ChunkMaterialPlanes(change.Id, 0).Weights.SequenceEqual(stream.ChunkMaterial(change.Id, 0).Weights), "and weights");
                chunks++;
            }
            else if (change.Kind == ChangeKind.AddCollider)
            {
                Heightfield field = stream.Collider(change.Id);
                Require(world.Height(new(field.Origin.X + 2, field.Origin.Z + 5)) == field.Heights[5 * field.Columns + 2], "a collider is on the ground");
                Triangles mesh = stream.ColliderTriangles(change.Id);
                Vector3 a = mesh.Positions[mesh.Indices[0]], b = mesh.Positions[mesh.Indices[1]], c = mesh.Positions[mesh.Indices[2]];
                Require(Vector3.Cross(b - a, c - a).Y > 0, "triangles face up by Unity's rule");
            }
            else if (change.Kind == ChangeKind.AddProps)
            {
                PropBatch batch = stream.Props(change.Id);
                Vector3 foot = batch.Instances[batch.Instances.Length - 1].Position;
                Require(Math.Abs(world.Height(new(batch.Origin.X + foot.X, batch.Origin.Z + foot.Z))!.Value - foot.Y) < 0.01, "a prop is on the ground");
            }
        }
        return chunks;
    }

    private static void StreamAndDig(World world)
    {
        using TerrainStream stream = new(world, new StreamSettings { ViewRange = 400, PropDetail = 0.2 });
        Vec3 eye = new(0, world.Height(default)!.Value + 2, 0);
        ulong camera = stream.AddCamera(eye);
        stream.AddBody(eye);
        Require(Apply(world, stream, stream.Load()) > 10 && stream.IsComplete, "ground is loaded");
        // .NET itself allocates the first time that a function or a text is used.
        FlyAndDig();
        world.Undo();
        long garbage = GC.GetAllocatedBytesForCurrentThread();
        FlyAndDig();
        Require(GC.GetAllocatedBytesForCurrentThread() == garbage, "frames make no garbage");

        void FlyAndDig()
        {
            for (int frame = 0; frame < 120; frame++)
            {
                stream.MoveObserver(camera, new(eye.X, eye.Y, frame));
                Apply(world, stream, frame % 30 == 29 ? stream.Load() : stream.Update());
            }
            Require(world.Apply(Edit.Crater(new(12, 30), 8)).VolumeRemoved > 100, "a crater is dug");
            Require(Apply(world, stream, stream.Load()) > 0, "its chunks are built again");
        }
    }

    private static void Walk(World world)
    {
        using Navmesh navmesh = new(world);
        Span<Vec3> points = stackalloc Vec3[64];
        Span<Agent> agents = stackalloc Agent[1];
        navmesh.AddObstacle(new Vec2(12, 30), 10);
        PathResult path = navmesh.FindPath(new(-5, 30), new(29, 30), points, new Walker(0.4), snap: 5);
        Require(path.Status == PathStatus.Found && path.Length > 34 && path.PointCount > 2, "a path goes round the crater");
        Vec3 end = points[path.PointCount - 1];
        navmesh.GoTo(navmesh.AddAgent(new(-5, 30), speed: 5), new(end.X, end.Z));
        navmesh.Update(0);
        navmesh.Agents(agents);
        long garbage = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 60 * (path.Length / 5 + 1); frame++)
        {
            navmesh.Update(1.0 / 60, double.PositiveInfinity);
            navmesh.Agents(agents);
        }
        Require(GC.GetAllocatedBytesForCurrentThread() == garbage && agents[0].State == AgentState.Arrived, "an agent walks it, with no garbage");
    }

    private static void DrawMap(World world, World rightHanded)
    {
        Map map = world.DrawMap(new(new(-20, 10), new(44, 42)), 64);
        Require((map.Width, map.Height) == (64, 32) && map.Pixels.All(pixel => pixel.A == 255), "a map has its area's shape");
        Require(map.Pixels.SequenceEqual(rightHanded.DrawMap(new(new(-20, -42), new(44, -10)), 64).Pixels), "north is up in both axes");
        using World islet = World.FromRecipe("size = [10, 10]");
        Rgba[] edge = islet.DrawMap(new(new(0, 0), new(20, 10)), 2, new MapSettings { Colours = MapColours.Biomes }).Pixels;
        Require((edge[0].A, edge[1].A) == (255, 0), "a map is clear outside its world");
    }

    private static void FellAndRegrow()
    {
        using World world = World.Open("highlands", new WorldSettings { Axes = Axes.LeftHanded });
        Prop prop = world.NearestProp(world.FindStart(), 500)!.Value;
        world.RemoveProp(prop.Id);
        Require(world.FindProp(prop.Id) is null, "a prop is felled");
        world.RestoreProp(prop.Id);
        Require(IsNear(world.FindProp(prop.Id)!.Value.Position, prop.Position), "it grows again where it was");
        RequireRefusal(ErrorKind.Stale, () => world.RestoreProp(prop.Id), "restoring what stands");
    }

    private static void FollowRivers()
    {
        using World world = World.Open("riverlands", new WorldSettings { Axes = Axes.LeftHanded, PlanBytes = 32 << 20 });
        Features near = world.FeaturesIn(Area.Around(default, 4000));
        Reach reach = near.Rivers.OrderByDescending(own => own.Points.Length).First();
        Vec3 from = reach.Points[reach.Points.Length / 2].Position, to = reach.Points[reach.Points.Length / 2 + 1].Position;
        Vec2 flow = world.Flow(new(from.X, from.Z));
        Require(flow.X * (to.X - from.X) + flow.Y * (to.Z - from.Z) > 0, "a river flows along its points");
        while (reach.Into is string next)
        {
            Vec3 end = reach.Points[^1].Position;
            reach = world.FeaturesIn(Area.Around(new(end.X, end.Z), 1)).Rivers.Single(own => own.Id == next);
        }
        Require(reach.Ends is ReachEnd.Lake or ReachEnd.Sea && reach.Points[^1].Position.Y < from.Y, "it runs down to a lake or the sea");
        Require(near.Lakes.Length > 0 && near.Lakes.All(lake => Math.Abs(world.Height(lake.Outline[0])!.Value - lake.Level) < 1), "a lake's outline is its shore");
    }

    private static void DressHeightmap(string folder)
    {
        // 16-bit heights of a valley that falls to the north.
        byte[] valley = Enumerable.Range(0, 65 * 65).SelectMany(at => BitConverter.GetBytes((ushort)(900 * Math.Abs(at % 65 - 32) + 300 * (at / 65)))).ToArray();
        System.IO.File.WriteAllBytes($"{folder}/valley.r16", valley);
        using World world = World.OpenLike($"{folder}/valley.r16", "sierra", new WorldSettings { Spacing = 30, HeightRange = (100, 600) });
        Reach[] rivers = world.FeaturesIn(world.Bounds!.Value).Rivers;
        Require(world.Spacing == 1 && rivers.Any(reach => reach.Ends == ReachEnd.Edge), "a heightmap gets fine ground and a river");
    }

    private static ulong Carve(string save)
    {
        Rgba[] sprite = new Rgba[100 * 40];
        Array.Fill(sprite, new Rgba(150, 110, 70));
        using SideTerrain keyed = SideTerrain.FromPixels(sprite, 100, 40, new SideSettings { Key = 0x966E46 });
        Require(keyed.Apply(SideEdit.Carve(new(50, 20), 9)).PixelsRemoved == 0, "a colour key empties a sprite");
        using SideTerrain terrain = SideTerrain.FromPixels(sprite, 100, 40, new SideSettings { Clockwise = true });
        SideEditReport report = terrain.Apply(SideEdit.Carve(new(80, -5), 3, to: new(80, 45)));
        Require(report.PixelsRemoved == 5 * 40 && report.Fragments == 1, "a cut frees a piece");
        foreach (SideChange change in terrain.Changes())
        {
            if (change.Kind == SideChangeKind.Tile)
            {
                Require(terrain.Mesh(change.Column, change.Row).Indices.Length > 0 && terrain.Outline(change.Column, change.Row)[0].Length > 1, "a tile has a shape");
                Require(terrain.Draw(change.Region).Colours[0].G == 110, "it keeps its colours");
            }
            else if (change.Kind == SideChangeKind.AddFragment)
            {
                // A real game would make a body of its parts, and report where its physics takes it.
                Fragment piece = terrain.Fragment(change.Fragment);
                Require(piece.Texture.Width == 17 && piece.Parts[0].Length == 4, "the piece is a box");
                terrain.MoveFragment(change.Fragment, new(piece.Position.X - 0.05, piece.Position.Y), piece.Angle);
                terrain.MergeFragment(change.Fragment);
            }
        }
        Require(terrain.SweepCircle(new(0.44, 1), new(0, -1), 5).HasValue && !terrain.SweepCircle(new(0.47, 1), new(0, -1), 5).HasValue, "it has slid back");
        terrain.Save(save);
        return terrain.Hash();
    }

    private static void ServeLateJoiner(World server)
    {
        using World joiner = World.Open("highlands");
        foreach (Area area in server.EditedAreas()) joiner.ApplyRegion(server.Region(area));
        Require(joiner.CheckedHash() == server.Hash() && joiner.UndoSteps() == (server.EditedAreas().Length, 0), "a late joiner is in step");
        ulong crater = server.RegionHash(Area.Around(new(12, 30), 8));
        Require(crater == joiner.RegionHash(Area.Around(new(12, -30), 8)) && crater != server.RegionHash(Area.Around(new(900, 900), 8)), "an area has a hash, in any axes");
        Require(joiner.DataKeys().Length == 0, "a region carries none of the game's keys");
        using World stranger = World.Open("highlands", new WorldSettings { Axes = Axes.LeftHanded, Seed = 99 });
        try
        {
            stranger.ApplyRegion(server.Region(server.EditedAreas()[0]));
            Require(false, "a region of another seed is refused");
        }
        catch (TerraneException error)
        {
            Require(error.Message.Contains("seed"), "the refusal names the seed");
        }
        double before = stranger.Height(new(12, 30))!.Value;
        stranger.TakeOverFrom(server);
        Require(stranger.Height(new(12, 30)) < before - 3, "edits are carried to another seed");
    }

    private static void SaveAfterAnotherWriter(World world, string folder)
    {
        // With no memory for edits, all of them are paged out to the save.
        WorldSettings settings = new() { Axes = Axes.LeftHanded, EditBytes = 0 };
        using World first = World.Open($"{folder}/world.terrane", settings), second = World.Open($"{folder}/world.terrane", settings);
        second.Apply(Edit.Crater(new(12, 28), 2));
        second.Save();
        first.Save($"{folder}/mine.terrane");
        Require(first.LostAreas().Length == 1 && world.LostAreas().Length == 0, "what could not be kept is named");
    }

    private static void FailsCleanly(World world)
    {
        try
        {
            world.Apply(Edit.Crater(new(double.NaN, 0), 5));
            Require(false, "NaN is refused");
        }
        catch (TerraneException error)
        {
            Require(error.Kind == ErrorKind.Argument && error.Message.Contains("finite"), "an error names its cause");
        }
    }
}
