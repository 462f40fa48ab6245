using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

/// <summary>What Linux says that the native library holds in this process.</summary>
internal static class Leftovers
{
    public static void RequireSome(string save)
    {
        if (!IsOpen(save) || Environment.ProcessorCount > 1 && Threads() == 0) throw new InvalidOperationException("the game has left nothing to release");
    }

    public static void RequireNone(string save)
    {
        if (IsOpen(save)) throw new InvalidOperationException("the save is still open");
        // Workers are told to end, and nothing waits for them.
        for (int tries = 0; Threads() > 0; tries++)
        {
            if (tries == 3000) throw new InvalidOperationException($"{Threads()} threads are left");
            Thread.Sleep(10);
        }
    }

    private static int Threads() => Directory.GetDirectories("/proc/self/task").Count(task =>
    {
        try { return File.ReadAllText($"{task}/comm").StartsWith("terrane-"); }
        catch (IOException) { return false; }
    });

    private static bool IsOpen(string save)
    {
        ProcessStartInfo start = new("ls", $"-l /proc/{Process.GetCurrentProcess().Id}/fd") { UseShellExecute = false, RedirectStandardOutput = true, RedirectStandardError = true };
        using Process list = Process.Start(start);
        return list.StandardOutput.ReadToEnd().Contains(Path.GetFileName(save));
    }
}
