using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

/// <summary>
/// Loads the game as Godot's editor does: from memory, into a context that it unloads after each build.
/// Usage: GodotHost GAME LIBRARY SCRATCH_FOLDER
/// </summary>
internal static class GodotHost
{
    private static void Main(string[] arguments)
    {
        (string game, string library, string project) = (arguments[0], arguments[1], arguments[2]);
        string assemblies = Directory.CreateDirectory($"{project}/.godot/mono/temp/bin/Debug/").FullName, save = $"{project}/godot.terrane";
        File.WriteAllText($"{project}/project.godot", "");
        AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", assemblies);
        try
        {
            Run(game, save, 1);
            throw new InvalidOperationException("the library was found with no help, so this tests nothing");
        }
        catch (TargetInvocationException failure) when (failure.InnerException is DllNotFoundException) { }

        string[] folders = { project, assemblies };
        for (int run = 1; run <= folders.Length; run++)
        {
            string link = File.CreateSymbolicLink(Path.Combine(folders[run - 1], Path.GetFileName(library)), library).FullName;
            WeakReference context = Run(game, save, run);
            File.Delete(link);
            Leftovers.RequireNone(save);
            // Godot reports an error unless the context is collected.
            for (int tries = 0; context.IsAlive; tries++)
            {
                if (tries == 1000) throw new InvalidOperationException("something keeps the game's assembly loaded");
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
        Console.WriteLine("ok  an assembly in memory finds the library, and unloads with no thread or open save");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference Run(string game, string save, int run)
    {
        AssemblyLoadContext context = new("game", isCollectible: true);
        using FileStream file = File.OpenRead(game);
        context.LoadFromStream(file).EntryPoint.Invoke(null, new object[] { new[] { save, $"{run}" } });
        Leftovers.RequireSome(save);
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}
