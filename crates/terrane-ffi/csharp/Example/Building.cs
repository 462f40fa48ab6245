#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Terrane;
using static Program;

/// <summary>Models, structures, their data, and players who build. In Unity's axes, north is +z.</summary>
internal static class Building
{
    private static readonly Area All = Area.Around(default, 200);
    private static readonly Vec3 Down = new(0, -1, 0);

    /// <summary>Endless, level at a height of 0, and bare.</summary>
    public static World OpenPlain(Axes axes = Axes.LeftHanded) => World.FromRecipe(
        "biome = [{ name = 'plain', noise = [] }]\nmaterial = [{ name = 'turf', colour = '#7c9445' }]",
        new WorldSettings { Axes = axes, DataBytes = 1 << 20 });

    public static void MakeModels(string folder)
    {
        // One triangle that faces up, and reaches 4 m to the south. The file is right-handed.
        File.WriteAllText($"{folder}/ramp.obj", "v 0 0 0\nv 0 0 4\nv 4 2 0\nf 1 2 3\n");
        using Model read = Model.FromFile($"{folder}/ramp.obj"), given = Model.FromBytes("ramp.obj", File.ReadAllBytes($"{folder}/ramp.obj"));
        Vector3[] corners = read.Corners(Axes.LeftHanded).Select(own => own.Position).ToArray();
        Require(read.Hash == given.Hash && IsNear(read.Bounds(Axes.LeftHanded).Min, new(0, 0, -4)), "a file is turned to the game's axes");
        Require(Vector3.Cross(corners[1] - corners[0], corners[2] - corners[0]).Y > 0, "it faces up by Unity's rule");
        using Model copy = Model.FromArrays(Axes.LeftHanded, read.Positions(Axes.LeftHanded), read.Indices(Axes.LeftHanded));
        Require(copy.Indices(Axes.RightHanded).SequenceEqual(read.Indices(Axes.RightHanded)) && copy.Hash == read.Hash, "arrays go out and in unchanged");
        using Model red = Model.FromArrays(Axes.LeftHanded, corners, new[] { 0, 1, 2 }, new[] { new Rgba(200, 10, 0) });
        Require(red.HasColours && !copy.HasColours && red.Corners(Axes.LeftHanded)[2].Colour is { R: 200, G: 10, B: 0 }, "a model keeps its colours");
        RequireRefusal(ErrorKind.Argument, () => Model.FromArrays(Axes.LeftHanded, corners, new[] { 0, 1, 3 }), "a missing vertex");
        RequireRefusal(ErrorKind.Argument, () => Model.FromArrays(Axes.LeftHanded, corners, new[] { 0, 1, 2, 0 }), "a stray index");
        RequireRefusal(ErrorKind.Limit, () => Model.FromArrays(Axes.LeftHanded, corners, new int[300_003]), "too many triangles");
        RequireRefusal(ErrorKind.Io, () => Model.FromFile($"{folder}/none.glb"), "a missing file");
        RequireRefusal(ErrorKind.Argument, () => Model.Footbridge(float.NaN), "a bridge of no length");
    }

