using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Terrane.Import;
using UnityEditor;
using UnityEngine;
using static Tests;

/// <summary>Damages the export that <see cref="ImportTests"/> made, and chooses it from the menu.</summary>
internal static class BadExportTests
{
    private const string Folder = "land";

    public static void Run()
    {
        Test("a damaged or missing file is named, and the import leaves nothing behind", () =>
        {
            foreach (string pattern in new[] { "import.json", "features.json", "holes_*", "splat1_*", "water_level_*" })
            {
                Refuses(pattern, bytes => bytes.AsSpan(0, bytes.Length / 2).ToArray());
                Refuses(pattern, _ => null);
            }
            Refuses("height_*", bytes => bytes.Skip(2).ToArray());
            Refuses("splat0_*", bytes => bytes.Select((own, at) => at == bytes.Length / 2 ? (byte)~own : own).ToArray());
            Refuses("*grass_colour.png", _ => new byte[9]);
            RefusesText("props_*", text => text.Replace(",0.", ",x."));
            RefusesText("props_*", text => text.Substring(0, text.LastIndexOf(',')));
            RefusesText("*.obj", text => $"{text}f 1/1/1 2/2/2 9999999/1/1\n");
            RefusesText("import.json", text => text.Replace("\"holes_", "\"../holes_"));
            RefusesText("import.json", text => text.Replace("\"position\"", "\"place\""));
            RefusesText("import.json", text => text.Replace("\"resolution\": 65", "\"resolution\": \"many\""));
            RefusesText("import.json", _ => "[]", "--to unity");
            RefusesText("import.json", text => text.Replace("\"unity\"", "\"godot\""), "--to unity");
            RefusesText("import.json", text => text.Replace("map_resolution", "other"), "older release");
            RefusesText("import.json", text => text.Replace("\"format\": 1", "\"format\": 2").Replace("\"resolution\": 65", "\"resolution\": \"many\""), "newer release");
        });
        Test("cancelling leaves nothing behind", () =>
        {
            EditorUtility.CancelsAt = 0.3f;
            Require(LeavesNothing() == null, "it shows no message");
            EditorUtility.CancelsAt = 2;
        });
        Test("a shard's tiles are imported, beside an earlier import", () => With("height_0_*", _ => null, _ =>
        {
            string[] before = Directory.GetFiles("Assets", "*", SearchOption.AllDirectories);
            Require(Choose() == null && Selection.activeGameObject.GetComponentsInChildren<Terrain>(false).Length == 4, "four are imported");
            Require(Debug.Warnings.Last().Contains("lacks 2") && before.All(File.Exists) && Directory.GetDirectories("Assets", "Terrane land*").Length == 2, "it warns, and has its own folder");
        }));
    }

    /// <summary>Gives the message that is shown, if any.</summary>
    private static string Choose()
    {
        (EditorUtility.ChosenFolder, EditorUtility.Message) = (Folder, null);
        typeof(Importer).GetMethods(BindingFlags.Static | BindingFlags.NonPublic).Single(method => method.IsDefined(typeof(MenuItem))).Invoke(null, null);
        Require(!EditorUtility.ShowsProgress, "the progress bar is cleared");
        return EditorUtility.Message;
    }

    private static string LeavesNothing()
    {
        int Count() => Directory.GetDirectories("Assets").Length + UnityEngine.Object.Living.OfType<GameObject>().Count(own => own.transform.Parent is null && own.AssetPath == null);
        int before = Count();
        string message = Choose();
        Require(Count() == before, "no folder or object is left");
        return message;
    }

    /// <summary>While the body runs, the files that match are changed, or absent if the change gives null. It is given their names.</summary>
    private static void With(string pattern, Func<byte[], byte[]> change, Action<string[]> body)
    {
        var files = Directory.GetFiles(Folder, pattern).ToDictionary(path => path, File.ReadAllBytes);
        foreach ((string path, byte[] bytes) in files)
        {
            if (change(bytes) is byte[] changed) File.WriteAllBytes(path, changed);
            else File.Delete(path);
        }
        body(files.Keys.Select(Path.GetFileName).ToArray());
        foreach ((string path, byte[] bytes) in files) File.WriteAllBytes(path, bytes);
    }

    private static void Refuses(string pattern, Func<byte[], byte[]> change, string advice = null) => With(pattern, change, names =>
    {
        string message = LeavesNothing();
        Require(message != null && (advice == null ? names.Any(message.Contains) : message.Contains(advice)), $"\"{message}\" names {advice ?? pattern}");
    });

    private static void RefusesText(string pattern, Func<string, string> change, string advice = null) =>
        Refuses(pattern, bytes => System.Text.Encoding.UTF8.GetBytes(change(System.Text.Encoding.UTF8.GetString(bytes))), advice);
}
