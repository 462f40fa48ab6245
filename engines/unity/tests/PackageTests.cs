using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using static Tests;

/// <summary>What Unity asks of an installed package.</summary>
internal static class PackageTests
{
    public static void Run(string package)
    {
        string GuidOf(string path) => Regex.Match(File.ReadAllText($"{path}.meta"), "^guid: ([0-9a-f]{32})$", RegexOptions.Multiline).Groups[1].Value;

        Test("each file has a GUID of its own, which scenes and the material can rely on", () =>
        {
            string[] all = Directory.GetFileSystemEntries(package, "*", SearchOption.AllDirectories).Where(path => !path.EndsWith("~")).ToArray();
            string[] guids = all.Where(path => !path.EndsWith(".meta")).Select(GuidOf).ToArray();
            Require(!guids.Contains("") && 2 * guids.Distinct().Count() == all.Length, "files and .meta files pair off");
            string material = $"{package}/Runtime/Resources/Terrane/VertexColours";
            Require(File.ReadAllText($"{material}.mat").Contains($"guid: {GuidOf($"{material}.shader")}"), "the material names its shader");
            Require(GuidOf($"{package}/Samples~/LiveTerrain/LiveTerrain.cs") == "6b270bd7c33f4655577b74b4c5829e5b", "the sample keeps the GUID that scenes hold");
        });
        Test("the package has the library's version", () =>
            Require(File.ReadAllText($"{package}/package.json").Contains($"\"version\": \"{Command.Run("--version").Trim().Split(' ')[1]}\""), "the versions match"));
    }
}
