// A matte surface in the sRGB colours of its vertices, for the Universal and the built-in render pipeline.
Shader "Terrane/Vertex Colours"
{
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" }

        Pass
        {
            Tags { "LightMode" = "UniversalForwardOnly" }

            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            struct Attributes
            {
                float3 position : POSITION;
                float3 normal : NORMAL;
                half4 colour : COLOR;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Varyings
            {
                float4 clipPosition : SV_POSITION;
                float3 position : TEXCOORD0;
                float3 normal : TEXCOORD1;
                half3 albedo : TEXCOORD2;
                half3 ambient : TEXCOORD3;
                float fog : TEXCOORD4;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Varyings Vertex(Attributes input)
            {
                Varyings output = (Varyings)0;
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.position = TransformObjectToWorld(input.position);
                output.clipPosition = TransformWorldToHClip(output.position);
                output.normal = TransformObjectToWorldNormal(input.normal);
                output.albedo = input.colour.rgb;
                #ifndef UNITY_COLORSPACE_GAMMA
                output.albedo = SRGBToLinear(output.albedo);
                #endif
                output.ambient = SampleSH(output.normal);
                output.fog = ComputeFogFactor(output.clipPosition.z);
                return output;
            }

            half4 Fragment(Varyings input) : SV_Target
            {
                Light sun = GetMainLight(TransformWorldToShadowCoord(input.position), input.position, half4(1, 1, 1, 1));
                half3 direct = sun.color * sun.shadowAttenuation * saturate(dot(normalize(input.normal), sun.direction));
                return half4(MixFog(input.albedo * (direct + input.ambient), input.fog), 1);
            }
            ENDHLSL
        }

        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #define SHADOW_PASS
            #include "Depth.hlsl"
            ENDHLSL
        }

        Pass
        {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #include "Depth.hlsl"
            ENDHLSL
        }

        Pass
        {
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #define NORMALS_PASS
            #include "Depth.hlsl"
            ENDHLSL
        }
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        CGPROGRAM
        #pragma surface Surface Lambert addshadow fullforwardshadows
        #pragma target 3.0

        struct Input
        {
            float4 colour : COLOR;
        };

        void Surface(Input input, inout SurfaceOutput output)
        {
            output.Albedo = input.colour.rgb;
            #ifndef UNITY_COLORSPACE_GAMMA
            output.Albedo = GammaToLinearSpace(output.Albedo);
            #endif
        }
        ENDCG
    }
}
