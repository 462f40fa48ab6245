#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Terrane
{
    /// <summary>
    /// Disposes what is still open when an editor unloads this code to reload it. The native library stays loaded, so its
    /// objects would otherwise keep their memory, threads and saves, and call stages that no longer exist.
    /// </summary>
    internal static class Unloading
    {
        private static readonly HashSet<Owned> Open = new();

        /// <summary>
        /// The default for a world; null is the library's shared workers. Those never end, and a thread that has run a
        /// stage belongs to the code's domain. So where that can be unloaded, each world has its own, which end with it.
        /// </summary>
        public static readonly int? Workers = Watch() ? Environment.ProcessorCount - 1 : null;

        /// <summary>False if this code is never unloaded.</summary>
        private static bool Watch()
        {
#if NETCOREAPP
            // LibrarySearch.cs handles the context's event.
            return typeof(Unloading).Assembly.IsCollectible;
#else
            if (AppDomain.CurrentDomain.IsDefaultAppDomain()) return false;
            // Unity raises this after OnDisable, where a game may still save. Its beforeAssemblyReload comes too early.
            AppDomain.CurrentDomain.DomainUnload += (_, _) => DisposeAll();
            return true;
#endif
        }

        public static void Track(Owned owned)
        {
            if (Workers is null) return;
            lock (Open) Open.Add(owned);
        }

        public static void Forget(Owned owned)
        {
            lock (Open) Open.Remove(owned);
        }

        public static void DisposeAll()
        {
            Owned[] left;
            lock (Open) left = Open.ToArray();
            // Outside the lock, since disposing waits for saves and jobs.
            foreach (Owned owned in left) owned.Dispose();
        }
    }
}
