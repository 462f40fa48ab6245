#nullable enable
#if NETCOREAPP
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Terrane.Native
{
    /// <summary>Finds the native library where .NET does not. Godot loads assemblies from memory, so nothing is beside them.</summary>
    internal static partial class Api
    {
        static Api()
        {
            // This event comes after .NET's own search. Unlike SetDllImportResolver, it leaves a game free to set a resolver.
            AssemblyLoadContext context = AssemblyLoadContext.GetLoadContext(typeof(Api).Assembly) ?? AssemblyLoadContext.Default;
            context.ResolvingUnmanagedDll += Resolve;
            if (!context.IsCollectible) return;
            context.Unloading += own =>
            {
                // Each function is looked for at its first call, so disposing needs the handler. A context that kept it
                // after that could never be collected.
                Unloading.DisposeAll();
                own.ResolvingUnmanagedDll -= Resolve;
            };
        }

        private static IntPtr Resolve(Assembly assembly, string name)
        {
            if (name != __DllName) return IntPtr.Zero;
            string file = OperatingSystem.IsWindows() ? $"{name}.dll" : OperatingSystem.IsMacOS() ? $"lib{name}.dylib" : $"lib{name}.so";
            foreach (string? folder in Folders())
            {
                // A file that is there but cannot be loaded throws, with the reason.
                if (!string.IsNullOrEmpty(folder) && File.Exists(Path.Combine(folder, file))) return NativeLibrary.Load(Path.Combine(folder, file));
            }
            return IntPtr.Zero;
        }

        /// <summary>Never the working folder, which may be anyone's.</summary>
        private static IEnumerable<string?> Folders()
        {
            // Godot sets this to the folder of the game's assemblies: under .godot in a project, and data_* in an export.
            yield return AppContext.BaseDirectory;
            string? project = AppContext.BaseDirectory;
            while (!string.IsNullOrEmpty(project) && !File.Exists(Path.Combine(project, "project.godot")))
            {
                project = Path.GetDirectoryName(project);
            }
            yield return project;
            yield return Path.GetDirectoryName(Environment.ProcessPath);
        }
    }
}
#endif
