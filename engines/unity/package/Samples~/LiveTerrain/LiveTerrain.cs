using System;
using System.Collections.Generic;
using System.IO;
using Terrane.Live;
using UnityEngine;

namespace Terrane.Samples
{
    /// <summary>Streams a world around a camera, with colliders around bodies. Add it to an empty object, and press Play.</summary>
    public sealed class LiveTerrain : MonoBehaviour
    {
        [Tooltip("A preset, or a recipe, a heightmap or a save in StreamingAssets.")]
        public string source = "riverlands";
        [Tooltip("By default the main camera.")]
        public Transform viewer;
        [Tooltip("These get colliders around them, as the viewer does.")]
        public Transform[] bodies = Array.Empty<Transform>();
        [Tooltip("It must show vertex colours, and have GPU instancing on. By default the package's own.")]
        public Material material;
        [Tooltip("Seconds of each frame for the stream. Making meshes and colliders comes on top.")]
        public float budget = 0.002f;

        private readonly Dictionary<ulong, GameObject> pieces = new();
        private readonly List<(Transform Target, ulong Id, Vector3 Last)> observers = new();
        private TerrainStream stream;
        private PropDrawer props;

        /// <summary>For queries, edits and saves, while the component is enabled.</summary>
        public World World { get; private set; }

        private void OnEnable()
        {
            if (viewer == null && Camera.main != null) viewer = Camera.main.transform;
            if (viewer == null) throw new InvalidOperationException("Live Terrain needs a Viewer, or a camera with the tag MainCamera");
            if (material == null) material = Resources.Load<Material>("Terrane/VertexColours");
            string path = Path.Combine(Application.streamingAssetsPath, source);
            World = World.Open(File.Exists(path) ? path : source, new WorldSettings { Axes = Axes.LeftHanded });
            foreach (string note in World.Notes()) Debug.LogWarning(note);
            props = new PropDrawer(World, material);
            stream = new TerrainStream(World, new StreamSettings { Volumes = true, SiteRange = 1000, StructureRange = 1000, UploadsPerUpdate = 4 });
            // Bodies come first, since lifting one also lifts a camera that is its child.
            foreach (Transform body in bodies) Follow(body, stream.AddBody);
            Follow(viewer, stream.AddCamera);
            Follow(viewer, stream.AddBody);
            // A CharacterController would otherwise go back to where it was.
            Physics.SyncTransforms();
            // This waits, so that there is ground before the first step of physics.
            Apply(stream.Load());
        }

        private void Follow(Transform target, Func<Vec3, ulong> add)
        {
            if (target == null) return;
            Vec3 at = target.position.ToTerrane();
            if (World.IsSolid(at) && World.Height(new Vec2(at.X, at.Z)) is double height) target.position = new Vec3(at.X, height + 2, at.Z).ToUnity();
            observers.Add((target, add(target.position.ToTerrane()), target.position));
        }

        private void LateUpdate()
        {
            if (stream == null) return;
            for (int at = observers.Count - 1; at >= 0; at--)
            {
                (Transform target, ulong id, Vector3 last) = observers[at];
                if (target == null)
                {
                    stream.RemoveObserver(id);
                    observers.RemoveAt(at);
                    continue;
                }
                // The limit keeps a teleport from asking for kilometres of colliders.
                Vector3 velocity = Vector3.ClampMagnitude((target.position - last) / Math.Max(Time.deltaTime, 0.001f), 200);
                stream.MoveObserver(id, target.position.ToTerrane(), velocity.ToTerrane());
                observers[at] = (target, id, target.position);
            }
            Apply(stream.Update(budget));
            props.Draw();
        }

        private void OnDisable()
        {
            foreach (ulong id in new List<ulong>(pieces.Keys)) Remove(id);
            observers.Clear();
            props?.Dispose();
            stream?.Dispose();
            World?.Dispose();
            (props, stream, World) = (null, null, null);
        }

