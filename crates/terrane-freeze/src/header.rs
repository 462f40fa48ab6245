//! The declarations of the header that cbindgen writes. Equal declarations have equal layouts.

use crate::Facts;

pub fn list(header: &str) -> Facts {
    let (mut facts, mut code) = (Facts::new(), String::new());
    let mut parts = header.split("/*");
    let first = parts.next().unwrap_or_default();
    let uncommented: String = [first]
        .into_iter()
        .chain(parts.filter_map(|part| Some(part.split_once("*/")?.1)))
        .collect();
    for line in uncommented.lines().map(|line| line.split("//").next().unwrap_or_default().trim()) {
        if line.starts_with("#define") {
            facts.insert(line.into());
        } else if !(line.is_empty()
            || line.starts_with(['#'])
            || line == "}"
            || line.starts_with("extern"))
        {
            code += line;
            code.push(' ');
            if line.ends_with(';') && code.contains('{') == code.contains('}') {
                facts.extend(declaration(std::mem::take(&mut code).trim_end()));
            }
        }
    }
    facts
}

fn declaration(code: &str) -> Vec<String> {
    let settings = code.strip_prefix("typedef struct { uint32_t size; ");
    if let Some((fields, name)) =
        settings.and_then(|rest| rest.trim_end_matches(';').split_once("} "))
    {
        // A struct that starts with its size may grow at its end.
        let fields = fields.split_terminator("; ").enumerate();
        return fields.map(|(at, field)| format!("{name} field {} is {field}", at + 1)).collect();
    }
    let Some((function, parameters)) = code.trim_end_matches(");").split_once('(') else {
        return vec![code.into()];
    };
    // Parameters' names are free to change.
    let types =
        parameters.split(", ").map(|own| own.rfind([' ', '*']).map_or(own, |at| own[..=at].trim()));
    vec![format!("{function}({})", Vec::from_iter(types).join(", "))]
}

#[cfg(test)]
mod tests {
    use super::list;

    const HEADER: &str = "/* Rules; (more) */
        #define OK 0
        typedef struct {
          // In metres; above 0.
          double x;
          double y;
        } Point;
        typedef struct {
          uint32_t size;
          float slope;
          double radius;
        } Settings;
        Status walk(const Settings *settings,
                    Point goal);";

    fn holds_after(from: &str, to: &str) -> bool {
        assert!(HEADER.contains(from));
        list(&HEADER.replace(from, to)).is_superset(&list(HEADER))
    }

    #[test]
    fn additions_comments_and_names_of_parameters_are_free() {
        assert!(holds_after("double radius;", "double radius;\ndouble depth;"));
        assert!(holds_after("#define OK 0", "#define OK 0\n#define MORE 1\nvoid more(void);"));
        assert!(holds_after("In metres", "Eastward") && holds_after("goal", "target"));
    }

    #[test]
    fn values_layouts_and_signatures_are_not() {
        for (from, to) in [
            ("OK 0", "OK 1"),
            ("double y;", "double y;\ndouble z;"),
            ("float slope;", "float step;\nfloat slope;"),
            ("double radius", "float radius"),
            ("const Settings", "Settings"),
            ("Point goal", "Point *goal"),
            ("Status walk", "void walk"),
        ] {
            assert!(!holds_after(from, to), "{to}");
        }
    }
}
