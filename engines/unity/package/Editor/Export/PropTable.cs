using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Numerics;
using System.Text;

namespace Terrane.Import
{
    internal readonly struct PropRow
    {
        public readonly Kind Kind;
        public readonly ModelFiles Model;
        /// <summary>Of its foot, from the scene's origin.</summary>
        public readonly Vector3 Position;
        public readonly Quaternion Rotation;
        public readonly float Scale;

        public PropRow(Kind kind, ModelFiles model, Vector3 position, Quaternion rotation, float scale) =>
            (Kind, Model, Position, Rotation, Scale) = (kind, model, position, rotation, scale);

        /// <summary>The part of its rotation that is about Y, which is all that a Terrain's tree has. From 0 to 2π.</summary>
        public float Yaw => (float)((2 * Math.Atan2(Rotation.Y, Rotation.W) + 2 * Math.PI) % (2 * Math.PI));

        /// <summary>Its position as shares of a terrain's size.</summary>
        public Vector3 Within(Tile tile, TerrainSettings settings)
        {
            Vector3 offset = Position - new Vector3(tile.Position[0], tile.Position[1], tile.Position[2]);
            return Vector3.Clamp(offset / new Vector3(settings.Width, settings.Height, settings.Width), Vector3.Zero, Vector3.One);
        }
    }

    /// <summary>Reads a tile's CSV file of props.</summary>
    internal static class PropTable
    {
        private const string Columns = "id,kind,x,y,z,scale,qx,qy,qz,qw,variant";

        public static IEnumerable<PropRow> Read(ExportFolder export, Tile tile)
        {
            if (tile.Props == null) yield break;
            using StreamReader text = new(export.PathOf(tile.Props));
            // Later releases may add columns.
            if (text.ReadLine()?.StartsWith(Columns, StringComparison.Ordinal) != true) throw ExportFolder.Damaged(tile.Props, $"its columns are not {Columns}");
            List<string> cells = new();
            for (int row = 2; ReadRow(text, cells); row++)
            {
                float Number(int column) => float.TryParse(cells[column], NumberStyles.Float, CultureInfo.InvariantCulture, out float value) && float.IsFinite(value)
                    ? value
                    : throw ExportFolder.Damaged(tile.Props, $"row {row} has \"{cells[column]}\" for a number");

                if (cells.Count < 11 || !uint.TryParse(cells[10], out uint variant)) throw ExportFolder.Damaged(tile.Props, $"row {row} is not whole");
                Kind kind = Array.Find(export.Manifest.Kinds, own => own.CsvName == cells[1])
                    ?? throw ExportFolder.Damaged(tile.Props, $"row {row} has the unknown kind \"{cells[1]}\"");
                yield return new(kind, kind.Models[variant % kind.Models.Length], new(Number(2), Number(3), Number(4)), new(Number(6), Number(7), Number(8), Number(9)), Number(5));
            }
        }

        /// <summary>False at the end of the file. A cell in quotes may hold commas, line breaks and doubled quotes.</summary>
        private static bool ReadRow(TextReader text, List<string> cells)
        {
            if (text.Peek() < 0) return false;
            cells.Clear();
            StringBuilder cell = new();
            bool isQuoted = false;
            for (int next = text.Read(); next >= 0 && (isQuoted || next != '\n'); next = text.Read())
            {
                if (next == '"' && isQuoted && text.Peek() == '"') cell.Append((char)text.Read());
                else if (next == '"') isQuoted = !isQuoted;
                else if (isQuoted || next is not (',' or '\r')) cell.Append((char)next);
                else if (next == ',')
                {
                    cells.Add(cell.ToString());
                    cell.Clear();
                }
            }
            cells.Add(cell.ToString());
            return true;
        }
    }
}
