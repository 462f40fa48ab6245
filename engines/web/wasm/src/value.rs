//! Plain values as JavaScript's. Each typed array has a buffer of its own, so a worker can hand it over.

use js_sys::{
    Array, Float32Array, Float64Array, Int8Array, Object, Reflect, Uint8Array, Uint16Array,
    Uint32Array,
};
use wasm_bindgen::JsValue;

pub trait Js {
    fn js(&self) -> JsValue;
}

/// An object, from pairs of a key and anything that is [`Js`].
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::value::object_of([$(($key, $crate::value::Js::js(&$value))),*])
    };
}
pub(crate) use object;

pub fn object_of<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        // It fails only on what is no object.
        _ = Reflect::set(&object, &key.into(), &value);
    }
    object.into()
}

pub fn list<T: Js>(items: impl IntoIterator<Item = T>) -> JsValue {
    Array::from_iter(items.into_iter().map(|own| own.js())).into()
}

/// What a typed array can hold. Arrays are laid end to end.
pub trait Element: Sized {
    fn typed(all: &[Self]) -> JsValue;
}

pub fn typed<T: Element>(all: &[T]) -> JsValue {
    T::typed(all)
}

impl<T: Element, const N: usize> Element for [T; N] {
    fn typed(all: &[Self]) -> JsValue {
        T::typed(all.as_flattened())
    }
}

macro_rules! numbers {
    ($($kind:ty $(: $array:ty)?),*) => {$(
        impl Js for $kind {
            fn js(&self) -> JsValue {
                (*self as f64).into()
            }
        }
        $(impl Element for $kind {
            fn typed(all: &[Self]) -> JsValue {
                <$array>::from(all).into()
            }
        })?
    )*};
}
numbers!(f32: Float32Array, f64: Float64Array, i8: Int8Array, u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, i32, u64, usize);

impl Js for JsValue {
    fn js(&self) -> JsValue {
        self.clone()
    }
}

impl Js for bool {
    fn js(&self) -> JsValue {
        (*self).into()
    }
}

impl Js for str {
    fn js(&self) -> JsValue {
        self.into()
    }
}

impl Js for String {
    fn js(&self) -> JsValue {
        self.into()
    }
}

impl<T: Js + ?Sized> Js for &T {
    fn js(&self) -> JsValue {
        (**self).js()
    }
}

impl<T: Js> Js for Option<T> {
    fn js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::NULL, Js::js)
    }
}

impl<T: Js> Js for [T] {
    fn js(&self) -> JsValue {
        list(self)
    }
}

impl<T: Js, const N: usize> Js for [T; N] {
    fn js(&self) -> JsValue {
        list(self)
    }
}

impl<T: Js> Js for Vec<T> {
    fn js(&self) -> JsValue {
        list(self)
    }
}

/// As the command prints one.
pub fn hash_text(hash: u64) -> String {
    format!("{hash:016x}")
}
