#nullable enable
using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Terrane.Native;

namespace Terrane
{
    public enum ErrorKind
    {
        Null = Api.TERRANE_ERROR_NULL,
        /// <summary>An object was disposed, or an id names something that is gone.</summary>
        Stale = Api.TERRANE_ERROR_STALE,
        Argument = Api.TERRANE_ERROR_ARGUMENT,
        Recipe = Api.TERRANE_ERROR_RECIPE,
        Limit = Api.TERRANE_ERROR_LIMIT,
        Format = Api.TERRANE_ERROR_FORMAT,
        Io = Api.TERRANE_ERROR_IO,
        Conflict = Api.TERRANE_ERROR_CONFLICT,
        Internal = Api.TERRANE_ERROR_INTERNAL,
        /// <summary>A <see cref="Terrane.Stage"/> is missing, has failed, or has broken its rules.</summary>
        Stage = Api.TERRANE_ERROR_STAGE,
    }

    /// <summary>A failure, with a message that names its cause and the mend.</summary>
    public sealed class TerraneException : Exception
    {
        public ErrorKind Kind { get; }

        internal TerraneException(ErrorKind kind, string? message) : base(message) => Kind = kind;
    }

    internal static unsafe class Interop
    {
        public delegate int Fill<T>(T* buffer, uint capacity, uint* count) where T : unmanaged;

        public static void Check(int status)
        {
            if (status != Api.TERRANE_OK)
            {
                throw new TerraneException((ErrorKind)status, Marshal.PtrToStringUTF8((IntPtr)Api.terrane_last_error()));
            }
        }

        public static uint Flag(bool value) => value ? 1u : 0u;

        /// <summary>UTF-8, ended by 0.</summary>
        public static byte[]? Text(string? text) => text switch
        {
            null => null,
            _ when text.IndexOf('\0') >= 0 => throw new ArgumentException("text must not hold a 0 character"),
            _ => Encoding.UTF8.GetBytes(text + "\0"),
        };

        /// <summary>Writes text into a struct's own array, which holds 256 bytes and the 0 that ends them.</summary>
        public static void ToField(string text, byte* field)
        {
            byte[] bytes = Text(text)!;
            if (bytes.Length > 257) throw new TerraneException(ErrorKind.Argument, $"the text has {bytes.Length - 1} bytes; use at most 256");
            bytes.CopyTo(new Span<byte>(field, bytes.Length));
        }

        public static string FromField(byte* field) => Marshal.PtrToStringUTF8((IntPtr)field)!;

        /// <summary>A list of texts that are each ended by 0.</summary>
        public static string[] Texts(Fill<byte> fill) => Encoding.UTF8.GetString(All(fill)).Split('\0').SkipLast(1).ToArray();

        /// <summary>A whole list in a new array. It asks again if the list grew meanwhile.</summary>
        public static T[] All<T>(Fill<T> fill) where T : unmanaged
        {
            for (T[] items = Array.Empty<T>(); ;)
            {
                uint count;
                fixed (T* buffer = items)
                {
                    Check(fill(buffer, (uint)items.Length, &count));
                }
                if (count == items.Length)
                {
                    return items;
                }
                items = new T[count];
            }
        }
    }

    /// <summary>An object of the library. Dispose it: there is no finaliser, which could free a span that is in use.</summary>
    public abstract class Owned : IDisposable
    {
        private ulong id;

        private protected Owned(ulong id)
        {
            this.id = id;
            Unloading.Track(this);
        }

        private protected ulong Id => id != 0 ? id : throw new ObjectDisposedException(GetType().Name);

        private protected abstract int Destroy();

        public void Dispose()
        {
            if (id != 0)
            {
                // It can fail only if another thread has just done the same.
                Destroy();
                id = 0;
                Unloading.Forget(this);
            }
        }
    }
}
