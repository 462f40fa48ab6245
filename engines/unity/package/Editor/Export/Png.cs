using System;
using System.Buffers.Binary;
using System.IO;
using System.IO.Compression;

namespace Terrane.Import
{
    /// <summary>Reads an export's maps as exact bytes. Unity's own decoder gives a texture, and runs only in Unity.</summary>
    internal static class Png
    {
        private const ulong Signature = 0x89504E47_0D0A1A0A;
        private const uint Header = 0x49484452, Data = 0x49444154;

        /// <summary>The rows of a square picture, from the bottom up. It must have 8 bits in each of 1 or 4 channels.</summary>
        public static byte[][] Read(string path, int side, int channels)
        {
            IOException Damaged(string reason) => ExportFolder.Damaged(Path.GetFileName(path), reason);

            ReadOnlySpan<byte> file = File.ReadAllBytes(path);
            if (file.Length < 33 || BinaryPrimitives.ReadUInt64BigEndian(file) != Signature || Word(file, 12) != Header) throw Damaged("it is not a PNG");
            if (Word(file, 16) != side || Word(file, 20) != side || file[24] != 8 || file[25] != (channels == 1 ? 0 : 6) || file[28] != 0)
            {
                throw Damaged($"it is not {side} × {side} pixels of 8-bit {(channels == 1 ? "grey" : "RGBA")}");
            }
            using MemoryStream packed = new();
            for (ReadOnlySpan<byte> rest = file.Slice(8); !rest.IsEmpty; rest = rest.Slice(12 + (int)Word(rest, 0)))
            {
                if (rest.Length < 12 || Word(rest, 0) > rest.Length - 12) throw Damaged("it ends early");
                if (Word(rest, 4) == Data) packed.Write(rest.Slice(8, (int)Word(rest, 0)));
            }
            if (packed.Length < 6) throw Damaged("it has no pixels");
            // Zlib puts two bytes before the deflated data, and its Adler-32 checksum after.
            uint checksum = Word(packed.GetBuffer(), (int)packed.Length - 4);
            packed.Position = 2;
            using BinaryReader lines = new(new DeflateStream(packed, CompressionMode.Decompress));
            byte[][] rows = new byte[side][];
            byte[] above = new byte[side * channels];
            (ulong low, ulong high) = (1, 0);
            for (int row = side - 1; row >= 0; row--)
            {
                byte[] line = Inflate(lines, 1 + above.Length);
                if (line.Length <= above.Length || line[0] > 4) throw Damaged("its pixels cannot be read");
                foreach (byte value in line) high += low += value;
                (low, high) = (low % 65521, high % 65521);
                above = rows[row] = Unfilter(line, above, channels);
            }
            return (high << 16 | low) == checksum ? rows : throw Damaged("its checksum is wrong");
        }

        private static uint Word(ReadOnlySpan<byte> bytes, int at) => BinaryPrimitives.ReadUInt32BigEndian(bytes.Slice(at));

        /// <summary>Fewer bytes if the data is damaged.</summary>
        private static byte[] Inflate(BinaryReader lines, int count)
        {
            try { return lines.ReadBytes(count); }
            catch (Exception failure) when (failure is InvalidDataException or IOException) { return Array.Empty<byte>(); }
        }

        /// <summary>A line's first byte says how each of the others is predicted from its neighbours.</summary>
        private static byte[] Unfilter(byte[] line, byte[] above, int channels)
        {
            byte[] row = new byte[above.Length];
            for (int at = 0; at < row.Length; at++)
            {
                int left = at < channels ? 0 : row[at - channels], up = above[at], corner = at < channels ? 0 : above[at - channels];
                row[at] = (byte)(line[1 + at] + line[0] switch { 0 => 0, 1 => left, 2 => up, 3 => (left + up) / 2, _ => Paeth(left, up, corner) });
            }
            return row;
        }

        private static int Paeth(int left, int up, int corner)
        {
            int toLeft = Math.Abs(up - corner), toUp = Math.Abs(left - corner), toCorner = Math.Abs(left + up - 2 * corner);
            return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
        }
    }
}
