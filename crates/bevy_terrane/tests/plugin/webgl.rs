//! Translates the plugin's shaders to the GLSL of WebGL2.

use std::collections::{BTreeSet, HashMap};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, PipelineDescriptor};
use bevy::shader::{Shader, ShaderDefVal};
use naga_oil::compose::{Composer, NagaModuleDescriptor, ShaderDefValue};

use crate::support::Game;

/// What Bevy defines when it is built for WebGL2.
const WEBGL2: [&str; 4] = [
    "WEBGL2",
    "NO_ARRAY_TEXTURES_SUPPORT",
    "NO_CUBE_ARRAY_TEXTURES_SUPPORT",
    "SIXTEEN_BYTE_ALIGNMENT",
];
/// The translator passes these through, but GLSL ES 3.00 lacks them.
const TOO_NEW: [&str; 7] = [
    "findLSB(",
    "findMSB(",
    "bitfieldExtract(",
    "bitCount(",
    "unpackUnorm4x8(",
    "textureGather(",
    "fma(",
];

fn add_imports(composer: &mut Composer, shader: &Shader, all: &Assets<Shader>) {
    for import in &shader.imports {
        let found = all.iter().map(|(_, own)| own).find(|own| own.import_path == *import);
        if let Some(library) = found.filter(|_| !composer.contains_module(&import.module_name())) {
            add_imports(composer, library, all);
            composer.add_composable_module(library.into()).unwrap();
        }
    }
}

/// Of every pipeline that has been made, which must be of all seven parts.
pub fn assert_translates(game: &Game) {
    let (cache, shaders) = (
        game.sub_app(RenderApp).world().resource::<PipelineCache>(),
        game.world().resource::<Assets<Shader>>(),
    );
    let (mut composer, mut parts) = (Composer::default(), BTreeSet::new());
    for pipeline in cache.pipelines() {
        let PipelineDescriptor::RenderPipelineDescriptor(own) = &pipeline.descriptor else {
            continue;
        };
        let shader = shaders.get(&own.vertex.shader).unwrap();
        if !shader.path.contains("bevy_terrane") {
            continue;
        }
        assert!(
            matches!(pipeline.state, CachedPipelineState::Ok(_)),
            "{}: {:?}",
            shader.path,
            pipeline.state
        );
        parts.insert(&shader.path);
        let defined = own.vertex.shader_defs.iter().map(|own| match own.clone() {
            ShaderDefVal::Bool(name, value) => (name, ShaderDefValue::Bool(value)),
            ShaderDefVal::Int(name, value) => (name, ShaderDefValue::Int(value)),
            ShaderDefVal::UInt(name, value) => (name, ShaderDefValue::UInt(value)),
        });
        let mut shader_defs: HashMap<_, _> =
            defined.chain(WEBGL2.map(|name| (name.into(), ShaderDefValue::Bool(true)))).collect();
        shader_defs.insert("AVAILABLE_STORAGE_BUFFER_BINDINGS".into(), ShaderDefValue::UInt(0));
        add_imports(&mut composer, shader, shaders);
        let module =
            composer.make_naga_module(NagaModuleDescriptor { shader_defs, ..shader.into() });
        let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&composer)));
        let facts = naga::valid::Validator::new(default(), default()).validate(&module).unwrap();
        for text in glsl(
            &naga::back::wgsl::write_string(
                &module,
                &facts,
                naga::back::wgsl::WriterFlags::empty(),
            )
            .unwrap(),
        ) {
            let text = text.unwrap_or_else(|error| panic!("{}: {error}", shader.path));
            assert_eq!(TOO_NEW.iter().find(|&call| text.contains(call)), None, "{}", shader.path);
        }
    }
    assert_eq!(parts.len(), 7, "{parts:?}");
}

/// Of each entry point.
fn glsl(wgsl: &str) -> Vec<Result<String, naga_glsl::back::glsl::Error>> {
    use naga_glsl::back::glsl::{Options, PipelineOptions, Version, Writer};
    let module = naga_glsl::front::wgsl::parse_str(wgsl).unwrap();
    let facts = naga_glsl::valid::Validator::new(default(), default()).validate(&module).unwrap();
    let options =
        Options { version: Version::Embedded { version: 300, is_webgl: true }, ..default() };
    let write = |entry: &naga_glsl::EntryPoint| {
        let (mut text, entry) = (
            String::new(),
            PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            },
        );
        Writer::new(&mut text, &module, &facts, &options, &entry, default())?.write()?;
        Ok(text)
    };
    module.entry_points.iter().map(write).collect()
}
