using System.Collections.Generic;
using System.Numerics;

namespace Terrane.Import
{
    /// <summary>A mesh in Unity's axes, whose front faces are clockwise.</summary>
    internal sealed class Geometry
    {
        public readonly List<Vector3> Positions = new(), Normals = new();
        public readonly List<Vector2> Uvs = new();
        /// <summary>The triangles of each material.</summary>
        public readonly List<(string Material, List<int> Indices)> Parts = new();
    }
}
