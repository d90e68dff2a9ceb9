//! Saving what the viewer shows, without its interface.

use std::path::PathBuf;

use voxlean::wgpu;

use super::scene::Scene;
use crate::{Result, device::Gpu, output::OutputFile};

/// Writes the first `voxlean-N.png` that the working folder lacks, and returns its path.
pub fn save(scene: &mut Scene, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<PathBuf> {
    let color = gpu.attachment(
        "screenshot",
        scene.canvas.target.size,
        format,
        wgpu::TextureUsages::COPY_SRC,
    );
    scene.select(None)?;
    let uploads = scene.prepare(gpu)?;
    scene.canvas.draw(gpu, &scene.renderer, uploads, &color);
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("voxlean-{number}.png")));
    let path = std::path::absolute(names.find(|path| !path.exists()).unwrap_or_default())?;
    OutputFile::at(&path, &["png"])?.save(&gpu.read(&color)?).map(|()| path)
}
