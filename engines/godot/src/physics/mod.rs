pub struct Solid;
impl Solid { pub fn set_origin(&mut self, _: crate::origin::Origin) {} }
