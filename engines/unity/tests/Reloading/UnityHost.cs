using System;
using System.IO;

/// <summary>Reloads the game as Unity's editor does: by unloading its Mono domain. Usage: UnityHost GAME SAVE</summary>
internal static class UnityHost
{
    private static void Main(string[] arguments)
    {
        string save = arguments[1];
        for (int run = 1; run <= 3; run++)
        {
            AppDomain domain = AppDomain.CreateDomain("scripts");
            domain.ExecuteAssembly(Path.GetFullPath(arguments[0]), new[] { save, $"{run}" });
            Leftovers.RequireSome(save);
            AppDomain.Unload(domain);
            Leftovers.RequireNone(save);
        }
        Console.WriteLine("ok  an unloaded domain leaves no thread or open save");
    }
}
