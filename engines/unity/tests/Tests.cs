using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

/// <summary>Runs the package on stand-ins for Unity. Usage: Tests TERRANE_COMMAND PACKAGE, in a folder that has world.toml and edits.jsonl.</summary>
internal static class Tests
{
    private static void Main(string[] arguments)
    {
        Command.Program = arguments[0];
        Directory.CreateDirectory("Assets");
        Command.Run("edit world.toml -o world.terrane --edits edits.jsonl");
        PackageTests.Run(arguments[1]);
        LiveTests.Run();
        ImportTests.Run();
        BadExportTests.Run();
    }

    public static void Test(string name, Action body)
    {
        body();
        Console.WriteLine($"ok  {name}");
    }

    public static void Require(bool holds, string claim)
    {
        if (!holds) throw new InvalidOperationException($"it is not so that {claim}");
    }

    public static void RequireNear(double found, double expected, double tolerance, string what) =>
        Require(Math.Abs(found - expected) <= tolerance, $"{what}, {found}, is within {tolerance} of {expected}");

    /// <summary>The heights of the triangles over a point that face up by Unity's rule: clockwise from above.</summary>
    public static List<float> Floors(IEnumerable<(Transform Place, Mesh Mesh)> meshes, double x, double z)
    {
        List<float> heights = new();
        foreach ((Transform place, Mesh mesh) in meshes)
        {
            Vector3 point = new((float)(x - place.position.x), mesh.bounds.center.y, (float)(z - place.position.z));
            if (!mesh.bounds.Contains(point)) continue;
            float Side(Vector3 from, Vector3 to) => (to.z - from.z) * (point.x - from.x) - (to.x - from.x) * (point.z - from.z);
            int[] indices = mesh.Parts[0];
            for (int at = 0; at < indices.Length; at += 3)
            {
                Vector3 a = mesh.Positions[indices[at]], b = mesh.Positions[indices[at + 1]], c = mesh.Positions[indices[at + 2]];
                float ofA = Side(b, c), ofB = Side(c, a), ofC = Side(a, b), all = ofA + ofB + ofC;
                if (ofA >= 0 && ofB >= 0 && ofC >= 0 && all > 0) heights.Add(place.position.y + (ofA * a.y + ofB * b.y + ofC * c.y) / all);
            }
        }
        return heights;
    }

    /// <summary>The meshes of the active objects whose names end so.</summary>
    public static (Transform Place, Mesh Mesh)[] Drawn(GameObject root, string name) => root.GetComponentsInChildren<MeshFilter>(false)
        .Where(filter => filter.gameObject.name.EndsWith(name)).Select(filter => (filter.transform, filter.sharedMesh)).ToArray();

    /// <summary>Each of the first points is near one of the second, and the other way round.</summary>
    public static bool AreSame(Vector3[] first, Vector3[] second, float tolerance) =>
        first.Length > 0 && first.All(own => second.Any(other => (own - other).magnitude < tolerance)) && second.All(own => first.Any(other => (own - other).magnitude < tolerance));
}
