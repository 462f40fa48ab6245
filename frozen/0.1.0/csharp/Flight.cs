#nullable enable
using System;
using System.Diagnostics;
using Terrane;

/// <summary>The flight of terrane-bench's <c>csharp</c> row, which flies the same in Rust.</summary>
internal static class Flight
{
    /// <summary>Flies once for each line of input, and prints the seconds and the number of things it was given.</summary>
    public static void TimeOnRequest()
    {
        while (Console.ReadLine() != null)
        {
            Stopwatch watch = Stopwatch.StartNew();
            long things = Fly();
            Console.WriteLine($"{watch.Elapsed.TotalSeconds} {things}");
        }
    }

    private static long Fly()
    {
        using World world = World.Open("highlands", new WorldSettings { Axes = Axes.LeftHanded, Workers = 0 });
        using TerrainStream stream = new(world, new StreamSettings { Morph = true, ViewRange = 2000 });
        ulong camera = stream.AddCamera(default), body = stream.AddBody(default);
        long things = 0;
        for (int frame = 0; frame < 300; frame++)
        {
            double x = frame * 200.0 / 60;
            Vec3 eye = new(x, world.Height(new(x, 0))!.Value + 30, 0);
            stream.MoveObserver(camera, eye);
            stream.MoveObserver(body, eye);
            foreach (Change change in stream.Load())
            {
                things += change.Kind switch
                {
                    ChangeKind.AddChunk => stream.Chunk(change.Id).Positions.Length,
                    ChangeKind.AddCollider => stream.Collider(change.Id).Heights.Length,
                    ChangeKind.AddProps => stream.Props(change.Id).Instances.Length,
                    _ => change.Indices.Length,
                };
            }
        }
        return things;
    }
}
