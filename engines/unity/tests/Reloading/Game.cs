using System;
using System.IO;
using Terrane;

/// <summary>A game that disposes nothing. It ends while jobs, a stage and a save are at work.</summary>
internal static class Game
{
    public static void Main(string[] arguments)
    {
        string save = arguments[0];
        Stage raise = new("raise", 1) { Moves = (1, 1), Heights = grid => { foreach (ref float height in grid.Heights) height += 1; } };
        WorldSettings settings = new() { Stages = { raise } };
        World world = File.Exists(save) ? World.Open(save, settings) : World.FromRecipe("generator = 2\nsize = [600, 600]\n[[stage]]\nname = \"raise\"\nversion = 1", settings);
        // Each run leaves one more byte, which the next one finds only if the save below was finished.
        int runs = world.Data("runs").Length + 1;
        if (runs != int.Parse(arguments[1])) throw new InvalidOperationException($"the save has {runs - 1} runs");
        world.Apply(Edit.Crater(new Vec2(100 * runs, 100), 8));
        world.Save(save);
        TerrainStream stream = new(world.AsPlayer(1));
        stream.AddCamera(new Vec3(300, 100, 300));
        stream.Update();
        _ = new Navmesh(world);
        world.SetData("runs", new byte[runs]);
        world.StartSave();
    }
}
