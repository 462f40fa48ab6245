#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Terrane;

/// <summary>Calls every function of the C API as a careless program would.</summary>
internal static class Misuse
{
    public static void EveryFunctionSurvives()
    {
        using World world = World.FromRecipe("size = [100, 100]");
        using TerrainStream stream = new(world);
        using Navmesh navmesh = new(world);
        using SideTerrain side = SideTerrain.FromPixels(new Rgba[4], 2, 2);
        using Model model = Model.House();
        Dictionary<string, Owned> live = new()
        {
            ["TerraneWorld"] = world, ["TerraneStream"] = stream, ["TerraneNavmesh"] = navmesh, ["TerraneSide"] = side, ["TerraneModel"] = model,
        };
        MethodInfo[] functions = typeof(World).Assembly.GetType("Terrane.Native.Api")!
            .GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic).Where(function => function.ReturnType == typeof(int)).ToArray();
        if (functions.Length < 70) throw new InvalidOperationException("the binding has lost its functions");
        foreach (MethodInfo function in functions)
        {
            bool hasHandle = live.ContainsKey(function.GetParameters()[0].ParameterType.Name);
            int withNothing = Call(function, _ => 0);
            int withWrongType = Call(function, type => IdOf(type == "TerraneWorld" ? side : world));
            if (withNothing == 0 || withWrongType == 0 || hasHandle && withWrongType != (int)ErrorKind.Null && withWrongType != (int)ErrorKind.Stale)
            {
                throw new InvalidOperationException($"{function.Name} took a bad handle, with status {withWrongType}");
            }
            if (!function.Name.EndsWith("_destroy") && Call(function, type => IdOf(live[type])) == (int)ErrorKind.Internal)
            {
                throw new InvalidOperationException($"{function.Name} has a fault when its pointers are null");
            }
        }

        // Every pointer is null, and every number 0.
        unsafe int Call(MethodInfo function, Func<string, ulong> handleFor) => (int)function.Invoke(null, function.GetParameters().Select(parameter =>
        {
            Type type = parameter.ParameterType;
            object value = type.IsPointer ? Pointer.Box(null, type) : Activator.CreateInstance(type)!;
            if (live.ContainsKey(type.Name)) type.GetField("id")!.SetValue(value, handleFor(type.Name));
            return value;
        }).ToArray())!;
    }

    private static ulong IdOf(Owned owned) => (ulong)typeof(Owned).GetField("id", BindingFlags.Instance | BindingFlags.NonPublic)!.GetValue(owned)!;
}
