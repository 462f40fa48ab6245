//! Writes a module's JavaScript glue and its types. Usage: terrane-wasm-bind MODULE FOLDER

use std::fs;
use std::path::PathBuf;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [module, folder]: [PathBuf; 2] =
        Vec::from_iter(std::env::args_os().skip(1).map(Into::into))
            .try_into()
            .map_err(|_| anyhow::anyhow!("usage: terrane-wasm-bind MODULE FOLDER"))?;
    Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .no_modules(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate(&folder)?;

    // The glue holds one instance in its variables. Inside a function, it makes as many as there are worlds.
    let [code, types] = ["bindings.js", "bindings.d.ts"].map(|name| folder.join(name));
    let glue = fs::read_to_string(&code)?;
    fs::write(
        code,
        format!("export default function bindings(host) {{\n{glue}\nreturn wasm_bindgen;\n}}\n"),
    )?;
    let declared = fs::read_to_string(&types)?;
    let exports = "export default function bindings(host: object): typeof wasm_bindgen;\nexport type { wasm_bindgen };";
    Ok(fs::write(types, format!("{declared}\n{exports}\n"))?)
}
