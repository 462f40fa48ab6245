using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Terrane;
using Terrane.Live;
using Terrane.Samples;
using UnityEngine;
using static Tests;
using Object = UnityEngine.Object;

/// <summary>Plays the sample, and compares what it hands to Unity with the command's samples and the world's queries.</summary>
internal static class LiveTests
{
    private static LiveTerrain live;

    public static void Run()
    {
        Resources.ByPath["Terrane/VertexColours"] = new Material(Shader.Find("Standard")) { enableInstancing = true };
        Application.streamingAssetsPath = Directory.GetCurrentDirectory();
        Transform camera = (Camera.main = new GameObject("Camera").AddComponent<Camera>()).transform, body = new GameObject("Body").transform;
        (camera.position, body.position) = (new Vector3(Place.X, -500, Place.Z), new Vector3(Place.X + 150, 900, Place.Z - 90));
        live = new GameObject("Terrain").AddComponent<LiveTerrain>();
        // It waits for all that is wanted, so that no test depends on time.
        (live.source, live.bodies, live.budget, live.transform.position) = ("world.terrane", new[] { body }, float.PositiveInfinity, new Vector3(5, 6, 7));
        HashSet<Object> before = Object.Living.ToHashSet();
        Send("OnEnable");

        Test("meshes and colliders lie on the ground from the first frame", () =>
        {
            RequireNear(camera.position.y, Command.Samples(live.source, new[] { ((double)Place.X, (double)Place.Z) })[0].height.Value + 2, 0.01, "a buried camera's new height");
            RequireGround(camera, isDrawn: true);
            RequireGround(body, isDrawn: false);
        });
        Test("props are drawn and solid where the world has them", () => RequireProps(camera.position));
        Test("structures are drawn and solid where the world has them", RequireStructures);
        Test("a tunnel is drawn and solid once it is dug", () =>
        {
            Vector3 inside = camera.position - new Vector3(0.3f, 12, 0.2f);
            live.World.Dig(camera.position.ToTerrane(), inside.ToTerrane(), 2);
            live.World.Dig(inside.ToTerrane(), (inside + new Vector3(12, 0, 5)).ToTerrane(), 3);
            Frame();
            inside += new Vector3(9.1f, 0, 3.6f);
            double floor = live.World.Floor(inside.ToTerrane()).Value;
            Require(floor < inside.y - 2, "there is a tunnel");
            RequireNear(Floors(Solid(), inside.x, inside.z).Min(), floor, 0.01, "its collider's floor");
            RequireNear(Floors(Drawn(live.gameObject, "Volume"), inside.x, inside.z).Min(), floor, 0.01, "its mesh's floor");
        });
        Test("all of it follows the camera, and a destroyed body is let go", () =>
        {
            Object.Destroy(body.gameObject);
            before.RemoveWhere(own => own == null);
            Vector3 start = camera.position;
            camera.position += new Vector3(-170, 0, 160);
            Frame();
            Frame();
            RequireGround(camera, isDrawn: true);
            RequireProps(camera.position);
            Require(Floors(Solid(), start.x + 20.3, start.z).Count + Floors(Solid(), body.position.x + 0.3, body.position.z).Count == 0, "colliders that are left behind go");
        });
        Test("disabling it leaves no object, mesh or open world", () =>
        {
            World world = live.World;
            Send("OnDisable");
            Require(Object.Living.SetEquals(before), "all that it made is destroyed");
            Require(Throws<ObjectDisposedException>(() => world.Hash()), "its world is disposed");
        });
        Test("a buried player is lifted with its camera", () =>
        {
            Transform player = new GameObject("Player").transform;
            (player.position, camera.position, live.bodies) = (new Vector3(Place.X, -500, Place.Z), new Vector3(0, 1, 0), new[] { player });
            camera.SetParent(player, false);
            Send("OnEnable");
            RequireNear(player.position.y, live.World.Height(new Vec2(Place.X, Place.Z)).Value + 2, 0.01, "its new height");
            RequireNear(camera.position.y - player.position.y, 1, 0.01, "the camera's height over it");
            Send("OnDisable");
        });
        Test("a wrong source is reported once", () =>
        {
            live.source = "nowhere.toml";
            Require(Throws<TerraneException>(() => Send("OnEnable")), "opening fails");
            Frame();
            Send("OnDisable");
        });
    }

