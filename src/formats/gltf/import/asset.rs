//! A file's JSON and buffers, with every reference and range checked.

use std::{
    cell::{Cell, RefCell},
    fmt::Display,
    path::{Component, Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::Vec4;
use gltf_json::{
    Accessor, Index, Root,
    accessor::{ComponentType, GenericComponentType},
    buffer::View,
    root::Get,
    validation::Checked::Valid,
};
use percent_encoding::percent_decode_str;

use super::{MAX_MEBIBYTES, SMALLER};
use crate::{
    Files, SourceError,
    error::Warnings,
    formats::{file, json},
};

/// Those that change nothing that is read here.
const HARMLESS_EXTENSIONS: [&str; 2] = ["KHR_materials_unlit", "KHR_mesh_quantization"];

pub(super) struct Asset<'a> {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
    path: &'a Path,
    /// Where it lies, unless it came as bytes.
    home: Option<&'a Files>,
    /// What is left for the files that it names.
    room: Cell<u64>,
    pub files: RefCell<Vec<PathBuf>>,
    pub warnings: Warnings,
}

/// An accessor's elements.
pub(super) struct Elements<'a> {
    bytes: &'a [u8],
    pub count: usize,
    stride: usize,
    components: usize,
    component: ComponentType,
    is_normalized: bool,
}

pub(super) fn malformed(problem: impl Display) -> SourceError {
    format!("it is malformed ({problem}); export it again").into()
}

impl<'a> Asset<'a> {
    pub fn parse(
        bytes: &[u8],
        path: &'a Path,
        home: Option<&'a Files>,
    ) -> Result<Self, SourceError> {
        if bytes.len() as u64 > MAX_MEBIBYTES << 20 {
            return Err("it is over 64 MiB; export a smaller part".into());
        }
        let (text, mut binary) = split_glb(bytes)?;
        let root: Root = json::parse(text)?;
        if let Some(name) =
            root.extensions_required.iter().find(|own| !HARMLESS_EXTENSIONS.contains(&&***own))
        {
            return Err(format!("it needs the extension {name}; export it without that").into());
        }
        let (room, files) =
            (Cell::new(MAX_MEBIBYTES << 20), Vec::from_iter(home.map(|_| path.into())).into());
        let asset = Self {
            root,
            buffers: Vec::new(),
            path,
            home,
            room,
            files,
            warnings: Warnings::default(),
        };
        let buffers = asset.root.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => asset.fetch(uri),
            None => Ok(std::mem::take(&mut binary).to_vec()),
        });
        Ok(Self { buffers: buffers.collect::<Result<_, _>>()?, ..asset })
    }

    pub fn warn(&self, problem: impl Display) {
        self.warnings.push(format_args!("{}: {problem}", self.path.display()));
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, SourceError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| malformed("it refers to a part that it lacks"))
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, SourceError> {
        if let Some((_, data)) =
            uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
        {
            return BASE64_STANDARD.decode(data).map_err(malformed);
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let is_below = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let path = self.path.with_file_name(&name);
        let leads_outside = |home: &Files| {
            let folder = home.canonical(&self.path.with_file_name("."));
            home.canonical(&path)
                .zip(folder)
                .is_some_and(|(file, folder)| !file.starts_with(folder))
        };
        let Some(home) = self.home.filter(|home| is_below && !leads_outside(home)) else {
            return Err(format!(
                "`{name}` is neither embedded nor in its folder; export it with its files embedded"
            )
            .into());
        };
        let bytes = file::read(home, &path, self.room.get() >> 20, SMALLER)?;
        self.room.set(self.room.get() - bytes.len() as u64);
        self.files.borrow_mut().push(path);
        Ok(bytes)
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8], SourceError> {
        let View { buffer, byte_offset, byte_length, .. } = self.get(index)?;
        let bytes = || {
            let [offset, length] = [byte_offset.unwrap_or_default(), *byte_length]
                .map(|own| usize::try_from(own.0).ok());
            self.buffers.get(buffer.value())?.get(offset?..)?.get(..length?)
        };
        bytes().ok_or_else(|| malformed("a view lies outside its buffer"))
    }

    pub fn elements(&self, index: Index<Accessor>) -> Result<Elements<'_>, SourceError> {
        let accessor = self.get(index)?;
        let (Some(view), None, Valid(GenericComponentType(component)), Valid(kind)) =
            (accessor.buffer_view, &accessor.sparse, accessor.component_type, accessor.type_)
        else {
            return Err(
                "an accessor is sparse or of an unknown type; export it without those".into()
            );
        };
        let (components, bytes) = (kind.multiplicity(), self.view(view)?);
        let size = components * component.size();
        let stride = self.get(view)?.byte_stride.map_or(size, |stride| stride.0).max(size);
        let fitting = || {
            let count = usize::try_from(accessor.count.0).ok()?;
            let bytes =
                bytes.get(usize::try_from(accessor.byte_offset.unwrap_or_default().0).ok()?..)?;
            (count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)? <= bytes.len())
                .then_some((bytes, count))
        };
        let (bytes, count) =
            fitting().ok_or_else(|| malformed("an accessor is empty, or lies outside its view"))?;
        Ok(Elements {
            bytes,
            count,
            stride,
            components,
            component,
            is_normalized: accessor.normalized,
        })
    }
}

impl Elements<'_> {
    /// Up to four components of an element from the `first` on, and then zeros.
    pub fn get_from(&self, index: usize, first: usize) -> Result<Vec4, SourceError> {
        if index >= self.count {
            return Err(malformed("an index is past the end of its accessor"));
        }
        let component = |at: usize| {
            let bytes = &self.bytes[index * self.stride + at * self.component.size()..];
            let (value, most) = match self.component {
                ComponentType::I8 => (bytes[0].cast_signed().into(), 127.0),
                ComponentType::U8 => (bytes[0].into(), 255.0),
                ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32767.0),
                ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65535.0),
                ComponentType::U32 => {
                    (u32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])) as f32, 1.0)
                }
                ComponentType::F32 => (f32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])), 1.0),
            };
            if self.is_normalized { f32::max(value / most, -1.0) } else { value }
        };
        let value = Vec4::from(
            [0, 1, 2, 3]
                .map(|at| if first + at < self.components { component(first + at) } else { 0.0 }),
        );
        value.is_finite().then_some(value).ok_or_else(|| malformed("a number is not finite"))
    }

    pub fn get(&self, index: usize) -> Result<Vec4, SourceError> {
        self.get_from(index, 0)
    }
}

/// The JSON and the binary chunk. A `.gltf` file is all JSON.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], &[u8]), SourceError> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    match bytes.strip_prefix(b"glTF") {
        None => Ok((bytes, &[])),
        Some([2, 0, 0, 0, _, _, _, _, chunks @ ..]) => {
            let (text, rest) = chunk(chunks).ok_or_else(|| malformed("it is cut off"))?;
            Ok((text, chunk(rest).unwrap_or_default().0))
        }
        Some(_) => Err("it is not of glTF's version 2; export it again".into()),
    }
}