    public static void PlaceAndStream()
    {
        using World world = OpenPlain();
        using Model bridge = Model.Footbridge(16);
        world.AddModel("bridge", bridge);
        using Model found = world.FindModel("bridge")!;
        Require(world.ModelNames().SequenceEqual(new[] { "box", "bridge" }) && found.Hash == bridge.Hash && world.FindModel("none") is null, "models have names");
        RequireRefusal(ErrorKind.Argument, () => world.AddStructure("none", default), "an unknown model");

        Quaternion turn = Quaternion.CreateFromYawPitchRoll(0.5f, 0.1f, 0.2f);
        Vector3 scale = new(1, 2, 1.5f), origin = new(20, 8, 30);
        StructureId id = world.AddStructure("bridge", new(origin.X, origin.Y, origin.Z), turn, scale);
        Vector3 Placed(Vector3 own) => Vector3.Transform(own * scale, turn) + origin;
        Vector3 deck = Placed(new(8, 0, 0.5f));
        Hit hit = world.Raycast(new(deck.X, deck.Y + 0.5, deck.Z), Down)!.Value;
        Require(hit.Structure.Equals(id) && Math.Abs(hit.Distance - 0.5) < 0.01, "a ray hits it where the game would draw it");
        Require(world.Raycast(hit.Position, Down, 99, hitsProps: true, hitsStructures: false) is { Structure: null, Position: { Y: < 0.01 } }, "or passes through");
        Vec3 Over(double metres) => new(deck.X, deck.Y + metres, deck.Z);
        Require(world.LineOfSight(Over(0.5), Over(0.1)) && !world.LineOfSight(Over(0.5), Over(-2)), "it blocks sight");

        using TerrainStream stream = new(world, new StreamSettings { StructureRange = 100 });
        stream.AddBody(hit.Position);
        Change[] changes = stream.Load().ToArray();
        ulong shown = changes.Single(own => own.Kind == ChangeKind.AddStructure).Id;
        Structure structure = stream.Structure(shown);
        using Model streamed = stream.StructureModel(shown), listed = world.StructureModel(id);
        Require(structure.Id.Equals(id) && structure.Scale == scale && Quaternion.Dot(structure.Rotation, turn) > 0.9999, "a stream gives its place");
        Require(new[] { structure.ModelHash, streamed.Hash, listed.Hash }.All(hash => hash == bridge.Hash), "and its model");
        Vector3[] drawn = bridge.Positions(Axes.LeftHanded).Select(Placed).ToArray();
        (Vec3 min, Vec3 max) = structure.Bounds;
        Require(drawn.All(own => own.Z > min.Z - 0.01 && own.Z < max.Z + 0.01), "its box holds it");
        double volume = 0;
        foreach (Change change in changes.Where(own => own.Kind == ChangeKind.AddCollider))
        {
            Vec3 corner = stream.Collider(change.Id).Origin;
            foreach (StructurePart part in stream.ColliderStructures(change.Id))
            {
                Vector3[] solid = part.Triangles.Positions.ToArray().Select(own => own + new Vector3((float)corner.X, 0, (float)corner.Z)).ToArray();
                Require(part.Structure.Equals(id) && solid.All(own => drawn.Any(other => Vector3.Distance(own, other) < 0.01)), "it is solid where it is drawn");
                ReadOnlySpan<int> indices = part.Triangles.Indices;
                for (int at = 0; at < indices.Length; at += 3)
                {
                    volume += Vector3.Dot(solid[indices[at]] - origin, Vector3.Cross(solid[indices[at + 1]] - origin, solid[indices[at + 2]] - origin)) / 6;
                }
            }
        }
        Require(volume > 16 * 3 * 0.2 * 3, "its collider faces outwards, and holds at least its deck");

        world.MoveStructure(id, new(25, 1, 30));
        changes = stream.Load().ToArray();
        Require(changes.Single(own => own.Kind == ChangeKind.RemoveStructure).Id == shown, "a structure that moves is removed");
        structure = stream.Structure(changes.Single(own => own.Kind == ChangeKind.AddStructure).Id);
        Require(IsNear(structure.Position, new(25, 1, 30)) && Quaternion.Dot(structure.Rotation, turn) > 0.9999, "and added again, turned as it was");
        world.RemoveStructure(id);
        Require(world.FindStructure(id) is null && world.StructuresIn(All).Length == 0, "it can be removed");
        RequireRefusal(ErrorKind.Stale, () => world.MoveStructure(id, default), "moving what is gone");
    }