    private static void Send(string message) =>
        ((Action)typeof(LiveTerrain).GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).CreateDelegate(typeof(Action), live))();

    private static void Frame()
    {
        Graphics.Draws.Clear();
        Send("LateUpdate");
    }

    private static bool Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T) { return true; }
        return false;
    }

    private static (Transform, Mesh)[] Solid() => live.gameObject.GetComponentsInChildren<MeshCollider>(false).Select(own => (own.transform, own.sharedMesh)).ToArray();

    private static void RequireGround(Transform observer, bool isDrawn)
    {
        // None lies on an edge, where it would have two triangles.
        (double X, double Z)[] points = Enumerable.Range(0, 121).Select(at => (observer.position.x + (at % 11 - 5) * 3.13 + 0.21, observer.position.z + (at / 11 - 5) * 2.87 + 0.345)).ToArray();
        Command.Sample[] samples = Command.Samples(live.source, points);
        ((Transform, Mesh)[] solid, (Transform, Mesh)[] chunks, (Transform, Mesh)[] water) = (Solid(), Drawn(live.gameObject, "Chunk"), Drawn(live.gameObject, "Water"));
        foreach (((double x, double z), Command.Sample sample) in points.Zip(samples, ValueTuple.Create))
        {
            List<float> floors = Floors(solid, x, z), drawn = Floors(chunks, x, z);
            if (sample.height is not double height)
            {
                Require(floors.Count + drawn.Count == 0, "a hole has no ground");
                continue;
            }
            Require(floors.Any(floor => Math.Abs(floor - height) < 0.005), $"a collider is at {x}, {height}, {z}");
            if (!isDrawn) continue;
            RequireNear(drawn.Single(), height, 0.005, "the one mesh's height");
            if (sample.water_depth > 0.3) RequireNear(Floors(water, x, z).Single(), height + sample.water_depth.Value, 0.1, "the water's level");
        }
    }

    private static void RequireProps(Vector3 around)
    {
        Frame();
        const float Reach = 25;
        Prop[] props = new Prop[20_000];
        Array.Resize(ref props, live.World.Props(Area.Around(new Vec2(around.x, around.z), Reach), props));
        var drawn = Graphics.Draws.SelectMany(draw => draw.Places.Select(place => (draw.Bounds, draw.Mesh, Place: place)))
            .Where(own => Math.Abs(own.Place.Position.x - around.x) <= Reach && Math.Abs(own.Place.Position.z - around.z) <= Reach).ToArray();
        Require(props.Length > 10 && drawn.Length == props.Length, $"{drawn.Length} drawn props are the world's {props.Length}");
        CapsuleCollider[] capsules = live.gameObject.GetComponentsInChildren<CapsuleCollider>(false);
        foreach (Prop prop in props)
        {
            (Vector3 foot, PropKind kind) = (prop.Position.ToUnity(), live.World.PropKinds[prop.Kind]);
            (Bounds bounds, Mesh mesh, Matrix4x4 place) = drawn.Single(own => (own.Place.Position - foot).magnitude < 0.002);
            Vector3 corner = foot + prop.Rotation.ToUnity() * live.World.PropModel(prop.Kind, prop.Variant)[0].Position.ToUnity() * (float)prop.Scale;
            RequireNear((place.MultiplyPoint3x4(mesh.Positions[0]) - corner).magnitude, 0, 0.002, "the error of a prop's corner");
            Require(mesh.Positions.All(own => bounds.Contains(place.MultiplyPoint3x4(own))), "a prop is within its draw's bounds");
            // Buildings collide as meshes.
            if (kind.Footprint == 0 || Place.IsBuilding(kind)) continue;
            Vector3 top = foot + Vector3.up * (float)(kind.Height * prop.Scale);
            Require(capsules.Any(own => (own.transform.position + own.center + Vector3.up * (own.height / 2) - top).magnitude < 0.01), $"a {kind.Name} has its capsule");
        }
    }

    private static void RequireStructures()
    {
        Structure placed = live.World.FindStructure(StructureId.Numbered(1)).Value;
        (Transform place, Mesh mesh) = Drawn(live.gameObject, placed.ModelName).Single();
        Place.RequireCorners(live.World, placed, place, mesh, Vector3.zero);
        Structure bridge = live.World.StructuresIn(Area.Around(new Vec2(Place.X, Place.Z), 300)).First(own => own.ModelName == "bridge");
        (place, mesh) = Drawn(live.gameObject, "Bridge").OrderBy(own => (own.Place.position - bridge.Position.ToUnity()).magnitude).First();
        Place.RequireCorners(live.World, bridge, place, mesh, Vector3.zero);
        (double x, double z) = (placed.Position.X + 0.3, placed.Position.Z + 0.2);
        RequireNear(Floors(Solid(), x, z).Max(), live.World.Raycast(new Vec3(x, 5000, z), new Vec3(0, -1, 0)).Value.Position.Y, 0.01, "the top of its collider");
    }
}
