using UnityEngine;

namespace Terrane.Live
{
    /// <summary>Between Unity's values and those of a world that was opened with <see cref="Axes.LeftHanded"/>.</summary>
    public static class Conversions
    {
        public static Vec3 ToTerrane(this Vector3 own) => new(own.x, own.y, own.z);

        public static Vector3 ToUnity(this Vec3 own) => new((float)own.X, (float)own.Y, (float)own.Z);

        public static Vector3 ToUnity(this System.Numerics.Vector3 own) => new(own.X, own.Y, own.Z);

        public static Quaternion ToUnity(this System.Numerics.Quaternion own) => new(own.X, own.Y, own.Z, own.W);

        public static Color32 ToUnity(this Rgba own) => new(own.R, own.G, own.B, own.A);
    }
}