    /// <summary>The same edits as JSON, and in each of the axes, give one hash.</summary>
    public static void AgreeInAnyAxes()
    {
        using World server = OpenPlain(Axes.RightHanded);
        server.ApplyJson("{'add_structure': {'model': 'box', 'position': [3, 1, 0], 'scale': [1, 2, 3], 'walkable': false}}".Replace('\'', '"'));
        StructureId box = LastEdit.StructureAdded!.Value;
        foreach (string edit in new[]
        {
            "{'add_link': {'from': [0, 9, 0], 'to': [0, 3, 4], 'kind': 'ladder', 'both_ways': true, 'cost': 2, 'id': 1}}",
            "{'add_door': {'position': [1, 2, 3], 'size': [4, 5, 0.5], 'angle': 30, 'open_to': 6, 'id': 2}}",
            "{'add_zone': {'name': 'fire', 'points': [[0, 0], [5, 0], [5, 7]], 'heights': [1, 2], 'id': 3}}",
            "{'attach': {'to': {'ground': [2.5, 6.5]}, 'data': [9]}}",
        })
        {
            server.ApplyJson(edit.Replace('\'', '"'));
        }
        foreach (Axes axes in new[] { Axes.RightHanded, Axes.LeftHanded, Axes.LeftHandedZUp })
        {
            Vec2 Point(int east, int south) => new(east, axes == Axes.LeftHanded ? -south : south);
            Vec3 At(int east, int up, int south) => axes == Axes.LeftHandedZUp ? new(east, south, up) : new(east, up, Point(east, south).Y);
            using World client = OpenPlain(axes);
            Vector3 size = axes == Axes.LeftHandedZUp ? new(1, 3, 2) : new(1, 2, 3);
            Require(client.AddStructure(Model.Box, At(3, 1, 0), scale: size, isWalkable: false).Equals(box), $"a derived id is the same in {axes}");
            client.AddMarker(new Link(At(0, 9, 0), At(0, 3, 4)) { Kind = "ladder", BothWays = true, Cost = 2, Id = 1 });
            client.AddMarker(new Door(At(1, 2, 3), 4, 5) { Thickness = 0.5, Angle = 30, OpenTo = 6, Id = 2 });
            client.AddMarker(new Zone("fire", Point(0, 0), Point(5, 0), Point(5, 7)) { Heights = (1, 2), Id = 3 });
            client.Attach(Point(2, 6), new byte[] { 9 });
            Require(client.Hash() == server.Hash() && client.AnchorsIn(All).Single().Ground.Equals(Point(2, 6)), $"the world is the same in {axes}");
            Marker[] markers = client.MarkersIn(All);
            foreach (Marker marker in markers) client.RemoveMarker(marker.Id);
            Require(markers.Length == 3 && client.FindMarker(3) is null, "markers can be removed");
            foreach (Marker marker in markers) client.AddMarker(marker);
            Require(client.Hash() == server.Hash() && LastEdit.MarkerAdded == 3, "they were read whole");
        }
        RequireRefusal(ErrorKind.Argument, () => server.AddMarker(new Door(default, 1, 2) { Id = 1 }), "an id that is taken");
        RequireRefusal(ErrorKind.Argument, () => server.AddMarker(new Link(default, default) { Kind = new string('é', 129) }), "a long word");
        RequireRefusal(ErrorKind.Argument, () => server.SetOpen(3, Marker.AllGroups), "opening a zone");
    }

    public static void PlayAsTwo()
    {
        using World world = OpenPlain(), ada = world.AsPlayer(1), ben = world.AsPlayer(2), client = OpenPlain();
        StructureId chest = ada.AddStructure(Model.Box, new(5, 0, 5), number: 12);
        ada.Attach(chest, new byte[] { 1, 2, 3 });
        ada.MoveStructure(chest, new(90, 0, 5));
        Require(chest.Equals(StructureId.Numbered(12)) && world.Attached(chest).SequenceEqual(new byte[] { 1, 2, 3 }), "data moves with its structure");
        RequireRefusal(ErrorKind.Limit, () => ada.Attach(chest, new byte[65537]), "too much data");

        ben.AddProp(0, new(21, 21));
        PropId tree = ben.AddNumberedProp(4, 0, new(20, 20));
        Require(tree.Equals(LastEdit.PropAdded) && tree.Equals(client.AddNumberedProp(4, 0, new(20, 20))), "a predicted prop has the server's id");
        ben.Attach(tree, new byte[] { 7 });
        ada.Apply(Edit.Crater(new(20, 20), 5));
        (Anchor owner, byte[] data) = LastEdit.DataRemoved().Single();
        Require(owner.Prop.Equals(tree) && data.Single() == 7 && world.Attached(tree).Length == 0, "a crater gives up the data of what it removes");
        ben.Apply(Edit.Raise(new(-50, -50), 5, 2));

        Require(ada.Undo() && LastEdit.Report.Area is { Min: { Y: > -10 and <= 15 }, Max: { Y: >= 25 } }, "a player's undo says where");
        Require(world.Height(new(20, 20)) == 0 && world.Attached(tree).Length == 1 && world.Height(new(-50, -50)) > 1.9, "it leaves the other's edit");
        Require(ada.Redo() && !ada.Redo() && !ben.Redo() && world.Height(new(20, 20)) < -1, "each has a redo of their own");
        world.Attach(chest, default);
        Require(world.AnchorsIn(All).Length == 0, "data can be taken away");
    }
}
