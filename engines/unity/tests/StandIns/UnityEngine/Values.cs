// Stand-ins for the parts of UnityEngine that the package calls. Public members have the signatures that Unity's
// scripting reference gives. They keep what they are given, in internal members that only the tests can read.
using System;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("UnityEditor"), InternalsVisibleTo("Tests")]

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => new(0, 0, 0);
        public static Vector3 one => new(1, 1, 1);
        public static Vector3 up => new(0, 1, 0);
        public float magnitude => Numeric.Length();
        internal System.Numerics.Vector3 Numeric => new(x, y, z);

        internal static Vector3 Of(System.Numerics.Vector3 own) => new(own.X, own.Y, own.Z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);
        public static Vector3 operator /(Vector3 a, float d) => new(a.x / d, a.y / d, a.z / d);
        public static Vector3 ClampMagnitude(Vector3 vector, float maxLength) => vector.magnitude > maxLength ? vector * (maxLength / vector.magnitude) : vector;

        public override string ToString() => $"({x}, {y}, {z})";
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            Vector3.Of(System.Numerics.Vector3.Transform(point.Numeric, new System.Numerics.Quaternion(rotation.x, rotation.y, rotation.z, rotation.w)));
    }

    public struct Matrix4x4
    {
        internal Vector3 Position, Scale;
        internal Quaternion Rotation;

        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => new() { Position = pos, Rotation = q, Scale = s };

        public Vector3 MultiplyPoint3x4(Vector3 point) => Position + Rotation * Vector3.Of(Scale.Numeric * point.Numeric);
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, extents) = (center, size / 2);

        public Vector3 center { get; set; }
        public Vector3 extents { get; set; }
        public Vector3 size => extents * 2;

        public void Encapsulate(Vector3 point)
        {
            Vector3 least = Vector3.Of(System.Numerics.Vector3.Min((center - extents).Numeric, point.Numeric));
            Vector3 most = Vector3.Of(System.Numerics.Vector3.Max((center + extents).Numeric, point.Numeric));
            this = new((least + most) / 2, most - least);
        }

        public void Expand(float amount) => extents += Vector3.one * (amount / 2);

        public bool Contains(Vector3 point) =>
            Math.Abs(point.x - center.x) <= extents.x && Math.Abs(point.y - center.y) <= extents.y && Math.Abs(point.z - center.z) <= extents.z;
    }

    public struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b) => (this.r, this.g, this.b, a) = (r, g, b, 1);
    }

    public struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }
}