        private void Apply(ReadOnlySpan<Change> changes)
        {
            foreach (Change change in changes)
            {
                ulong id = change.Id;
                switch (change.Kind)
                {
                    case ChangeKind.AddChunk:
                        Chunk chunk = stream.Chunk(id);
                        Show(Add(id, "Chunk", chunk.Origin), Meshes.Of(chunk)).SetActive(false);
                        if (chunk.HasWater) Show(Child(pieces[id], "Water"), Meshes.Of(stream.ChunkWater(id), World.WaterColour ?? new Rgba(40, 90, 120)));
                        break;
                    case ChangeKind.ShowChunk or ChangeKind.Restitch:
                        Meshes.SetIndices(pieces[id].GetComponent<MeshFilter>().sharedMesh, change.Indices);
                        pieces[id].SetActive(true);
                        break;
                    case ChangeKind.HideChunk:
                        pieces[id].SetActive(false);
                        break;
                    case ChangeKind.AddVolume:
                        Volume volume = stream.Volume(id);
                        Show(Add(id, "Volume", volume.Origin), Meshes.Of(volume));
                        break;
                    case ChangeKind.AddBridge:
                        Show(Add(id, "Bridge", stream.Bridge(id).From), Meshes.Of(stream.BridgeModel(id)));
                        break;
                    case ChangeKind.AddStructure:
                        Structure structure = stream.Structure(id);
                        Transform place = Add(id, structure.ModelName, structure.Position).transform;
                        (place.rotation, place.localScale) = (structure.Rotation.ToUnity(), structure.Scale.ToUnity());
                        using (Model model = stream.StructureModel(id)) Show(pieces[id], Meshes.Of(model.Corners(Axes.LeftHanded)));
                        break;
                    case ChangeKind.AddCollider:
                        AddCollider(id);
                        break;
                    case ChangeKind.AddProps:
                        props.Add(id, stream.Props(id));
                        break;
                    case ChangeKind.RemoveProps:
                        props.Remove(id);
                        break;
                    case ChangeKind.RemoveChunk or ChangeKind.RemoveVolume or ChangeKind.RemoveBridge or ChangeKind.RemoveStructure or ChangeKind.RemoveCollider:
                        Remove(id);
                        break;
                }
            }
        }

        private void AddCollider(ulong id)
        {
            Heightfield field = stream.Collider(id);
            GameObject piece = Add(id, "Collider", field.Origin);
            MakeSolid(piece, stream.ColliderTriangles(id));
            foreach (VolumePart part in stream.ColliderVolumes(id)) MakeSolid(piece, part.Triangles);
            foreach (StructurePart part in stream.ColliderStructures(id)) MakeSolid(piece, part.Triangles);
            foreach (Footprint footprint in field.Footprints)
            {
                // Unity has no cylinder, so the capsule's lower end is buried.
                CapsuleCollider capsule = piece.AddComponent<CapsuleCollider>();
                (capsule.radius, capsule.height) = ((float)footprint.Radius, (float)(footprint.Height + footprint.Radius));
                capsule.center = footprint.Foot.ToUnity() - field.Origin.ToUnity() + Vector3.up * (capsule.height / 2 - capsule.radius);
            }
        }

        private static void MakeSolid(GameObject piece, Triangles triangles)
        {
            if (!triangles.Indices.IsEmpty) piece.AddComponent<MeshCollider>().sharedMesh = Meshes.Of(triangles);
        }

        private GameObject Show(GameObject piece, Mesh mesh)
        {
            piece.AddComponent<MeshFilter>().sharedMesh = mesh;
            piece.AddComponent<MeshRenderer>().sharedMaterial = material;
            return piece;
        }

        private static GameObject Child(GameObject parent, string name)
        {
            GameObject child = new(name) { layer = parent.layer };
            child.transform.SetParent(parent.transform, false);
            return child;
        }

        private GameObject Add(ulong id, string name, Vec3 position)
        {
            // It is placed before it has a parent, so the world stays put wherever this object is.
            GameObject piece = new(name) { layer = gameObject.layer };
            piece.transform.position = position.ToUnity();
            piece.transform.SetParent(transform, true);
            pieces.Add(id, piece);
            return piece;
        }

        private void Remove(ulong id)
        {
            // A scene that is closing may have destroyed it already.
            if (!pieces.Remove(id, out GameObject piece) || piece == null) return;
            foreach (MeshFilter filter in piece.GetComponentsInChildren<MeshFilter>(true)) Destroy(filter.sharedMesh);
            foreach (MeshCollider solid in piece.GetComponentsInChildren<MeshCollider>(true)) Destroy(solid.sharedMesh);
            Destroy(piece);
        }
    }
}
