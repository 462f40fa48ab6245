using System.Linq;
using Terrane;
using Terrane.Live;
using UnityEngine;

/// <summary>Where the tests look. Areas are in the command's axes.</summary>
internal static class Place
{
    /// <summary>In Unity's axes: by the river, the hole and the structure of world.toml and edits.jsonl.</summary>
    public const float X = 10, Z = -190;
    public const string Area = "-32,160,160,288";
    public const string LakeArea = "-2015,2378,-1951,2442", MarshArea = "-397,164,-333,228", SeaArea = "-512,0,0,512";

    public static bool IsBuilding(PropKind kind) => kind.Name is "house" or "tower" or "tent";

    /// <param name="origin">Of the scene, in the world.</param>
    public static void RequireCorners(World world, Structure own, Transform place, Mesh mesh, Vector3 origin)
    {
        using Model model = world.StructureModel(own.Id);
        Vector3[] expected = model.Positions(Axes.LeftHanded).Select(corner => own.Position.ToUnity() + System.Numerics.Vector3.Transform(corner * own.Scale, own.Rotation).ToUnity()).ToArray();
        Tests.Require(Tests.AreSame(mesh.Positions.Select(corner => origin + place.TransformPoint(corner)).ToArray(), expected, 0.01f), $"the {own.ModelName} has the world's corners");
    }
}
