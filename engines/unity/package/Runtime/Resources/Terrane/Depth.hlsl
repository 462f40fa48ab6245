// The passes of the Universal pipeline that draw no colour. Unity 6 is known to refuse those of Lit through UsePass.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

// The pipeline sets it for a shadow pass.
float3 _LightDirection;

struct Attributes
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 clipPosition : SV_POSITION;
    float3 normal : TEXCOORD0;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings Vertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float3 position = TransformObjectToWorld(input.position);
    output.normal = TransformObjectToWorldNormal(input.normal);
    #ifdef SHADOW_PASS
    output.clipPosition = TransformWorldToHClip(ApplyShadowBias(position, output.normal, _LightDirection));
    // What lies before the near plane still casts a shadow.
    #if UNITY_REVERSED_Z
    output.clipPosition.z = min(output.clipPosition.z, UNITY_NEAR_CLIP_VALUE);
    #else
    output.clipPosition.z = max(output.clipPosition.z, UNITY_NEAR_CLIP_VALUE);
    #endif
    #else
    output.clipPosition = TransformWorldToHClip(position);
    #endif
    return output;
}

half4 Fragment(Varyings input) : SV_Target
{
    #ifdef NORMALS_PASS
    return half4(normalize(input.normal), 0);
    #else
    return input.clipPosition.z;
    #endif
}
