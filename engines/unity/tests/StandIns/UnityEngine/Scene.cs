using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        /// <summary>All that is not yet destroyed.</summary>
        internal static readonly HashSet<Object> Living = new();
        internal string AssetPath;

        public Object() => Living.Add(this);

        public string name { get; set; }

        public static void Destroy(Object obj) => DestroyImmediate(obj);

        public static void DestroyImmediate(Object obj)
        {
            Living.Remove(obj);
            if (obj is not GameObject own) return;
            own.transform.Children.ToList().ForEach(child => Destroy(child.gameObject));
            own.Components.ForEach(Destroy);
            own.transform.Parent?.Children.Remove(own.transform);
        }

        // What is destroyed equals null.
        public static bool operator ==(Object x, Object y) => ReferenceEquals(Living.Contains(x) ? x : null, Living.Contains(y) ? y : null);
        public static bool operator !=(Object x, Object y) => !(x == y);

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new();

        public GameObject(string name) => (this.name, transform) = (name, AddComponent<Transform>());

        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeSelf { get; private set; } = true;

        public void SetActive(bool value) => activeSelf = value;

        public T AddComponent<T>() where T : Component
        {
            T component = (T)Activator.CreateInstance(typeof(T), true);
            component.gameObject = this;
            Components.Add(component);
            return component;
        }

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        public T[] GetComponentsInChildren<T>(bool includeInactive) => includeInactive || activeSelf
            ? Components.OfType<T>().Concat(transform.Children.SelectMany(child => child.gameObject.GetComponentsInChildren<T>(includeInactive))).ToArray()
            : Array.Empty<T>();
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
    }

    /// <summary>A parent may be moved, but never turned or scaled.</summary>
    public class Transform : Component
    {
        internal readonly List<Transform> Children = new();
        internal Transform Parent;
        private Vector3 place;

        public Vector3 position
        {
            get => place;
            set
            {
                Children.ForEach(child => child.position += value - place);
                place = value;
            }
        }
        public Quaternion rotation { get; set; } = new(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = Vector3.one;

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            (Parent = parent).Children.Add(this);
            if (!worldPositionStays) position += parent.position;
        }

        public Vector3 TransformPoint(Vector3 position) => Matrix4x4.TRS(this.position, rotation, localScale).MultiplyPoint3x4(position);
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public sealed class Camera : Behaviour
    {
        public static Camera main { get; internal set; }
    }

    public class Physics
    {
        public static void SyncTransforms() { }
    }

    public class Collider : Component { }

    public class MeshCollider : Collider
    {
        private Mesh mesh;

        public Mesh sharedMesh
        {
            get => mesh;
            set => mesh = value.Indices.Any() ? value : throw new ArgumentException("a collider's mesh needs a triangle");
        }
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
    }

    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public class Application
    {
        public static string streamingAssetsPath { get; internal set; } = "";
    }

    public class Time
    {
        public static float deltaTime => 1 / 60f;
    }

    public class Debug
    {
        internal static readonly List<string> Warnings = new();

        public static void LogWarning(object message) => Warnings.Add(message.ToString());
    }

    public sealed class Resources
    {
        internal static readonly Dictionary<string, Object> ByPath = new();

        public static T Load<T>(string path) where T : Object => (T)ByPath.GetValueOrDefault(path);
    }
}
